package merge

import (
	"cmp"
	"slices"

	"ah/merge/overlap"
	"ah/specgraph"
)

// describe returns a change as a report tells it.
func describe(change *overlap.Change) Change {
	out := Change{Side: change.Side, ID: change.ID, Action: Changed}
	switch {
	case change.Through.File != nil:
		out.Action, out.After = Amended, new(change.Through.Location())
		return out
	case !change.Old.Valid():
		out.Action, out.After = Added, new(change.New.Location())
		return out
	case !change.New.Valid():
		out.Action, out.Before = Removed, new(change.Old.Location())
		return out
	case change.Renamed():
		out.Action, out.To = Renamed, change.New.ID()
	}
	before, after := change.Old.Node().NameAt, change.New.Node().NameAt
	if out.Action == Changed {
		before, after = firstDifference(change)
	}
	out.Before, out.After = new(change.Old.File.Doc().Locate(before)), new(change.New.File.Doc().Locate(after))
	return out
}

// firstDifference returns the words that differ in a change's first changed field.
func firstDifference(change *overlap.Change) (before, after specgraph.Span) {
	field := func(n specgraph.Ref) specgraph.Span {
		for _, f := range n.Node().Fields {
			if f.Name == change.Fields[0] {
				return f.Span
			}
		}
		return n.Node().NameAt
	}
	before, after = field(change.Old), field(change.New)
	inOld, inNew := specgraph.Differing(before.In(change.Old.File.Doc().Text), after.In(change.New.File.Doc().Text))
	within := func(field, words specgraph.Span) specgraph.Span {
		return specgraph.Span{Start: field.Start + words.Start, End: field.Start + words.End}
	}
	return within(before, inOld), within(after, inNew)
}

func (r *result) describeOverlap(o overlap.Overlap, reasons []forced, splitAdvice int) Overlap {
	var causes [2]*Cause
	var paths [2][]string
	at := r.mergedNode(o.Identity)
	for s, trail := range o.Trails {
		paths[s] = append([]string{}, trail.Path...)
		if trail.Change == nil {
			continue
		}
		causes[s] = &Cause{describe(trail.Change), trail.Relation}
		if trail.Relation == overlap.Touches {
			at = cmp.Or(at, r.merged(trail.Change), trail.Change.Old, trail.Change.New)
		}
	}
	out := Overlap{ID: o.ID, Kind: o.Kind}
	for _, f := range slices.Backward(reasons) { // so that the first has the last word
		out.Why = f.why
		if f.link.File == nil {
			if causes[f.side] == nil {
				causes[f.side], paths[f.side] = &Cause{describe(f.change), overlap.Touches}, []string{o.ID}
			}
			continue
		}
		citer := cmp.Or(f.link.Source().Major(), f.link.File.Root())
		cited := Change{Side: f.side, ID: r.fork.Identity(f.side, citer).ID, Action: Cited, After: new(f.link.Location())}
		causes[f.side], paths[f.side] = &Cause{cited, overlap.Needs}, []string{cited.ID, o.ID}
		if other := f.side.Other(); f.why == NeedsReplay {
			was := cmp.Or(f.was, f.base)
			now := r.tips[other].Forward(f.base)
			if now.Valid() {
				renamed := Change{Side: other, ID: was.ID(), Action: Renamed, To: now.ID(), Before: new(was.Location()), After: new(now.Location())}
				causes[other], paths[other] = &Cause{renamed, overlap.Touches}, []string{o.ID}
			}
		}
	}
	if at = cmp.Or(at, o.Base); at.Valid() {
		out.At = at.Location()
	} else if cause := cmp.Or(causes[overlap.Theirs], causes[overlap.Ours]); cause != nil && cause.After != nil {
		out.At = *cause.After
	}
	out.Ours, out.Theirs = paths[overlap.Ours], paths[overlap.Theirs]
	out.Causes = BySide[*Cause]{causes[overlap.Ours], causes[overlap.Theirs]}
	if splitAdvice > 0 {
		if n := r.fork.UnrelatedDependents(o.Identity); n >= splitAdvice {
			out.SplitAdvice = n
		}
	}
	return out
}
