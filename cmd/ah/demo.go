package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"ah/internal/feature/demo"
	"ah/internal/report"
)

func (a *app) demoCommand() *cobra.Command {
	var dialect string
	cmd := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "See a clean git merge break the specs, and ah repair it",
		Long: `Demo builds a throwaway repository with two branches that git merges without a
conflict, checks the merge, and lands it repaired. It then puts main back, so
that you can do the same by hand.

The repository goes into DIR, which must be new or empty, or else into a
temporary folder. Nothing outside it is changed.`,
		Example: `  ah demo
  ah demo --dialect adr`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(cmd *cobra.Command, args []string) error { return rejectEmpty(cmd, args) },
		Run: a.run(func(ctx context.Context, args []string) (report.Outcome, error) {
			tour, err := demo.Run(ctx, dialect, strings.Join(args, ""))
			if err != nil {
				return report.Outcome{}, err
			}
			return report.Demo(tour), nil
		}),
	}
	cmd.Flags().StringVar(&dialect, "dialect", demo.Dialects[0], "the `kind` of specs: "+strings.Join(demo.Dialects, ", "))
	_ = cmd.RegisterFlagCompletionFunc("dialect", cobra.FixedCompletions(demo.Dialects, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}
