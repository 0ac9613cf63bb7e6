package rename

import (
	"slices"

	"ah/specgraph"
)

// maxGuesses bounds the pairs tried where one field lost and gained several links.
const maxGuesses = 64

// movedReferences finds the fields that cited one node and now cite another.
func (r *round) movedReferences() {
	for _, old := range r.inference.olds {
		newer := r.forward[old]
		if !newer.Valid() {
			continue
		}
		for _, was := range old.Node().Fields {
			for _, now := range newer.Node().Fields {
				if was.Name == now.Name && was.Span.In(old.File.Doc().Text) != now.Span.In(newer.File.Doc().Text) {
					r.compareLinks(cited(r.From, old, was.Span), cited(r.To, newer, now.Span))
				}
			}
		}
	}
}

// cited returns what a field of a node links to. Prose mentions rows too freely to
// show that one was renamed, so from prose only links to prose count.
func cited(g *specgraph.Graph, n specgraph.Ref, field specgraph.Span) []specgraph.Ref {
	var refs []specgraph.Ref
	first, end := n.File.Doc().LinksIn(field)
	for _, target := range g.Targets(n.File)[first:end] {
		if target.Status == specgraph.Resolved && (!n.Policy().Prose || target.Policy().Prose) {
			refs = append(refs, target.Ref)
		}
	}
	return refs
}

func (r *round) compareLinks(was, now []specgraph.Ref) {
	had, has := map[specgraph.Ref]bool{}, map[specgraph.Ref]bool{}
	for _, n := range was {
		had[r.Forward(n)] = true
	}
	for _, n := range now {
		has[n] = true
	}
	lost := slices.DeleteFunc(slices.Clone(was), func(n specgraph.Ref) bool { return has[r.Forward(n)] })
	gained := slices.DeleteFunc(slices.Clone(now), func(n specgraph.Ref) bool { return had[n] })
	if len(lost) == len(gained) {
		for i := range lost {
			r.moved(lost[i], gained[i])
		}
	} else if len(lost)*len(gained) <= maxGuesses {
		for _, old := range lost {
			for _, newer := range gained {
				r.moved(old, newer)
			}
		}
	}
	// A swap loses and gains nothing, and shows only in the order.
	if len(was) == len(now) {
		for i := range was {
			if r.Forward(was[i]).Valid() || r.Back(now[i]).Valid() {
				r.moved(was[i], now[i])
			}
		}
	}
}

// moved notes that a reference went from one node to another. If those are
// rows of one name, it went from the one's file to the other's, too.
func (r *round) moved(old, newer specgraph.Ref) {
	r.note(old, newer).references = true
	if old.Index != 0 && newer.Index != 0 && old.Node().Name == newer.Node().Name {
		r.note(old.File.Root(), newer.File.Root()).references = true
	}
}
