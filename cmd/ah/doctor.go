package main

import (
	"context"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/hooks"
	"ah/internal/infra/git"
	"ah/internal/report"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Report what is missing or outdated in this clone's setup",
		Long: `Doctor checks the hooks, the merge driver, the binary that they run, the ah on
PATH, the config and the depth of the clone. It changes nothing, and exits 1 if
it finds a problem.`,
		Args: cobra.NoArgs,
		Run:  a.run(withRepo(doctor)),
	}
}

func doctor(ctx context.Context, repo *git.Repo, _ []string) (report.Outcome, error) {
	binary, err := hooks.Binary()
	if err != nil {
		return report.Outcome{}, err
	}
	found, err := hooks.Diagnose(ctx, repo, binary)
	if err != nil {
		return report.Outcome{}, err
	}
	outcome := report.Outcome{Data: found, Warnings: found.Warnings, Text: func(p *report.Printer) {
		if len(found.Problems) == 0 {
			p.Linef("%s: the hooks and the merge driver run %s", report.Good("ready"), binary)
			return
		}
		p.Linef("%s", report.Bad("not ready"))
		for _, problem := range found.Problems {
			p.Linef("  %s", problem.Message)
		}
	}}
	if len(found.Problems) > 0 {
		outcome.Failure = aherr.New(aherr.SetupIncomplete, "this clone is not ready: %s", found.Problems[0].Message)
		outcome.Failure.Remediation = found.Hints()
	}
	return outcome, nil
}
