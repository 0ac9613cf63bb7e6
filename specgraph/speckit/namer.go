package speckit

import (
	"fmt"
	"path"
	"strings"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/entries"
	"ah/specgraph/internal/prose"
)

// features are where a feature's folder may lie.
type features struct{}

func (features) Locate(_ *specgraph.Graph, node specgraph.Ref, folder string) (prose.Name, string, error) {
	root := path.Dir(node.ID())
	n, ok := parseName(path.Base(folder))
	switch {
	case !ok || path.Join(root, n.String()) != folder || prose.SlugEnd(n.Rest, 0) != len(n.Rest):
		return n, "", fmt.Errorf("%q is not an id for a feature: give a numbered folder beside %q", folder, node.ID())
	case path.Base(node.File.Path) != specFile && unnumbered(folder) != unnumbered(node.ID()):
		return n, "", fmt.Errorf("%s has no %s, so only its number can change: add one first", node.ID(), specFile)
	}
	return n, root, nil
}

func (features) Series(feature specgraph.Ref) series.Series {
	return series.Series{
		Name: path.Dir(feature.ID()), Path: []string{path.Join(series.Quote(path.Dir(feature.ID())), "{n}-*") + "/"},
		Scope: series.Repository, OnClash: series.Renumber, Origin: series.BuiltIn,
	}
}

// idNamer names requirements and tasks, whose prefix may change as well as their number.
type idNamer struct{ *entries.LineNamer }

var ids = idNamer{&entries.LineNamer{Of: func(entry specgraph.Ref) series.Series {
	i, _ := parseID(entry.Node().Name)
	return series.Series{
		Name: strings.TrimSuffix(i.series, "-"), Files: []string{series.Quote(entry.File.Path)}, Cite: []string{i.series + "{n}"},
		Scope: series.File, OnClash: series.Renumber, Review: !entry.Node().Type.Unreviewed, Origin: series.BuiltIn,
	}
}}}

func (idNamer) Rename(_ *specgraph.Graph, node specgraph.Ref, to string) (specgraph.Move, error) {
	name, inScope := strings.CutPrefix(to, node.File.Doc().Scope+":")
	if i, ok := parseID(name); !inScope || !ok || i.String() != name || i.file() != path.Base(node.File.Path) {
		return specgraph.Move{}, fmt.Errorf("%q is not an id for a %s of this feature: give one like %q", to, node.Node().Type.Kind, node.ID())
	}
	return specgraph.Move{Edits: []specgraph.Edit{{Span: node.Node().NameAt, Text: name}}}, nil
}
