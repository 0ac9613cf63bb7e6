package trace

import (
	"path"
	"slices"

	"ah/internal/similar"
	"ah/rename"
	"ah/specgraph"
)

// follow returns what a node of s has become in the request's tree, or the zero
// Ref if it was removed. It compares one commit at a time, since a small step is
// far easier to read than the sum of them.
func (t *tracer) follow(s *step, n specgraph.Ref) specgraph.Ref {
	switch {
	case s.isStart() || !n.Valid():
		return n
	case s.forward != nil:
		return s.forward(n)
	}
	if known, ok := s.followed[n]; ok {
		return known
	}
	next, same := t.unchanged(s.child, n)
	if !same {
		next = t.inChild(s, n)
	}
	if s.followed == nil {
		s.followed = map[specgraph.Ref]specgraph.Ref{}
	}
	s.followed[n] = t.follow(s.child, next)
	return s.followed[n]
}

// unchanged returns a node of another step as s has it, if its file is the same there.
func (t *tracer) unchanged(s *step, n specgraph.Ref) (specgraph.Ref, bool) {
	if !s.isStart() {
		return n, t.entry(s, n.File.Path).ID == n.File.Version
	}
	f := t.Graph.File(n.File.Path)
	return specgraph.Ref{File: f, Index: n.Index}, f != nil && f.Doc().Text == n.File.Doc().Text
}

// inChild returns what a node of s is in the next commit, which changed its file.
func (t *tracer) inChild(s *step, n specgraph.Ref) specgraph.Ref {
	if next := t.matchToChild(s, n.File).Forward(n); next.Valid() {
		return next
	}
	later := t.graphOf(s.child)
	if twins := later.Twins(n); len(twins) == 1 { // it was a second copy of that
		return twins[0]
	}
	if !n.File.IsSpec() && later.File(n.File.Path) == nil {
		return sameNodeIn(movedTo(t.matchToChild(s, n.File), n.File), n)
	}
	return specgraph.Ref{}
}

// matchToChild pairs the nodes of s with its child's: those of the specs, and of f.
func (t *tracer) matchToChild(s *step, f *specgraph.File) *rename.Match {
	opened := ""
	if f.Guest {
		opened = f.Path
	}
	if s.toChild == nil {
		s.toChild = map[string]*rename.Match{}
	}
	if s.toChild[opened] == nil {
		opts := rename.Options{Hints: rename.Renumberings(s.child.Message), Guests: map[string]bool{opened: true}}
		s.toChild[opened] = rename.Infer(t.graphOf(s), t.graphOf(s.child), opts)
	}
	return s.toChild[opened]
}

// movedTo returns the added file that has the name and most of the lines of a file
// that is gone, and was not read as a spec. It finds what inference does not compare:
// source code, and a record from before its folder was the one that is read today.
func movedTo(m *rename.Match, old *specgraph.File) *specgraph.File {
	return similar.Files{}.MovedTo(old, slices.DeleteFunc(slices.Clone(m.New), func(f *specgraph.File) bool {
		return path.Base(f.Path) != path.Base(old.Path) || m.From.File(f.Path) != nil
	}))
}

// sameNodeIn returns the node of f, which may be nil, that has the place or the name of n.
func sameNodeIn(f *specgraph.File, n specgraph.Ref) specgraph.Ref {
	if f == nil || n.Index == 0 {
		return specgraph.Ref{File: f}
	}
	for i := range f.Doc().Named(n.Node().Name) {
		if f.Doc().Nodes[i].Type == n.Node().Type {
			return specgraph.Ref{File: f, Index: i}
		}
	}
	return specgraph.Ref{}
}
