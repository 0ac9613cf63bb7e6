package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"ah/internal/feature/specs"
	"ah/internal/report"
)

func (a *app) nextCommand() *cobra.Command {
	req := specs.Request{NonSpecs: true}
	cmd := &cobra.Command{
		Use:   "next [SERIES]",
		Short: "Print the next number that is free on every branch",
		Long: `Next prints the lowest number above those of a series that no live branch has
taken, no worktree has in an uncommitted file, and no citation or index row has
reserved. It never fetches, so run git fetch first.

SERIES is a name, a folder or a file. Without it, next takes the series that the
current folder is in, or else the only series of files or folders.

With --all it also lists the numbers that branches have taken, marking clashes,
and the reserved numbers that it skipped.`,
		Example: `  ah next                               the number alone
  $EDITOR doc/adr/$(ah next)-tides.md   start a record
  ah next doc/adr --all                 who has taken what`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(cmd *cobra.Command, args []string) error { return rejectEmpty(cmd, args, "config") },
		Run: a.run(func(ctx context.Context, args []string) (report.Outcome, error) {
			tree, err := specs.Open(ctx, req)
			if err != nil {
				return report.Outcome{}, err
			}
			defer tree.Close()
			next, err := tree.Next(ctx, strings.Join(args, ""))
			if err != nil {
				return report.Outcome{}, err
			}
			outcome := report.Next(next)
			if !a.json { // a shell takes all of stdout for the number
				err = a.write(a.stderr, report.Outcome{Warnings: outcome.Warnings})
				outcome.Warnings = nil
			}
			return outcome, err
		}),
	}
	cmd.Flags().StringVar(&req.ConfigFile, "config", "", "use this `file` in place of .ah/config.yaml")
	return cmd
}
