package entries

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// A Place says which paths are the entries of a series of files or folders.
type Place interface {
	// Locate returns the name that an entry would have with another id, and the
	// sequence that it would be in, or why the id will not do.
	Locate(g *specgraph.Graph, entry specgraph.Ref, id string) (name prose.Name, sequence string, err error)
	// Series returns the series of an entry.
	Series(entry specgraph.Ref) series.Series
}

// A PathNamer is the [specgraph.Numberer] of entries that are files or folders.
type PathNamer struct{ Place }

// Digits implements [series.Member].
func (PathNamer) Digits(entry specgraph.Ref) string { return nameOf(entry).Digits }

// Rename implements [specgraph.Namer].
func (p PathNamer) Rename(g *specgraph.Graph, node specgraph.Ref, id string) (specgraph.Move, error) {
	name, sequence, err := p.Locate(g, node, id)
	if err != nil {
		return specgraph.Move{}, err
	}
	// An entry that is one of an old pair may still change its name.
	e := node.Entry()
	keepsNumber := e != nil && e.Number == name.Number() && e.Sequence == sequence
	if holders := g.Holders(sequence, name.Number()); len(holders) > 0 && !keepsNumber {
		return specgraph.Move{}, &series.TakenError{Holder: holders[0]}
	}
	return move(g, node, path.Dir(id), name)
}

// Renumber implements [specgraph.Numberer].
func (PathNamer) Renumber(g *specgraph.Graph, node specgraph.Ref, number int) (specgraph.Move, error) {
	if err := checkNumber(node, number); err != nil {
		return specgraph.Move{}, err
	}
	return move(g, node, path.Dir(node.ID()), nameOf(node).Renumbered(number))
}

// move gives an entry a name in a folder, and its number wherever it repeats that.
func move(g *specgraph.Graph, node specgraph.Ref, dir string, name prose.Name) (m specgraph.Move, err error) {
	to := path.Join(dir, name.String())
	if isFolder(node) {
		m.Paths, err = moveFolder(g, node.ID(), to)
	} else {
		m.Paths, err = moveFile(g, node.File, to+path.Ext(node.File.Path))
	}
	was, text := nameOf(node), node.File.Doc().Text
	switch isRenumbered := name.Number() != was.Number() && HoldsNumber(was) && HoldsNumber(name); {
	case err != nil || !isRenumbered:
		return m, err
	case citation.IsProse(node.File.Path) && markdown.IsUTF16(text):
		return m, fmt.Errorf("%s is UTF-16, so its title cannot change with its name: save it as UTF-8", node.File.Path)
	}
	m.Edits = renumber(text, prose.Gaps(node.Node()), func(old string) string { return series.Pad(old, name.Number()) })
	if !isFolder(node) {
		m.Companions = companions(g, node, was, name.Number())
	}
	return m, nil
}

func existsAlready(file string) error {
	return fmt.Errorf("%s exists already: remove it, or choose another name", file)
}

func moveFile(g *specgraph.Graph, f *specgraph.File, to string) (map[string]string, error) {
	if other := g.File(to); other != nil && other != f {
		return nil, existsAlready(to)
	}
	return map[string]string{f.Path: to}, nil
}

// moveFolder also renames the files in it that are named after it.
func moveFolder(g *specgraph.Graph, from, to string) (map[string]string, error) {
	if to != from && len(prose.Under(g, to)) > 0 {
		return nil, existsAlready(to)
	}
	paths := map[string]string{}
	prose.MoveFolder(paths, g, from, to)
	for file := range paths {
		if Stem(file) == path.Join(from, path.Base(from)) {
			paths[file] = path.Join(to, path.Base(to)) + path.Ext(file)
		}
	}
	return paths, nil
}

// companions returns the new paths of the files that share an entry's number:
// those in and below its folder, and those elsewhere that it links to.
func companions(g *specgraph.Graph, node specgraph.Ref, n prose.Name, number int) map[string]string {
	paths := map[string]string{}
	dir := path.Dir(node.File.Path)
	var rivals []prose.Name
	for _, holder := range g.Holders(node.Entry().Sequence, n.Number()) {
		if rival := nameOf(holder); Slug(rival) != Slug(n) && Slug(rival) != "" {
			rivals = append(rivals, rival)
		}
	}
	add := func(f *specgraph.File, below int) {
		if moved, ok := renumbered(f.Path[below:], n, rivals, number); ok && isCompanion(g, f, dir, n) {
			paths[f.Path] = f.Path[:below] + moved
		}
	}
	for _, t := range g.Targets(node.File) {
		if t.Valid() && !citation.IsProse(t.File.Path) {
			add(t.File, 0)
		}
	}
	if dir != "." {
		for _, f := range prose.Under(g, dir) {
			add(f, len(dir)+1)
		}
	}
	return paths
}

// isCompanion is false for an entry, for a page beside one that is named after
// something else, such as a redirect, and for what lies in a subfolder that has
// entries of its own.
func isCompanion(g *specgraph.Graph, f *specgraph.File, dir string, entry prose.Name) bool {
	if !f.Guest && f.Root().Entry() != nil {
		return false
	}
	if n, ok := prose.ParseName(Stem(path.Base(f.Path))); ok && specgraph.IsPage(f.Path) && path.Dir(f.Path) == dir {
		return IsTranslation(n) || n.Rest != entry.Rest && strings.HasPrefix(n.Rest, entry.Rest)
	}
	for sub := path.Dir(f.Path); strings.HasPrefix(sub, dir+"/"); sub = path.Dir(sub) {
		if hasEntries(g, sub) {
			return false
		}
	}
	return true
}

// hasEntries reports whether a folder is an entry, or has files that are.
func hasEntries(g *specgraph.Graph, dir string) bool {
	return slices.ContainsFunc(prose.Under(g, dir), func(f *specgraph.File) bool {
		return !f.Guest && path.Dir(f.Path) == dir && f.Root().Entry() != nil
	})
}

// renumbered changes each segment of a path that has the entry's number. It is
// not ok if there is none, or if one is named after a rival for that number.
func renumbered(file string, n prose.Name, rivals []prose.Name, number int) (string, bool) {
	segments, ok := strings.Split(file, "/"), false
	for i, segment := range segments {
		s, numbered := prose.ParseName(segment)
		if rest, prefixed := strings.CutPrefix(segment, n.Prefix+n.Digits); prefixed && prose.EndsNumber(rest, 0) {
			s, numbered = prose.Name{Prefix: n.Prefix, Digits: n.Digits, Rest: rest}, true
		}
		hasPrefix := s.Prefix != "" && (strings.EqualFold(s.Prefix, n.Prefix) || prose.IsRecordPrefix(s.Prefix))
		if isAlike := hasPrefix || s.Prefix == "" && s.Digits == n.Digits; !numbered || !isAlike || s.Number() != n.Number() {
			continue
		}
		for _, rival := range rivals {
			if strings.HasPrefix(s.Rest, rival.Rest) && !strings.HasPrefix(s.Rest, n.Rest) {
				return "", false
			}
		}
		segments[i], ok = s.Renumbered(number).String(), true
	}
	return strings.Join(segments, "/"), ok
}
