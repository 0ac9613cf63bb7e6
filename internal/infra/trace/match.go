package trace

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ah/specgraph"
)

// A match is the earlier link that a later one is, and how many of the words
// around the two agree.
type match struct {
	link  specgraph.LinkRef
	score int
}

const (
	// contextWords are compared on each side of a citation, within contextBytes.
	contextWords, contextBytes = 12, 512
	// sureScore is the fewest agreeing words that show two citations to be one. The
	// citation's own prefix, such as "ADR", is one of them.
	sureScore = 4
	// maxPairs bounds the search among equal citations whose contexts have changed.
	maxPairs = 1 << 20
)

// A wording is the words before a citation, nearest first, and those after it. It
// has no spaces, line ends, punctuation or comment markers.
type wording [2][]string

func wordingOf(l specgraph.LinkRef) wording {
	text, at := l.File.Doc().Text, l.Link().Span
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	before, after := words(text[max(0, at.Start-contextBytes):at.Start]), words(text[at.End:min(len(text), int(at.End)+contextBytes)])
	slices.Reverse(before)
	return wording{before[:min(len(before), contextWords)], after[:min(len(after), contextWords)]}
}

// agreement counts the words that agree, from the citation outwards. Two contexts
// that both end early, as at the start of a file, agree on that as on a word.
func (w wording) agreement(other wording) (score int) {
	for side := range w {
		a, b, n := w[side], other[side], 0
		for n < len(a) && n < len(b) && a[n] == b[n] {
			n++
		}
		if score += n; n == len(a) && n == len(b) {
			score++
		}
	}
	return score
}

// matchLinks pairs later links of one file with earlier links that are written
// alike, best first and each once. It leaves out pairs that score less than least.
func matchLinks(later, earlier []specgraph.LinkRef, least int) map[int32]match {
	type key struct{ text, context string }
	exact, alike := map[key][]specgraph.LinkRef{}, map[string][]specgraph.LinkRef{}
	wordings := map[specgraph.LinkRef]wording{}
	keyOf := func(l specgraph.LinkRef) key {
		w := wordingOf(l)
		wordings[l] = w
		return key{l.Text(), strings.Join(w[0], " ") + "|" + strings.Join(w[1], " ")}
	}
	for _, l := range earlier {
		k := keyOf(l)
		exact[k], alike[k.text] = append(exact[k], l), append(alike[k.text], l)
	}

	matches, taken := map[int32]match{}, map[specgraph.LinkRef]bool{}
	var open []specgraph.LinkRef
	for _, l := range later {
		if len(alike[l.Text()]) == 0 {
			continue
		}
		k := keyOf(l)
		if score := wordings[l].agreement(wordings[l]); len(exact[k]) > 0 && score >= least {
			matches[l.Index], taken[exact[k][0]], exact[k] = match{exact[k][0], score}, true, exact[k][1:]
		} else {
			open = append(open, l)
		}
	}

	type pair struct {
		later int32
		match
	}
	var pairs []pair
	for _, l := range open {
		alike[l.Text()] = slices.DeleteFunc(alike[l.Text()], func(was specgraph.LinkRef) bool { return taken[was] })
		for _, was := range alike[l.Text()] {
			if score := wordings[l].agreement(wordings[was]); score >= least && len(pairs) < maxPairs {
				pairs = append(pairs, pair{l.Index, match{was, score}})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	for _, p := range pairs {
		if _, done := matches[p.later]; !done && !taken[p.link] {
			matches[p.later], taken[p.link] = p.match, true
		}
	}
	return matches
}
