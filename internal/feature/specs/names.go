package specs

import (
	"path"
	"slices"
	"strings"

	"ah/internal/format"
	"ah/internal/series"
	"ah/specgraph"
)

// asIDs returns the ids of a rename whose two names may instead be files' paths,
// the last parts of ids, or the numbers of entries. Names that fit no spec, or
// several, are returned as they are.
func (t *Tree) asIDs(from, to string) (fromID, toID string) {
	found := t.named(from)
	if len(found) != 1 {
		return from, to
	}
	n := found[0]
	id := n.ID()
	if renumbered, ok := t.withNumber(n, to); ok {
		return id, renumbered
	}
	if n.Index != 0 || id == from && t.Graph.File(from) == nil {
		return id, to
	}
	dir, _ := path.Split(id)
	name := stem(to)
	if id == n.File.Path { // its id has its extension
		name = strings.TrimSuffix(to, path.Ext(id)) + path.Ext(id)
	}
	switch namer, ok := n.Node().Type.Namer.(format.FileNamer); {
	case ok && dir == "" && stem(to) != to:
		return id, namer.IDOf(stem(path.Base(to)))
	case strings.Contains(to, "/"):
		return id, name
	}
	return id, dir + name
}

func stem(name string) string { return strings.TrimSuffix(name, ".md") }

// named returns the nodes that a name may mean: an id, a file's path, the last part
// of a file's id, or a number as its series writes it.
func (t *Tree) named(name string) []specgraph.Ref {
	g := t.Graph
	if found := g.Lookup(name); len(found) > 0 && g.File(name) == nil {
		if len(found) > 1 && found[1].Node().Type.Shadowed && !found[0].Node().Type.Shadowed {
			return found[:1]
		}
		return found
	}
	var found []specgraph.Ref
	for _, f := range g.Files() {
		if f.Guest || f.Root().Node().Type.Namer == nil {
			continue
		}
		id := strings.TrimSuffix(f.Root().ID(), path.Ext(f.Path))
		if f.Path == name || strings.HasSuffix(id, "/"+strings.TrimSuffix(name, path.Ext(f.Path))) {
			found = append(found, f.Root())
		}
	}
	if len(found) > 0 {
		return found
	}
	for _, s := range t.Layout.Sequences(g) {
		// A number alone is that of a file or folder.
		if number, isPrefixed, ok := s.Parse(name); ok && (isPrefixed || s.Entries[0].Index == 0) {
			found = append(found, g.Holders(s.Name, number)...)
		}
	}
	// Of several series that have a number alone, that of a built-in format comes first.
	builtIn := slices.DeleteFunc(slices.Clone(found), func(n specgraph.Ref) bool { return n.Policy().SeparateReview })
	if isNumber := strings.Trim(name, "0123456789") == ""; isNumber && len(builtIn) > 0 {
		return builtIn
	}
	return found
}

// withNumber returns the id that an entry has with the number that name gives, such as "7" or "ADR-7".
func (t *Tree) withNumber(n specgraph.Ref, name string) (string, bool) {
	for _, s := range t.Layout.Sequences(t.Graph) {
		if number, _, ok := s.Parse(name); ok && slices.Contains(s.Entries, n) {
			return series.Renumbered(n, number), true
		}
	}
	return "", false
}
