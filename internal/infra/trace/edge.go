package trace

import (
	"maps"
	"slices"

	"ah/internal/infra/git"
	"ah/specgraph"
)

// An edge leads from a commit to one of its parents, and knows which citations of
// the one are which of the other.
type edge struct {
	*step // the parent
	// changes are the files that differ, by path. From the start, they have no New.
	changes map[string]git.Difference
	inPlace map[string]matches // by path: the matches within each file
	moved   *moves
}

// moves are what became of the links that left their places in one commit.
type moves struct {
	to  map[*specgraph.File]matches // those that arrived elsewhere, by the file that they came to
	cut []specgraph.LinkRef         // the others
}

// edgeOf returns the edge from the start to a parent, given the paths that may differ.
func (t *tracer) edgeOf(parent *step, changed []string) *edge {
	e := &edge{step: parent, changes: map[string]git.Difference{}}
	for _, path := range changed {
		e.changes[path] = git.Difference{Path: path, Old: t.entry(parent, path)}
	}
	return e
}

func (t *tracer) entry(s *step, path string) git.Entry {
	entry, err := t.repo.Entry(t.ctx, s.Tree, path)
	t.fail(err)
	return entry
}

func (t *tracer) changesOf(e *edge) map[string]git.Difference {
	if e.changes == nil {
		diff, err := t.repo.Diff(t.ctx, e.Tree, e.child.Tree)
		t.fail(err)
		e.changes = make(map[string]git.Difference, len(diff))
		for _, d := range diff {
			e.changes[d.Path] = d
		}
	}
	return e.changes
}

// file returns nil unless the entry is a regular file.
func (t *tracer) file(path string, entry git.Entry) *specgraph.File {
	if !entry.Mode.IsRegular() {
		return nil
	}
	f, err := t.set.File(git.File{Path: path, Entry: entry})
	t.fail(err)
	return f
}

// unchangedIn returns the first parent that has f as it is, and its file there.
func (t *tracer) unchangedIn(parents []*edge, f *specgraph.File) (*edge, *specgraph.File) {
	for _, e := range parents {
		if !e.child.isStart() {
			if t.entry(e.step, f.Path).ID == f.Version {
				return e, f
			}
		} else if _, changed := e.changes[f.Path]; !changed {
			if same := t.file(f.Path, t.entry(e.step, f.Path)); same != nil && len(same.Doc().Links) == len(f.Doc().Links) {
				return e, same
			}
		}
	}
	return nil, nil
}

// An origin is the parent that has a citation, and the citation there.
type origin struct {
	parent *edge
	match
}

// originsOf returns the origin of each link of a file that a parent has. It looks in
// other files only if one of the wanted links is not surely in this one.
func (t *tracer) originsOf(parents []*edge, f *specgraph.File, wanted []cursor) map[specgraph.LinkRef]origin {
	origins := map[specgraph.LinkRef]origin{}
	offer := func(e *edge, found matches) {
		for l, m := range found {
			if known, ok := origins[l]; !m.replaced && (!ok || m.compare(known.fit) > 0) {
				origins[l] = origin{e, m}
			}
		}
	}
	for _, e := range parents {
		offer(e, t.matchInPlace(e, f))
	}
	if len(parents) > 1 {
		// Where both wrote the same line, one parent's may have been matched with the other's.
		for _, e := range parents {
			open := slices.DeleteFunc(t.alike(f), func(l specgraph.LinkRef) bool {
				known, ok := origins[l]
				return ok && known.parent != e && known.isSure()
			})
			offer(e, t.matchLinks(open, t.alike(t.file(f.Path, t.entry(e.step, f.Path))), false))
		}
	}
	for _, e := range parents {
		if !slices.ContainsFunc(wanted, func(c cursor) bool { return !origins[c.at].isSure() }) {
			break
		}
		offer(e, t.movedLinks(e).to[f])
	}
	return origins
}

// matchInPlace matches the links of a file with those that it had in the parent.
func (t *tracer) matchInPlace(e *edge, f *specgraph.File) matches {
	if e.inPlace == nil {
		e.inPlace = map[string]matches{}
	}
	if _, done := e.inPlace[f.Path]; !done {
		e.inPlace[f.Path] = t.matchLinks(t.alike(f), t.alike(t.file(f.Path, t.entry(e.step, f.Path))), false)
	}
	return e.inPlace[f.Path]
}

// movedLinks matches the links that left a file with those that appeared in one.
// All compete at once, so that a new citation cannot take a moved one's origin.
func (t *tracer) movedLinks(e *edge) *moves {
	if e.moved != nil {
		return e.moved
	}
	e.moved = &moves{to: map[*specgraph.File]matches{}}
	changes := t.changesOf(e)
	paths := slices.Sorted(maps.Keys(changes))
	inPlace := func(path string) (*specgraph.File, matches) {
		now := t.Graph.File(path)
		if !e.child.isStart() {
			now = t.file(path, changes[path].New)
		}
		if now == nil {
			return nil, nil
		}
		return now, t.matchInPlace(e, now)
	}
	var gone, arrived []specgraph.LinkRef
	for _, path := range paths {
		if old := t.alike(t.file(path, changes[path].Old)); len(old) > 0 {
			stayed := map[specgraph.LinkRef]bool{}
			_, found := inPlace(path)
			for _, m := range found {
				stayed[m.link] = m.isSure()
			}
			gone = append(gone, slices.DeleteFunc(old, func(l specgraph.LinkRef) bool { return stayed[l] })...)
		}
	}
	if len(gone) == 0 {
		return e.moved
	}
	for _, path := range paths {
		now, found := inPlace(path)
		arrived = append(arrived, slices.DeleteFunc(t.alike(now), func(l specgraph.LinkRef) bool { return found[l].isSure() })...)
	}
	placed := map[specgraph.LinkRef]bool{}
	for l, m := range t.matchLinks(arrived, gone, true) {
		if e.moved.to[l.File] == nil {
			e.moved.to[l.File] = matches{}
		}
		e.moved.to[l.File][l], placed[m.link] = m, true
	}
	e.moved.cut = slices.DeleteFunc(gone, func(l specgraph.LinkRef) bool { return placed[l] })
	return e.moved
}

// alike returns the links of a file that are written as a traced one is, numbers aside.
// No other can be matched with one, and a long changelog has very many.
func (t *tracer) alike(f *specgraph.File) []specgraph.LinkRef {
	return slices.DeleteFunc(linksOf(f), func(l specgraph.LinkRef) bool { return !t.shapes[shapeOf(l.Text())] })
}

func linksOf(f *specgraph.File) []specgraph.LinkRef {
	if f == nil {
		return nil
	}
	links := make([]specgraph.LinkRef, len(f.Doc().Links))
	for i := range links {
		links[i] = specgraph.LinkRef{File: f, Index: int32(i)}
	}
	return links
}
