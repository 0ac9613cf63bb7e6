// Package page reads what any Markdown file has: headings that can be linked to,
// and links to other files of the tree. It is a layer over a dialect's reader.
package page

import (
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// The types of link for which no dialect has its own.
var (
	// ToSpec is a link whose target is in the graph if it exists at all.
	ToSpec = policy.LinkType(specgraph.LinkType{Field: "link", Role: specgraph.Cites, Syntax: Syntax{}, Missing: specgraph.Warning})
	// ToFile is a link whose target may exist and yet not have been loaded.
	ToFile = Navigation(policy, specgraph.Silent)
)

// Navigation returns a type of link that only leads to a place, and has the given
// severity if that place is missing.
func Navigation(p specgraph.Policy, missing specgraph.Severity) *specgraph.LinkType {
	return p.LinkType(specgraph.LinkType{Field: "link", Role: specgraph.Mentions, Syntax: Syntax{}, Missing: missing, Navigation: true})
}

// Read adds anchors and links to doc, which has its first node and is not yet
// sealed. The index of any other node may change. typeOf gives the type of a
// link to a path, or nil to leave the link's text to other readers. It is told
// whether the link is written as a published site's are: from the root, or
// without Markdown's extension.
func Read(doc *specgraph.Document, md *markdown.Doc, typeOf func(target string, asOnSite bool) *specgraph.LinkType) {
	inline := scan(md)
	addAnchors(doc, md, inline)
	found := make([]prose.Found, 0, len(inline.links))
	for _, w := range inline.links {
		dest := split(w.dest.In(doc.Text))
		target, ok := dest.locate(doc.Path)
		if !ok {
			continue
		}
		link := specgraph.Link{Type: typeOf(target, strings.HasPrefix(dest.path, "/") || !specgraph.IsPage(target)), Span: w.dest}
		if link.Type == nil {
			continue
		}
		if start, ok := echoStart(doc.Text, w, dest); ok {
			link.Whole = specgraph.Span{Start: start, End: w.dest.End}
		}
		found = append(found, prose.Found{Link: link, Key: target})
		for dir := path.Dir(target); dir != "."; dir = path.Dir(dir) {
			if isNumbered(dir) {
				doc.Cites = append(doc.Cites, dir)
			}
		}
	}
	prose.Add(doc, found)
}

func isNumbered(dir string) bool { return prose.IsDigit(prose.At(path.Base(dir), 0)) }

// echoStart returns where the text before a destination starts to repeat it, and
// so must change when it does.
func echoStart(text string, w written, dest destination) (int32, bool) {
	if dest.path == "" || w.label.Start == w.label.End {
		return 0, false
	}
	for segment := range strings.SplitSeq(dest.path, "/") {
		name, ok := prose.ParseName(segment)
		if !ok {
			continue
		}
		if lead := prose.Echoes(text, w.lead, name); len(lead) > 0 &&
			strings.Trim(text[w.lead.Start:lead[0].Start], "| *_`#") == "" {
			return w.lead.Start, true
		}
		if len(prose.Echoes(text, w.label, name)) > 0 {
			return w.label.Start, true
		}
	}
	for _, repeated := range []string{dest.path, strings.TrimLeft(dest.path, "./"), path.Base(dest.path)} {
		if i := strings.Index(w.label.In(text), repeated); i >= 0 && strings.ContainsAny(repeated, "./") {
			return w.label.Start + int32(i), true
		}
	}
	return 0, false
}
