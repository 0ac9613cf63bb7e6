package merge

import (
	"fmt"
	"slices"

	"ah/internal/series"
	"ah/merge/sequence"
	"ah/rename"
	"ah/specgraph"
)

// undo gives an entry of the result the number back that it gave up, and rewrites no link.
func (r *result) undo(renumbering Renumbering, entry specgraph.Ref) (*rename.Result, error) {
	if !entry.Valid() || entry.Entry() == nil {
		return nil, fmt.Errorf("%s is gone", renumbering.Entry.ID())
	}
	moves, err := r.renumberings([]sequence.Shift{{Node: entry, To: renumbering.From}})
	if err != nil {
		return nil, err
	}
	return rename.Rewrite(r.graph, r.reader, rename.Request{Moves: moves})
}

// doubtOldNumber adds to found each link with the number that an entry gave up, when
// cause prevents reading the links as they were before that.
func (r *result) doubtOldNumber(renumbering Renumbering, entry specgraph.Ref, files []*specgraph.File, found citations, cause error) {
	holders := r.graph.Holders(renumbering.Entry.Entry().Sequence, renumbering.From)
	doubt := fmt.Sprintf("it was written before %s renumbered that entry, and cannot be traced since %v", r.names[renumbering.Side], cause)
	for _, f := range files {
		for i, now := range r.graph.Targets(f) {
			l := specgraph.LinkRef{File: f, Index: int32(i)}
			c := rename.Citation{Written: renumbering.When, Doubt: doubt}
			citesHolder := slices.Contains(holders, now.Ref)
			switch {
			case entry.Valid() && (citesHolder || !now.Valid() && series.HasNumber(l.Text(), renumbering.From)):
				c.Targets = []specgraph.Target{{Ref: entry, Status: specgraph.Resolved}}
			case citesHolder:
				c.Targets, c.Removed = []specgraph.Target{now}, renumbering.Entry.ID()
			default:
				continue
			}
			offer(found, l, c)
		}
	}
}

// offer records what a link meant before a renumbering, whose time is c.Written. Of several
// entries that gave up one number, the last one to do so leaves the most in doubt.
func offer(found citations, l specgraph.LinkRef, c rename.Citation) {
	if !found[l].Written.After(c.Written) {
		found[l] = c
	}
}
