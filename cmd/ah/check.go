package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/feature/conflicts"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/numbers"
	"ah/internal/report"
	"ah/internal/report/format"
	"ah/rename"
)

// mergeFlags select a merge. Check, approve and apply all take them.
type mergeFlags struct {
	req      check.Request
	renames  []string
	numbers  []string
	packages conflicts.Options
	noCache  bool
}

func (f *mergeFlags) add(cmd *cobra.Command) {
	cmd.Args = cobra.MaximumNArgs(1)
	flags := cmd.Flags()
	flags.StringVar(&f.req.Into, "into", "", "the `branch` that is merged into (default: HEAD)")
	flags.StringVar(&f.req.Commit, "commit", "", "use the merge or squash that this `commit` made")
	flags.StringVar(&f.req.Result, "result", "", "check this `revision`'s tree instead of the merged one")
	flags.StringVar(&f.req.Base, "base", "", "use this `revision` as the ancestor")
	flags.StringArrayVar(&f.renames, "rename", nil, "declare that a side renamed `OLD=NEW`; may be repeated")
	keepFlag(cmd, &f.req.Keep)
	numberFlag(cmd, &f.numbers)
	flags.StringVar(&f.req.ConfigFile, "config", "", "use this `file` in place of .ah/config.yaml")
	flags.StringVar(&f.packages.Resolution, "resolution", "", "resolve the conflicts with the package in this `folder`")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache")
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		return rejectEmpty(cmd, args, "into", "commit", "result", "base", "config", "resolution", "conflicts-dir", "verify")
	}
}

func keepFlag(cmd *cobra.Command, keep *[]string) {
	cmd.Flags().StringArrayVar(keep, "keep", nil, "leave the citations at `PATH[:LINE]` as they are; may be repeated")
}

func numberFlag(cmd *cobra.Command, values *[]string) {
	cmd.Flags().StringArrayVar(values, "number", nil, "choose the number of an entry that must move, as `ID=N`; may be repeated")
}

// addConflictsDir adds --conflicts-dir to a command that can write a conflict package.
func (f *mergeFlags) addConflictsDir(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.packages.Dir, "conflicts-dir", "", "write the unresolved conflicts to this `folder`, as a package")
}

// rejectEmpty refuses an empty value, such as an unset variable in a CI job
// produces. Ignoring it would check a different merge, which might pass.
func rejectEmpty(cmd *cobra.Command, args []string, flags ...string) error {
	for _, name := range flags {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return aherr.New(aherr.Usage, "--%s is empty", name)
		}
	}
	if len(args) > 0 && args[0] == "" {
		return aherr.New(aherr.Usage, "the argument is empty")
	}
	return nil
}

// onMerge returns an action that is given a checker, and the request that the flags
// and the argument make.
func (a *app) onMerge(f *mergeFlags, act func(context.Context, *check.Checker, check.Request) (report.Outcome, error)) action {
	return a.inRepo(&f.noCache, func(ctx context.Context, checker *check.Checker, args []string) (report.Outcome, error) {
		req := f.req
		if len(args) > 0 {
			req.Theirs = args[0]
		}
		for _, pair := range f.renames {
			from, to, _ := strings.Cut(pair, "=")
			if from == "" || to == "" || from == to {
				return report.Outcome{}, aherr.New(aherr.Usage, "--rename takes two different ids as OLD=NEW, not %q", pair).
					Hint("ah merge check --help", "see how the command is called")
			}
			req.Renames = append(req.Renames, rename.Hint{From: from, To: to, Evidence: rename.ByFlag})
		}
		var err error
		if req.Numbers, err = numbers.ParseOverrides(f.numbers); err != nil {
			return report.Outcome{}, err
		}
		return act(ctx, checker, req)
	})
}

// inRepo returns an action that is given a checker for the current repository.
func (a *app) inRepo(noCache *bool, act func(context.Context, *check.Checker, []string) (report.Outcome, error)) action {
	return withRepo(func(ctx context.Context, repo *git.Repo, args []string) (report.Outcome, error) {
		meter := a.meter("reading specs")
		defer meter.Stop()
		return act(ctx, check.New(ctx, repo, load.Options{NoCache: *noCache, Progress: meter.Update}), args)
	})
}

func (a *app) checkCommand() *cobra.Command {
	var flags mergeFlags
	cmd := &cobra.Command{
		Use:   "check [THEIRS]",
		Short: "Say whether a merge breaks the specs, where, and what to run next",
		Long: `Check compares the specs of the common ancestor and of both sides, plans the
repairs that have one right answer, and lints the result. It changes nothing.

Without arguments it checks the merge in progress, or the one just committed to
the default branch, or else the current branch against the default branch.

It exits 0 only if the verdict is "merged".`,
		Example: `  ah merge check feature                  merge feature into this branch
  ah merge check HEAD --into origin/main  a pull request, in CI
  ah merge check --commit 1a2b3c4         a merge that was already made`,
		Run: a.run(a.onMerge(&flags, func(ctx context.Context, checker *check.Checker, req check.Request) (report.Outcome, error) {
			return a.check(ctx, checker, req, flags.packages)
		})),
	}
	a.addCheckFlags(cmd, &flags)
	return cmd
}

func (a *app) addCheckFlags(cmd *cobra.Command, flags *mergeFlags) {
	flags.add(cmd)
	flags.addConflictsDir(cmd)
	a.formatFlags(cmd, "markdown", "github", "sarif", "html")
	cmd.Flags().BoolVar(&a.export.patch, "patch", false, "with --format markdown, add the repair as a patch for git apply")
}

func (a *app) check(ctx context.Context, checker *check.Checker, req check.Request, packages conflicts.Options) (report.Outcome, error) {
	req.ReadStatus = true
	s, err := conflicts.Check(ctx, checker, req, packages)
	if err == nil {
		err = s.WritePackage(ctx)
	}
	if err != nil {
		return report.Outcome{}, err
	}
	// The verdict is about commits, so it stands even if the work tree cannot be read.
	if err := s.Result.WarnOfUncommitted(); err != nil {
		s.Result.Warnings = append(s.Result.Warnings, "could not look for uncommitted specs: "+err.Error())
	}
	var patch *apply.Patch
	if a.export.patch {
		if patch, err = apply.MakePatch(ctx, checker.Repo, s.Result); err != nil {
			return report.Outcome{}, err
		}
	}
	err = a.formatted(func() *format.Report {
		r := format.Merge(s.Result, a.all)
		r.AddPatch(patch)
		return r
	})
	return report.Settled(s), cmp.Or(err, checker.Store.Err())
}
