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
	inPlace map[string]map[int32]match     // by path: the matches within each file
	gone    map[string][]specgraph.LinkRef // by text: the citations that left their file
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
func (t *tracer) originsOf(parents []*edge, f *specgraph.File, wanted []cursor) map[int32]origin {
	origins := map[int32]origin{}
	offer := func(e *edge, matches map[int32]match) {
		for i, m := range matches {
			if known, ok := origins[i]; !m.replaced && (!ok || m.compare(known.fit) > 0) {
				origins[i] = origin{e, m}
			}
		}
	}
	unsure := func() []specgraph.LinkRef {
		return slices.DeleteFunc(t.alike(f), func(l specgraph.LinkRef) bool { return origins[l.Index].isSure() })
	}
	for _, e := range parents {
		offer(e, t.matchInPlace(e, f))
	}
	if len(parents) > 1 {
		// Where both wrote the same line, one parent's may have been matched with the other's.
		for _, e := range parents {
			open := slices.DeleteFunc(t.alike(f), func(l specgraph.LinkRef) bool {
				known, ok := origins[l.Index]
				return ok && known.parent != e && known.isSure()
			})
			offer(e, matchLinks(open, t.alike(t.file(f.Path, t.entry(e.step, f.Path))), false))
		}
	}
	for _, e := range parents {
		if !slices.ContainsFunc(wanted, func(c cursor) bool { return !origins[c.at.Index].isSure() }) {
			break
		}
		if e.gone == nil {
			e.gone = t.goneLinks(e)
		}
		open, seen := unsure(), map[string]bool{}
		var gone []specgraph.LinkRef
		for _, l := range open {
			if !seen[l.Text()] {
				seen[l.Text()], gone = true, append(gone, e.gone[l.Text()]...)
			}
		}
		offer(e, matchLinks(open, gone, true))
	}
	return origins
}

// matchInPlace matches the links of a file with those that it had in the parent.
func (t *tracer) matchInPlace(e *edge, f *specgraph.File) map[int32]match {
	if e.inPlace == nil {
		e.inPlace = map[string]map[int32]match{}
	}
	if _, done := e.inPlace[f.Path]; !done {
		e.inPlace[f.Path] = matchLinks(t.alike(f), t.alike(t.file(f.Path, t.entry(e.step, f.Path))), false)
	}
	return e.inPlace[f.Path]
}

// goneLinks returns, by their text, the parent's links that are no longer in their file.
func (t *tracer) goneLinks(e *edge) map[string][]specgraph.LinkRef {
	gone, changes := map[string][]specgraph.LinkRef{}, t.changesOf(e)
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		old := t.alike(t.file(path, changes[path].Old))
		if len(old) == 0 {
			continue
		}
		now := t.Graph.File(path)
		if !e.child.isStart() {
			now = t.file(path, changes[path].New)
		}
		stayed := map[specgraph.LinkRef]bool{}
		if now != nil {
			for _, m := range t.matchInPlace(e, now) {
				stayed[m.link] = m.isSure()
			}
		}
		for _, l := range old {
			if !stayed[l] {
				gone[l.Text()] = append(gone[l.Text()], l)
			}
		}
	}
	return gone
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
