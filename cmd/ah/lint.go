package main

import (
	"context"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/specs"
	"ah/internal/infra/numbers"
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

// fixFlags are those of `ah lint --fix`.
type fixFlags struct {
	fix, dryRun, commit bool
	keep, numbers       []string
}

func (f *fixFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.fix, "fix", false, "repair what has one right answer, using git's history")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "with --fix, print a diff and change nothing")
	cmd.Flags().BoolVar(&f.commit, "commit", false, "with --fix, commit the repairs, with trailers that record them")
	keepFlag(cmd, &f.keep)
	numberFlag(cmd, &f.numbers)
	validate := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range []string{"dry-run", "commit", "keep", "number"} {
			if cmd.Flags().Changed(name) && !f.fix {
				return aherr.New(aherr.Usage, "--%s needs --fix", name)
			}
		}
		if f.fix && cmd.Flags().Changed("rev") {
			return aherr.New(aherr.Usage, "--fix repairs the files on disk, so check that revision out and leave out --rev")
		}
		return validate(cmd, args)
	}
}

func (f *fixFlags) run(ctx context.Context, tree *specs.Tree) (*specs.Fix, error) {
	chosen, err := numbers.ParseOverrides(f.numbers)
	if err != nil {
		return nil, err
	}
	fix, err := tree.Fix(ctx, specs.FixOptions{Keep: f.keep, Numbers: chosen})
	switch {
	case err != nil:
	case f.dryRun:
		fix.Diff = fix.Patch()
	case f.commit:
		err = fix.Land(ctx)
	default:
		err = fix.Write(ctx)
	}
	return fix, err
}

func (a *app) lintCommand() *cobra.Command {
	var flags treeFlags
	var fixing fixFlags
	cmd := &cobra.Command{
		Use:   "lint [DIR]",
		Short: "Find and fix repeated ids, broken links and cycles in the specs",
		Long: `Lint reads the specs as they are on disk, or at a revision, and applies the same
rules that a merge must pass. It works outside git, too. With DIR it reports on
that folder alone. It exits 1 if it finds an error.

With --fix it first repairs what git's history explains. Of two entries with one
number, the one that reached the default branch later moves, with its own
citations. A link whose target was moved, renamed or retitled follows it.`,
		Example: `  ah lint                  list the errors and warnings
  ah lint --fix --dry-run  show the repairs as a diff
  ah lint --fix --commit   make them, and commit them`,
		Run: a.run(func(ctx context.Context, args []string) (report.Outcome, error) {
			flags.req.NonSpecs = fixing.fix
			return flags.inTree(func(tree *specs.Tree) (report.Outcome, error) {
				if !fixing.fix {
					outcome := report.Lint(tree)
					return outcome, a.formatted(func() *format.Report { return format.Lint(outcome, tree.Lint()) })
				}
				fix, err := fixing.run(ctx, tree)
				if err != nil {
					return report.Outcome{}, err
				}
				outcome := report.Fixed(fix, fixing.dryRun)
				return outcome, a.formatted(func() *format.Report { return format.Lint(outcome, fix.Findings) })
			})(ctx, args)
		}),
	}
	flags.add(cmd)
	fixing.add(cmd)
	a.formatFlags(cmd, "github", "sarif")
	return cmd
}
