// Package sequence settles which entry keeps a number that two have taken, and
// keeps files sorted once the other has moved.
package sequence

import (
	"cmp"
	"slices"

	"ah/specgraph"
)

// A Shift gives an entry another number.
type Shift struct {
	Node specgraph.Ref
	To   int
}

// Settle finds the numbers that an entry of the files shares with another in g.
// Entries for which stays is true keep their numbers; the others move, unless
// none stays, as there is then no telling which should. A copy of an entry that
// stays, under that number or a later one, does not move: see [specgraph.Graph.Twins].
func Settle(g *specgraph.Graph, files []*specgraph.File, stays func(specgraph.Ref) bool) []Shift {
	incoming := map[string][]specgraph.Ref{}
	var names []string
	for _, f := range files {
		for _, e := range f.Doc().Entries {
			if n := (specgraph.Ref{File: f, Index: e.Node}); e.Clash == specgraph.ClashRenumbers && !stays(n) {
				incoming[e.Sequence], names = append(incoming[e.Sequence], n), append(names, e.Sequence)
			}
		}
	}
	slices.Sort(names)
	var shifts []Shift
	for _, name := range slices.Compact(names) {
		entries := incoming[name]
		slices.SortStableFunc(entries, func(a, b specgraph.Ref) int { return cmp.Compare(a.Entry().Number, b.Entry().Number) })
		clashes := func(n specgraph.Ref) bool { return slices.ContainsFunc(g.Holders(name, n.Entry().Number), stays) }
		first := slices.IndexFunc(entries, clashes)
		if first < 0 {
			continue
		}
		if entries[first].Entry().Together {
			shifts = append(shifts, together(g, entries[first:])...)
			continue
		}
		next := g.Highest(name) + 1
		for _, n := range entries[first:] {
			isOriginal := func(twin specgraph.Ref) bool { return stays(twin) && twin.Entry().Number >= n.Entry().Number }
			if clashes(n) && !slices.ContainsFunc(g.Twins(n), isOriginal) {
				shifts, next = append(shifts, Shift{n, next}), next+1
			}
		}
	}
	return shifts
}

// together moves entries, which are in order, above all the others.
func together(g *specgraph.Graph, entries []specgraph.Ref) []Shift {
	name := entries[0].Entry().Sequence
	moving := map[specgraph.Ref]bool{}
	for _, n := range entries {
		moving[n] = true
	}
	next := 0
	for _, e := range entries[0].File.Doc().Entries {
		if e.Sequence == name && !moving[specgraph.Ref{File: entries[0].File, Index: e.Node}] {
			next = max(next, e.Number+1)
		}
	}
	var shifts []Shift
	for _, n := range entries {
		next = max(next, n.Entry().Number)
		for slices.ContainsFunc(g.Holders(name, next), func(holder specgraph.Ref) bool { return !moving[holder] }) {
			next++ // the sequence goes on in another file
		}
		if next != n.Entry().Number {
			shifts = append(shifts, Shift{n, next})
		}
		next++
	}
	return shifts
}
