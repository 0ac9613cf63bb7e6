package overlap

import (
	"cmp"
	"slices"

	"ah/rename"
	"ah/specgraph"
)

// A Change is what one side did to one node.
type Change struct {
	Side Side
	Identity
	// Old is in the ancestor and New in the tip. An added node has no Old, and a
	// removed one no New.
	Old, New specgraph.Ref
	// Before and After are the content, in the ancestor's names, and the id.
	Before, After []specgraph.Value
	// Fields name what differs, less what the other side changed alike.
	Fields []string
	// Through is the link by which the side amends the node from elsewhere, as
	// a superseding record does. The node itself may be untouched, or undefined.
	Through specgraph.LinkRef
}

// Renamed reports whether the node has another id in the tip.
func (c *Change) Renamed() bool {
	return c.Old.Valid() && c.New.Valid() && slices.Contains(c.Fields, idField)
}

// Edited reports whether the node is new, or has other content in the tip.
func (c *Change) Edited() bool {
	return c.New.Valid() && slices.ContainsFunc(c.Fields, func(name string) bool { return name != idField })
}

// Changes returns what a side did that the other did not, sorted by id, and then
// what it amends through links.
func (f *Fork) Changes(s Side) []*Change { return f.changes[s] }

func (f *Fork) diff(s Side) []*Change {
	m := f.tips[s]
	var changes []*Change
	note := func(id Identity, old, newer specgraph.Ref) {
		c := &Change{Side: s, Identity: id, Old: old, New: newer}
		c.Before = withID(f.Content(m.From, old, Of), old)
		c.After = withID(f.tipContent(s, newer), newer)
		if c.Fields = differing(c.Before, c.After); len(c.Fields) > 0 {
			changes = append(changes, c)
		}
	}
	olds, news := m.Compared()
	for _, old := range olds {
		newer := m.Forward(old)
		if !old.Node().Type.Minor && (!newer.Valid() || !untouched(old, newer)) {
			note(Of(old), old, newer)
		}
	}
	for _, newer := range news {
		if !newer.Node().Type.Minor && !m.Back(newer).Valid() {
			note(f.Identity(s, newer), specgraph.Ref{}, newer)
		}
	}
	slices.SortStableFunc(changes, func(a, b *Change) int { return cmp.Compare(a.ID, b.ID) })
	return changes
}

// untouched reports whether a node is written as before. Its links may have come
// to mean something else, but then it depends on a node that was touched.
func untouched(old, newer specgraph.Ref) bool {
	return old.Node().Type.Kind == newer.Node().Type.Kind && old.ID() == newer.ID() && rename.SameFields(old, newer)
}

func withID(values []specgraph.Value, n specgraph.Ref) []specgraph.Value {
	if !n.Valid() {
		return nil
	}
	return append(values, specgraph.Value{Field: idField, Text: n.ID()})
}

func valueOf(values []specgraph.Value, field string) string {
	for _, v := range values {
		if v.Field == field {
			return v.Text
		}
	}
	return ""
}

func differing(a, b []specgraph.Value) []string {
	var fields []string
	for _, v := range slices.Concat(a, b) {
		if valueOf(a, v.Field) != valueOf(b, v.Field) && !slices.Contains(fields, v.Field) {
			fields = append(fields, v.Field)
		}
	}
	return fields
}

// dropShared takes out of both sides' changes whatever they did alike.
func (f *Fork) dropShared() {
	ours := map[Identity]*Change{}
	for _, c := range f.changes[Ours] {
		ours[c.Identity] = c
	}
	for _, theirs := range f.changes[Theirs] {
		c := ours[theirs.Identity]
		if c == nil || c.New.Valid() != theirs.New.Valid() {
			continue
		}
		differ := differing(c.After, theirs.After)
		if !c.Old.Valid() && len(differ) > 0 {
			continue // two different definitions have no part in common
		}
		alike := func(field string) bool { return !slices.Contains(differ, field) }
		c.Fields, theirs.Fields = slices.DeleteFunc(c.Fields, alike), slices.DeleteFunc(theirs.Fields, alike)
	}
	for _, s := range Sides {
		f.changes[s] = slices.DeleteFunc(f.changes[s], func(c *Change) bool { return len(c.Fields) == 0 })
	}
}

