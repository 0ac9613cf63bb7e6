package selection

import (
	"slices"
	"strings"

	"ah/internal/infra/git"
	"ah/internal/trailer"
	"ah/merge/approval"
	"ah/rename"
)

// RepairTrailer marks a commit that apply added on top of a merge. Its value is
// the commit's parent. If that is not the merge itself, a second one names that.
const RepairTrailer = "Ah-Repairs: "

// IsRepair reports whether a commit only completes the one before it: it is
// apply's repair of that, or it adds nothing but approvals.
func (c Selector) IsRepair(commit git.Commit) (bool, error) {
	if len(commit.Parents) != 1 {
		return false, nil
	}
	if repairs(commit, commit.Parents[0]) {
		return true, nil
	}
	if _, err := c.Repo.Commit(c.ctx, commit.Parents[0]); err != nil && c.Repo.IsShallow() {
		return false, nil
	}
	diff, err := c.Repo.Diff(c.ctx, commit.Parents[0], commit.ID)
	return len(diff) > 0 && !slices.ContainsFunc(diff, func(d git.Difference) bool { return !strings.HasPrefix(d.Path, approval.Dir+"/") }), err
}

func repairs(commit git.Commit, id git.OID) bool {
	return slices.Contains(trailer.OwnValues(commit.Message, RepairTrailer), id)
}

// beforeRepairs returns the newest commit, from id back, that is not a repair.
func (c Selector) beforeRepairs(id git.OID) (git.Commit, error) {
	for {
		commit, err := c.Repo.Commit(c.ctx, id)
		if err != nil {
			return commit, err
		}
		if repair, err := c.IsRepair(commit); !repair || err != nil {
			return commit, err
		}
		id = commit.Parents[0]
	}
}

// declaredFrom returns the renames that a merge commit and its repairs record.
func (c Selector) declaredFrom(merge, result git.OID) ([]rename.Hint, error) {
	var hints []rename.Hint
	for id := result; ; {
		commit, err := c.Repo.Commit(c.ctx, id)
		if err != nil {
			return nil, err
		}
		if id != merge || len(commit.Parents) > 1 {
			hints = append(hints, rename.Trailers(commit.Message)...)
		}
		if id == merge {
			return hints, nil
		}
		id = commit.Parents[0]
	}
}

// WithRepairs returns the last repair of id among commits, or id itself.
func (c Selector) WithRepairs(id git.OID, commits []git.Commit) (git.OID, error) {
	last, follows := id, map[git.OID]bool{id: true}
	for _, commit := range slices.Backward(commits) {
		if len(commit.Parents) == 0 || !follows[commit.Parents[0]] {
			continue
		}
		follows[commit.ID] = true
		repair := len(commit.Parents) == 1 && repairs(commit, id)
		if !repair && commit.Parents[0] == last {
			var err error
			if repair, err = c.IsRepair(commit); err != nil {
				return "", err
			}
		}
		if repair {
			last = commit.ID
		}
	}
	return last, nil
}

// mergeThatAdded returns the merge commit that brought theirs into ours, and the last
// repair of it. It returns "" if theirs came by a fast-forward.
func (c Selector) mergeThatAdded(ours, theirs git.OID) (merge, result git.OID, err error) {
	since, err := c.Repo.Log(c.ctx, git.LogRequest{Include: []git.OID{ours}, Exclude: []git.OID{theirs}})
	if err != nil {
		return "", "", err
	}
	has, byID := map[git.OID]bool{theirs: true}, map[git.OID]git.Commit{}
	for _, commit := range slices.Backward(since) {
		byID[commit.ID] = commit
		has[commit.ID] = slices.ContainsFunc(commit.Parents, func(parent git.OID) bool { return has[parent] })
	}
	id := ours
	for id != theirs && has[byID[id].Parents[0]] {
		id = byID[id].Parents[0]
	}
	if id == theirs {
		return "", "", nil
	}
	result, err = c.WithRepairs(id, since)
	return id, result, err
}
