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
			warnings = append(warnings, fmt.Sprintf("%s does not hold --base %s, so this is not git's own merge: it leaves out each change up to there that %[1]s lacks", tip.Name, git.Short(m.Base)))
		}
	}
	return warnings, nil
}

// warnOfAnotherMerge keeps a verdict from seeming to be about a merge that the
// user may well have in mind, and that the call does not name.
func (s call) warnOfAnotherMerge(m *Merge) (warnings []string, err error) {
	req := s.req
	if m.Stage == Squashing || m.Stage == InProgress || req.Into+req.Commit != "" {
		return warnings, nil
	}
	if req.Theirs == "" {
		// Git keeps no record of a squash's other side, so only the hook can judge it.
		if _, err := disk.ReadFile(s.Repo.GitDir(), "SQUASH_MSG"); err == nil {
			warnings = append(warnings, "a squash is staged, and was not judged; name the squashed branch: ah merge check BRANCH")
		}
		if _, rebasing, _ := s.Repo.Rebase(); rebasing {
			warnings = append(warnings, "a rebase is in progress, and only the commits that it has made were judged; check again when it is done")
		}
	}
	def, err := s.DefaultBranch()
	if err != nil || m.Stage != Committed || def.Name == "" || m.Head.Branch == "" || m.Head.Branch == def.Name {
		return warnings, err
	}
	if named, _ := s.Repo.Resolve(s.ctx, cmp.Or(req.Theirs, "HEAD")); named != m.Head.Commit {
		return warnings, nil
	}
	// Where the default branch is a parent, the merge into it is the one that was judged.
	if target := def.Tip(); m.TargetTip().Commit != target.Commit && m.Head.Commit != target.Commit {
		warnings = append(warnings, fmt.Sprintf("this is about the commit %s, and not about merging %s into %s; for that, run: %s",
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
	return []string{fmt.Sprintf("this covers the default branch only, and HEAD has commits that it lacks; `ah merge %s HEAD` covers those", verb)}, nil
}
