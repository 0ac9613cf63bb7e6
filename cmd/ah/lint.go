package main

import (
	"context"

	"github.com/spf13/cobra"

	"ah/internal/feature/specs"
	"ah/internal/report"
	"ah/internal/report/format"
)

// treeFlags select the tree whose specs are read.
type treeFlags struct{ req specs.Request }

func (f *treeFlags) add(cmd *cobra.Command) {
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.Flags().StringVar(&f.req.Rev, "rev", "", "read this `revision` in place of the files on disk")
	cmd.Flags().StringVar(&f.req.ConfigFile, "config", "", "use this `file` in place of .ah/config.yaml")
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error { return rejectEmpty(cmd, args, "rev", "config") }
}

// inTree returns an action that is given the specs that the flags name.
func (f *treeFlags) inTree(act func(*specs.Tree) (report.Outcome, error)) action {
	return func(ctx context.Context, args []string) (report.Outcome, error) {
		if len(args) > 0 {
			f.req.Dir = args[0]
		}
		tree, err := specs.Open(ctx, f.req)
		if err != nil {
			return report.Outcome{}, err
		}
		defer tree.Close()
		return act(tree)
	}
}

func (a *app) lintCommand() *cobra.Command {
	var flags treeFlags
	cmd := &cobra.Command{
		Use:   "lint [DIR]",
		Short: "Find repeated ids, broken links and cycles in the specs",
		Long: `Lint reads the specs as they are on disk, or at a revision, and applies the same
rules that a merge must pass. It works outside git, too. With DIR it reports on
that folder alone. It exits 1 if it finds an error.`,
		Run: a.run(flags.inTree(func(tree *specs.Tree) (report.Outcome, error) {
			outcome := report.Lint(tree)
			return outcome, a.formatted(func() *format.Report { return format.Lint(outcome, tree.Lint()) })
		})),
	}
	flags.add(cmd)
	a.formatFlags(cmd, "github", "sarif")
	return cmd
}
