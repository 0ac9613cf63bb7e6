package merge

import (
	"slices"

	"ah/merge/overlap"
	"ah/specgraph"
)

// lostChanges finds a side's changes that the result does not hold.
func (r *result) lostChanges(s overlap.Side) (lost []forced) {
	contested := map[overlap.Identity][]string{}
	for _, change := range r.fork.Changes(s.Other()) {
		contested[change.Identity] = append(contested[change.Identity], change.Fields...)
	}
	for _, change := range slices.Concat(r.fork.Changes(s), r.fork.NewParts(s)) {
		if slices.ContainsFunc(change.Fields, func(field string) bool { return slices.Contains(contested[change.Identity], field) }) ||
			r.stillOpen(change) {
			continue
		}
		if merged := r.merged(change); r.fork.Lost(change, merged, r.content(merged)) || r.keepsOldID(change) {
			lost = append(lost, forced{why: Lost, side: s, change: change})
		}
	}
	return lost
}

// keepsOldID reports whether the result has a renamed node under its old id too, as
// when a conflict between a move and an edit is settled by keeping both files.
func (r *result) keepsOldID(change *overlap.Change) bool {
	s := change.Side
	return change.Renamed() && change.New.Entry() == nil && slices.ContainsFunc(r.graph.Lookup(change.Old.ID()), func(n specgraph.Ref) bool {
		other := r.from[s.Other()].Back(n)
		return !r.from[s].Back(n).Valid() && (!other.Valid() || r.tips[s.Other()].Back(other) == change.Old)
	})
}

// stillOpen reports whether a conflict leaves it open what becomes of a change.
func (r *result) stillOpen(change *overlap.Change) bool {
	nodes := []specgraph.Ref{change.Old, change.New, r.fork.Node(change.Side.Other(), change.Identity), r.merged(change)}
	return slices.ContainsFunc(nodes, func(n specgraph.Ref) bool { return n.Valid() && r.conflicts.has(n.File.Path) }) ||
		change.New.Valid() && !nodes[3].Valid() && slices.ContainsFunc(r.conflicts, func(open Conflict) bool { return len(open.Hunks) == 0 })
}
