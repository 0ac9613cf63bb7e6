package adr

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

type namer struct{}

// Rename moves a record within its folder, or to another that has records.
func (namer) Rename(g *specgraph.Graph, node specgraph.Ref, id string) (specgraph.Move, error) {
	file := id + path.Ext(node.File.Path)
	dir := path.Dir(file)
	n, ok := parseName(file)
	switch {
	case !ok || !fs.ValidPath(id) || specgraph.IsPage(id) || IsTemplate(file) || n.isTranslation():
		return specgraph.Move{}, fmt.Errorf("%q is not an id for a record: give its folder, number and name without an extension, as in %q", id, node.ID())
	case dir != path.Dir(node.File.Path) && g.Highest(n.sequence(dir)) == 0:
		return specgraph.Move{}, fmt.Errorf("the folder %q has no records: give the whole id, as in %q", dir, node.ID())
	}
	for _, holder := range g.Holders(n.sequence(dir), n.Number()) {
		// A record that is one of an old pair may still change its name.
		if e := node.Entry(); e == nil || e.Number != n.Number() || e.Sequence != n.sequence(dir) {
			return specgraph.Move{}, fmt.Errorf("%s has the number %d: the next free one is %d", holder.ID(), n.Number(), g.Highest(n.sequence(dir))+1)
		}
	}
	return move(g, node, file)
}

func (namer) Renumber(g *specgraph.Graph, node specgraph.Ref, number int) (specgraph.Move, error) {
	n, _ := parseName(node.File.Path)
	return move(g, node, path.Join(path.Dir(node.File.Path), n.Renumbered(number).String()+path.Ext(node.File.Path)))
}

func move(g *specgraph.Graph, node specgraph.Ref, file string) (specgraph.Move, error) {
	if other := g.File(file); other != nil && other != node.File {
		return specgraph.Move{}, fmt.Errorf("%s exists already: remove it, or choose another name", file)
	}
	m := specgraph.Move{Paths: map[string]string{node.File.Path: file}}
	was, _ := parseName(node.File.Path)
	if now, _ := parseName(file); now.Number() != was.Number() && was.holdsNumber() && now.holdsNumber() {
		m.Edits = prose.Renumber(node.File.Doc().Text, prose.Gaps(node.Node()), now.Number())
		m.Companions = companions(g, node, was, now.Number())
	}
	return m, nil
}

// companions returns the new paths of the files that share a record's number:
// those in and below its folder, and those elsewhere that it links to.
func companions(g *specgraph.Graph, node specgraph.Ref, n name, number int) map[string]string {
	paths := map[string]string{}
	dir := path.Dir(node.File.Path)
	var rivals []name
	for _, holder := range g.Holders(n.sequence(dir), n.Number()) {
		if rival, _ := parseName(holder.File.Path); rival.slug() != n.slug() && rival.slug() != "" {
			rivals = append(rivals, rival)
		}
	}
	add := func(f *specgraph.File, below int) {
		if moved, ok := renumbered(f.Path[below:], n, rivals, number); ok && isAsset(g, f, dir) {
			paths[f.Path] = f.Path[:below] + moved
		}
	}
	for _, t := range g.Targets(node.File) {
		if t.Valid() && !specgraph.IsPage(t.File.Path) {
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

// isAsset is false for a record or a redirect, and for what lies in a subfolder
// that has records of its own.
func isAsset(g *specgraph.Graph, f *specgraph.File, dir string) bool {
	if n, ok := parseName(f.Path); ok && !n.isTranslation() && (path.Dir(f.Path) == dir || f.Root().Node().Type == recordType) {
		return false
	}
	for sub := path.Dir(f.Path); strings.HasPrefix(sub, dir+"/"); sub = path.Dir(sub) {
		if g.Highest(sub) > 0 {
			return false
		}
	}
	return true
}

// renumbered changes each segment of a path that has the record's number. It is
// not ok if there is none, or if one is named after a rival for that number.
func renumbered(file string, n name, rivals []name, number int) (string, bool) {
	segments, ok := strings.Split(file, "/"), false
	for i, segment := range segments {
		s, numbered := prose.ParseName(segment)
		if !numbered || s.Number() != n.Number() || s.Digits != n.Digits && !isRecordPrefix(s.Prefix) || s.Prefix != "" && !isRecordPrefix(s.Prefix) {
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
