package main

import (
	"context"

	"github.com/spf13/cobra"

	"ah/internal/feature/specs"
	"ah/internal/report"
)

func (a *app) renameCommand() *cobra.Command {
	var dryRun, commit bool
	var keep []string
	req := specs.Request{NonSpecs: true}
	cmd := &cobra.Command{
		Use:   "rename OLD NEW",
		Short: "Change an id and every link to it",
		Long: `Rename changes the id of a row or of a whole file, moves a file that is named
after it, and rewrites every link to it and mention of it. It is all or
nothing, and refuses a rename that would introduce an error.

For a heading, OLD is FILE#ANCHOR and NEW is its new title.

With --commit the commit records the rename in an Ah-Rename trailer, so that a
later merge need not infer it.`,
		Example: `  ah rename loan.on_shelf loan.available --commit
  ah rename docs/guide.md#setup 'Getting started'`,
		Args: cobra.ExactArgs(2),
		Run: a.run(func(ctx context.Context, args []string) (report.Outcome, error) {
			tree, err := specs.Open(ctx, req)
			if err != nil {
				return report.Outcome{}, err
			}
			defer tree.Close()
			renaming, err := tree.Rename(ctx, args[0], args[1], keep)
			switch {
			case err != nil || dryRun:
			case commit:
				err = renaming.Land(ctx)
			default:
				err = renaming.Write(ctx)
			}
			if err != nil {
				return report.Outcome{}, err
			}
			return report.Renamed(renaming, dryRun), nil
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list the edits, and change nothing")
	cmd.Flags().BoolVar(&commit, "commit", false, "commit the rename, with a trailer that records it")
	cmd.Flags().StringVar(&req.ConfigFile, "config", "", "use this `file` in place of .ah/config.yaml")
	keepFlag(cmd, &keep)
	return cmd
}
