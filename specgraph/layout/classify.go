package layout

import (
	"io/fs"
	"path"
	"slices"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/markdown"
)

// classify demotes the links of doc that are not to be rewritten, and then adds
// those of the series that no format reads.
func (l *Layout) classify(doc *specgraph.Document, md *markdown.Doc) {
	owner := citation.Team
	if isSpec := !doc.Nodes[0].Type.Minor || len(doc.Entries) > 0 || l.series.ReadsLines(doc.Path); !isSpec {
		owner = citation.OwnerOf(doc.Path, doc.Text, l.attributes)
	}
	judge := func(links []specgraph.Link) {
		citation.Classify(doc, md, links, owner, l.specFolders)
	}
	judge(doc.Links)
	l.series.Complete(doc, md, judge)
}

const attributesFile = ".gitattributes"

func (d *detector) readAttributes(dir string, entries []fs.DirEntry) error {
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == attributesFile && e.Type().IsRegular() }) {
		return nil
	}
	text, err := fs.ReadFile(d.tree, path.Join(dir, attributesFile))
	d.inTree = d.inTree.Add(dir, string(text))
	return err
}

// keepAttributes ends the reading of one tree's attributes.
func (d *detector) keepAttributes() {
	if isNew := !slices.ContainsFunc(d.attributes, func(a citation.Attributes) bool { return slices.Equal(a, d.inTree) }); isNew && len(d.inTree) > 0 {
		d.attributes = append(d.attributes, d.inTree)
	}
	d.inTree = nil
}
