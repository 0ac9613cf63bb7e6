package adr

import (
	"strings"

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
	return s.match(g, from, l).Target()
}

func (s syntax) Nearest(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) []specgraph.Target {
	return s.match(g, from, l).PerSequence()
}

func (s syntax) match(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) entries.Match {
	return s.Among(g, from, l, func(_ specgraph.Ref, n prose.Name) bool {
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
		c.Plural = prose.IsOneOf(word, "adrs")
	}
	if s.Named {
		c.Form = citation.Named
	}
	return c
}

// maxLink is the length of the longest link whose URL is read, in bytes.
const maxLink = 512

// urlAfter returns the URL of the Markdown link whose text i is in, or "".
func urlAfter(text string, i int) string {
	if dest, _ := prose.DestinationAfter(text[i:], maxLink); strings.HasPrefix(dest, "http") && dest != "http" {
		return dest
	}
	return ""
}

// nameInURL returns the number and slug with which a URL names the record that
// has a number, such as "0003-ferry", or "".
func nameInURL(url string, number int) string {
	for start, end := range prose.Digits(url) {
		if slug := entries.NameEnd(url, end); slug > end && prose.Number(url[start:end]) == number {
			return url[start:slug]
		}
	}
	return ""
}