// amendments returns a change for each node that an edited node of the side
// replaces or amends.
func (f *Fork) amendments(s Side) []*Change {
	var changes []*Change
	held := map[*specgraph.File]map[specgraph.Ref][]specgraph.LinkRef{}
	for _, c := range f.changes[s] {
		if !c.Edited() {
			continue
		}
		if held[c.New.File] == nil {
			held[c.New.File] = amendingLinks(c.New.File)
		}
		for _, l := range held[c.New.File][c.New] {
			id := Identity{ID: l.Wants()}
			if target := f.meaning(s, l); target.Status == specgraph.Resolved && target.Major().Valid() {
				id = f.Identity(s, target.Major())
			}
			if !l.Link().Type.Supersedes || !f.cited(c.Old, id) {
				changes = append(changes, &Change{Side: s, Identity: id, Old: id.Base, Before: c.Before, After: c.After, Through: l})
			}
		}
	}
	return changes
}

// cited reports whether a node of the ancestor superseded another already.
func (f *Fork) cited(from specgraph.Ref, to Identity) bool {
	return from.Valid() && slices.ContainsFunc(f.base.Out(from), func(e specgraph.Edge) bool {
		return e.To == to.Base && e.Type().Supersedes
	})
}

func amendingLinks(f *specgraph.File) map[specgraph.Ref][]specgraph.LinkRef {
	held := map[specgraph.Ref][]specgraph.LinkRef{}
	for i, link := range f.Doc().Links {
		if l := (specgraph.LinkRef{File: f, Index: int32(i)}); link.Type.Role == specgraph.Changes {
			held[l.Source().Major()] = append(held[l.Source().Major()], l)
		}
	}
	return held
}

// Retired returns the ancestor's nodes that a side superseded or deprecated.
func (f *Fork) Retired(s Side) map[specgraph.Ref]bool { return f.retired(s, false) }

// RetiredInPart is [Fork.Retired] with the nodes that were superseded only in part.
func (f *Fork) RetiredInPart(s Side) map[specgraph.Ref]bool { return f.retired(s, true) }

func (f *Fork) retired(s Side, inPart bool) map[specgraph.Ref]bool {
	retired := map[specgraph.Ref]bool{}
	for _, c := range f.changes[s] {
		superseded := c.Through.File != nil && c.Through.Link().Type.Supersedes && (inPart || !c.Through.Link().Type.InPart)
		if c.Old.Valid() && !c.Old.Node().Retired && (superseded || c.New.Valid() && c.New.Node().Retired) {
			retired[c.Old] = true
		}
	}
	return retired
}

// Lost reports whether the merge's result fails to hold a change. The result
// has the node as merged, or not at all, and content is that node's [Fork.Content].
// Prose is often touched up in a merge, so a prose node's change is lost only if
// it was undone.
func (f *Fork) Lost(c *Change, merged specgraph.Ref, content []specgraph.Value) bool {
	if c.Through.File != nil {
		return false
	}
	if !c.New.Valid() || !merged.Valid() {
		return c.New.Valid() != merged.Valid()
	}
	prose := c.New.Policy().Prose
	return slices.ContainsFunc(c.Fields, func(field string) bool {
		got := valueOf(content, field)
		switch {
		case field == idField:
			return c.Old.Valid() && c.New.Entry() == nil && (merged.ID() == c.Old.ID() ||
				merged.Node().Name == c.Old.Node().Name && merged.Node().Name != c.New.Node().Name)
		case prose:
			return c.Old.Valid() && got == valueOf(c.Before, field)
		}
		return got != valueOf(c.After, field)
	})
}
