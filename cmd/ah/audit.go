package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"ah/internal/feature/audit"
	"ah/internal/infra/git"
	"ah/internal/report"
)

func (a *app) auditCommand() *cobra.Command {
	var req audit.Request
	cmd := &cobra.Command{
		Use:   "audit [RANGE]",
		Short: "Check past merges, and say which of their faults remain",
		Long: `Audit checks each past merge that touched specs, together with the repair commit
that follows it, with the settings it had at the time. A non-merge commit on the
default branch, such as a squash, is listed too if it introduced a fault.
An error that was there before a merge does not count against it.

RANGE is REV, A..B or A...B; the default is the default branch's whole history.

It exits 0 only if every merge that it lists is "merged". If it is interrupted,
it reports the commits that it has covered, and exits 2.`,
		Example: `  ah merge audit             check the whole history
  ah merge audit v1.4..main  check the merges since a release`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(cmd *cobra.Command, args []string) error { return rejectEmpty(cmd, args, "config") },
		Run: a.run(withRepo(func(ctx context.Context, repo *git.Repo, args []string) (report.Outcome, error) {
			meter := a.meter("auditing commits")
			defer meter.Stop()
			req.Range, req.Progress = strings.Join(args, ""), meter.Update
			res, err := audit.Run(ctx, repo, req)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.Audit(res), nil
		})),
	}
	cmd.Flags().StringVar(&req.ConfigFile, "config", "", "check every merge with the settings in this `file`")
	cmd.Flags().BoolVar(&req.NoCache, "no-cache", false, "neither read nor write the cache")
	return cmd
}
