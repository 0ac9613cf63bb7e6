package merge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// A result is a merged tree, and what each tip's nodes are in it.
type result struct {
	*comparison
	graph     *specgraph.Graph
	from      [2]*rename.Match // from each tip to graph
	conflicts openConflicts
}

// resultOf matches both tips with a merged tree, in which some files were moved.
func resultOf(sides *comparison, g *specgraph.Graph, conflicts openConflicts, moved map[string]string) *result {
	r := &result{comparison: sides, graph: g, conflicts: conflicts}
	linked := maps.Clone(sides.linked)
	for from, to := range moved {
		linked[from], linked[to] = true, true
	}
	hints := r.finalIDs()
	for from, to := range sides.belongs {
		linked[from], linked[to] = true, true
		for s, tip := range r.tips {
			if was, now := tip.To.File(from), g.File(to); was != nil && now != nil && g.File(from) == nil && tip.To.File(to) == nil {
				hints[s] = append(hints[s], rename.Hint{From: was.Root().ID(), To: now.Root().ID()})
			}
		}
	}
	for _, s := range overlap.Sides {
		tip, other := r.tips[s], r.tips[s.Other()]
		opts := rename.Options{Hints: hints[s], Guests: maps.Clone(linked), Foreign: foreign(tip, other)}
		for _, f := range tip.New {
			if f.Guest && g.File(f.Path) == nil {
				opts.Guests[f.Path] = true
			}
		}
		r.from[s] = rename.Infer(tip.To, g, opts)
	}
	return r
}

// with returns the result that has another tree.
func (r *result) with(g *specgraph.Graph, moved map[string]string) *result {
	if g == r.graph {
		return r
	}
	return resultOf(r.comparison, g, r.conflicts, moved)
}

// forward returns what a node of a tip is in the result. A copied entry is its
// original there, and so is each part of a file that was merged into another.
func (r *result) forward(s overlap.Side, n specgraph.Ref) specgraph.Ref {
	if s == r.incoming() && n.Valid() {
		for _, cp := range r.copies {
			stillThere := slices.ContainsFunc(r.graph.Holders(cp.entry.Entry().Sequence, cp.entry.Entry().Number), func(holder specgraph.Ref) bool {
				return holder.Entry().Title == cp.entry.Entry().Title
			})
			if cp.entry == n && !stillThere {
				return r.from[r.target].Forward(cp.original)
			}
		}
	}
	if now := r.from[s].Forward(n); now.Valid() || !n.Valid() || r.belongs[n.File.Path] == "" {
		return now
	}
	f := r.from[r.target].Forward(specgraph.Ref{File: r.tips[r.target].To.File(r.belongs[n.File.Path])}).File
	if f == nil || n.Index == 0 {
		return specgraph.Ref{File: f}
	}
	var found specgraph.Ref
	for i := range f.Doc().Nodes {
		now := specgraph.Ref{File: f, Index: int32(i)}
		if now.Node().Type == n.Node().Type && (rename.SameFields(now, n) && n.Entry() != nil || !found.Valid() && now.Node().Name == n.Node().Name) {
			found = now
		}
	}
	return found
}

// merged returns the result's node for a change, or the zero Ref.
func (r *result) merged(change *overlap.Change) specgraph.Ref {
	if !change.New.Valid() {
		return r.mergedNode(change.Identity)
	}
	s := change.Side
	n := r.forward(s, change.New)
	if n != r.from[s].Forward(change.New) || slices.ContainsFunc(r.copies, func(cp copied) bool { return change.New == cp.entry || change.New == cp.original }) {
		return n // a copy and its original are one entry, whatever their titles
	}
	if other := r.from[s.Other()].Back(n); other.Valid() && !change.Old.Valid() &&
		other.Entry() != nil && change.New.Entry() != nil && other.Entry().Title != change.New.Entry().Title &&
		n.Entry() != nil && n.Entry().Title != change.New.Entry().Title {
		return specgraph.Ref{} // the other side's entry of that number
	}
	return n
}

// mergedNode returns the result's node for one of the ancestor's, or the zero Ref.
func (r *result) mergedNode(id overlap.Identity) specgraph.Ref {
	return cmp.Or(
		r.from[overlap.Ours].Forward(r.fork.Node(overlap.Ours, id)),
		r.from[overlap.Theirs].Forward(r.fork.Node(overlap.Theirs, id)))
}

// identity returns the identity of a node of the result.
func (r *result) identity(n specgraph.Ref) overlap.Identity {
	for _, s := range []overlap.Side{r.target, r.incoming()} {
		if tip := r.from[s].Back(n); tip.Valid() {
			return r.fork.Identity(s, tip)
		}
	}
	return overlap.Identity{ID: n.ID()}
}

// finalIDs returns, for each tip, its nodes that the renames of either side
// give another id in the result.
func (r *result) finalIDs() (hints [2][]rename.Hint) {
	for _, s := range overlap.Sides {
		other := s.Other()
		for _, renamed := range r.tips[s].Renames {
			if n := r.unrenamed(s, renamed); n.Valid() {
				hints[s] = append(hints[s], rename.Hint{From: renamed.New.ID(), To: n.ID()})
			} else if n := r.tips[other].Forward(renamed.Old); n.Valid() {
				hints[other] = append(hints[other], rename.Hint{From: n.ID(), To: r.fork.FinalID(other, n)})
			}
		}
	}
	return hints
}

// unrenamed returns a renamed node as the result has it, if that is under its old
// name. Where a resolution dropped a swap, the ids alone do not show it.
func (r *result) unrenamed(s overlap.Side, renamed rename.Rename) specgraph.Ref {
	if renamed.Old.Policy().Prose {
		return specgraph.Ref{}
	}
	versions := []specgraph.Ref{renamed.New, renamed.Old, r.tips[s.Other()].Forward(renamed.Old)}
	under := func(id string) specgraph.Ref {
		for _, n := range r.graph.Lookup(id) {
			if slices.ContainsFunc(versions, func(v specgraph.Ref) bool { return v.Valid() && sameApartFromLinks(n, v) }) {
				return n
			}
		}
		return specgraph.Ref{}
	}
	scope, rest := r.fork.FinalParts(s, renamed.New)
	if under(scope+rest).Valid() || under(renamed.New.ID()).Valid() {
		return specgraph.Ref{}
	}
	return cmp.Or(under(renamed.Old.ID()), under(scope+strings.TrimPrefix(renamed.Old.ID(), renamed.Old.File.Doc().Scope)))
}

func sameApartFromLinks(a, b specgraph.Ref) bool {
	blank := func(specgraph.LinkRef) string { return "\x00" }
	return a.Node().Type == b.Node().Type && (rename.SameFields(a, b) || slices.Equal(a.Content(blank), b.Content(blank)))
}

// foreign returns what tells that a node of the result came from the other tip.
// An entry may have changed its number since, so it goes by its title.
func foreign(tip, other *rename.Match) func(specgraph.Ref) bool {
	type title struct{ sequence, text string }
	theirs := map[title]bool{}
	for _, m := range []*rename.Match{other, tip} {
		_, news := m.Compared()
		for _, n := range news {
			if e := n.Entry(); e != nil {
				theirs[title{e.Sequence, e.Title}] = m == other && !m.Back(n).Valid()
			}
		}
	}
	return func(n specgraph.Ref) bool {
		if e := n.Entry(); e != nil {
			return theirs[title{e.Sequence, e.Title}]
		}
		return len(other.To.Lookup(n.ID())) > 0
	}
}
