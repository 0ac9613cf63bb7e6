package rename

import (
	"slices"
	"strings"

	"ah/internal/similar"
	"ah/specgraph"
)

// maxComparisons bounds the search for similar text, which is quadratic. Past
// it, only equal content, equal titles and hints show a rename of prose.
const maxComparisons = 250_000

// similarText measures how alike the removed and the added prose nodes are.
func (r *round) similarText() {
	if !hasUnpairedProse(r.olds, r.forward) || !hasUnpairedProse(r.news, r.back) {
		return
	}
	olds, news := r.phrases(r.olds, r.forward), r.phrases(r.news, r.back)
	if len(olds)*len(news) > maxComparisons {
		return
	}
	for old, a := range olds {
		for newer, b := range news {
			if !sameKind(old, newer) {
				continue
			}
			if s := similar.Score(a, b, leastSimilarity); s >= leastSimilarity {
				r.note(old, newer).similarity = s
			}
		}
	}
}

func hasUnpairedProse(nodes []specgraph.Ref, pairs map[specgraph.Ref]specgraph.Ref) bool {
	return slices.ContainsFunc(nodes, func(n specgraph.Ref) bool { return n.Policy().Prose && !pairs[n].Valid() })
}

// The share of phrases that two texts must have in common. Records made from
// one template have much in common, so the bar is lowest only with another clue.
const (
	leastSimilarity  = 0.6
	enoughSimilarity = 0.75
)

func similarityNeeded(c candidate, k *clues) float64 {
	a, b := c.old.Entry(), c.newer.Entry()
	if a != nil && b != nil && a.Number == b.Number || a == nil && k.references {
		return leastSimilarity
	}
	return enoughSimilarity
}

// phrases returns the pairs of adjacent words of each prose node without a partner.
func (r *round) phrases(nodes []specgraph.Ref, pairs map[specgraph.Ref]specgraph.Ref) map[specgraph.Ref]similar.PhraseSet {
	sets := map[specgraph.Ref]similar.PhraseSet{}
	for _, n := range nodes {
		if !n.Policy().Prose || pairs[n].Valid() {
			continue
		}
		words := slices.DeleteFunc(strings.Fields(r.text(n)), func(word string) bool { return strings.HasSuffix(word, "\x01") }) // a field's name
		if len(words) > 0 {
			sets[n] = similar.Phrases(words)
		}
	}
	return sets
}
