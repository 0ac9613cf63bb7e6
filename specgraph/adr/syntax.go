package adr

import (
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
)

// syntax is that of a record's number in prose, with or without its slug.
type syntax struct {
	named  bool // the slug must be the record's, as in a file name
	linked bool // the URL that it is the text of must have the record's name
	bare   bool // a padded number must be as wide as the record's
	// checked leaves out a record if the slug after the number is another's.
	checked bool
}

func parts(doc *specgraph.Document, l *specgraph.Link) (digits, slug string) {
	text := l.Span.In(doc.Text)
	end := prose.Skip(text, 0, prose.IsDigit)
	return text[:end], text[end:]
}

func (s syntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	digits, slug := parts(from.Doc(), l)
	before := from.Doc().Text[:l.Span.Start]
	inURL := ""
	if s.linked {
		inURL = nameInURL(urlAfter(from.Doc().Text, int(l.Span.End)), prose.Number(digits))
	}
	var best []specgraph.Ref
	top, exact := -1, false
	for _, f := range g.Providers(key(prose.Number(digits))) {
		n, _ := parseName(f.Path)
		same := slug != "" && n.Rest == slug && n.Digits == digits
		if s.checked && !citation.SlugFits(slug, n.Rest) {
			continue
		}
		if s.named && !same || exact && !same || s.bare && digits[0] == '0' && digits != n.Digits || s.linked && inURL != n.Digits+n.Rest {
			continue
		}
		switch score := nearness(from.Path, f.Path, before); {
		case score > top || same && !exact:
			best, top, exact = append(best[:0], f.Root()), score, same
		case score == top:
			best = append(best, f.Root())
		}
	}
	target := prose.OneOf(best)
	if target.Valid() && !exact {
		target.Rest = int32(len(slug))
	}
	return target
}

// nearness ranks the records that have one number: the citing record itself, one
// in the folder written before the number, one beside the citing file, and then
// by the folders that they share with it.
func nearness(from, record, before string) int {
	const far = 1 << 16 // more than the folders of any path
	dir, _ := path.Split(record)
	own, _ := path.Split(from)
	switch {
	case from == record:
		return far + 2
	case dir != "" && strings.HasSuffix(before, dir):
		return far + 1
	case dir == own:
		return far
	}
	shared := 0
	for i := 0; i < len(dir) && i < len(own) && dir[i] == own[i]; i++ {
		if dir[i] == '/' {
			shared++
		}
	}
	return shared
}

func (s syntax) Wants(from *specgraph.Document, l *specgraph.Link) string {
	digits, slug := parts(from, l)
	if !s.named {
		slug = ""
	}
	return key(prose.Number(digits)) + slug
}

func (syntax) Spell(_ *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if !to.Valid() || to.Node().Type != recordType || to.Entry() == nil {
		return nil
	}
	n, _ := parseName(to.File.Path)
	digits, slug := parts(from.Doc(), l)
	if slug != "" && (to.Rest == 0 || !citation.SlugFits(slug, n.Rest)) {
		return []specgraph.Edit{{Span: l.Span, Text: n.Digits + n.Rest}}
	}
	return []specgraph.Edit{{Span: l.Span, Text: prose.Pad(digits, n.Number()) + slug}}
}

func (s syntax) Candidate(doc *specgraph.Document, l *specgraph.Link) citation.Candidate {
	digits, _ := parts(doc, l)
	start := int(l.Span.Start)
	c := citation.Candidate{Form: citation.Bare, Start: start, Digits: specgraph.At(start, start+len(digits))}
	word, gap := wordBefore(doc.Text, start, !specgraph.IsPage(doc.Path))
	switch {
	case s.named && gap == "/":
	case prose.IsOneOf(word, "madr") && len(digits) < 3: // a version of that template
		c.Form, c.Start = citation.Prefixed, start-len(gap)-len("adr")
	case prose.IsOneOf(word, "adr", "adrs", "madr") || gap == "/" && prose.IsOneOf(word, "decisions"):
		c.Form, c.Start = citation.Prefixed, start-len(gap)-len(word)
	}
	if s.named {
		c.Form = citation.Named
	}
	return c
}
