package update

import (
	"context"
	"fmt"
	"slices"

	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/feature/check/advice"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/crash"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/numbers"
	"ah/internal/report/phrase"
	"ah/merge"
)

// A repairer makes the repairs of one branch after another, as scratch commits.
type repairer struct {
	mirror     *git.Mirror
	target     git.Branch
	configFile string

	checker *check.Checker
	// claims are the numbers that the repairs so far have taken.
	claims   []numbers.Claim
	warnings []string
}

// visit returns what a branch needs. Whatever goes wrong concerns that branch alone.
func (r *repairer) visit(ctx context.Context, branch git.Branch) Branch {
	b := Branch{Name: branch.Name, Commit: branch.Commit}
	if err := crash.Guard(func() error { return r.decide(ctx, branch, &b) })(); err != nil {
		b.Action, b.Reason = NeedsPerson, err.Error()
		r.checker = nil // a failure can leave its store unusable
	}
	return b
}

func (r *repairer) decide(ctx context.Context, branch git.Branch, b *Branch) error {
	b.Action = Unchanged
	if branch == r.target {
		b.Reason = "it is the default branch, which update never writes to"
		return nil
	}
	// The check of such a branch would be of the merge that brought it in.
	if landed, err := r.mirror.IsAncestor(ctx, branch.Commit, r.target.Commit); landed || err != nil {
		b.Reason = r.target.Name + " has all of its commits"
		return err
	}
	res, err := r.check(ctx, branch, check.Request{Claims: r.claims})
	if err != nil {
		return fmt.Errorf("it cannot be checked: %w", err)
	}
	b.Reason, r.warnings = advice.Summary(res), append(r.warnings, res.Warnings...)
	if res.Verdict == merge.Merged {
		return nil
	}
	if b.Action = NeedsPerson; res.Verdict != merge.NeedsApply {
		return nil
	}
	if b.repaired, b.MergesTarget, err = r.repair(ctx, branch, res); err != nil {
		return fmt.Errorf("%s, but the repair cannot be made: %w", b.Reason, err)
	}
	b.Action, r.claims = WouldRepair, append(r.claims, res.Claims...)
	return nil
}

// repair returns a new tip for a branch, on which its check passes. It merges the
// default branch in unless a plain commit will do.
func (r *repairer) repair(ctx context.Context, branch git.Branch, res *check.Result) (tip git.OID, merges bool, err error) {
	draft, err := apply.Prepare(ctx, r.mirror.Repo, res)
	if err != nil {
		return "", false, err
	}
	if draft.Merges() {
		if tip, err := r.plainCommit(ctx, branch, res, draft); tip != "" || err != nil {
			return tip, false, err
		}
	}
	tip, after, err := r.try(ctx, branch, draft)
	if err != nil {
		return "", false, err
	}
	if after.Verdict != merge.Merged {
		return "", false, fmt.Errorf("the check would still fail after it: %s", advice.Summary(after))
	}
	if draft.Merges() {
		err = r.refuseHiddenConflicts(ctx, branch)
	}
	return tip, draft.Merges(), err
}

// refuseHiddenConflicts fails if a file merges cleanly only by the branch's own
// attributes, such as merge=union. Nobody has agreed to those yet, and once the merge
// is pushed, no later one would show the conflict.
func (r *repairer) refuseHiddenConflicts(ctx context.Context, branch git.Branch) error {
	var conflicted [2][]string
	for i, commit := range []git.OID{branch.Commit, r.target.Commit} {
		if err := r.mirror.UseAttributes(ctx, commit); err != nil {
			return err
		}
		merged, err := r.mirror.Merge(ctx, git.MergeRequest{Ours: branch.Commit, Theirs: r.target.Commit})
		if err != nil {
			return err
		}
		for _, c := range merged.Conflicts {
			conflicted[i] = append(conflicted[i], c.Path)
		}
	}
	hidden := slices.DeleteFunc(conflicted[1], func(path string) bool { return slices.Contains(conflicted[0], path) })
	if len(hidden) == 0 {
		return nil
	}
	return fmt.Errorf("the branch's .gitattributes hides a conflict in %s, and that of %s does not; merge %[2]s in by hand", phrase.List(hidden, 3), r.target.Name)
}

// try commits a draft, and checks the branch as it would then be.
func (r *repairer) try(ctx context.Context, branch git.Branch, draft *apply.Draft) (tip git.OID, after *check.Result, err error) {
	if branch.Commit, _, err = draft.MakeCommits(ctx); err != nil {
		return "", nil, err
	}
	after, err = r.check(ctx, branch, check.Request{AnyNumbers: true})
	return branch.Commit, after, err
}

// check checks a branch as the gate in CI does: checked out, and into the default branch.
func (r *repairer) check(ctx context.Context, branch git.Branch, req check.Request) (*check.Result, error) {
	if r.checker == nil {
		r.checker = check.New(ctx, r.mirror.Repo, load.Options{NoCache: true})
	}
	if err := r.mirror.UseAttributes(ctx, branch.Commit); err != nil {
		return nil, err
	}
	m, err := r.checker.Propose(selection.TipOf(r.target), selection.TipOf(branch))
	if err != nil {
		return nil, err
	}
	m.Head = git.Head{Commit: branch.Commit, Branch: branch.Name}
	req.Into, req.Theirs, req.ConfigFile, req.Committed, req.NoAdvice = r.target.Name, branch.Name, r.configFile, true, true
	return r.checker.Judge(req, m)
}
