package page

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

var policy = specgraph.ProsePolicy()

// An anchor gives way to an entry that has its id, as the heading "## #5" does.
var anchorType = policy.NodeType(specgraph.NodeType{Kind: "heading", Separator: "#", Minor: true, Shadowed: true})

// addAnchors adds a node for each heading and HTML anchor. A heading's content is
// the text up to the next one, which is what survives a retitling. An anchor that is
// written out twice has two nodes, since a renumbering may be about to rename one.
func addAnchors(doc *specgraph.Document, md *markdown.Doc, found scanned) {
	targets := found.targets
	if len(md.Headings)+len(targets) == 0 {
		return
	}
	doc.Scope = cmp.Or(doc.Scope, doc.Path)
	own := doc.Nodes
	doc.Nodes = slices.Grow(doc.Nodes, len(md.Headings)+len(targets))
	fields := make([]specgraph.Field, len(md.Headings))
	seen := make(map[string]int, len(md.Headings))
	written := map[string]bool{}
	claim := func(name string) bool {
		if seen[name] == 0 {
			seen[name], written[name] = 1, true
		}
		return written[name]
	}
	for i, h := range md.Headings {
		body := specgraph.Span{Start: prose.Body(md, h), End: int32(len(md.Text))}
		if i+1 < len(md.Headings) {
			body.End = max(body.Start, md.Headings[i+1].Section.Start)
		}
		fields[i] = specgraph.Field{Name: "text", Span: body}
		node := specgraph.Node{
			Type: anchorType, Name: unique(seen, slug(withComments(md, h).In(md.Text), found.labels)), NameAt: h.Title,
			Span:   specgraph.Span{Start: h.Section.Start, End: body.Start},
			Parent: prose.Holder(own, h.Title), Fields: fields[i : i+1 : i+1],
		}
		doc.Nodes = append(doc.Nodes, node)
		if id := explicitID(h.Title.In(md.Text)); id != "" && claim(id) {
			// Its field has another name, so that a retitling never confuses the two.
			node.Name, node.Fields = id, []specgraph.Field{{Name: "section", Span: body}}
			doc.Nodes = append(doc.Nodes, node)
		}
	}
	for _, t := range targets {
		if name := t.In(md.Text); claim(name) {
			doc.Nodes = append(doc.Nodes, specgraph.Node{Type: anchorType, Name: name, Span: t, NameAt: t, Parent: prose.Holder(own, t)})
		}
	}
	doc.SortNodes()
}

// IsHTMLAnchor reports whether a node is the value of a name or id attribute.
func IsHTMLAnchor(n *specgraph.Node) bool { return n.Type == anchorType && n.Span == n.NameAt }

// withComments returns a heading's title with the comments around it. The spaces
// between them are part of its anchor.
func withComments(md *markdown.Doc, h markdown.Heading) specgraph.Span {
	title, line := h.Title, md.Lines[h.Line].Span
	first := sort.Search(len(md.Comments), func(i int) bool { return md.Comments[i].Start >= line.Start })
	for _, comment := range md.Comments[first:] {
		if !line.Contains(comment) {
			break
		}
		title = specgraph.Span{Start: min(title.Start, comment.Start), End: max(title.End, comment.End)}
	}
	return title
}

// unique numbers a repeated slug as GitHub does.
func unique(seen map[string]int, slug string) string {
	name := slug
	for seen[name] > 0 {
		name = slug + "-" + strconv.Itoa(seen[slug])
		seen[slug]++
	}
	seen[name]++
	return name
}
