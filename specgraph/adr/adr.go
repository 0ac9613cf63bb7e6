// Package adr reads decision records as adr-tools and MADR write them, and the
// citations of them in any text. A record's id is its path without the extension.
package adr

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"ah/internal/series"
	"ah/specgraph/internal/entries"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Name is what the config and documents call the dialect.
const Name = "adr"

var policy = specgraph.ProsePolicy()

var (
	recordType = policy.NodeType(specgraph.NodeType{Kind: "record", Namer: entries.PathNamer{Place: records{}}})
	// markupType is that of a record in reStructuredText or AsciiDoc beside those in
	// Markdown. Its id is its whole path.
	markupType = entries.Policy.NodeType(specgraph.NodeType{Kind: "record", Unreviewed: true, Namer: recordType.Namer})
	// folderType is that of a record that is a folder beside them, and its id.
	folderType = entries.Policy.NodeType(specgraph.NodeType{Kind: "record", Unreviewed: true, Namer: recordType.Namer})
)

// keys find the records of every folder that have a number.
const keys entries.Keys = "ADR-"

// Read begins the document of a file that the folders hold. It has a plain file's
// node unless it is a record.
func (f Folders) Read(doc *specgraph.Document, md *markdown.Doc) {
	doc.Dialect = Name
	if !f.IsRecord(doc.Path) || entries.IsRedirect(md) {
		doc.Nodes = append(doc.Nodes, specgraph.FileNode(doc.Path, doc.Text))
		return
	}
	readRecord(doc, md)
}

func readRecord(doc *specgraph.Document, md *markdown.Doc) {
	doc.Dialect, doc.Scope = Name, entries.Stem(doc.Path)
	n, _ := parseName(doc.Path)
	record(recordType, doc.Scope, n).Define(doc, md)
	doc.Nodes[0].Retired = isRetired(md)
}

func record(t *specgraph.NodeType, id string, n name) entries.File {
	entry := specgraph.Entry{Sequence: n.sequence(path.Dir(series.PathOf(id)))}
	return entries.File{Type: t, ID: id, Name: n.Name, Words: []string{"ADR"}, Entry: entry, Keys: []entries.Keys{keys}}
}

// records are where a record may lie: in its folder, or in another that has records.
type records struct{}

func (records) Locate(g *specgraph.Graph, node specgraph.Ref, id string) (prose.Name, string, error) {
	stem, hasExtension := strings.CutSuffix(id, path.Ext(node.File.Path))
	dir, _ := entries.NewFolder(node, id)
	n, ok := parseName(stem + ".md")
	isWritten := hasExtension == (node.Node().Type == markupType) && fs.ValidPath(id) && !specgraph.IsPage(id)
	if !ok || !isWritten || IsTemplate(stem+".md") || entries.IsTranslation(n.Name) {
		return n.Name, "", fmt.Errorf("%q is not an id for a record: give its folder, number and name, as in %q", id, node.ID())
	}
	for _, f := range prose.Under(g, dir) {
		if other, _ := parseName(entries.Stem(f.Path) + ".md"); !f.Guest && path.Dir(f.Path) == dir && other.sequence(dir) == n.sequence(dir) && f.Root().Entry() != nil {
			return n.Name, f.Root().Entry().Sequence, nil
		}
	}
	if dir != path.Dir(node.ID()) && dir != path.Dir(series.PathOf(node.ID())) {
		return n.Name, "", fmt.Errorf("the folder %q has no records: give the whole id, as in %q", dir, node.ID())
	}
	return n.Name, n.sequence(dir), nil
}

func (records) Series(entry specgraph.Ref) series.Series {
	stem, end := entries.Stem(entry.File.Path), path.Ext(entry.File.Path)
	if folder := path.Dir(stem); series.PathOf(entry.ID()) == folder {
		stem, end = folder, "/"
	}
	n, _ := parseName(stem + ".md")
	word := cmp.Or(strings.ToUpper(strings.Trim(n.Prefix, "-_ ")), "ADR")
	dir := series.Quote(path.Dir(stem))
	if e := entry.Entry(); e.Detected && entry.Node().Type == recordType && !strings.HasSuffix(e.Sequence, neighbours) {
		dir = series.Quote(strings.TrimSuffix(e.Sequence, "/*")) + "/**"
	}
	return series.Series{
		Name: word, Path: []string{path.Join(dir, series.Quote(n.Prefix)+"{n}*") + end}, Cite: []string{word + "-{n}", word + " {n}"},
		Scope: series.Repository, OnClash: series.Renumber, Review: true, Origin: series.BuiltIn,
	}
}
