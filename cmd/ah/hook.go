package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/report"
	"ah/merge"
)

func (a *app) hookCommand() *cobra.Command {
	act := a.inRepo(new(bool), a.hook)
	return &cobra.Command{
		Use:    "hook NAME [ARG...]",
		Short:  "Report on what git has just merged; the installed hooks run this",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1),
		Run: a.run(func(ctx context.Context, args []string) (report.Outcome, error) {
			outcome, err := act(ctx, args)
			if err != nil {
				// In the middle of git's output, an error with no prefix would look like git's own.
				cause := aherr.From(err)
				failure := aherr.New(cause.Code, "ah could not check the specs: %w", err)
				failure.Remediation = cause.Remediation
				return outcome, failure
			}
			return outcome, nil
		}),
	}
}

func (a *app) hook(_ context.Context, checker *check.Checker, args []string) (report.Outcome, error) {
	hook := selection.Hook{Name: args[0], Args: args[1:], Env: os.Environ()}
	if hook.Name == "post-rewrite" {
		input, err := io.ReadAll(a.stdin)
		if err != nil {
			return report.Outcome{}, err
		}
		hook.Input = string(input)
	}
	res, err := checker.AfterHook(hook)
	if err != nil || res == nil || res.Verdict == merge.Merged {
		return report.Outcome{}, err
	}
	return report.Check(res), nil
}
