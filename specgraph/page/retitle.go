package page

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ah/specgraph"
)

// IsAnchor reports whether a node is a heading or an HTML anchor.
func IsAnchor(n specgraph.Ref) bool { return n.Node().Type == anchorType }

// Anchor returns the node of f that has an anchor, or the zero Ref.
func Anchor(f *specgraph.File, name string) specgraph.Ref {
	for i := range f.Doc().Named(name) {
		if n := (specgraph.Ref{File: f, Index: i}); IsAnchor(n) {
			return n
		}
	}
	return specgraph.Ref{}
}

// Retitle returns the edit that gives a heading another title, and leaves it any
// `{#id}`. For "#x", it changes the anchor where that is written out, and else
// makes a title from it.
func Retitle(heading specgraph.Ref, title string) (specgraph.Edit, error) {
	node := heading.Node()
	edit, old := specgraph.Edit{Span: node.NameAt, Text: strings.TrimSpace(title)}, node.NameAt.In(heading.File.Doc().Text)
	anchor, onlyAnchor := strings.CutPrefix(edit.Text, "#")
	if anchor == "" || strings.ContainsFunc(anchor, unicode.IsControl) {
		return edit, errors.New("a title is one line of text")
	}
	if other := Anchor(heading.File, anchor); onlyAnchor && other.Valid() && other != heading {
		return edit, fmt.Errorf("line %d has that anchor already", other.Location().Line)
	}
	id := explicitID(old)
	idAt := node.NameAt.Start + int32(strings.LastIndex(old, "{#"))
	switch {
	case IsHTMLAnchor(node):
		edit.Text = anchor
		return edit, nil
	case onlyAnchor && id == node.Name:
		start := idAt + int32(len("{#"))
		return specgraph.Edit{Span: specgraph.Span{Start: start, End: start + int32(len(id))}, Text: anchor}, nil
	case onlyAnchor && anchor == node.Name:
		return specgraph.Edit{Span: node.NameAt, Text: old}, nil
	case onlyAnchor:
		first, size := utf8.DecodeRuneInString(anchor)
		edit.Text = string(unicode.ToUpper(first)) + strings.ReplaceAll(anchor[size:], "-", " ")
	}
	if id != "" {
		edit.End = edit.Start + int32(len(strings.TrimSpace(old[:idAt-edit.Start])))
	}
	return edit, nil
}
