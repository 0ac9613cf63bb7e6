package probe

import (
	"slices"

	"ah/internal/feature/check"
	"ah/internal/infra/numbers"
	"ah/specgraph"
)

// A Clash is a number that the two branches of a pair gave to different entries.
type Clash struct {
	Number int `json:"number"`
	// A and B are the ids of the entries.
	A string `json:"a"`
	B string `json:"b"`
}

// clashes compares the tips, so it finds a clash whatever the verdict is about, and
// even in a file that git could not merge.
func clashes(g check.Graphs) []Clash {
	found := []Clash{}
	ours := newEntries(g.Base, g.Ours)
	for _, b := range newEntries(g.Base, g.Theirs) {
		if slices.ContainsFunc(ours, func(a specgraph.Ref) bool { return numbers.Same(a, b) }) {
			continue
		}
		if holders := g.Ours.Holders(b.Entry().Sequence, b.Entry().Number); len(holders) > 0 && b.Entry().Clash != specgraph.ClashIgnored {
			found = append(found, Clash{b.Entry().Number, holders[0].ID(), b.ID()})
		}
	}
	return found
}

// newEntries returns the entries of a tip whose numbers were free in the merge base.
func newEntries(base, tip *specgraph.Graph) (entries []specgraph.Ref) {
	for _, path := range base.Changed(tip) {
		entries = append(entries, numbers.Entries(tip.File(path))...)
	}
	return slices.DeleteFunc(entries, func(n specgraph.Ref) bool { return len(base.Holders(n.Entry().Sequence, n.Entry().Number)) > 0 })
}
