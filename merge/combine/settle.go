package combine

import (
	"slices"
	"strings"

	"ah/merge/internal/lines"
)

// A hunk replaces a range of the ancestor's blocks, which may be empty.
type hunk struct {
	lines.Range
	put []*block
}

func (h hunk) removes(old []*block) []*block { return old[h.Start:h.End] }

// hunksOf returns the hunks that make now, given each old block's partner in it.
func hunksOf(partners []int, now []*block) []hunk {
	var hunks []hunk
	start, done := 0, 0
	for i, j := range append(slices.Clip(partners), len(now)) {
		if j < 0 {
			continue
		}
		if start < i || done < j {
			hunks = append(hunks, hunk{lines.Range{Start: start, End: i}, now[done:j]})
		}
		start, done = i+1, j+1
	}
	return hunks
}

// settle merges a stretch in which the sides' changes touch but do not disagree.
func (p *pairer) settle(st stretch) ([]piece, bool) {
	old := st.of[base]
	var hunks [3][]hunk
	for _, s := range bothSides {
		for _, h := range hunksOf(lines.Match(tokens(old), tokens(st.of[s])), st.of[s]) {
			hunks[s] = append(hunks[s], h.split(old)...)
		}
	}
	if !allAgree(old, hunks[ours], hunks[theirs]) {
		return nil, false
	}
	// Slot 2i is the gap before old[i], and slot 2i+1 the place of old[i].
	slots, dropped := make([][3][]*block, 2*len(old)+1), make([]bool, len(old))
	for _, s := range bothSides {
		for _, h := range hunks[s] {
			slot := 2*h.Start + min(h.Len(), 1)
			slots[slot][s] = slices.Concat(slots[slot][s], h.put)
			for i := h.Start; i < h.End; i++ {
				dropped[i] = true
			}
		}
	}
	var pieces []piece
	around := slices.Concat([]*block{st.before}, old, []*block{st.after})
	for i, slot := range slots {
		if i%2 == 1 && !dropped[i/2] {
			pieces = append(pieces, piece{block: old[i/2].in(ours)})
		}
		pieces = append(pieces, p.join(slot[ours], slot[theirs], around[i/2], around[(i+1)/2+1])...)
	}
	return pieces, true
}

// split parts a replacement from what was appended after it: new sections, or
// anything after units that were not reworded.
func (h hunk) split(old []*block) []hunk {
	gone, cut := h.removes(old), len(h.put)
	switch {
	case len(gone) == 0:
	case all(gone, func(b *block) bool { return b.isUnit() && b.in(h.side()) != nil }):
		cut = 0
	case !slices.ContainsFunc(gone, (*block).opensSection):
		cut = leading(h.put, func(b *block) bool { return !b.opensSection() })
	}
	if cut == len(h.put) {
		return []hunk{h}
	}
	return []hunk{{h.Range, h.put[:cut]}, {lines.Range{Start: h.End, End: h.End}, h.put[cut:]}}
}

// side returns whose blocks h puts, or base if it puts none.
func (h hunk) side() side {
	if len(h.put) == 0 {
		return base
	}
	return h.put[0].side
}

func allAgree(old []*block, as, bs []hunk) bool {
	for _, a := range as {
		for len(bs) > 0 && bs[0].End < a.Start {
			bs = bs[1:]
		}
		for _, b := range bs {
			if b.Start > a.End {
				break
			}
			if !agree(old, a, b) {
				return false
			}
		}
	}
	return true
}

// agree reports whether two hunks that overlap or touch can both be applied.
func agree(old []*block, a, b hunk) bool {
	switch {
	case a.Len() == 0 && b.Len() == 0, a.Range == b.Range && alike(a.put, b.put):
		return true
	case a.End == b.Start:
		return mayFollow(old, a, b)
	case b.End == a.Start:
		return mayFollow(old, b, a)
	}
	if !oneFamily(slices.Concat(a.removes(old), b.removes(old), a.put, b.put)) {
		return false
	}
	for i := max(a.Start, b.Start); i < min(a.End, b.End); i++ {
		if gone := old[i]; gone.in(ours) == nil && gone.in(theirs) == nil && rewordedApart(gone, a.put, b.put) {
			return false
		}
	}
	return true
}

func oneFamily(blocks []*block) bool {
	return all(blocks, func(b *block) bool { return b.isUnit() && b.kind == blocks[0].kind })
}

// rewordedApart reports whether a unit that neither side has any more may live
// on, changed, among what only one of them put in its place.
func rewordedApart(gone *block, a, b []*block) bool {
	successors := func(put []*block) []*block {
		return slices.DeleteFunc(slices.Clone(put), func(b *block) bool {
			return !b.isNew() || gone.node != nil && (b.node == nil || withoutName(b) != withoutName(gone))
		})
	}
	a, b = successors(a), successors(b)
	if gone.isKeyed() && (len(a) == 0 || len(b) == 0) {
		return false
	}
	return !alike(a, b)
}

func withoutName(b *block) string { return strings.Replace(b.content(), b.node.Name, "", 1) }

// mayFollow reports whether the second hunk, which starts where the first ends,
// still means what its writer meant once the first is applied, and the reverse.
func mayFollow(old []*block, first, second hunk) bool {
	gone := first.removes(old)
	opens := func(blocks []*block) bool {
		return len(blocks) == 0 || blocks[0].opensSection() &&
			all(gone, func(b *block) bool { return !b.opensSection() || b.level >= blocks[0].level })
	}
	// Whole sections depend on nothing above them but the level of its headings.
	if opens(second.put) && opens(second.removes(old)) && !second.orphans(old) {
		return true
	}
	if !keepsShape(gone, first.put) || !keepsShape(second.removes(old), second.put) {
		return false
	}
	left, right := slices.Concat(gone, first.put), slices.Concat(second.removes(old), second.put)
	// An addition goes with the block beside it, so it needs that block's like to stay.
	return last(left).isUnit() && (right[0].isUnit() || len(second.put) > 0 || first.Len() > 0) ||
		right[0].isUnit() && (len(first.put) > 0 || second.Len() > 0)
}

// orphans reports whether h takes a heading away from text that stays.
func (h hunk) orphans(old []*block) bool {
	if h.Len() == 0 || len(h.put) > 0 || old[h.Start].kind != heading {
		return false
	}
	next := old[h.End-1].next
	for next.in(ours) == nil || next.in(theirs) == nil {
		next = next.next
	}
	return next.kind != edge && (!next.opensSection() || next.level > old[h.Start].level)
}

// keepsShape reports whether a hunk only adds, or else removes no heading or
// header and puts blocks like those that it removes.
func keepsShape(gone, put []*block) bool {
	if len(gone) == 0 {
		return true
	}
	k := gone[0].kind
	return k != heading && k != header && k != front && all(slices.Concat(gone, put), func(b *block) bool { return b.kind == k })
}
