package specodelic

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

const (
	// folderFile is the name of a spec that is known by its folder.
	folderFile = "spec.md"
	// self is the id by which such a spec takes its folder's, and cites itself.
	self = "spec"
)

func inOwnFolder(file string) bool { return strings.HasSuffix(file, "/"+folderFile) }

// takesFolderID reports whether doc is a spec.md with `id: spec`.
func takesFolderID(doc *specgraph.Document) bool {
	return inOwnFolder(doc.Path) && doc.Dialect == Dialect && doc.Nodes[0].NameAt.In(doc.Text) == self
}

// stem returns the part of a spec's path that stands for its id.
func stem(file string) string {
	if inOwnFolder(file) {
		return path.Base(path.Dir(file))
	}
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

func idOfStem(stem string) string { return strings.ReplaceAll(stem, "-", ".") }

func (r *reader) readIntent() {
	front, id, kind := r.md.Front, r.md.Key("id"), r.md.Key("kind")
	r.checkFrontmatter(id)
	name := strings.TrimSpace(id.Value)
	if name == "" || len(name) > MaxIDBytes || name == self && inOwnFolder(r.doc.Path) {
		name = idOfStem(stem(r.doc.Path))
	}
	r.doc.Scope = name
	r.nodes = append(r.nodes, specgraph.Node{
		Type: intentType, Name: name, Variant: kind.Value, Span: front.Span, NameAt: markdown.Trim(r.text, id.Span),
	})
	statement := r.md.Key("statement")
	for i := range front.Keys {
		switch key := &front.Keys[i]; {
		case key == id, strings.EqualFold(key.Name, "revision") && isInteger(key.Value):
		case key == kind:
			r.addField("kind", key.Span)
		case key == statement:
			r.addField("statement", key.Span)
		default:
			r.addField(key.Name, key.Span)
		}
	}
}

func isInteger(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// checkFrontmatter reports the first fault of the frontmatter, unless one of the
// whole file explains it.
func (r *reader) checkFrontmatter(id *markdown.Key) {
	front := r.md.Front
	explains := func(p specgraph.Problem) bool {
		return p.Severity == specgraph.Error && p.Span.Start <= max(front.Span.End-1, 0)
	}
	switch at := markdown.Trim(r.text, id.Lines); {
	case slices.ContainsFunc(r.md.Problems, explains):
	case front.Problem != nil:
		r.doc.Problems = append(r.doc.Problems, *front.Problem)
	case strings.TrimSpace(id.Value) == "":
		r.fail(at, "the id is empty, or is not text", "write it as `id: "+idOfStem(stem(r.doc.Path))+"`")
	case len(id.Value) > MaxIDBytes:
		r.report(specgraph.Error, specgraph.LimitExceeded, at,
			fmt.Sprintf("the id is longer than the limit of %d bytes", MaxIDBytes), "shorten it")
	case r.md.Key("statement") == nil:
		r.fail(at, "the frontmatter has an id and a kind but no statement",
			"add `statement:`, or list the file under `exclude` in .ah/config.yaml if it is not a spec")
	}
}
