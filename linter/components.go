package linter

import (
	"slices"

	"ah/specgraph"
)

// A componentSearch is Tarjan's search for strongly connected components. It
// keeps its own stack, as a chain may be very long, and reads a file's links
// only when it comes to one of its nodes.
type componentSearch struct {
	g       *specgraph.Graph
	follows func(*specgraph.LinkType) bool
	// found is given each component that has a cycle, a loop included. It must
	// not keep the slice.
	found func([]place)

	states map[*specgraph.File]*fileState
	clock  int32
	path   []step
	open   []place // visited, and not yet in a component
}

// A fileState is the search's state for one file. The followed links of a node form
// a list, in the order of the file. Links are counted from 1, so 0 ends a list.
type fileState struct {
	file     *specgraph.File
	targets  []specgraph.Target // nil until one is needed
	vertices []vertex           // by node
	next     []int32            // by link
}

type vertex struct {
	first int32 // link
	order int32 // when it was visited: 0 for not yet, closed once in a component
}

const closed = -1

type place struct {
	*fileState
	node int32
}

func (at place) vertex() *vertex    { return &at.vertices[at.node] }
func (at place) ref() specgraph.Ref { return specgraph.Ref{File: at.file, Index: at.node} }

// A step is a node on the path of the depth-first search.
type step struct {
	place
	link  int32 // the next to follow
	low   int32 // the earliest open node that it reaches
	depth int32 // its index in open
	loops bool
}

// stateOf returns nil for a file that has no followed link, and so is in no cycle.
func (s *componentSearch) stateOf(f *specgraph.File) *fileState {
	state, ok := s.states[f]
	if ok || f.Guest {
		return state
	}
	doc := f.Doc()
	for i, link := range slices.Backward(doc.Links) {
		if !s.follows(link.Type) {
			continue
		}
		if state == nil {
			state = &fileState{file: f, vertices: make([]vertex, len(doc.Nodes)), next: make([]int32, i+2)}
		}
		v := &state.vertices[owner(specgraph.Ref{File: f, Index: link.From}).Index]
		state.next[i+1], v.first = v.first, int32(i+1)
	}
	s.states[f] = state
	return state
}

// follow returns where a link leads, if that is a node with followed links.
func (s *componentSearch) follow(from *fileState, link int32) (place, bool) {
	if from.targets == nil {
		from.targets = s.g.Targets(from.file)
	}
	_, to, ok := ends(from.file, &from.file.Doc().Links[link-1], from.targets[link-1])
	if !ok {
		return place{}, false
	}
	at := place{from, to.Index}
	if to.File != from.file {
		at.fileState = s.stateOf(to.File)
	}
	return at, at.fileState != nil && at.vertex().first != 0
}

// from searches all that the nodes of f reach.
func (s *componentSearch) from(f *specgraph.File) {
	state := s.stateOf(f)
	if state == nil {
		return
	}
	for node := range state.vertices {
		if v := state.vertices[node]; v.first != 0 && v.order == 0 {
			s.enter(place{state, int32(node)})
			for len(s.path) > 0 {
				s.advance()
			}
		}
	}
}

func (s *componentSearch) enter(at place) {
	s.clock++
	at.vertex().order = s.clock
	s.path = append(s.path, step{place: at, link: at.vertex().first, low: s.clock, depth: int32(len(s.open))})
	s.open = append(s.open, at)
}

func (s *componentSearch) advance() {
	top := &s.path[len(s.path)-1]
	if top.link == 0 {
		s.leave()
		return
	}
	to, ok := s.follow(top.fileState, top.link)
	top.link = top.next[top.link]
	switch {
	case !ok || to.vertex().order == closed:
	case to.vertex().order == 0:
		s.enter(to)
	default:
		top.low = min(top.low, to.vertex().order)
		top.loops = top.loops || to == top.place
	}
}

func (s *componentSearch) leave() {
	done := s.path[len(s.path)-1]
	s.path = s.path[:len(s.path)-1]
	if done.low < done.vertex().order {
		parent := &s.path[len(s.path)-1]
		parent.low = min(parent.low, done.low)
		return
	}
	members := s.open[done.depth:]
	s.open = s.open[:done.depth]
	for _, member := range members {
		member.vertex().order = closed
	}
	if len(members) > 1 || done.loops {
		s.found(members)
	}
}
