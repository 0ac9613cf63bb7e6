package trace

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"ah/internal/infra/memo"
	"ah/specgraph"
)

// A match is the earlier link that a later one is, and how well the two agree.
type match struct {
	link specgraph.LinkRef
	fit
	// replaced says that the later link only stands where the earlier one stood, and
	// cites another number. It is a new citation, and the earlier one has not moved.
	replaced bool
}

// matches are by the later link.
type matches = map[specgraph.LinkRef]match

// A fit says how much of the text around two citations is the same.
type fit struct {
	sameLine bool
	// words counts those that agree, before and after, from the citation outwards.
	words [2]int
}

const (
	// contextWords are compared on each side of a citation, within contextBytes.
	contextWords, contextBytes = 12, 512
	// sureWords is the fewest agreeing words that show two citations to be one. The
	// citation's own prefix, such as "ADR", is one of them.
	sureWords = 4
	// maxPairs bounds the search among equal citations whose contexts have changed.
	maxPairs = 1 << 20
)

func (f fit) isSure() bool { return f.sameLine || f.words[0]+f.words[1] >= sureWords }

// compare orders fits, worst first. Much agreement on one side counts for little,
// as any line that is inserted at the same place has that.
func (f fit) compare(other fit) int {
	if f.sameLine != other.sameLine {
		if f.sameLine {
			return 1
		}
		return -1
	}
	return cmp.Or(
		cmp.Compare(slices.Min(f.words[:]), slices.Min(other.words[:])),
		cmp.Compare(slices.Max(f.words[:]), slices.Max(other.words[:])))
}

// A wording is the text around a citation, without spaces, line ends, punctuation or
// comment markers.
type wording struct {
	words  [2][]string // before it, nearest first, and after it
	onLine [2]int      // how many of those are on its own line
	joined string      // the words, as a map key
}

// A matcher pairs the links of two versions of a file. Most of a file is the same in
// all its versions, so it remembers what it has made of each piece of text.
type matcher struct {
	wordings   sync.Map // by the text before and after
	lineShapes sync.Map // by the line
}

func (m *matcher) wordingOf(l specgraph.LinkRef) wording {
	text, at := l.File.Doc().Text, l.Link().Span
	around := [2]string{text[max(0, at.Start-contextBytes):at.Start], text[at.End:min(len(text), int(at.End)+contextBytes)]}
	return memo.Of(&m.wordings, around, wordingAround)
}

func wordingAround(around [2]string) (w wording) {
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	before, after := around[0], around[1]
	restOfLine, _, _ := strings.Cut(after, "\n")
	w.words = [2][]string{words(before), words(after)}
	w.onLine = [2]int{len(words(before[strings.LastIndexByte(before, '\n')+1:])), len(words(restOfLine))}
	slices.Reverse(w.words[0])
	for side := range w.words {
		w.words[side] = w.words[side][:min(len(w.words[side]), w.onLine[side]+contextWords)]
	}
	w.joined = strings.Join(w.words[0], " ") + "|" + strings.Join(w.words[1], " ")
	return w
}

// fit compares two wordings. Two that both end early, as at the start of a file,
// agree on that as on a word.
func (w wording) fit(other wording) fit {
	f := fit{sameLine: w.onLine == other.onLine}
	for side := range w.words {
		a, b, n := w.words[side], other.words[side], 0
		for n < len(a) && n < len(b) && a[n] == b[n] {
			n++
		}
		f.sameLine, f.words[side] = f.sameLine && n >= w.onLine[side], n
		if n == len(a) && n == len(b) {
			f.words[side]++
		}
	}
	return f
}

// shapeOf returns the same for any two texts that differ only in their numbers.
func shapeOf(text string) string { return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "0") }

// renumberedInPlace pairs, in order, the links of lines that differ only in their
// numbers. When 6 becomes 7 and 7 becomes 8, the new 7 must not pass for the old.
func (m *matcher) renumberedInPlace(later, earlier []specgraph.LinkRef) matches {
	found := matches{}
	if len(later) == 0 || len(earlier) == 0 {
		return found
	}
	byLine := map[string][2][]specgraph.LinkRef{}
	for i, links := range [2][]specgraph.LinkRef{later, earlier} {
		for _, l := range links {
			at := l.Location()
			line := at.Source[max(0, at.Mark.Start-contextBytes):min(len(at.Source), int(at.Mark.End)+contextBytes)]
			shape := memo.Of(&m.lineShapes, line, shapeOf)
			group := byLine[shape]
			group[i] = append(group[i], l)
			byLine[shape] = group
		}
	}
	texts := func(links []specgraph.LinkRef) (texts []string) {
		for _, l := range links {
			texts = append(texts, l.Text())
		}
		slices.Sort(texts)
		return texts
	}
	for _, group := range byLine {
		if now, was := group[0], group[1]; len(now) == len(was) && !slices.Equal(texts(now), texts(was)) {
			for i, l := range now {
				found[l] = match{was[i], fit{sameLine: true}, l.Text() != was[i].Text()}
			}
		}
	}
	return found
}

// matchLinks pairs later links with earlier links that are written
// alike, best first and each once. Across files, it pairs only those that surely fit.
func (m *matcher) matchLinks(later, earlier []specgraph.LinkRef, acrossFiles bool) matches {
	type key struct{ text, context string }
	exact, alike := map[key][]specgraph.LinkRef{}, map[string][]specgraph.LinkRef{}
	wordings := map[specgraph.LinkRef]wording{}
	keyOf := func(l specgraph.LinkRef) key {
		w := m.wordingOf(l)
		wordings[l] = w
		return key{l.Text(), w.joined}
	}
	found, taken := matches{}, map[specgraph.LinkRef]bool{}
	if !acrossFiles {
		found = m.renumberedInPlace(later, earlier)
	}
	for _, pair := range found {
		taken[pair.link] = true
	}
	for _, l := range slices.DeleteFunc(slices.Clone(earlier), func(l specgraph.LinkRef) bool { return taken[l] }) {
		k := keyOf(l)
		exact[k], alike[k.text] = append(exact[k], l), append(alike[k.text], l)
	}

	var open []specgraph.LinkRef
	for _, l := range later {
		if _, done := found[l]; done || len(alike[l.Text()]) == 0 {
			continue
		}
		if k := keyOf(l); len(exact[k]) > 0 {
			was := exact[k][0]
			found[l], taken[was], exact[k] = match{link: was, fit: wordings[l].fit(wordings[was])}, true, exact[k][1:]
		} else {
			open = append(open, l)
		}
	}

	type pair struct {
		later specgraph.LinkRef
		match
	}
	var pairs []pair
	for _, l := range open {
		alike[l.Text()] = slices.DeleteFunc(alike[l.Text()], func(was specgraph.LinkRef) bool { return taken[was] })
		for _, was := range alike[l.Text()] {
			if f := wordings[l].fit(wordings[was]); (f.isSure() || !acrossFiles) && len(pairs) < maxPairs {
				pairs = append(pairs, pair{l, match{link: was, fit: f}})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return b.compare(a.fit) })
	for _, p := range pairs {
		if _, done := found[p.later]; !done && !taken[p.link] {
			found[p.later], taken[p.link] = p.match, true
		}
	}
	return found
}
