// Package numbered reads numbered headings, and the text that cites them: `## #N`
// in a CHANGELOG.md, `## Revision N` in a spec, and any configured [Sequence].
// It is a layer over the reader of a dialect.
package numbered

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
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

func (s *kind) matches(path string) bool { return doublestar.MatchUnvalidated(s.Files[0], path) }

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
func addLinks(doc *specgraph.Document, md *markdown.Doc, citations []found) {
	citations = slices.DeleteFunc(citations, func(f found) bool { return md.InCode(f.digits.Start) })
	if len(citations) == 0 {
		return
	}
	ensureRoot(doc)
	slices.SortStableFunc(citations, func(a, b found) int { return cmp.Compare(a.digits.Start, b.digits.Start) })
	links := make([]prose.Found, len(citations))
	for i, f := range citations {
		links[i].Link = specgraph.Link{Type: f.linkType(), Span: f.digits}
	}
	prose.Add(doc, links)
	for _, f := range citations {
		if i, end := doc.LinksIn(f.digits); i < end && doc.Links[i].Type == f.linkType() {
			doc.Links[i].From = prose.Innermost(doc.Nodes, f.digits)
			doc.Cites = append(doc.Cites, f.keys(doc.Path, numberIn(doc.Text, f.digits))...)
		}
	}
}

func ensureRoot(doc *specgraph.Document) {
	if len(doc.Nodes) == 0 {
		doc.Nodes = append(doc.Nodes, specgraph.FileNode(doc.Path, doc.Text))
	}
}
