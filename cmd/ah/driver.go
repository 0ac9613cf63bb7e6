package main

import (
	"context"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/driver"
	"ah/internal/report"
)

func (a *app) driverCommand() *cobra.Command {
	var req driver.Request
	cmd := &cobra.Command{
		Use:   "driver BASE OURS THEIRS PATH",
		Short: "Merge one file for git, by rows where lines conflict",
		Long: `Driver is the merge driver that "ah merge install" sets up. It writes the
merged text over OURS, and exits 1 if a conflict is left in it.

Where git's own text merge is clean, that is the result. It leaves renumbering
to "ah merge apply". A file that it cannot parse keeps git's conflict markers.`,
		Example: `  ah merge driver --marker-size %L -- %O %A %B %P   as git calls it`,
		Args:    cobra.ExactArgs(4),
		Run: a.run(func(ctx context.Context, args []string) (report.Outcome, error) {
			if req.MarkerSize < 1 {
				return report.Outcome{}, aherr.New(aherr.Usage, "--marker-size must be at least 1")
			}
			req.Base, req.Ours, req.Theirs, req.Path = args[0], args[1], args[2], args[3]
			return report.Outcome{}, driver.Run(ctx, req)
		}),
	}
	cmd.Flags().IntVar(&req.MarkerSize, "marker-size", 7, "the `length` of a conflict marker")
	return cmd
}
