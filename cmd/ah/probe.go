package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/probe"
	"ah/internal/infra/git"
	"ah/internal/report"
)

func (a *app) probeCommand() *cobra.Command {
	var req probe.Request
	cmd := &cobra.Command{
		Use:   "probe [BRANCH...]",
		Short: "Say which pairs of branches will not merge safely",
		Long: `Probe checks each pair of the branches, in the order given. With none, it takes
the default branch and the local branches whose merge would still change it.
A single branch is paired with the default branch.

A number that both branches of a pair took is listed beside the pair's verdict.
A --budget is spent on the pairs that change specs first.

It sees committed work only, and changes nothing. A pair that cannot be probed
is reported as "unavailable", and the others are still checked.

With --json it records a digest of what git's merges depend on: each tracked
.gitattributes, merge.conflictStyle, and renames and renameLimit under merge and
diff. --recheck says whether that has changed.

It exits 0 only if every pair is "merged".`,
		Example: `  ah merge probe                       every unmerged local branch
  ah merge probe --remote origin       every unmerged branch on origin
  ah merge probe --specs-only          only the branches that change specs
  ah merge probe --against-default     each branch with the default branch alone
  ah merge probe --recheck probe.json  does a saved --json result still hold?`,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if req.Recheck != "" && (len(args) > 0 || req.Remote != "" || req.SpecsOnly || req.AgainstDefault) {
				return aherr.New(aherr.Usage, "--recheck takes the branches from its file, so it cannot be used with BRANCH, --remote, --specs-only or --against-default")
			}
			if req.Timeout < 0 {
				return aherr.New(aherr.Usage, "--timeout is negative")
			}
			return rejectEmpty(cmd, args, "remote", "recheck", "config")
		},
		Run: a.run(withRepo(func(ctx context.Context, repo *git.Repo, args []string) (report.Outcome, error) {
			meter := a.meter("probing pairs")
			defer meter.Stop()
			req.Branches, req.Progress = args, meter.Update
			res, err := probe.Run(ctx, repo, req)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.Probe(res), nil
		})),
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Remote, "remote", "", "take the branches of the remote with this `name`, as last fetched")
	flags.BoolVar(&req.SpecsOnly, "specs-only", false, "leave out the branches that change no spec")
	flags.BoolVar(&req.AgainstDefault, "against-default", false, "pair each branch with the default branch alone")
	flags.StringVar(&req.Recheck, "recheck", "", "repeat the probe that --json saved in this `file`")
	flags.DurationVar(&req.Timeout, "timeout", 2*time.Minute, "give up on a pair after this `time`; 0 for never")
	flags.Var(&req.Budget, "budget", "stop after this `limit`: a time such as 90s, or a number of pairs")
	flags.StringVar(&req.ConfigFile, "config", "", "use this `file` in place of .ah/config.yaml")
	flags.BoolVar(&req.NoCache, "no-cache", false, "neither read nor write the cache")
	return cmd
}
