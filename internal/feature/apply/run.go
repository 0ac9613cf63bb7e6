package apply

import (
	"cmp"
	"context"
	"io"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/advice"
	"ah/internal/feature/conflicts"
	"ah/internal/infra/git"
	"ah/merge"
)

// Options say how far [Run] goes.
type Options struct {
	DryRun   bool
	NoCommit bool
	Packages conflicts.Options
	// Output receives what the request's Verify command prints.
	Output io.Writer
}

// A Landing is what [Run] found and did.
type Landing struct {
	*check.Result
	conflicts.Summary
	Action Action `json:"action"`
	// Commits are those that were made, oldest first.
	Commits []git.OID `json:"commits"`
	// Diff is what a dry run would do beyond git's own merge.
	Diff string `json:"diff,omitempty"`

	// Failure is why the merge was refused, if it was.
	Failure *aherr.Error `json:"-"`
}

// An Action is what became of a merge.
type Action string

// The actions.
const (
	Refused   Action = "refused"
	Unchanged Action = "unchanged" // there was nothing to do
	Previewed Action = "previewed"
	Staged    Action = "staged"
	Committed Action = "committed"
)

// Run checks a merge and, if its verdict allows, lands it. An error means that it
// could not tell; a refusal is a Landing with a Failure. Either way nothing has
// changed, except that a run that was killed is first finished or rolled back, and
// that a conflict package may have been written.
func Run(ctx context.Context, checker *check.Checker, req check.Request, opts Options) (*Landing, error) {
	if !opts.DryRun && checker.Repo.Root() != "" {
		if _, err := checker.Repo.Recover(ctx); err != nil {
			return nil, err
		}
	}
	s, err := conflicts.Check(ctx, checker, req, opts.Packages)
	if err == nil && checker.Repo.Root() != "" {
		err = s.Ask(ctx)
	}
	if err != nil {
		return nil, err
	}
	l := &Landing{Result: s.Result, Action: Refused, Commits: []git.OID{}}
	if l.Verdict == merge.Merged || l.Verdict == merge.NeedsApply {
		err = l.land(ctx, checker, s, opts)
	}
	switch {
	case err == nil && l.Action == Committed:
		s.Remember()
	case err == nil && l.Action == Refused, aherr.Has(err, aherr.MergeAborted), aherr.Has(err, aherr.VerifyFailed):
		err = l.refuse(ctx, s, err)
	}
	l.Summary = s.Summary()
	return l, err
}

// refuse writes any conflict package, and records why nothing was applied: cause, or
// else the verdict.
func (l *Landing) refuse(ctx context.Context, s *conflicts.Settlement, cause error) error {
	l.Action, l.Commits = Refused, []git.OID{}
	if err := s.WritePackage(ctx); err != nil {
		return err
	}
	if cause == nil {
		l.Failure = advice.Failure(l.Result)
		return nil
	}
	l.Abort(cause)
	if l.Failure = aherr.From(cause); l.Failure.Code == aherr.VerifyFailed {
		l.InspectClone()
		l.Failure.Remediation = advice.VerifySteps(l.Result)
	}
	return nil
}

func (l *Landing) land(ctx context.Context, checker *check.Checker, s *conflicts.Settlement, opts Options) error {
	draft, err := Prepare(ctx, checker.Repo, l.Result)
	if err == nil {
		err = draft.splitStaged(ctx, checker)
	}
	if err != nil {
		return err
	}
	draft.Trailers = append(draft.Trailers, s.Trailers()...)
	proposed, err := draft.stagedProposals(ctx)
	if err != nil {
		return err
	}
	if proposed = append(proposed, s.Proposed()...); l.Request.Verify != "" {
		err = draft.Verify(ctx, l.Request.Verify, cmp.Or(l.Request.VerifyTimeout, DefaultVerifyTimeout), opts.Output)
	} else if len(proposed) > 0 {
		err = aherr.New(aherr.VerifyFailed, "a model resolved %s, so the merge can only be applied with a --verify command that passes", proposed[0])
	}
	if err != nil {
		return err
	}
	switch {
	case draft.Empty():
		l.Action = Unchanged
	case opts.DryRun:
		l.Action = Previewed
		l.InspectClone()
		l.Diff, err = draft.Diff(ctx)
		return err
	case opts.NoCommit:
		l.Action, err = Staged, draft.Stage(ctx)
	default:
		var commits []git.OID
		commits, err = draft.Commit(ctx)
		l.Action, l.Commits = Committed, append(l.Commits, commits...)
	}
	if err == nil {
		l.Landed()
	}
	return err
}
