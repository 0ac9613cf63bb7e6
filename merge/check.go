// Package merge is the lifecycle of a merge of specs: graphs in, a report and a
// plan out. It knows neither git nor any format.
//
// [Check] is a pipeline. Each stage takes the values of the stages before it and
// returns its own, and the files of this package are named after their stage.
package merge

import (
	"cmp"
	"slices"

	"ah/merge/overlap"
)

// Check judges a merge. Every stage that can run does, so that one report shows
// everything.
func Check(in Input) *Report {
	sides := compare(in)
	collided := findCollisions(sides, in)
	text := combineText(sides, in.Result, in.Conflicts)
	fixed := repair(sides, text, in.Earlier)
	// If a repair could not be planned, a change may only seem to be lost.
	reviewed := review(fixed.result, in.Settings, !in.Squashed && fixed.obstacle == nil).withLosses(fixed, in.Earlier)
	verified := verify(fixed, in)

	r := assemble(in, collided, text, fixed, reviewed)
	r.Findings, r.Waived = append(r.Findings, verified.findings...), append(r.Waived, verified.waived...)
	r.addPriorMerges(in.Earlier)
	r.addApprovals(in.Approval)
	r.sides, r.obstacle, r.plan.checked = sides, fixed.obstacle, sides.fork.Recorded()
	r.sort()
	r.decide()
	return r
}

// Recall works out what an earlier merge left pending, for [Input.Earlier]. Its
// report has no verdict: that merge's result is not what will land.
//
// Given a history, it leaves renumbered citations in non-spec files to the check of
// the whole branch, which must then have a history too.
func Recall(in Input) *Report {
	if in.History == nil {
		return recall(in, false)
	}
	// Here the history matters only to a digest, and most merges need none.
	without := in
	without.History = nil
	if r := recall(without, true); len(r.Reviews) == 0 {
		return r
	}
	return recall(in, true)
}

func recall(in Input, tracedLater bool) *Report {
	sides := compare(in)
	sides.tracedLater = tracedLater
	var collided collisions
	if in.Trial {
		collided = findCollisions(sides, in)
	}
	text := combineText(sides, in.Result, in.Conflicts)
	fixed := repair(sides, text, in.Earlier)
	reviewed := review(fixed.result, in.Settings, !in.Squashed)

	r := assemble(in, collided, text, fixed, reviewed)
	fixed.unfinished.lost = reviewed.lost
	r.unfinished, r.nodes = fixed.unfinished, sides.nodesOf(r.Overlaps)
	r.unfinished.broken = brokenLinks(fixed)
	return r
}

// assemble puts the values of the stages into a report.
func assemble(in Input, collided collisions, text combined, fixed repaired, reviewed reviews) *Report {
	sides := fixed.comparison
	r := &Report{
		Compared: !in.Forkless || len(in.Earlier) > 0,
		Base:     in.BaseCommit, Ours: in.Tips[overlap.Ours].Commit, Theirs: in.Tips[overlap.Theirs].Commit,
		Names: bySide(func(s overlap.Side) string { return in.Tips[s].Name }),
		Radii: sides.radii(), Changes: []Change{}, Doubts: []Doubt{},
		Waived: list(collided.waived, reviewed.waived), Collisions: list(collided.found), Conflicts: list(text.conflicts),
		Repairs: list(fixed.repairs), Findings: list(fixed.findings), Kept: list(fixed.kept), Clashes: list(fixed.clashes),
		Renames: list(reviewed.renames), Overlaps: list(reviewed.overlaps), Reviews: list(reviewed.needed),
		plan: planOf(in, text, fixed),
	}
	for _, s := range overlap.Sides {
		for _, d := range sides.tips[s].Doubts {
			r.Doubts = append(r.Doubts, Doubt{s, d})
		}
		for _, change := range sides.fork.Changes(s) {
			r.Changes = append(r.Changes, describe(change))
		}
	}
	for i := range r.Reviews {
		record := &r.Reviews[i].Record
		record.Base, record.Ours, record.Theirs, record.Radii = r.Base, r.Ours, r.Theirs, r.Radii
	}
	return r
}

// list joins slices into one that is never nil, so that JSON shows it as [].
func list[T any](parts ...[]T) []T { return append([]T{}, slices.Concat(parts...)...) }

func (r *Report) sort() {
	r.Waived = slices.Compact(list(slices.Sorted(slices.Values(r.Waived))))
	slices.SortStableFunc(r.Renames, func(a, b Rename) int {
		return cmp.Or(cmp.Compare(a.Side, b.Side), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	r.Renames = slices.CompactFunc(r.Renames, func(a, b Rename) bool { return a.Side == b.Side && a.From == b.From && a.To == b.To })
	slices.SortStableFunc(r.Overlaps, func(a, b Overlap) int {
		return cmp.Or(a.Kind.Compare(b.Kind), cmp.Compare(b.Why, a.Why), cmp.Compare(a.ID, b.ID))
	})
	slices.SortStableFunc(r.Repairs, func(a, b Repair) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.Compare(b.Location)) })
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Compare(b.Location) })
}
