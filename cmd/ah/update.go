package main

import (
	"context"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/update"
	"ah/internal/infra/git"
	"ah/internal/report"
)

func (a *app) updateCommand() *cobra.Command {
	var req update.Request
	cmd := &cobra.Command{
		Use:   "update [BRANCH...] --remote NAME",
		Short: "Repair the branches of a remote, without checking them out",
		Long: `Update checks branches of a remote against its default branch: those named, or
else every live one. Where the verdict is "needs_apply" it makes the repair, and
with --push it pushes it. The repair is one plain commit where that is enough.
Otherwise, as for a conflict, it merges the default branch in.

It changes nothing in this clone. It never approves, rewrites a branch, writes
to the default branch, or runs a hook, a merge driver, a filter or a resolver.
It commits with your git identity, or else as "ah <ah@invalid>", and honours
commit.gpgSign.

It exits 1 only if a push was refused, and the other branches still go on.`,
		Example: `  ah merge update --remote origin                   which branches need a repair?
  ah merge update --remote origin --push fog tides  repair these two`,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("remote") {
				return aherr.New(aherr.Usage, "name the remote whose branches to check, as in --remote origin")
			}
			return rejectEmpty(cmd, args, "remote", "config")
		},
		Run: a.run(withRepo(func(ctx context.Context, repo *git.Repo, args []string) (report.Outcome, error) {
			meter := a.meter("checking branches")
			defer meter.Stop()
			req.Branches, req.Progress = args, meter.Update
			res, err := update.Run(ctx, repo, req)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.Update(res), nil
		})),
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Remote, "remote", "", "fetch the branches from the remote with this `name`")
	flags.BoolVar(&req.Push, "push", false, "push the repairs; the branches must be named")
	flags.StringVar(&req.ConfigFile, "config", "", "use this `file` in place of .ah/config.yaml")
	a.formatFlags(cmd)
	return cmd
}
