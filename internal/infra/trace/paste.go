package trace

import (
	"cmp"
	"slices"

	"ah/internal/infra/git"
	"ah/specgraph"
)

// cuts are the citations that a branch's commits removed and did not put elsewhere.
type cuts struct {
	links []specgraph.LinkRef
	from  map[specgraph.LinkRef]*step // the last commit that had each
}

// pasted returns, for the citations that first appear in s, where the text of each
// stood before another commit of the branch cut it.
func (t *tracer) pasted(s *step, cursors []cursor) map[specgraph.LinkRef]place {
	if !s.isOwn() || len(cursors) == 0 {
		return nil
	}
	var links []specgraph.LinkRef
	for _, c := range cursors {
		// A cut that comes after the paste can lead back to this commit.
		if !slices.ContainsFunc(c.rewrites, func(r rewrite) bool { return r.step.ID == s.ID }) {
			links = append(links, c.at)
		}
	}
	slices.SortFunc(links, func(a, b specgraph.LinkRef) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
	})
	cut, sources := t.cutsOnBranch(s), map[specgraph.LinkRef]place{}
	for l, m := range t.matchLinks(links, cut.links, true) {
		sources[l] = place{cut.from[m.link], m.link}
	}
	return sources
}

// cutsOnBranch returns what was cut on the branch that s is on.
func (t *tracer) cutsOnBranch(s *step) cuts {
	tip := s
	for !tip.isStart() && tip.child.isOwn() {
		tip = tip.child
	}
	if known, ok := t.cuts[tip.ID]; ok {
		return known
	}
	found, seen := cuts{from: map[specgraph.LinkRef]*step{}}, map[git.OID]bool{}
	for queue := []*step{tip}; len(queue) > 0 && t.err == nil; queue = queue[1:] {
		parents, complete := t.parents(queue[0])
		for _, e := range parents {
			if e.isOwn() && !seen[e.ID] {
				seen[e.ID], queue = true, append(queue, e.step)
			}
		}
		if !complete || len(parents) != 1 {
			continue
		}
		for _, l := range t.movedLinks(parents[0]).cut {
			if found.from[l] == nil {
				found.links, found.from[l] = append(found.links, l), parents[0].step
			}
		}
		t.fail(t.ctx.Err())
	}
	t.cuts[tip.ID] = found
	return found
}
