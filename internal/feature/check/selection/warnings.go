package selection

import (
	"cmp"
	"context"
	"fmt"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/infra/git"
)

// Warnings returns the ways in which m may not be the merge that the user meant.
func (c Selector) Warnings(req Request, m *Merge) ([]string, error) {
	s := call{c, req, m.Head}
	other, otherErr := s.warnOfAnotherMerge(m)
	base, baseErr := s.warnOfBase(m)
	return append(other, base...), cmp.Or(otherErr, baseErr)
}

// warnOfBase says what a merge leaves out if --base names a commit that only one
// side has: the changes up to there count as merged already.
func (s call) warnOfBase(m *Merge) (warnings []string, err error) {
	if s.req.Base == "" || m.Stage != Proposed || m.ResultCommit != "" {
		return warnings, nil
	}
	for _, tip := range m.Tips {
		has, err := s.Repo.IsAncestor(s.ctx, m.Base, tip.Commit)
		if err != nil {
			return warnings, err
		}
		if !has {
			warnings = append(warnings, fmt.Sprintf("%s does not contain --base %s, so the result differs from git merge: it leaves out the changes up to that commit that %[1]s lacks", tip.Name, git.Short(m.Base)))
		}
	}
	return warnings, nil
}

// warnOfAnotherMerge warns if the user may have meant a merge that the call does not name.
func (s call) warnOfAnotherMerge(m *Merge) (warnings []string, err error) {
	req := s.req
	if m.Stage == Squashing || m.Stage == InProgress || req.Into+req.Commit != "" {
		return warnings, nil
	}
	if req.Theirs == "" {
		// Git keeps no record of a squash's other side, so only the hook can check it.
		if _, err := disk.ReadFile(s.Repo.GitDir(), "SQUASH_MSG"); err == nil {
			warnings = append(warnings, "the staged squash was not checked; to check it, name the squashed branch: ah merge check BRANCH")
		}
		if _, rebasing, _ := s.Repo.Rebase(); rebasing {
			warnings = append(warnings, "a rebase is in progress, so only the commits that it has made so far were checked; check again when it is done")
		}
	}
	def, err := s.DefaultBranch()
	onOtherBranch := def.Name != "" && m.Head.Branch != "" && m.Head.Branch != def.Name
	if err != nil || m.Stage != Committed || !onOtherBranch {
		return warnings, err
	}
	if named, _ := s.Repo.Resolve(s.ctx, cmp.Or(req.Theirs, "HEAD")); named != m.Head.Commit {
		return warnings, nil
	}
	// Where the default branch is a parent, the merge into it is the one that was checked.
	if target := def.Tip(); m.TargetTip().Commit != target.Commit && m.Head.Commit != target.Commit {
		warnings = append(warnings, fmt.Sprintf("this checked commit %s, not the merge of %s into %s; to check that merge, run: %s",
			git.Short(m.Commit), m.Head.Branch, target.Name, aherr.Command("ah", "merge", "check", "--into", target.Name)))
	}
	return warnings, nil
}

// WarnOfScope returns a warning if a verb was given no range, and so reads the
// default branch, while HEAD has commits that this lacks.
func WarnOfScope(ctx context.Context, repo *git.Repo, verb, revs string) ([]string, error) {
	head, err := repo.Head(ctx)
	if err != nil || revs != "" || head.Commit == "" {
		return nil, err
	}
	span, err := repo.ResolveRange(ctx, revs)
	if err != nil {
		return nil, err
	}
	beyond, err := repo.Log(ctx, git.LogRequest{Include: []git.OID{head.Commit}, Exclude: span.Include, Limit: 1})
	if len(beyond) == 0 {
		return nil, err
	}
	return []string{fmt.Sprintf("only the default branch was read; to include the other commits on HEAD, run `ah merge %s HEAD`", verb)}, nil
}
