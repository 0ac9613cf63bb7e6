package merge

import (
	"cmp"
	"slices"

	"ah/merge/overlap"
	"ah/specgraph"
)

// A subject is what one review covers.
type subject struct {
	overlaps []overlap.Overlap
	reasons  []forced
}

// subjects divides the overlaps that need a person among at most two reviews. The
// first has all that the first format of digest has always covered, so that a stored
// approval stays valid, and the second what [specgraph.Policy.SeparateReview] adds.
func (r *result) subjects(open []overlap.Overlap, all []forced, settings Settings) (subjects []subject) {
	if len(open) == 0 {
		return nil
	}
	var first, second subject
	var ids []overlap.Identity
	for _, f := range all {
		switch {
		case !r.isSeparate(f):
			first.reasons, ids = append(first.reasons, f), append(ids, f.identity())
		case !f.needsNoReview():
			second.reasons = append(second.reasons, f)
		}
	}
	// A link that needs no review is still part of one that is needed anyway.
	first.overlaps = slices.DeleteFunc(r.fork.Overlaps(ids), func(o overlap.Overlap) bool {
		return o.Kind.Compare(settings.Weakest) > 0 || isSeparateOverlap(o)
	})
	isOpen, inFirst, forcedSecond := identities(open), identities(first.overlaps), map[overlap.Identity]bool{}
	for _, f := range second.reasons {
		forcedSecond[f.identity()] = true
	}
	for _, o := range open {
		if !inFirst[o.Identity] || forcedSecond[o.Identity] {
			second.overlaps = append(second.overlaps, o)
		}
	}
	if slices.ContainsFunc(first.overlaps, func(o overlap.Overlap) bool { return isOpen[o.Identity] }) {
		subjects = append(subjects, first)
	}
	if len(second.overlaps) > 0 {
		subjects = append(subjects, second)
	}
	return subjects
}

// isSeparate reports whether a reason for an overlap belongs to the second review.
func (r *result) isSeparate(f forced) bool {
	if f.link.File == nil {
		return f.why == SameName || isSeparateChange(f.change)
	}
	onlyPagesLinkThere := f.base.File.Guest && !r.linkedBySpecs[f.base.File.Path]
	return f.link.Policy().SeparateReview || onlyPagesLinkThere || isSeparateNode(f.base) || isSeparateNode(f.link.Source())
}

func isSeparateOverlap(o overlap.Overlap) bool {
	return isSeparateNode(o.Base) || slices.ContainsFunc(o.Trails[:], func(t overlap.Trail) bool {
		return t.Change != nil && isSeparateChange(t.Change)
	})
}

func isSeparateChange(c *overlap.Change) bool {
	if c.Through.File != nil {
		return isSeparateNode(c.Through.Source())
	}
	return isSeparateNode(cmp.Or(c.New, c.Old))
}

func isSeparateNode(n specgraph.Ref) bool {
	return n.Valid() && (n.Policy().SeparateReview || n.File.Doc().SeparateReview)
}

func identities(overlaps []overlap.Overlap) map[overlap.Identity]bool {
	ids := make(map[overlap.Identity]bool, len(overlaps))
	for _, o := range overlaps {
		ids[o.Identity] = true
	}
	return ids
}
