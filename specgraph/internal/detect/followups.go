package detect

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// definingPatterns returns the patterns for the marks of a file, given by tree. They
// leave out, as far as a pattern can, the headings that only come back to an entry,
// as "### D-002 rationale" does to "## D-002: Ferry".
func definingPatterns(byTree [][]mark) (patterns []string) {
	var kept, dropped []mark // one of each shape
	for _, m := range shapesOf(slices.Concat(byTree...)) {
		if m.form == heading && onlyRepeats(m, kept, byTree) {
			dropped = append(dropped, m)
		} else {
			kept = append(kept, m)
		}
	}
	for _, m := range kept {
		if slices.ContainsFunc(dropped, func(other mark) bool { return other.pattern == m.pattern }) {
			patterns = append(patterns, m.shape())
		} else {
			patterns = append(patterns, m.pattern)
		}
	}
	return sorted(patterns)
}

// shapesOf returns the first mark of each shape. Those with the most numbers come
// first, and then the highest headings.
func shapesOf(marks []mark) (firsts []mark) {
	held := map[string]numbers{}
	for _, m := range marks {
		if held[m.shape()] == nil {
			held[m.shape()], firsts = numbers{}, append(firsts, m)
		}
		held[m.shape()][m.number()] = true
	}
	slices.SortStableFunc(firsts, func(a, b mark) int {
		return cmp.Or(len(held[b.shape()])-len(held[a.shape()]), strings.Count(a.pattern, "#")-strings.Count(b.pattern, "#"))
	})
	return firsts
}

// onlyRepeats reports whether, in every tree, most headings with the shape of one
// come back to an entry that has a shape of those kept.
func onlyRepeats(like mark, kept []mark, byTree [][]mark) bool {
	for _, marks := range byTree {
		var own []mark
		entries := map[int]mark{}
		for _, m := range marks {
			if m.shape() == like.shape() {
				own = append(own, m)
			} else if slices.ContainsFunc(kept, func(k mark) bool { return k.shape() == m.shape() }) {
				entries[m.number()] = m
			}
		}
		comesBack := func(m mark) bool {
			entry, ok := entries[m.number()]
			return ok && (m.pattern != entry.pattern || m.separator == "" || m.isFollowUp())
		}
		if len(own) > 0 && !most(own, comesBack) {
			return false
		}
	}
	return true
}

// isFollowUp reports whether a mark's title says that it adds to an earlier entry.
func (m mark) isFollowUp() bool {
	w := words(strings.Replace(m.title, "follow up", "followup", 1))
	return len(w) > 0 && (followUpWords.has(w[0]) || followUpWords.has(w[len(w)-1]) || len(w) == 1 && remarkWords.has(w[0]))
}

// addsFollowUp reports whether a mark that may be new repeats a number on purpose.
// No pattern tells it from an entry, so nothing may be renumbered.
func addsFollowUp(byTree [][]mark) bool {
	// It is false once a tree has the mark without the entry that it would add to.
	onPurpose := map[string]bool{}
	for tree, marks := range byTree {
		isAncestor, holders := tree == 0 && len(byTree) > 1, map[int]int{}
		for _, m := range marks {
			holders[m.number()]++
		}
		for _, m := range marks {
			if m.isFollowUp() {
				soFar, isKnown := onPurpose[m.digits+m.title]
				onPurpose[m.digits+m.title] = !isAncestor && holders[m.number()] > 1 && (soFar || !isKnown)
			}
		}
	}
	return slices.Contains(slices.Collect(maps.Values(onPurpose)), true)
}
