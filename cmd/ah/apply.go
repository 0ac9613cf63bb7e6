package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/report"
)

func (a *app) applyCommand() *cobra.Command {
	var flags mergeFlags
	var opts apply.Options
	cmd := &cobra.Command{
		Use:   "apply [THEIRS]",
		Short: "Make the merge, with its repairs and its approval",
		Long: `Apply checks a merge and, if it needs no human decision, commits it on the
current branch. Before a merge it makes one, during a merge it finishes it, and
after a merge it adds a repair commit. It never rewrites history.

It takes the same arguments as check. It is all or nothing, leaves uncommitted
work alone, and changes nothing when run a second time.

A conflict that merging by rows cannot resolve goes to the resolvers listed in
.git/ah/config.yaml. A model's answer lands only once --verify passes.`,
		Example: `  ah merge apply feature             merge feature into this branch
  ah merge apply --into origin/main  merge main into this pull request, and repair it
  ah merge apply feature --dry-run   show the repairs as a diff
  ah merge apply feature --verify "make test"
  ah merge apply feature --resolution conflicts`,
		Run: a.run(a.onMerge(&flags, func(ctx context.Context, checker *check.Checker, req check.Request) (report.Outcome, error) {
			if req.Verify != "" && strings.TrimSpace(req.Verify) == "" {
				return report.Outcome{}, aherr.New(aherr.Usage, "--verify is blank, so it would accept any result")
			}
			opts.Packages, opts.Output = flags.packages, a.stderr
			done, err := apply.Run(ctx, checker, req, opts)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.Applied(done), nil
		})),
	}
	flags.add(cmd)
	flags.addConflictsDir(cmd)
	cmd.Flags().StringVar(&flags.req.Verify, "verify", "", "land only if this shell `command` passes in a copy of the merged tree")
	cmd.Flags().Func("verify-timeout", "stop and fail that command after this `duration` (default "+apply.DefaultVerifyTimeout.String()+")", func(text string) (err error) {
		if flags.req.VerifyTimeout, err = time.ParseDuration(text); err != nil || flags.req.VerifyTimeout <= 0 {
			return errors.New("give a positive duration, such as 90s or 2h")
		}
		return nil
	})
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "print the repairs as a diff, and change nothing")
	cmd.Flags().BoolVar(&opts.NoCommit, "no-commit", false, "leave the result staged")
	return cmd
}
