package prose

import (
	"cmp"
	"slices"
	"sort"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A Found is a link that a reader would add, and the key or path that it cites.
type Found struct {
	specgraph.Link
	Key string
}

// Add gives doc the links, which are in the order of the file, leaving out those
// that overlap a link or a node's own name. It keeps doc.Links sorted.
func Add(doc *specgraph.Document, found []Found) {
	if len(found) == 0 {
		return
	}
	taken, done := taken(doc), int32(0)
	doc.Links = slices.Grow(doc.Links, len(found))
	for _, f := range found {
		extent := f.Extent()
		for len(taken) > 0 && taken[0].End <= extent.Start {
			taken = taken[1:]
		}
		if extent.Start < done || len(taken) > 0 && taken[0].Start < extent.End {
			continue
		}
		done, f.From = extent.End, Holder(doc.Nodes, f.Span)
		doc.Links = append(doc.Links, f.Link)
		if f.Key != "" {
			doc.Cites = append(doc.Cites, f.Key)
		}
	}
	slices.SortStableFunc(doc.Links, func(a, b specgraph.Link) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
}

func taken(doc *specgraph.Document) []specgraph.Span {
	spans := Gaps(&doc.Nodes[0])
	for i := range doc.Links {
		spans = append(spans, doc.Links[i].Extent())
	}
	for i := range doc.Nodes {
		// A minor node that holds no number is named by prose, as a heading is.
		n := &doc.Nodes[i]
		if _, isNumbered := n.Type.Namer.(specgraph.Numberer); (isNumbered || !n.Type.Minor) && n.NameAt.End > n.NameAt.Start {
			spans = append(spans, n.NameAt)
		}
	}
	slices.SortFunc(spans, func(a, b specgraph.Span) int { return cmp.Compare(a.Start, b.Start) })
	return spans
}

// Gaps returns what lies between the fields of a file's first node in prose: the
// places where the file gives its own number.
func Gaps(root *specgraph.Node) []specgraph.Span {
	var gaps []specgraph.Span
	for i := 1; root.Type.Policy().Prose && i < len(root.Fields); i++ {
		gaps = append(gaps, specgraph.Span{Start: root.Fields[i-1].Span.End, End: root.Fields[i].Span.Start})
	}
	return gaps
}

// Innermost returns the index of the innermost node that holds s, or else of the first node.
func Innermost(nodes []specgraph.Node, s specgraph.Span) int32 {
	rest := nodes[1:]
	i := int32(sort.Search(len(rest), func(i int) bool { return rest[i].Span.Start > s.Start }))
	for i > 0 && !nodes[i].Span.Contains(s) {
		i = nodes[i].Parent
	}
	return i
}

// Holder is [Innermost] among the nodes that are not minor.
func Holder(nodes []specgraph.Node, s specgraph.Span) int32 {
	i := Innermost(nodes, s)
	for i > 0 && (nodes[i].Type.Minor || !nodes[i].Span.Contains(s)) {
		i = nodes[i].Parent
	}
	return i
}

// IsRow reports whether a line is a list item or a row of a table.
func IsRow(md *markdown.Doc, line markdown.Line) bool {
	return line.Kind == markdown.Item || line.Kind == markdown.Prose && At(md.Text, int(line.Content.Start)) == '|'
}

// MarkRows makes index rows of the list items and table rows whose first link
// has a type that rows maps to another. doc.Links must be sorted.
func MarkRows(doc *specgraph.Document, md *markdown.Doc, rows map[*specgraph.LinkType]*specgraph.LinkType) {
	if md == nil || len(doc.Links) == 0 {
		return
	}
	for _, line := range md.Lines {
		if !IsRow(md, line) {
			continue
		}
		if first, end := doc.LinksIn(line.Span); first < end && rows[doc.Links[first].Type] != nil {
			doc.Links[first].Type = rows[doc.Links[first].Type]
		}
	}
}

// OneOf returns the target of a link that may mean any of refs.
func OneOf(refs []specgraph.Ref) specgraph.Target {
	switch len(refs) {
	case 0:
		return specgraph.Target{Status: specgraph.Placeholder}
	case 1:
		return specgraph.Target{Ref: refs[0], Status: specgraph.Resolved}
	}
	return specgraph.Target{Ref: refs[0], Status: specgraph.Ambiguous}
}

// Named appends to refs the nodes of f, which may be nil, that have the name and
// are not minor. It stops at two in all, which are enough to show a doubt.
func Named(refs []specgraph.Ref, f *specgraph.File, name string) []specgraph.Ref {
	if f == nil {
		return refs
	}
	for i := range f.Doc().Named(name) {
		if ref := (specgraph.Ref{File: f, Index: i}); !ref.Node().Type.Minor {
			refs = append(refs, ref)
		}
		if len(refs) > 1 {
			break
		}
	}
	return refs
}
