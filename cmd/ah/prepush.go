package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"ah/internal/feature/check"
	"ah/internal/feature/hooks"
	"ah/internal/report"
)

func (a *app) prePushCommand() *cobra.Command {
	var flags mergeFlags
	cmd := &cobra.Command{
		Use:    "pre-push",
		Short:  "Check what is being pushed; the pre-commit framework runs this",
		Hidden: true,
		Run: a.run(a.onMerge(&flags, func(ctx context.Context, checker *check.Checker, req check.Request) (report.Outcome, error) {
			m, err := hooks.PushFromEnv(os.Getenv).Merge(ctx, checker.Repo, req.Into)
			if err != nil {
				return report.Outcome{}, err
			}
			if m.Skipped != "" {
				return report.Outcome{Text: func(p *report.Printer) { p.Prosef("%s: %s", report.Warn("not checked"), m.Skipped) }}, nil
			}
			req.Theirs, req.Into = m.Theirs, m.Into
			return a.check(ctx, checker, req, flags.packages)
		})),
	}
	a.addCheckFlags(cmd, &flags)
	cmd.Args = cobra.NoArgs
	return cmd
}
