package main

import (
	"context"

	"github.com/spf13/cobra"

	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/feature/conflicts"
	"ah/internal/report"
	"ah/merge"
)

func (a *app) approveCommand() *cobra.Command {
	var flags mergeFlags
	var reason string
	cmd := &cobra.Command{
		Use:   "approve [THEIRS] --reason TEXT",
		Short: "Record a person's approval of changes that overlap",
		Long: `Approve shows what both branches' changes affect, and writes your decision to
.ah/approvals. A person must make this decision, never a script or an agent.

It takes the same arguments as check. The approval holds until a change that
affects one of those places is added or altered. Apply commits it with the merge.`,
		Example: `  ah merge approve feature --reason "Same rule, new name"`,
		Run: a.run(a.onMerge(&flags, func(ctx context.Context, checker *check.Checker, req check.Request) (report.Outcome, error) {
			return approve(ctx, checker, req, flags.packages, reason)
		})),
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&reason, "reason", "", "why the changes are right together (required)")
	return cmd
}

func approve(ctx context.Context, checker *check.Checker, req check.Request, packages conflicts.Options, reason string) (report.Outcome, error) {
	if err := apply.ValidateReason(reason); err != nil {
		return report.Outcome{}, err
	}
	s, err := conflicts.Check(ctx, checker, req, packages)
	if err != nil {
		return report.Outcome{}, err
	}
	before := s.Result
	if before.Verdict == merge.Failed || before.Verdict == merge.Conflicted {
		return report.Settled(s), nil
	}
	records, err := apply.Approve(ctx, checker.Repo, before, reason)
	if err != nil {
		return report.Outcome{}, err
	}
	after, err := checker.Judge(before.Request, before.Merge)
	if err != nil {
		return report.Outcome{}, err
	}
	after.InspectClone()
	return report.WithResolutions(report.Approved(before, after, records), before.Names, s.Summary()), nil
}
