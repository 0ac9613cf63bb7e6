package check

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/merge/overlap"
)

// A Clone is what advice needs to know about the user's repository. If git cannot
// answer, a field stays zero, and the suggested commands are only less convenient.
type Clone struct {
	Default git.DefaultBranch
	// LastRepair is the last repair of a committed merge, or the merge itself.
	LastRepair git.OID
	// Queued means that ours is a commit that is yet to land on the default branch,
	// as in a merge queue. Other clones may not have it.
	Queued bool
	// Worktrees maps a checked-out branch to the current folder's counterpart there.
	Worktrees map[string]string
	// Pushed is about the incoming branch, if it is to be merged into a remote one.
	Pushed Pushed
	// SameDefinition holds the colliding ids whose two definitions are versions of one.
	SameDefinition map[string]bool

	prefix string
}

// InspectClone fills in the rest of r.Clone, once. A passing check skips it to save git processes, so
// call it before asking for advice on one.
func (r *Result) InspectClone() {
	c, m, clone := r.run.Checker, r.Merge, &r.Clone
	if clone.Worktrees != nil {
		return
	}
	clone.LastRepair, clone.Worktrees = m.ResultCommit, map[string]string{}
	if len(r.Collisions) > 0 {
		clone.SameDefinition = r.findSameDefinitions()
	}
	if m.Stage == selection.Committed {
		if !m.Rewritten && m.ResultCommit == m.Commit && m.Head.Commit != "" && m.Head.Commit != m.Commit {
			since, _ := c.Repo.Log(c.ctx, git.LogRequest{Include: []git.OID{m.Head.Commit}, Exclude: []git.OID{m.Commit}})
			repair, _ := c.WithRepairs(m.Commit, since)
			clone.LastRepair = cmp.Or(repair, m.Commit)
		}
		return
	}
	ours, upstream := m.Tips[overlap.Ours], clone.Default.Upstream
	if upstream.Commit != "" && ours.Ref == "" && m.Head.Branch == "" {
		if clone.Queued, _ = c.Repo.IsAncestor(c.ctx, upstream.Commit, ours.Commit); clone.Queued {
			ours = selection.TipOf(upstream)
		}
	}
	if branch := m.Tips[overlap.Theirs].Branch(); branch != "" && ours.Remote() != "" {
		clone.Pushed = c.pushed(ours.Remote(), branch)
	}
	for _, branch := range []string{ours.Branch(), m.Tips[overlap.Theirs].Branch()} {
		root := c.Repo.Root()
		if branch == "" {
			continue
		} else if branch != m.Head.Branch {
			root, _ = c.Repo.CheckedOutIn(c.ctx, branch)
		}
		if root != "" {
			clone.Worktrees[branch] = filepath.Join(root, clone.prefix)
		}
	}
}

// FromHere returns a path of the repository as the user's shell finds it.
func (r *Result) FromHere(p string) string {
	if rel, err := filepath.Rel(path.Clean("/"+r.Clone.prefix), "/"+p); err == nil {
		p = filepath.ToSlash(rel)
	}
	if strings.HasPrefix(p, "-") || strings.HasPrefix(p, ":") || strings.HasPrefix(p, "+") {
		return "./" + p
	}
	return p
}
