package entries

import (
	"path"
	"strconv"
	"strings"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
)

// lineKey finds the files that define a number of the series.
func (s *compiled) lineKey(number int) string {
	return s.spec.Name + "\x01" + strconv.Itoa(number) + specgraph.Family
}

// lineSyntax is that of the id of an entry that is a line.
type lineSyntax struct {
	series *compiled
	prefix string
	// byAnchor is for a number that labels a link, and means the entry that the link leads to.
	byAnchor bool
	// byFile is for a number beside the name of its entry's file.
	byFile bool
}

// number returns a link without its prefix. It has that if another series took the
// prefix for a number of its own, as in "0012-LOAN-003".
func (s lineSyntax) number(doc *specgraph.Document, l *specgraph.Link) *specgraph.Link {
	rest := strings.TrimPrefix(l.Span.In(doc.Text), s.prefix)
	return &specgraph.Link{Span: specgraph.Span{Start: l.Span.End - int32(len(rest)), End: l.Span.End}}
}

func (s lineSyntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	digits, _ := Parts(from.Doc(), s.number(from.Doc(), l))
	number := prose.Number(digits.In(from.Doc().Text))
	if s.byAnchor {
		return s.linked(g, from, l, number)
	}
	holders := g.Holders(s.sequence(g, from, l, number), number)
	for _, n := range holders {
		if n.File == from && n.Node().Span.Contains(l.Span) {
			return specgraph.Target{Ref: n, Status: specgraph.Resolved}
		}
	}
	return prose.OneOf(holders)
}

// sequence returns the one in which a citation looks for its number, or "".
// Where numbers start again, that is the citing file's, or that of the owner named before it.
func (s lineSyntax) sequence(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link, number int) string {
	if s.series.spec.Scope == series.Repository {
		return s.series.spec.Name
	}
	file := from.Path
	if s.byFile {
		digits, _ := Parts(from.Doc(), l)
		name, _ := fileBeside(from.Doc().Text, digits)
		file = s.series.fileNamed(from.Path, name)
	} else if owner := s.owner(from, l); owner != nil {
		target := owner.Type.Syntax.Resolve(g, from, owner)
		if target.Status != specgraph.Resolved || owner.Type.Role == specgraph.Doubtful {
			return ""
		}
		file = target.File.Path
	}
	dir := path.Dir(file)
	for s.series.spec.Scope == series.Folder && dir != "." && len(g.Holders(s.series.entry(dir, file).Sequence, number)) == 0 {
		dir = path.Dir(dir)
	}
	return s.series.entry(dir, file).Sequence
}

// owner returns the link that stands right before a citation, as "ADR 4" does in
// "ADR 4 Amendment 2", or nil.
func (s lineSyntax) owner(from *specgraph.File, l *specgraph.Link) *specgraph.Link {
	doc := from.Doc()
	i, _ := doc.LinksIn(l.Span)
	start := s.Candidate(doc, l).Start
	if i == 0 || int(doc.Links[i-1].Span.End) > start {
		return nil
	}
	owner := &doc.Links[i-1]
	if syntax, ok := owner.Type.Syntax.(citation.Syntax); ok && syntax.Candidate(doc, owner).InFile {
		return nil
	}
	gap := doc.Text[owner.Span.End:start]
	for _, part := range []string{"/spec.md", ".md", "'s", "’s"} {
		gap = strings.Replace(gap, part, "", 1)
	}
	if len(gap) > 4 || strings.Trim(gap, " \u00a0\r\n`*)]/#§:") != "" || strings.Count(gap, "\n") > 1 {
		return nil
	}
	return owner
}

// linked returns the entry whose heading the link after l leads to.
func (s lineSyntax) linked(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link, number int) specgraph.Target {
	doc := from.Doc()
	next, _ := doc.LinksIn(specgraph.Span{Start: l.Span.End, End: l.Span.End})
	for next < len(doc.Links) && citation.IsInText(doc.Links[next].Type) { // the label may cite something too
		next++
	}
	if next < len(doc.Links) {
		if anchor := doc.Links[next].Type.Syntax.Resolve(g, from, &doc.Links[next]); anchor.Valid() && anchor.Index != 0 {
			file := anchor.File.Path
			for _, n := range g.Holders(s.series.entry(path.Dir(file), file).Sequence, number) {
				if n.File == anchor.File && leadsTo(anchor.Node(), n) {
					return specgraph.Target{Ref: n, Status: specgraph.Resolved}
				}
			}
		}
	}
	return specgraph.Target{Status: specgraph.Placeholder}
}

// leadsTo reports whether an anchor is on an entry's first line, or on the label above it.
func leadsTo(anchor *specgraph.Node, entry specgraph.Ref) bool {
	n := entry.Node()
	return n.Span.Start <= anchor.NameAt.Start && anchor.NameAt.Start <= lineAt(entry.File.Doc().Text, int(n.NameAt.Start)).End
}

func (s lineSyntax) Wants(from *specgraph.Document, l *specgraph.Link) string {
	return from.Text[s.Candidate(from, l).Start:l.Span.End]
}

func (s lineSyntax) Spell(_ *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if !to.Valid() || to.Index == 0 || to.Entry() == nil {
		return nil
	}
	digits, _ := Parts(from.Doc(), s.number(from.Doc(), l))
	return []specgraph.Edit{{Span: digits, Text: s.series.spec.Pad(digits.In(from.Doc().Text), to.Entry().Number)}}
}

func (s lineSyntax) Candidate(doc *specgraph.Document, l *specgraph.Link) citation.Candidate {
	c := prefixed(doc, s.number(doc, l), s.prefix)
	c.InFile, c.Consecutive = true, s.series.spec.Consecutive
	if s.byAnchor {
		c.Form = citation.Fixed
	}
	return c
}
