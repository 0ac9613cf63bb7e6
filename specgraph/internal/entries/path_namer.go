package entries

import (
	"fmt"
	"maps"
	"path"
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
	dir, movesFolder := NewFolder(node, id)
	return p.move(g, node, dir, name, movesFolder)
}

// Renumber implements [specgraph.Numberer].
func (p PathNamer) Renumber(g *specgraph.Graph, node specgraph.Ref, number int) (specgraph.Move, error) {
	if err := checkNumber(node, number); err != nil {
		return specgraph.Move{}, err
	}
	return p.move(g, node, folderOf(node), nameOf(node).Renumbered(number), isFolder(node))
}

// move gives an entry a name in a folder, and its number wherever it repeats that.
func (p PathNamer) move(g *specgraph.Graph, node specgraph.Ref, dir string, name prose.Name, movesFolder bool) (m specgraph.Move, err error) {
	to := path.Join(dir, name.String())
	if movesFolder {
		m.Paths, err = moveFolder(g, path.Dir(node.File.Path), to)
	} else {
		m.Paths, err = moveFile(g, node.File, to+path.Ext(node.File.Path))
	}
	was := nameOf(node)
	if isRenumbered := name.Number() != was.Number() && HoldsNumber(was) && HoldsNumber(name); err != nil || !isRenumbered {
		return m, err
	}
	if citation.IsProse(node.File.Path) && markdown.IsUTF16(node.File.Doc().Text) {
		return m, fmt.Errorf("%s is UTF-16, so its title cannot change with its name: save it as UTF-8", node.File.Path)
	}
	pad := func(old string) string { return series.Pad(old, name.Number()) }
	if m.Edits, err = renumber(node.File.Doc(), prose.Gaps(node.Node()), pad); err != nil {
		return m, err
	}
	m.Companions = companions(g, node, was, name.Number())
	maps.Copy(m.Paths, namedAfter(g, node, m.Companions))

	entry := File{Type: partType, ID: node.ID(), Name: was, Words: wordsOf(p.Series(node))}
	m.PartEdits = map[string][]specgraph.Edit{}
	for _, paths := range []map[string]string{m.Paths, m.Companions} {
		for file := range paths {
			if f := g.File(file); f != nil && f != node.File {
				if spots := entry.numbersInPart(f); len(spots) > 0 {
					if m.PartEdits[file], err = renumber(f.Doc(), spots, pad); err != nil {
						return m, err
					}
				}
			}
		}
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
		rest, ok := strings.CutPrefix(file, path.Join(from, path.Base(from)))
		if hasSlug := !prose.IsDigit(from[len(from)-1]); ok && (rest == path.Ext(file) || hasSlug && prose.EndsNumber(rest, 0)) {
			paths[file] = path.Join(to, path.Base(to)) + rest
		}
	}
	return paths, nil
}
