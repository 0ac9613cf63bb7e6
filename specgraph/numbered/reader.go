// Package numbered reads numbered headings, and the text that cites them: `## #N`
// in a CHANGELOG.md, `## Revision N` in a spec, and any configured [Sequence].
// It is a layer over the reader of a dialect.
package numbered

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A Reader adds entries and citations to documents. It is safe for concurrent use.
type Reader struct{ configured []*kind }

// New returns a reader of the built-in sequences and the extra ones.
func New(extra []Sequence) (*Reader, error) {
	configured, err := compileAll(extra)
	if err != nil {
		return nil, err
	}
	return &Reader{configured: configured}, nil
}

// Holds reports whether a file may hold a sequence, going by its path alone.
func (r *Reader) Holds(path string) bool {
	return isChangelog(path) || slices.ContainsFunc(r.configured, func(s *kind) bool { return s.matches(path) })
}

func isChangelog(file string) bool { return strings.EqualFold(path.Base(file), "changelog.md") }

func (s *kind) matches(path string) bool { return doublestar.MatchUnvalidated(s.glob, path) }

// Read adds to doc, which its dialect has read and which is not yet sealed. md
// is nil if the file is not Markdown. Entries take their place among the nodes
// in the order of the file, so the index of any node but the first may change.
func (r *Reader) Read(doc *specgraph.Document, md *markdown.Doc) {
	doc.Changelog = isChangelog(doc.Path)
	var entries []entry
	if md != nil {
		entries = r.entries(doc, md)
		addEntries(doc, entries)
	}
	scan := scanner{doc: doc, entries: entries}
	for _, s := range r.configured {
		scan.configured(s)
	}
	scan.changelog()
	scan.revisions()
	addLinks(doc, md, scan.found)
}

// addLinks adds the citations that are outside fences and overlap nothing. Of
// two at one place, the first found wins.
func addLinks(doc *specgraph.Document, md *markdown.Doc, found []found) {
	if len(found) == 0 {
		return
	}
	ensureRoot(doc)
	slices.SortStableFunc(found, byStart)
	taken := takenSpans(doc)
	done := int32(0)
	for _, f := range found {
		for len(taken) > 0 && taken[0].End <= f.digits.Start {
			taken = taken[1:]
		}
		if f.digits.Start < done || len(taken) > 0 && taken[0].Start < f.digits.End || md.InCode(f.digits.Start) {
			continue
		}
		done = f.digits.End
		doc.Links = append(doc.Links, specgraph.Link{Type: f.linkType(), Span: f.digits, From: holder(doc, f.digits)})
		doc.Cites = append(doc.Cites, f.keys(doc.Path, numberIn(doc.Text, f.digits))...)
	}
}

func byStart(a, b found) int { return cmp.Compare(a.digits.Start, b.digits.Start) }

// takenSpans returns the text that is already a link or a name, by its start.
func takenSpans(doc *specgraph.Document) []specgraph.Span {
	taken := make([]specgraph.Span, 0, len(doc.Links)+len(doc.Nodes))
	for i := range doc.Links {
		taken = append(taken, doc.Links[i].Extent())
	}
	for i := range doc.Nodes {
		// A minor node that is not an entry is named by prose, as a heading is.
		if t := doc.Nodes[i].Type; !t.Minor || isEntryType(t) {
			taken = append(taken, doc.Nodes[i].NameAt)
		}
	}
	slices.SortFunc(taken, func(a, b specgraph.Span) int { return cmp.Compare(a.Start, b.Start) })
	return taken
}

// holder returns the index of the innermost node that holds s.
func holder(doc *specgraph.Document, s specgraph.Span) int32 {
	rest := doc.Nodes[1:]
	i := int32(sort.Search(len(rest), func(i int) bool { return rest[i].Span.Start > s.Start }))
	for i > 0 && !doc.Nodes[i].Span.Contains(s) {
		i = doc.Nodes[i].Parent
	}
	return i
}

func ensureRoot(doc *specgraph.Document) {
	if len(doc.Nodes) == 0 {
		doc.Nodes = append(doc.Nodes, specgraph.FileNode(doc.Path, doc.Text))
	}
}
