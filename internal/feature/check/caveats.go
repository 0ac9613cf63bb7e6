package check

import (
	"cmp"
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/infra/load"
	"ah/merge"
	"ah/specgraph"
)

// warnOfNoSpecs says where the check looked, if a repository has and had no spec.
func (r *run) warnOfNoSpecs(in merge.Input) error {
	if slices.ContainsFunc([]*specgraph.Graph{in.Result, in.Base, in.Tips[0].Graph, in.Tips[1].Graph}, load.HasSpecs) {
		return nil
	}
	// The check looked only near what changed, so there may be records elsewhere.
	whole, err := r.Store.Whole(r.config.Layout(), r.merge.Result.Tree)
	if err == nil && !whole.Layout.Loose() {
		r.warnings = append(r.warnings, load.NoSpecs(whole.Layout))
	}
	return err
}

// warnOfBase says what a merge leaves out if --base names a commit that only one
// side has: the changes up to there count as merged already.
func (r *run) warnOfBase() error {
	m := r.merge
	if r.req.Base == "" || m.Stage != Proposed || m.ResultCommit != "" {
		return nil
	}
	for _, tip := range m.Tips {
		has, err := r.Repo.IsAncestor(r.ctx, m.Base, tip.Commit)
		if err != nil {
			return err
		}
		if !has {
			r.warnings = append(r.warnings, fmt.Sprintf("%s does not hold --base %s, so this is not git's own merge: it leaves out each change up to there that %[1]s lacks", tip.Name, Short(m.Base)))
		}
	}
	return nil
}

// refuseStoppedRebase keeps a call without arguments from passing what comes
// before the conflict that the user is looking at.
func (s selection) refuseStoppedRebase() error {
	if _, rebasing, err := s.Repo.Rebase(); !rebasing || err != nil {
		return err
	}
	index, err := s.Repo.IndexTree(s.ctx)
	if err != nil || len(index.Conflicts) == 0 {
		return err
	}
	return aherr.New(aherr.Usage, "a rebase has stopped at a conflict in %s, so there is no result to judge yet", index.Conflicts[0].Path).
		Hint("git status", "settle it, finish the rebase, and run the command again")
}

// warnOfAnotherMerge keeps a verdict from seeming to be about a merge that the
// user may well have in mind, and that the call does not name.
func (r *run) warnOfAnotherMerge() error {
	m, req := r.merge, r.req
	if m.Stage == Squashing || m.Stage == InProgress || req.Into+req.Commit != "" {
		return nil
	}
	if req.Theirs == "" {
		// Git keeps no record of a squash's other side, so only the hook can judge it.
		if _, err := disk.ReadFile(r.Repo.GitDir(), "SQUASH_MSG"); err == nil {
			r.warnings = append(r.warnings, "a squash is staged, and was not judged; name the squashed branch: ah merge check BRANCH")
		}
		if _, rebasing, _ := r.Repo.Rebase(); rebasing {
			r.warnings = append(r.warnings, "a rebase is in progress, and only the commits that it has made were judged; check again when it is done")
		}
	}
	def, err := r.defaultBranch()
	if err != nil || m.Stage != Committed || def.Name == "" || m.Head.Branch == "" || m.Head.Branch == def.Name {
		return err
	}
	if named, _ := r.Repo.Resolve(r.ctx, cmp.Or(req.Theirs, "HEAD")); named != m.Head.Commit {
		return nil
	}
	// Where the default branch is a parent, the merge into it is the one that was judged.
	if target := def.Tip(); m.keeper().Commit != target.Commit && m.Head.Commit != target.Commit {
		r.warnings = append(r.warnings, fmt.Sprintf("this is about the commit %s, and not about merging %s into %s; for that, run: %s",
			Short(m.Commit), m.Head.Branch, target.Name, aherr.Command("ah", "merge", "check", "--into", target.Name)))
	}
	return nil
}
