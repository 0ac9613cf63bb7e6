package entries

import (
	"slices"
	"strings"

	"ah/internal/series"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
)

// Keys make the keys that find the files and folders of a series by number.
type Keys string

// Of returns the key of a number. It is what a citation wants, so a graph that has
// a provider of it once had the entry.
func (k Keys) Of(number int) string { return string(k) + series.Pad("0000", number) }

// A PathSyntax is that of a file's or folder's number in text, with or without its slug.
type PathSyntax struct {
	Keys    Keys
	Named   bool // the slug must be the entry's, as in a file name
	Checked bool // the slug must not be another entry's
	Bare    bool // a padded number must be as wide as the entry's
}

// Parts returns the number of a citation, and the slug after it.
func Parts(doc *specgraph.Document, l *specgraph.Link) (digits specgraph.Span, slug string) {
	text := doc.Text[:l.Span.End]
	start := prose.Skip(text, int(l.Span.Start), func(c byte) bool { return !prose.IsDigit(c) })
	end := prose.Skip(text, start, prose.IsDigit)
	return specgraph.At(start, end), text[end:]
}

// Resolve implements [specgraph.Syntax].
func (s PathSyntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	return s.Among(g, from, l, anyEntry).Target()
}

func anyEntry(specgraph.Ref, prose.Name) bool { return true }

// A Match is the nearest entries that a link fits.
type Match struct {
	entries []specgraph.Ref
	rest    int32 // the length of the text after the number, if that is not their slug
}

// Target returns what the link resolves to.
func (m Match) Target() specgraph.Target {
	target := prose.OneOf(m.entries)
	if target.Valid() {
		target.Rest = m.rest
	}
	return target
}

// PerSequence returns what the link names in each sequence.
func (m Match) PerSequence() (targets []specgraph.Target) {
	for _, n := range m.entries {
		if i := slices.IndexFunc(targets, func(t specgraph.Target) bool { return t.Entry().Sequence == n.Entry().Sequence }); i >= 0 {
			targets[i].Status = specgraph.Ambiguous
		} else {
			targets = append(targets, specgraph.Target{Ref: n, Status: specgraph.Resolved, Rest: m.rest})
		}
	}
	return targets
}

// Among returns the nearest entries that have the link's number, of those that pass a test.
func (s PathSyntax) Among(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link, passes func(specgraph.Ref, prose.Name) bool) Match {
	at, slug := Parts(from.Doc(), l)
	digits, before := at.In(from.Doc().Text), from.Doc().Text[:at.Start]
	var best []specgraph.Ref
	top, exact := -1, false
	for _, f := range g.Providers(s.Keys.Of(prose.Number(digits))) {
		n := nameOf(f.Root())
		same := (slug != "" || s.Named) && n.Rest == slug && n.Digits == digits
		isOther := (s.Named || exact) && !same || s.Bare && digits[0] == '0' && digits != n.Digits || s.Checked && !citation.SlugFits(slug, n.Rest)
		if isOther || !passes(f.Root(), n) {
			continue
		}
		switch score := citation.Nearness(from.Path, f.Root(), before); {
		case score > top || same && !exact:
			best, top, exact = append(best[:0], f.Root()), score, same
		case score == top:
			best = append(best, f.Root())
		}
	}
	if exact {
		return Match{entries: best}
	}
	return Match{best, int32(len(slug))}
}

// Wants implements [specgraph.Syntax].
func (s PathSyntax) Wants(from *specgraph.Document, l *specgraph.Link) string {
	digits, slug := Parts(from, l)
	if !s.Named {
		slug = ""
	}
	return s.Keys.Of(prose.Number(digits.In(from.Text))) + slug
}

// Spell implements [specgraph.Syntax].
func (s PathSyntax) Spell(_ *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if !to.Valid() || to.Index != 0 || to.Entry() == nil {
		return nil
	}
	n := nameOf(to.Ref)
	digits, slug := Parts(from.Doc(), l)
	if isWholeName := s.Named || slug != "" && (to.Rest == 0 || !citation.SlugFits(slug, n.Rest)); isWholeName {
		return []specgraph.Edit{{Span: specgraph.Span{Start: digits.Start, End: l.Span.End}, Text: n.Digits + n.Rest}}
	}
	return prose.Renumber(from.Doc().Text, []specgraph.Span{digits}, n.Number())
}

// maxName bounds the search for the end of a name, in bytes, which keeps a long line linear.
const maxName = 256

// NameEnd returns the end of the slug at i. In a Markdown file's name it may hold
// any punctuation, as "0003-use-next.js.md" and "0003-use-c++.md" do.
func NameEnd(text string, i int) int {
	slug := prose.SlugEnd(text, i)
	if slug == i {
		return slug
	}
	text = text[:min(len(text), slug+maxName)]
	token := text[slug:prose.Skip(text, slug, func(c byte) bool { return c > ' ' && strings.IndexByte("/\\()[]<>{}\"`#:;|*", c) < 0 })]
	if n := strings.Index(token, ".md"); n > 0 && !prose.IsAlnum(prose.At(token, n+len(".md"))) &&
		!strings.ContainsAny(token[:n], ",") && !IsTranslation(prose.Name{Rest: text[i : slug+n]}) {
		return slug + n
	}
	return slug
}
