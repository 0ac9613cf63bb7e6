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
	olds, oldTexts := r.words(r.olds, r.forward)
	news, newTexts := r.words(r.news, r.back)
	if len(olds)*len(news) > maxComparisons {
		return
	}
	for _, pair := range similar.Pairs(oldTexts, newTexts, leastSimilarity) {
		r.note(olds[pair.A], news[pair.B]).similarity = pair.Score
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

// words returns the prose nodes that have no partner, and the words of each.
func (r *round) words(nodes []specgraph.Ref, pairs map[specgraph.Ref]specgraph.Ref) (unpaired []specgraph.Ref, texts [][]string) {
	for _, n := range nodes {
		if !n.Policy().Prose || pairs[n].Valid() {
			continue
		}
		words := slices.DeleteFunc(strings.Fields(r.text(n)), func(word string) bool { return strings.HasSuffix(word, "\x01") }) // a field's name
		if len(words) > 0 {
			unpaired, texts = append(unpaired, n), append(texts, words)
		}
	}
	return unpaired, texts
}
