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
	// inPlace holds the matches within each file, and moved those from other files.
	inPlace, moved map[string]map[int32]match
	gone           map[string][]specgraph.LinkRef // by text: the citations that left their file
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

// bestMatch returns the parent that most surely has a citation, or nil.
func (t *tracer) bestMatch(parents []*edge, l specgraph.LinkRef) (parent *edge, best match) {
	for _, find := range []func(*edge, *specgraph.File) map[int32]match{t.matchInPlace, t.matchMoved} {
		for _, e := range parents {
			if m, ok := find(e, l.File)[l.Index]; ok && (parent == nil || m.score > best.score) {
				parent, best = e, m
			}
		}
		if best.score >= sureScore {
			break
		}
	}
	return parent, best
}

// matchInPlace matches the links of a file with those that it had in the parent.
func (t *tracer) matchInPlace(e *edge, f *specgraph.File) map[int32]match {
	if e.inPlace == nil {
		e.inPlace = map[string]map[int32]match{}
	}
	if _, done := e.inPlace[f.Path]; !done {
		e.inPlace[f.Path] = matchLinks(linksOf(f), linksOf(t.file(f.Path, t.entry(e.step, f.Path))), 0)
	}
	return e.inPlace[f.Path]
}

// matchMoved matches the links of a file with those that left any file.
func (t *tracer) matchMoved(e *edge, f *specgraph.File) map[int32]match {
	if e.moved == nil {
		e.moved, e.gone = map[string]map[int32]match{}, t.goneLinks(e)
	}
	if _, done := e.moved[f.Path]; !done {
		inPlace := t.matchInPlace(e, f)
		open := slices.DeleteFunc(linksOf(f), func(l specgraph.LinkRef) bool { return inPlace[l.Index].score >= sureScore })
		candidates := map[string][]specgraph.LinkRef{}
		for _, l := range open {
			candidates[l.Text()] = e.gone[l.Text()]
		}
		e.moved[f.Path] = matchLinks(open, slices.Concat(slices.Collect(maps.Values(candidates))...), sureScore)
	}
	return e.moved[f.Path]
}

// goneLinks returns, by their text, the parent's links that are no longer in their file.
func (t *tracer) goneLinks(e *edge) map[string][]specgraph.LinkRef {
	gone, changes := map[string][]specgraph.LinkRef{}, t.changesOf(e)
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		old := linksOf(t.file(path, changes[path].Old))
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
				stayed[m.link] = m.score >= sureScore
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
