package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"ah/internal/feature/trail"
	"ah/internal/infra/git"
	"ah/internal/report"
)

func (a *app) trailCommand() *cobra.Command {
	var req trail.Request
	cmd := &cobra.Command{
		Use:   "report [RANGE]",
		Short: "List who approved what, when and why, and each repair",
		Long: `Report lists the decisions that history records, newest first: each approval,
even if its record was later deleted, and each rename, replay, renumbering
and resolution that a commit's trailers name. A damaged record is listed as such.

RANGE is REV, A..B or A...B; the default is the default branch's whole history.`,
		Example: `  ah merge report v1.4..main          the decisions since a release
  ah merge report --id loan.on_shelf  those about one rule, under any of its names`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(cmd *cobra.Command, args []string) error { return rejectEmpty(cmd, args, "id") },
		Run: a.run(withRepo(func(ctx context.Context, repo *git.Repo, args []string) (report.Outcome, error) {
			req.Range = strings.Join(args, "")
			t, err := trail.Read(ctx, repo, req)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.Trail(t), nil
		})),
	}
	cmd.Flags().StringVar(&req.ID, "id", "", "list only what concerns this `id` or its rows")
	return cmd
}
