package combine

import (
	"slices"
)

// join merges what both sides added between two blocks. What continues the
// section above comes before any new section.
func (p *pairer) join(o, t []*block, before, after *block) []piece {
	switch {
	case len(o) == 0 || len(t) == 0:
		return piecesOf(slices.Concat(o, t))
	case alike(o, t):
		return p.once(o, t)
	}
	level := 0
	for _, b := range slices.Concat(o, t) {
		if b.opensSection() && (level == 0 || b.level < level) {
			level = b.level
		}
	}
	if level == 0 {
		return p.joinText(o, t, before, after)
	}
	oLead, oGroups := sections(o, level)
	tLead, tGroups := sections(t, level)
	if !standAlone(oGroups, t, after) || !standAlone(tGroups, o, after) {
		return p.clash([3][]*block{nil, o, t})
	}
	return append(p.join(oLead, tLead, before, &block{kind: edge}), p.union(oGroups, tGroups)...)
}

// A group is blocks that stay together: a unit, or a heading with its text and
// any thematic break that introduces it.
type group []*block

// head returns the block that names the group.
func (g group) head() *block {
	if g[0].kind == rule && len(g) > 1 {
		return g[1]
	}
	return g[0]
}

// sections divides blocks at the headings of a level.
func sections(blocks []*block, level int) (lead []*block, groups []group) {
	starts := func(b *block) bool { return b.level == level }
	first := slices.IndexFunc(blocks, starts)
	if first < 0 {
		return blocks, nil
	}
	ruled, end := first > 0 && blocks[first-1].kind == rule, len(blocks)
	for i := len(blocks) - 1; i >= first; i-- {
		if starts(blocks[i]) {
			if ruled && blocks[i-1].kind == rule {
				i--
			}
			groups, end = append(groups, blocks[i:end]), i
		}
	}
	slices.Reverse(groups)
	return blocks[:end], groups
}

// standAlone reports whether added sections are whole, so that the other side's
// addition may go beside them. A heading put above old text is not whole: only
// units may precede it.
func standAlone(groups []group, other []*block, after *block) bool {
	if len(groups) == 0 || after.kind == edge {
		return true
	}
	final := last(groups)
	if after.opensSection() && after.level <= final.head().level || final.head().kind == section {
		return true
	}
	if !slices.ContainsFunc(other, func(b *block) bool { return b.opensSection() && b.level <= final.head().level }) {
		return oneFamily(other) || after.opensSection() && !slices.ContainsFunc(other, (*block).opensSection)
	}
	return !after.opensSection() && last(final).kind != heading && (!after.isUnit() || after.kind != last(final).kind)
}

// joinText merges additions that have no heading.
func (p *pairer) joinText(o, t []*block, before, after *block) []piece {
	var head, tail []piece
	for len(o) > 0 && len(t) > 0 {
		continues := func(b *block) bool {
			return b.isUnit() && (b.kind == before.family() || o[0].kind == b.kind && t[0].kind == b.kind)
		}
		i, j := leading(o, continues), leading(t, continues)
		switch {
		case i+j > 0 && oneFamily(slices.Concat(o[:i], t[:j])):
			head, before = append(head, p.joinUnits(o[:i], t[:j])...), last(slices.Concat(o[:i], t[:j]))
		case same(o[0], t[0]):
			head, before, i, j = append(head, p.once(o[:1], t[:1])...), o[0], 1, 1
		default:
			leadsIn := func(b *block) bool { return b.isUnit() && b.kind == after.kind }
			i, j = len(o)-trailing(o, leadsIn), len(t)-trailing(t, leadsIn)
			if tail = p.joinUnits(o[i:], t[j:]); i > 0 && j > 0 {
				return slices.Concat(head, p.clash([3][]*block{nil, o[:i], t[:j]}), tail)
			}
			return slices.Concat(head, piecesOf(o[:i]), piecesOf(t[:j]), tail)
		}
		o, t = o[i:], t[j:]
	}
	// Text that only one side goes on with is a disagreement, unless it follows units.
	if rest := slices.Concat(o, t); len(rest) > 0 && !before.isUnit() && !oneFamily(rest) {
		return append(head, p.clash([3][]*block{nil, o, t})...)
	}
	return slices.Concat(head, piecesOf(o), piecesOf(t))
}

// joinUnits keeps the units of both sides, unless they are steps, whose order
// is their meaning, and not all of them take their place from an entry's number.
func (p *pairer) joinUnits(o, t []*block) []piece {
	newStep := func(b *block) bool { return b.step && b.isNew() }
	unplaced := func(b *block) bool { return newStep(b) && !b.numbered }
	if slices.ContainsFunc(o, newStep) && slices.ContainsFunc(t, newStep) && slices.ContainsFunc(slices.Concat(o, t), unplaced) {
		return p.clash([3][]*block{nil, o, t})
	}
	return p.union(slices.Collect(slices.Chunk(group(o), 1)), slices.Collect(slices.Chunk(group(t), 1)))
}
