package layout

import (
	"io/fs"
	"path"
	"slices"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/markdown"
)

// classify demotes the links of doc that are not to be rewritten.
func (l *Layout) classify(doc *specgraph.Document, md *markdown.Doc) {
	if len(doc.Links) == 0 {
		return
	}
	owner := citation.Team
	if isSpec := !doc.Nodes[0].Type.Minor || len(doc.Entries) > 0; !isSpec {
		owner = citation.OwnerOf(doc.Path, doc.Text, l.attributes)
	}
	citation.Classify(doc, md, owner, l.isSpecFolder)
}

// isSpecFolder reports whether a folder that holds specs has the name.
func (l *Layout) isSpecFolder(name string) bool {
	return name != "" && slices.ContainsFunc(l.formats.on, func(f format.Format) bool {
		return slices.ContainsFunc(f.Folders(), func(p format.Pattern) bool { return path.Base(p.Base) == name })
	})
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
