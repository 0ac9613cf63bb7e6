package specodelic

import (
	"strings"

	"ah/specgraph"
)

func isEllipsis(id string) bool { return id == "..." || id == "…" }

// isAnchor reports whether id names a section of a spec's model.
func isAnchor(id string) bool { return id == "model.state" || id == "model.transition" }

// resolve finds what id means when it is written in the file from.
func resolve(g *specgraph.Graph, from *specgraph.File, id string) specgraph.Target {
	switch {
	case isEllipsis(id):
		return specgraph.Target{Status: specgraph.Placeholder}
	case isAnchor(id):
		return specgraph.Target{Ref: from.Root(), Status: specgraph.Section, Rest: int32(len(id))}
	}
	if takesFolderID(from.Doc()) {
		if target, ok := resolveSelf(from, id); ok {
			return target
		}
	}
	if root := poolOf(g, from, id).root(); root.Valid() {
		return specgraph.Target{Ref: root, Status: specgraph.Resolved}
	}
	if !strings.Contains(id, ".") {
		return specgraph.Target{Status: specgraph.Placeholder}
	}
	var nearest specgraph.Target
	for scope := range prefixes(id) {
		target := poolOf(g, from, scope).part(id[len(scope)+1:])
		if target.Status != specgraph.Dangling {
			return target
		}
		if !nearest.Valid() {
			nearest = target
		}
	}
	return nearest
}

// resolveSelf resolves the ways in which a file with `id: spec` cites itself.
func resolveSelf(from *specgraph.File, id string) (specgraph.Target, bool) {
	own := pool{own: from}
	switch rest, ok := cutScope(id, self); {
	case ok && rest == "":
		return specgraph.Target{Ref: from.Root(), Status: specgraph.Resolved}, true
	case ok:
		return own.part(rest[1:]), true
	case strings.Contains(id, "."):
		return specgraph.Target{}, false
	}
	row := own.row(id)
	return specgraph.Target{Ref: row, Status: specgraph.Resolved}, row.Valid()
}

// A pool is the specs that have one id. The citing file is asked first if it is
// one of them.
type pool struct {
	scope string
	own   *specgraph.File
	g     *specgraph.Graph // has the others; nil to leave them out
}

func poolOf(g *specgraph.Graph, from *specgraph.File, scope string) pool {
	p := pool{scope: scope, g: g}
	if p.holds(from) {
		p.own = from
	}
	return p
}

func (p pool) holds(f *specgraph.File) bool {
	doc := f.Doc()
	return doc.Scope == p.scope && doc.Dialect == Dialect
}

func (p pool) files(yield func(*specgraph.File) bool) {
	if p.own != nil && !yield(p.own) || p.g == nil {
		return
	}
	for _, f := range p.g.Providers(p.scope) { // of any dialect
		if f != p.own && p.holds(f) && !yield(f) {
			return
		}
	}
}

func (p pool) root() specgraph.Ref {
	for f := range p.files {
		return f.Root()
	}
	return specgraph.Ref{}
}

// row returns the first row of that name; a transition only if there is no other.
func (p pool) row(name string) specgraph.Ref {
	var shadowed specgraph.Ref
	for f := range p.files {
		doc := f.Doc()
		for i := range doc.Named(name) {
			switch n := &doc.Nodes[i]; {
			case !isRow(n):
			case !n.Type.Shadowed:
				return specgraph.Ref{File: f, Index: i}
			case !shadowed.Valid():
				shadowed = specgraph.Ref{File: f, Index: i}
			}
		}
	}
	return shadowed
}

// part resolves what follows the pool's id and a dot: a row, an anchor, or a
// member of a row.
func (p pool) part(name string) specgraph.Target {
	if row := p.row(name); row.Valid() {
		return specgraph.Target{Ref: row, Status: specgraph.Resolved}
	}
	root := p.root()
	if !root.Valid() {
		return specgraph.Target{}
	}
	target := specgraph.Target{Ref: root, Rest: int32(len(".") + len(name))}
	if isAnchor(name) {
		target.Status = specgraph.Section
	} else if first, _, ok := strings.Cut(name, "."); ok {
		if row := p.row(first); row.Valid() {
			return specgraph.Target{Ref: row, Status: specgraph.Resolved, Rest: int32(len(name) - len(first))}
		}
	}
	return target
}
