package numbered

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
)

// A spelling is a way of citing an entry: all that the words around the number
// say. It is the Syntax of such links.
type spelling struct {
	kind     *kind
	where    where
	name     string // for inFile and inSpec
	doubtful bool
}

// where says which files a citation may mean.
type where uint8

const (
	here     where = iota // the citing file
	anywhere              // any file that has the number
	nearest               // the changelog that is nearest up the folder tree
	inFile                // the file of that name, whose folders may be left out
	inSpec                // the spec of that id
)

// linkType returns the same value for equal citations, so types can be compared.
func (c spelling) linkType() *specgraph.LinkType {
	t, ok := c.kind.linkTypes.Load(c)
	if !ok {
		role := specgraph.Mentions
		if c.doubtful {
			role = specgraph.Doubtful
		}
		c.name = strings.Clone(c.name) // or the map would keep the whole file alive
		t, _ = c.kind.linkTypes.LoadOrStore(c, policy.LinkType(specgraph.LinkType{Field: "citation", Role: role, Syntax: c}))
	}
	return t.(*specgraph.LinkType)
}

// keys returns all that files looks up for a citation in the file from.
func (c spelling) keys(from string, number int) []string {
	switch c.where {
	case anywhere:
		return []string{c.kind.numberKey(number)}
	case nearest:
		return []string{c.kind.key("")}
	case inFile:
		return []string{c.nameKey(), c.beside(from)}
	case inSpec:
		return []string{c.name}
	default:
		return nil
	}
}

func (c spelling) nameKey() string {
	if c.kind == changelog {
		return c.kind.key("")
	}
	return c.kind.key("/" + tail(c.suffix()[1:]))
}

func (c spelling) beside(from string) string { return path.Join(path.Dir(from), c.name) }

// suffix returns the name with one leading slash, and no leading dots.
func (c spelling) suffix() string { return path.Join("/", c.name) }

// files returns the files among which the citation looks for its number.
func (c spelling) files(g *specgraph.Graph, from *specgraph.File, number int) []*specgraph.File {
	switch c.where {
	case anywhere:
		return g.Providers(c.kind.numberKey(number))
	case nearest:
		return nearestOf(g.Providers(c.kind.key("")), from.Path)
	case inFile:
		if f := g.File(c.beside(from.Path)); f != nil && !f.Guest {
			return []*specgraph.File{f}
		}
		return named(g.Providers(c.nameKey()), c.suffix())
	case inSpec:
		return g.Providers(c.name)
	default:
		return []*specgraph.File{from}
	}
}

// nearestOf returns the file in the nearest folder that holds from, else all.
func nearestOf(files []*specgraph.File, from string) []*specgraph.File {
	found, depth := files, -1
	for i, f := range files {
		if dir, _ := path.Split(f.Path); len(dir) > depth && strings.HasPrefix(from, dir) {
			found, depth = files[i:i+1], len(dir)
		}
	}
	return found
}

// named returns the files whose path ends in suffix, or the one that is all of it.
func named(files []*specgraph.File, suffix string) []*specgraph.File {
	var found []*specgraph.File
	for i, f := range files {
		if f.Path == suffix[1:] {
			return files[i : i+1]
		}
		if strings.HasSuffix(f.Path, suffix) {
			found = append(found, f)
		}
	}
	return found
}

// Resolve implements [specgraph.Syntax].
func (c spelling) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	number := numberIn(from.Doc().Text, l.Span)
	name := c.kind.stem + strconv.Itoa(number)
	var target specgraph.Target
	for _, f := range c.files(g, from, number) {
		for i := range f.Doc().Named(name) {
			switch node := (specgraph.Ref{File: f, Index: i}); {
			case node.Node().Type != c.kind.nodeType:
			case target.Valid():
				target.Status = specgraph.Ambiguous
				return target
			default:
				target = specgraph.Target{Ref: node, Status: specgraph.Resolved}
			}
		}
	}
	return target
}

// Wants implements [specgraph.Syntax].
func (c spelling) Wants(from *specgraph.Document, l *specgraph.Link) string {
	scope := c.name
	switch c.where {
	case here:
		scope = from.Scope
	case nearest:
		scope = "CHANGELOG.md"
	}
	return scope + "#" + c.kind.stem + strconv.Itoa(numberIn(from.Text, l.Span))
}

// Spell implements [specgraph.Syntax]. It changes only the number.
func (c spelling) Spell(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if !to.Valid() || to.Node().Type != c.kind.nodeType {
		return nil
	}
	number := to.Entry().Number
	if !slices.ContainsFunc(c.files(g, from, number), func(f *specgraph.File) bool { return f.Path == to.File.Path }) {
		return nil
	}
	return []specgraph.Edit{{Span: l.Span, Text: c.kind.Pad(l.Span.In(from.Doc().Text), number)}}
}

// Candidate implements [citation.Syntax].
func (spelling) Candidate(_ *specgraph.Document, l *specgraph.Link) citation.Candidate {
	return citation.Candidate{Start: int(l.Span.Start), Digits: l.Span, InFile: true, Consecutive: true}
}
