// Package specodelic reads specs whose frontmatter is an intent and whose tables
// and lists define constraints, states, transitions and properties, which cite
// each other as [[file.row]].
package specodelic

import (
	"slices"
	"strings"
	"sync"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// Dialect is the [specgraph.Document.Dialect] of a specodelic spec.
const Dialect = "specodelic"

// SurplusCell is the rule of the warning about a cell beyond the width of its
// table's header.
const SurplusCell = "surplus_cell"

// MaxIDBytes is the limit on the length of an intent's id.
const MaxIDBytes = 512

// MayBeSpec reports whether [Read] would take text for a spec, at any path but a
// checklist's. It parses only the frontmatter, and for most other files nothing.
func MayBeSpec(text string) bool {
	return (markdown.IsUTF16(text) || hasKindKey(text)) && claims(markdown.ParseFrontmatter(text))
}

func claims(md *markdown.Doc) bool { return md.Key("id") != nil && md.Key("kind") != nil }

// hasKindKey reports whether anything below a --- looks like the key `kind`.
func hasKindKey(text string) bool {
	_, rest, _ := strings.Cut(text, "---")
	for name := range strings.SplitSeq(rest, ":") {
		name = strings.TrimRight(name, "\"' \t\r\n\u00a0")
		if strings.EqualFold(name[max(len(name)-len("kind"), 0):], "kind") {
			return true
		}
	}
	return false
}

// Read fills in doc, which has its Path and Text, from md, the parse of that
// text. It does not seal doc, and keeps nothing of md.
//
// It returns false, and changes nothing, unless the file claims to be a spec by
// having both an id and a kind in its frontmatter. If such a file does not parse,
// doc has an error among its problems, and the nodes that could still be read.
func Read(doc *specgraph.Document, md *markdown.Doc) bool {
	if !claims(md) || isChecklist(doc.Path) {
		return false
	}
	r := newReader(doc, md)
	doc.Dialect = Dialect
	doc.Problems = append(doc.Problems, md.Problems...)
	r.readIntent()
	r.readBody()
	r.finish()
	return true
}

// ReadOther adds to doc, a Markdown file that is not a specodelic spec, its links to
// such specs: [[mentions]], and the mapped_ids cells of a *.checklist.md. They
// start at doc's first node, which is made if there is none.
func ReadOther(doc *specgraph.Document, md *markdown.Doc) {
	if len(doc.Nodes) == 0 {
		doc.Nodes = append(doc.Nodes, specgraph.FileNode(doc.Path, doc.Text))
	}
	r := newReader(doc, md)
	if isChecklist(doc.Path) {
		r.readChecklist()
	} else if strings.Contains(doc.Text, "[[") {
		for _, line := range md.Lines {
			r.readProse(line, outsideMention)
		}
	}
	r.finish()
}

// A reader gathers one file's parts in buffers that outlive it, so that the
// document gets slices of just the right size.
type reader struct {
	doc  *specgraph.Document
	md   *markdown.Doc
	text string
	buffers
}

type buffers struct {
	nodes  []specgraph.Node
	fields []specgraph.Field // of all nodes, in order
	links  []specgraph.Link
	cites  []string
	cells  []specgraph.Span
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func newReader(doc *specgraph.Document, md *markdown.Doc) *reader {
	r := readers.Get().(*reader)
	r.doc, r.md, r.text = doc, md, doc.Text
	return r
}

// finish hands the parts to the document, and the buffers to the next file.
func (r *reader) finish() {
	fields := slices.Clone(r.fields)
	for i := range r.nodes {
		n := len(r.nodes[i].Fields)
		r.nodes[i].Fields, fields = fields[:n:n], fields[n:]
	}
	if len(r.nodes) > 0 { // each heading is about to become a node too
		r.doc.Nodes = append(slices.Grow(r.doc.Nodes, len(r.nodes)+len(r.md.Headings)), r.nodes...)
	}
	r.doc.Links = append(r.doc.Links, r.links...)
	r.addKeys()
	*r = reader{buffers: buffers{emptied(r.nodes), emptied(r.fields), emptied(r.links), emptied(r.cites), r.cells}}
	readers.Put(r)
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

// addField gives the last node a field, unless it is empty.
func (r *reader) addField(name string, span specgraph.Span) {
	if span.Start < span.End {
		n := &r.nodes[len(r.nodes)-1]
		r.fields = append(r.fields, specgraph.Field{Name: name, Span: span})
		n.Fields = r.fields[len(r.fields)-len(n.Fields)-1:]
	}
}

func (r *reader) report(severity specgraph.Severity, rule string, at specgraph.Span, message, hint string) {
	r.doc.Problems = append(r.doc.Problems, specgraph.Problem{
		Span: at, Rule: rule, Severity: severity, Message: message, Cure: hint,
	})
}

func (r *reader) fail(at specgraph.Span, message, hint string) {
	r.report(specgraph.Error, specgraph.ParseError, at, message, hint)
}
