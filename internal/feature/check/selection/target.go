package selection

import (
	"ah/internal/infra/git"
	"ah/internal/infra/memo"
	"ah/merge/overlap"
)

// findTarget makes the default branch the target, whichever side it is.
func (c Selector) findTarget(m *Merge) error {
	def, err := c.DefaultBranch()
	if err != nil {
		return err
	}
	var ranks [2]int
	best := onLocal
	if def.Upstream.Commit != "" {
		best = onUpstream
	}
	for side, tip := range m.Tips {
		// A branch that has no commit of its own yet is still not the default branch.
		other := m.Tips[1-side]
		if tip.Ref != "" && !tip.IsDefault(def) && other.IsDefault(def) {
			continue
		}
		if ranks[side], err = c.rank(def, tip.Commit); err != nil {
			return err
		}
		if ranks[side] == best {
			break
		}
	}
	if ranks[overlap.Theirs] > ranks[overlap.Ours] {
		m.Target = overlap.Theirs
	}
	// A local default branch that is behind ranks the same as its upstream, which wins.
	theirsIsUpstream := def.Upstream.Ref != "" && m.Tips[overlap.Theirs].Ref == def.Upstream.Ref
	if theirsIsUpstream && m.Tips[overlap.Ours].Ref == def.Local.Ref {
		m.Target = overlap.Theirs
	}
	m.TargetIsDefault = max(ranks[0], ranks[1]) > 0
	return nil
}

// IsDefault reports whether the tip is the default branch, local or upstream.
func (t Tip) IsDefault(def git.DefaultBranch) bool {
	return t.Ref != "" && (t.Ref == def.Local.Ref || t.Ref == def.Upstream.Ref)
}

// The ranks of a commit that the default branch has once pointed at.
const (
	onLocal    = 1
	onUpstream = 2
)

// rank says which copy of the default branch has a commit among its first
// parents, or 0. Where the two copies disagree, the upstream one wins.
func (c Selector) rank(def git.DefaultBranch, commit git.OID) (int, error) {
	for i, tip := range []git.OID{def.Upstream.Commit, def.Local.Commit} {
		if tip == "" || i > 0 && tip == def.Upstream.Commit {
			continue
		}
		on, err := memo.Get(c.history, "on "+commit+tip, func() (bool, error) { return c.Repo.IsFirstParent(c.ctx, commit, tip) })
		if on || err != nil {
			return onUpstream - i, err
		}
	}
	return 0, nil
}
