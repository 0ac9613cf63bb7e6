package specs

import (
	"path"
	"strings"

	aherr "ah/errors"
	"ah/specgraph"
	"ah/specgraph/page"
)

// heading returns the heading that FILE#ANCHOR or FILE#TITLE names, where FILE is a
// path or an id. It returns the zero Ref for a name of any other kind.
func (t *Tree) heading(name string) (specgraph.Ref, error) {
	file, anchor, ok := strings.Cut(name, "#")
	if nodes := t.Graph.Lookup(name); !ok || len(nodes) > 0 && !page.IsAnchor(nodes[0]) {
		return specgraph.Ref{}, nil
	}
	f := t.fileNamed(file)
	if f == nil {
		return specgraph.Ref{}, nil
	}
	if n := page.Anchor(f, anchor); n.Valid() {
		return n, nil
	}
	var titled []specgraph.Ref
	for i, node := range f.Doc().Nodes {
		if n := (specgraph.Ref{File: f, Index: int32(i)}); page.IsAnchor(n) && strings.EqualFold(node.NameAt.In(f.Doc().Text), anchor) {
			titled = append(titled, n)
		}
	}
	list := aherr.Command("grep", "-n", "^#", t.FromHere(f.Path))
	switch len(titled) {
	case 0:
		return specgraph.Ref{}, aherr.New(aherr.RenameInvalid, "cannot rename %s: %s has no such heading", name, f.Path).Hint(list, "list its headings")
	case 1:
		return titled[0], nil
	}
	return specgraph.Ref{}, aherr.New(aherr.RenameInvalid, "cannot rename %s: several headings have that title, so give the anchor of one, such as #%s", name, titled[1].Node().Name).
		Hint(list, "list the headings")
}

// fileNamed returns the file with a path, from here or from the root, or with an id.
func (t *Tree) fileNamed(name string) *specgraph.File {
	for _, file := range []string{path.Join(t.here(), name), name} {
		if f := t.Graph.File(file); f != nil {
			return f
		}
	}
	id, _ := t.asIDs(name, name)
	if nodes := t.Graph.Lookup(id); len(nodes) == 1 && nodes[0].Index == 0 {
		return nodes[0].File
	}
	return nil
}

// asTitle returns the new title of a heading, or "#" and its new anchor, from a name
// that may start with the heading's file.
func (t *Tree) asTitle(heading specgraph.Ref, name string) (string, error) {
	file, rest, ok := strings.Cut(name, "#")
	if !ok || file == "" {
		return name, nil
	}
	switch t.fileNamed(file) {
	case nil: // a title such as "C# clients"
		return name, nil
	case heading.File:
		if rest == strings.ToLower(rest) && !strings.Contains(rest, " ") {
			rest = "#" + rest
		}
		return rest, nil
	}
	return "", aherr.New(aherr.RenameInvalid, "cannot rename %s to %s: a heading stays in its file", heading.ID(), name).
		Hint(aherr.Command("ah", "rename", heading.ID(), "NEW TITLE"), "give its new title alone")
}
