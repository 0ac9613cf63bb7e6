package openspec

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

type requirementNamer struct{}

func (requirementNamer) Rename(_ *specgraph.Graph, node specgraph.Ref, id string) (specgraph.Move, error) {
	scope := path.Dir(node.File.Path) + requirementType.Separator
	name, ok := strings.CutPrefix(id, scope)
	if !ok || name == "" || name != nameIn(name, specgraph.At(0, len(name))) || strings.HasSuffix(name, " #") || strings.Contains(name, "<!--") {
		return specgraph.Move{}, fmt.Errorf("%q is not an id for this requirement: give %q and then a heading's text", id, scope)
	}
	return specgraph.Move{Edits: []specgraph.Edit{{Span: node.Node().NameAt, Text: name}}}, nil
}

type capabilityNamer struct{}

// Rename moves the capability's folder, and its folder in every open change.
func (capabilityNamer) Rename(g *specgraph.Graph, node specgraph.Ref, id string) (specgraph.Move, error) {
	was := locate(node.File.Path)
	now := locate(id + "/" + specFile)
	if !fs.ValidPath(id) || now.root != was.root || now.change != "" || now.capability == "" {
		return specgraph.Move{}, fmt.Errorf("%q is not an id for a capability: give a folder in %s/specs", id, was.root)
	}
	m := specgraph.Move{Paths: map[string]string{}}
	for _, f := range prose.Under(g, was.root) {
		if p := locate(f.Path); p.capability != was.capability || IsArchived(f.Path) {
			continue
		}
		dir := path.Dir(f.Path)
		to := strings.TrimSuffix(dir, was.capability) + now.capability
		if g.File(path.Join(to, specFile)) != nil {
			return specgraph.Move{}, fmt.Errorf("%s exists already: remove it, or choose another name", to)
		}
		for _, own := range prose.Under(g, dir) {
			// A nested capability has an id of its own, and stays.
			if own == f || !IsSpec(own.Path) {
				m.Paths[own.Path] = to + own.Path[len(dir):]
			}
		}
	}
	return m, nil
}
