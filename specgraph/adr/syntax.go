package adr

import (
	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/entries"
	"ah/specgraph/internal/prose"
)

// syntax is that of a record's number in prose, with or without its slug.
type syntax struct {
	entries.PathSyntax
	linked bool // the URL that it is the text of must have the record's name
}

var plain = syntax{PathSyntax: entries.PathSyntax{Keys: keys}}

func (s syntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	return s.ResolveAmong(g, from, l, func(_ specgraph.Ref, n prose.Name) bool {
		return !s.linked || nameInURL(urlAfter(from.Doc().Text, int(l.Span.End)), n.Number()) == n.Digits+n.Rest
	})
}

func (s syntax) Candidate(doc *specgraph.Document, l *specgraph.Link) citation.Candidate {
	digits, _ := entries.Parts(doc, l)
	start, isShort := int(digits.Start), digits.End-digits.Start < 3
	c := citation.Candidate{Form: citation.Bare, Start: start, Digits: digits}
	word, gap := wordBefore(doc.Text, start, !specgraph.IsPage(doc.Path))
	switch {
	case s.Named && gap == "/":
	case prose.IsOneOf(word, "madr") && isShort: // a version of that template
		c.Form, c.Start = citation.Prefixed, start-len(gap)-len("adr")
	case prose.IsOneOf(word, "adr", "adrs", "madr") || gap == "/" && prose.IsOneOf(word, "decisions"):
		c.Form, c.Start = citation.Prefixed, start-len(gap)-len(word)
	}
	if s.Named {
		c.Form = citation.Named
	}
	return c
}
