package overlap

import (
	"slices"
	"strings"

	"ah/specgraph"
)

// NewParts returns the minor nodes that a side added, and that no overlap would
// bring before a person if the merge lost them: entries, as of a changelog, and
// the parts of a node to which both sides only added.
func (f *Fork) NewParts(s Side) []*Change {
	var changes []*Change
	_, news := f.tips[s].Compared()
	for _, n := range news {
		if !n.Node().Type.Minor || f.tips[s].Back(n).Valid() {
			continue
		}
		if n.Entry() != nil || f.onlyGainedParts(f.Identity(s, specgraph.Ref{File: n.File, Index: n.Node().Parent})) {
			changes = append(changes, &Change{Side: s, Identity: f.Identity(s, n), New: n, After: f.tipContent(s, n)})
		}
	}
	return changes
}

// onlyGainedParts reports whether all that either side did to a prose node was to
// add parts with names of their own, such as scenarios. Those combine as rows do.
func (f *Fork) onlyGainedParts(id Identity) bool {
	bothTouched := f.radii[Ours].touched[id] != nil && f.radii[Theirs].touched[id] != nil
	if !bothTouched || !id.Base.Valid() || id.Base.Policy().OnBothEdit != specgraph.ReviewNode {
		return false
	}
	var added [2][]string
	for _, s := range Sides {
		for _, c := range f.changes[s] {
			if c.Identity != id {
				continue
			}
			if c.Through.File != nil || !c.New.Valid() || c.Renamed() {
				return false
			}
			var rest string
			rest, added[s] = f.withoutNewParts(s, c.New)
			if !slices.Equal(strings.Fields(rest), strings.Fields(c.Old.Node().Span.In(c.Old.File.Doc().Text))) {
				return false
			}
		}
	}
	return len(added[Ours]) > 0 && len(added[Theirs]) > 0 &&
		!slices.ContainsFunc(added[Ours], func(name string) bool { return slices.Contains(added[Theirs], name) })
}

// withoutNewParts returns a node's text less the children that its side added,
// and their names.
func (f *Fork) withoutNewParts(s Side, n specgraph.Ref) (rest string, names []string) {
	doc, done := n.File.Doc(), n.Node().Span.Start
	for i, part := range doc.Nodes {
		if i == 0 || part.Parent != n.Index || f.tips[s].Back(specgraph.Ref{File: n.File, Index: int32(i)}).Valid() {
			continue
		}
		if part.Span.Start >= done {
			rest, done, names = rest+doc.Text[done:part.Span.Start], part.Span.End, append(names, part.Name)
		}
	}
	return rest + doc.Text[done:max(done, n.Node().Span.End)], names
}
