package numbered

import (
	"slices"
	"strings"

	"ah/internal/series"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// A scanner finds the citations in a file. It sees every byte of a repository,
// so each search leaps from one rare byte to the next.
type scanner struct {
	doc     *specgraph.Document
	entries []entry
	found   []found
}

type found struct {
	spelling
	digits specgraph.Span
}

func (s *scanner) holds(kind *kind) bool {
	return slices.ContainsFunc(s.entries, func(e entry) bool { return e.kind == kind })
}

func (s *scanner) add(c spelling, numbers ...specgraph.Span) {
	for _, digits := range numbers {
		s.found = append(s.found, found{c, digits})
	}
}

// after returns the offset just after the next word from at on, or -1.
func after(text string, at int, word string) int {
	n := strings.Index(text[at:], word)
	if n < 0 {
		return -1
	}
	return at + n + len(word)
}

func (s *scanner) configured(kind *kind) {
	perFile := kind.Scope == series.File
	c := spelling{kind: kind, where: anywhere, doubtful: perFile}
	if perFile && s.holds(kind) {
		c = spelling{kind: kind, where: here}
	}
	text := s.doc.Text
	for _, cite := range kind.Cite {
		p, _ := series.ParsePattern(cite) // it is valid
		for start := range p.Starts(text) {
			if first, end, ok := p.Match(text, start); ok && (!series.IsWord(text[start]) || startsWord(text, start)) {
				s.add(c, specgraph.At(first, end))
			}
		}
	}
}

func (s *scanner) changelog() {
	text, inside := s.doc.Text, s.holds(changelog)
	if !inside && isChangelog(s.doc.Path) {
		return // a changelog of releases, whose numbers are pull requests
	}
	for at := after(text, 0, "#"); at >= 0; at = after(text, at, "#") {
		if at == len(text) || !prose.IsDigit(text[at]) {
			continue
		}
		numbers := runAt(text, at, false)
		if len(numbers) == 0 {
			continue
		}
		end := int(numbers[len(numbers)-1].End)
		if c, ok := hashCitation(text[:at-1], text[end:], inside); ok {
			s.add(c, numbers...)
		}
		at = end
	}
}

func (s *scanner) revisions() {
	text := s.doc.Text
	for at := after(text, 0, "v"); at >= 0; at = after(text, at, "v") {
		start := at - len("Rev")
		if start < 0 || text[start+1] != 'e' || text[start]|0x20 != 'r' || !startsWord(text, start) {
			continue
		}
		rest, plural := strings.CutPrefix(strings.TrimPrefix(text[at:], "ision"), "s")
		if !strings.HasPrefix(text[at:], "ision") {
			rest = strings.TrimPrefix(rest, ".")
		}
		wordEnd := len(text) - len(rest)
		first := series.SkipGap(text, wordEnd)
		if numbers := runAt(text, first, plural); len(numbers) > 0 && first > wordEnd {
			end := numbers[len(numbers)-1].End
			s.add(s.revisionCitation(text[:start], text[end:], text[start] == 'R'), numbers...)
		}
	}
}

// runAt returns the number at an offset, and those that go on from it as a range
// or a list. Without a plural before them, only a dash or a # carries the run on.
func runAt(text string, at int, plural bool) []specgraph.Span {
	var run []specgraph.Span
	for marked := true; ; {
		end, ok := series.DigitsAt(text, at)
		digits := specgraph.At(at, end)
		if !ok || !series.EndsNumber(text[digits.End:]) || !marked && numberIn(text, digits) <= numberIn(text, run[len(run)-1]) {
			return run
		}
		run = append(run, digits)
		next, dashed := skipJoiner(text, int(digits.End))
		marked = next < len(text) && text[next] == '#'
		if next == int(digits.End) || !marked && !dashed && !plural {
			return run
		}
		if at = next; marked {
			at++
		}
	}
}

// skipJoiner returns the offset after what joins two numbers, or at if nothing
// does. dashed is set for a dash with no space around it.
func skipJoiner(text string, at int) (next int, dashed bool) {
	start := series.SkipGap(text, at)
	for i, joiner := range []string{"–", "-", "..", "/", ", and", ", or", ",", "and", "or", "to", "through", "&"} {
		if !strings.HasPrefix(text[start:], joiner) {
			continue
		}
		const dashes = 3
		next = series.SkipGap(text, start+len(joiner))
		if i < dashes && strings.Contains(text[at:start], "\n") {
			break // the marker of a list item
		}
		return next, i < dashes && next == at+len(joiner)
	}
	return at, false
}

// startsWord reports whether an offset is not in the middle of a word. An
// underscore may be emphasis.
func startsWord(text string, at int) bool {
	for n := 0; n < 2 && at > 0 && text[at-1] == '_'; n++ {
		at--
	}
	return at == 0 || !series.IsWord(text[at-1])
}
