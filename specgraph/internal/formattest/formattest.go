// Package formattest reads trees that tests write out in full.
package formattest

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/layout"
	"ah/specgraph/markdown"
)

// Files are the texts of a tree, by path.
type Files map[string]string

// With returns the files and one more.
func (f Files) With(path, text string) Files {
	f = maps.Clone(f)
	f[path] = text
	return f
}

// FS returns the files as a tree.
func (f Files) FS() fstest.MapFS {
	tree := fstest.MapFS{}
	for path, text := range f {
		tree[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

// A Tree is the graph of some files, all of them loaded.
type Tree struct {
	*specgraph.Graph
	layout *layout.Layout
	t      testing.TB
}

// Read detects the layout of files and reads them. It fails the test unless each
// document is well formed.
func Read(t testing.TB, files Files) Tree {
	t.Helper()
	return ReadWith(t, layout.Options{}, files)
}

// ReadWith is [Read] with settings.
func ReadWith(t testing.TB, opts layout.Options, files Files) Tree {
	t.Helper()
	l, err := layout.Detect(opts, []fs.FS{files.FS()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all []*specgraph.File
	for path, text := range files {
		all = append(all, specgraph.NewFile(l.Read(path, text), ""))
	}
	tree := Tree{specgraph.New(all), l, t}
	for _, f := range all {
		tree.check(f)
	}
	return tree
}

func (t Tree) check(f *specgraph.File) {
	t.t.Helper()
	doc := f.Doc()
	within := func(spans ...specgraph.Span) bool {
		return !slices.ContainsFunc(spans, func(s specgraph.Span) bool {
			return s.Start > s.End || !specgraph.At(0, len(doc.Text)).Contains(s)
		})
	}
	for i, n := range doc.Nodes {
		spans := []specgraph.Span{n.Span, n.NameAt}
		for _, field := range n.Fields {
			spans = append(spans, field.Span)
		}
		if !within(spans...) || i > 0 && (int(n.Parent) >= i || n.Span.Start < doc.Nodes[i-1].Span.Start) {
			t.t.Fatalf("%s: node %d is out of bounds or order: %+v", f.Path, i, n)
		}
	}
	done := int32(0)
	for i, l := range doc.Links {
		if !within(l.Span, l.Extent()) || !l.Extent().Contains(l.Span) || l.Extent().Start < done || int(l.From) >= len(doc.Nodes) {
			t.t.Fatalf("%s: link %d is out of bounds or overlaps another: %+v", f.Path, i, l)
		}
		done = l.Extent().End
		link := specgraph.LinkRef{File: f, Index: int32(i)}
		if to := t.Target(link); to.Valid() && to.File != f && !slices.Contains(t.Citers(to.File.Path, to.File.Keys()), f) {
			t.t.Fatalf("%s: the link to %s resolves by a key that the file does not cite", f.Path, link.Wants())
		}
	}
}

// Nodes describes the nodes of a file that are of the kinds.
func (t Tree) Nodes(path string, kinds ...string) []string {
	var lines []string
	f := t.File(path)
	for i, n := range f.Doc().Nodes {
		if ref := (specgraph.Ref{File: f, Index: int32(i)}); slices.Contains(kinds, n.Type.Kind) {
			line := ref.ID()
			if e := ref.Entry(); e != nil {
				line += fmt.Sprintf(" = %d of %s", e.Number, e.Sequence)
			}
			if n.Retired {
				line += " retired"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// Links describes the links of a file as "text -> id", with what is unusual in
// brackets. It leaves out placeholders, and links that dangle in silence.
func (t Tree) Links(path string) []string {
	var lines []string
	f := t.File(path)
	for i, to := range t.Targets(f) {
		l := specgraph.LinkRef{File: f, Index: int32(i)}
		kind, id := l.Link().Type, l.Wants()
		var notes []string
		switch {
		case to.Status == specgraph.Placeholder || !to.Valid() && kind.Missing == specgraph.Silent && kind.Role != specgraph.Changes:
			continue
		case to.Status == specgraph.Dangling:
			notes = append(notes, strings.TrimSpace("missing "+string(kind.Missing)))
		default:
			id = to.ID()
		}
		for note, is := range map[string]bool{
			"ambiguous": to.Status == specgraph.Ambiguous, "doubtful": kind.Role == specgraph.Doubtful,
			"row": kind.Index, kind.Field: kind.Role == specgraph.Changes,
		} {
			if is {
				notes = append(notes, note)
			}
		}
		if slices.Sort(notes); len(notes) > 0 {
			id += " [" + strings.Join(notes, ", ") + "]"
		}
		lines = append(lines, l.Text()+" -> "+id)
	}
	return lines
}

// Node returns the one node that has the id.
func (t Tree) Node(id string) specgraph.Ref {
	t.t.Helper()
	found := t.Lookup(id)
	if len(found) != 1 {
		t.t.Fatalf("%d nodes have the id %q", len(found), id)
	}
	return found[0]
}

// Content returns a node's fields as one text.
func (t Tree) Content(id string) string {
	var words []string
	node := t.Node(id)
	for _, field := range node.Node().Fields {
		words = append(words, strings.Fields(field.Span.In(node.File.Doc().Text))...)
	}
	return strings.Join(words, " ")
}

// Rename returns the files after a rename.
func (t Tree) Rename(from, to string) (Files, error) {
	return filesOf(rename.Prepare(t.Graph, t.layout, from, to))
}

// Renumber returns the files after a node and its companions took a number.
func (t Tree) Renumber(node specgraph.Ref, number int) (Files, error) {
	move, err := node.Node().Type.Namer.(specgraph.Numberer).Renumber(t.Graph, node, number)
	if err != nil {
		return nil, err
	}
	maps.Copy(move.Paths, move.Companions)
	return t.Move(node, move)
}

// Move returns the files after a move that every link followed.
func (t Tree) Move(node specgraph.Ref, move specgraph.Move) (Files, error) {
	return filesOf(rename.Rewrite(t.Graph, t.layout, rename.Request{
		Moves: []rename.Move{{Node: node, Move: move}}, Meanings: rename.Meanings(t.Graph, t.Files()),
	}))
}

func filesOf(res *rename.Result, err error) (Files, error) {
	if err != nil {
		return nil, err
	}
	files := Files{}
	for _, f := range res.Graph.Files() {
		files[f.Path] = f.Doc().Text
	}
	return files, nil
}

// RoundTrip renumbers a node and then gives it its number back, which must restore
// every byte. It proves nothing if the files already mention the other number.
func RoundTrip(t testing.TB, files Files, id, renumberedID string, number int) {
	t.Helper()
	tree := Read(t, files)
	found := tree.Lookup(id)
	if len(found) != 1 || found[0].Entry() == nil || strings.Contains(fmt.Sprint(files), fmt.Sprint(number)) {
		return
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(files)), unopenedLink.MatchString) {
		return
	}
	there, err := tree.Renumber(found[0], number)
	if markdown.IsUTF16(found[0].File.Doc().Text) {
		if err == nil {
			t.Fatal("a file in UTF-16 was renumbered, though its title cannot change")
		}
		return
	}
	// The label of a link to a wrong name may be impossible to respell. That is refused, and harms nothing.
	if err != nil && strings.Contains(err.Error(), "cannot be written") && linkTarget.MatchString(fmt.Sprint(files)) {
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	moved := Read(t, there)
	back, err := moved.Renumber(moved.Node(renumberedID), found[0].Entry().Number)
	if err != nil {
		t.Fatal(err)
	}
	// A label may follow its record while its broken link stays, and then no longer fits that link.
	if !tree.hasBrokenLink() {
		Equal(t, back, files)
	}
}

// unopenedLink matches a link with no opening bracket, whose label is anybody's guess.
var unopenedLink = regexp.MustCompile(`(?m)(^|\])[^\[\]\n]*\]\(`)

// linkTarget matches the start of a Markdown link's destination.
var linkTarget = regexp.MustCompile(`\][(:]`)

// hasBrokenLink reports whether a file has Markdown links, and names something that does not exist.
func (t Tree) hasBrokenLink() bool {
	for _, f := range t.Files() {
		for i, target := range t.Targets(f) {
			if !target.Valid() && f.Doc().Links[i].Type.Role != specgraph.Doubtful && linkTarget.MatchString(f.Doc().Text) {
				return true
			}
		}
	}
	return false
}

// Equal fails the test with the difference, if there is one.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
