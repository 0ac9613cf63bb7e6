package combine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ah/internal/similar"
)

// maxComparisons bounds the search for reworded blocks under one heading. One
// that is missed counts as replaced, which can only add conflicts.
const maxComparisons = 10_000

// pairSimilar pairs rows and items without an id that share most of their words.
func (p *pairer) pairSimilar(old, now []*block) {
	unpaired := func(list []*block, lacks side) map[string][]*block {
		groups := map[string][]*block{}
		for _, b := range list {
			if b.isUnit() && !b.isKeyed() && b.in(lacks) == nil {
				groups[b.under] = append(groups[b.under], b)
			}
		}
		return groups
	}
	s := now[0].side
	added := unpaired(now, base)
	for under, gone := range unpaired(old, s) {
		if len(gone)*len(added[under]) > maxComparisons {
			continue
		}
		for _, c := range candidates(gone, added[under]) {
			if c.a.in(s) == nil && c.b.isNew() {
				p.pair(c.a, c.b)
			}
		}
	}
}

type candidate struct {
	a, b  *block
	score float64
}

// candidates returns the pairs that are alike enough, the most alike first.
func candidates(as, bs []*block) []candidate {
	var found []candidate
	wordsOfB := make([]map[string]bool, len(bs))
	for j, b := range bs {
		wordsOfB[j] = words(firstLine(b.text))
	}
	for _, a := range as {
		wordsOfA := words(firstLine(a.text))
		for j, b := range bs {
			score := similar.Score(wordsOfA, wordsOfB[j], 0)
			if a.label != "" && a.label == b.label {
				score++
			}
			if a.kind == b.kind && score > 0.5 {
				found = append(found, candidate{a, b, score})
			}
		}
	}
	slices.SortStableFunc(found, func(x, y candidate) int { return cmp.Compare(y.score, x.score) })
	return found
}

func words(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		set[word] = true
	}
	return set
}
