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
		Short: "Record a person's decision that two sides' changes are right together",
		Long: `Approve shows where the two sides' changes meet, and writes your decision to
.ah/approvals. The decision is a person's: no script or agent should make it.

It takes the same arguments as check. The approval holds until a change that
reaches one of those places is added or altered. Apply commits it with the merge.`,
		Example: `  ah merge approve feature --reason "Same rule, new name"`,
		Run: a.run(a.inRepo(&flags.noCache, func(ctx context.Context, checker *check.Checker, args []string) (report.Outcome, error) {
			req, err := flags.request(args)
			if err != nil {
				return report.Outcome{}, err
			}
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
