package speckit

import (
	"fmt"
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

type featureNamer struct{}

func (featureNamer) Rename(g *specgraph.Graph, node specgraph.Ref, folder string) (specgraph.Move, error) {
	root := path.Dir(node.ID())
	n, ok := parseName(path.Base(folder))
	if !ok || path.Join(root, n.String()) != folder || prose.SlugEnd(n.Rest, 0) != len(n.Rest) {
		return specgraph.Move{}, fmt.Errorf("%q is not an id for a feature: give a numbered folder beside %q", folder, node.ID())
	}
	if path.Base(node.File.Path) != specFile && unnumbered(folder) != unnumbered(node.ID()) {
		return specgraph.Move{}, fmt.Errorf("%s has no %s, so only its number can change: add one first", node.ID(), specFile)
	}
	if e, holders := node.Entry(), g.Holders(root, n.Number()); len(holders) > 0 && (e == nil || e.Number != n.Number()) {
		return specgraph.Move{}, fmt.Errorf("%s has the number %d: the next free one is %d", holders[0].ID(), n.Number(), g.Highest(root)+1)
	}
	return moveFeature(g, node, folder)
}

func (featureNamer) Renumber(g *specgraph.Graph, node specgraph.Ref, number int) (specgraph.Move, error) {
	n, _ := parseName(path.Base(node.ID()))
	return moveFeature(g, node, path.Join(path.Dir(node.ID()), n.Renumbered(number).String()))
}

func moveFeature(g *specgraph.Graph, node specgraph.Ref, folder string) (specgraph.Move, error) {
	if folder != node.ID() && len(prose.Under(g, folder)) > 0 {
		return specgraph.Move{}, fmt.Errorf("%s exists already: remove it, or choose another name", folder)
	}
	m := specgraph.Move{Paths: map[string]string{}}
	prose.MoveFolder(m.Paths, g, node.ID(), folder)
	return m, nil
}

type idNamer struct{}

func (idNamer) Rename(_ *specgraph.Graph, node specgraph.Ref, to string) (specgraph.Move, error) {
	name, inScope := strings.CutPrefix(to, node.File.Doc().Scope+":")
	if i, ok := parseID(name); !inScope || !ok || i.String() != name || i.file() != path.Base(node.File.Path) {
		return specgraph.Move{}, fmt.Errorf("%q is not an id for a %s of this feature: give one like %q", to, node.Node().Type.Kind, node.ID())
	}
	return specgraph.Move{Edits: []specgraph.Edit{{Span: node.Node().NameAt, Text: name}}}, nil
}

func (idNamer) Renumber(_ *specgraph.Graph, node specgraph.Ref, number int) (specgraph.Move, error) {
	i, _ := parseID(node.Node().Name)
	i.digits = fmt.Sprintf("%0*d", len(i.digits), number)
	return specgraph.Move{Edits: []specgraph.Edit{{Span: node.Node().NameAt, Text: i.String()}}}, nil
}
