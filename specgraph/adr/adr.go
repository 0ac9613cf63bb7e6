// Package adr reads decision records as adr-tools and MADR write them, and the
// citations of them in any text. A record's id is its path without the extension.
package adr

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Name is what the config and documents call the dialect.
const Name = "adr"

var policy = specgraph.ProsePolicy()

var recordType = policy.NodeType(specgraph.NodeType{Kind: "record", Namer: namer{}})

// Read begins the document of a file that the folders hold. It has a plain file's
// node unless it is a record.
func (f Folders) Read(doc *specgraph.Document, md *markdown.Doc) {
	doc.Dialect = Name
	if !f.IsRecord(doc.Path) || isRedirect(md) {
		doc.Nodes = append(doc.Nodes, specgraph.FileNode(doc.Path, doc.Text))
		return
	}
	doc.Scope = stem(doc.Path)
	node := specgraph.Node{Type: recordType, Name: doc.Scope, Span: specgraph.At(0, len(doc.Text)), Retired: isRetired(md)}
	var spots []specgraph.Span
	if n, _ := parseName(doc.Path); n.holdsNumber() {
		spots = ownNumbers(md, n)
		doc.Entries = append(doc.Entries, specgraph.Entry{Sequence: n.sequence(path.Dir(doc.Path)), Number: n.Number(), Title: n.slug()})
		doc.Provides = append(doc.Provides, key(n.Number()), key(n.Number())+n.Rest)
	}
	if len(spots) > 0 {
		node.NameAt = spots[len(spots)-1]
	}
	node.Fields = around(spots, node.Span)
	doc.Nodes = append(doc.Nodes, node)
}

// key finds the records of every folder that have a number. It is what a citation
// wants, so a graph that has a provider of that once had the record.
func key(number int) string { return "ADR-" + prose.Pad("0000", number) }

// ownNumbers returns where a record's frontmatter and title give its number.
func ownNumbers(md *markdown.Doc, n name) []specgraph.Span {
	var spots []specgraph.Span
	if md.Front != nil {
		for _, k := range md.Front.Keys {
			if prose.IsOneOf(k.Name, "id", "adr", "adr_id", "adr-id", "adr_number", "number", "title", "name", "slug", "permalink",
				"sidebar_label", "sidebar_position", "nav_order", "weight", "linktitle") {
				spots = append(spots, prose.Echoes(md.Text, k.Span, n.Name)...)
			}
		}
	}
	if title, ok := underlinedTitle(md); ok {
		spots = append(spots, prose.Echoes(md.Text, title, n.Name)...)
	} else if len(md.Headings) > 0 {
		// A later heading that starts with the number is only a numbered section.
		if h := md.Headings[0]; h.Level == 1 || len(md.Headings) == 1 || md.Headings[1].Level > h.Level || !isPlainCount(h.Title.In(md.Text)) {
			spots = append(spots, prose.Echoes(md.Text, h.Title, n.Name)...)
		}
	}
	// The title may stand above the frontmatter.
	slices.SortFunc(spots, func(a, b specgraph.Span) int { return cmp.Compare(a.Start, b.Start) })
	return spots
}

// underlinedTitle returns a first line such as "3. Ferry" above "====", which is
// meant as a title although CommonMark reads it as a list.
func underlinedTitle(md *markdown.Doc) (specgraph.Span, bool) {
	i := slices.IndexFunc(md.Lines, func(line markdown.Line) bool { return isShown(line) || line.Kind == markdown.HeadingLine })
	if i < 0 || i+1 == len(md.Lines) || md.Lines[i].Kind == markdown.HeadingLine || !isShown(md.Lines[i+1]) {
		return specgraph.Span{}, false
	}
	title := md.Lines[i].Span
	title.Start = title.End - int32(len(strings.TrimPrefix(title.In(md.Text), "\ufeff")))
	return title, strings.Trim(md.Lines[i+1].Content.In(md.Text), "=") == ""
}

func isPlainCount(title string) bool { return prose.At(title, 0)-'1' < 9 }

// around returns fields that cover all but the spots. See [prose.Gaps].
func around(spots []specgraph.Span, all specgraph.Span) []specgraph.Field {
	fields := make([]specgraph.Field, 0, len(spots)+1)
	for i, spot := range spots {
		fields = append(fields, specgraph.Field{Name: "head " + strconv.Itoa(i+1), Span: specgraph.Span{Start: all.Start, End: spot.Start}})
		all.Start = spot.End
	}
	return append(fields, specgraph.Field{Name: "text", Span: all})
}
