package linter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dominikbraun/graph"

	"ah/specgraph"
)

// maxTraced is how many cycles of one component are shown in full. A component can
// have exponentially many, and each costs a search of it.
const maxTraced = 8

// A cycleCheck reports the cycles of one kind of link. Every edge that is on a
// cycle is in some finding, so a new cycle always gives a new finding, even
// among nodes that were in a cycle before.
type cycleCheck struct {
	follows       func(*specgraph.LinkType) bool
	loops         bool // a link to its own node is a cycle
	subject, hint string
}

// run searches all that a file reaches, and the pass has not searched yet.
func (c cycleCheck) run(p *pass, f *specgraph.File) {
	if !slices.ContainsFunc(f.Doc().Links, func(l specgraph.Link) bool { return c.follows(l.Type) }) {
		return
	}
	if p.searches[p.rule] == nil {
		search := &componentSearch{g: p.g, follows: c.follows, states: map[*specgraph.File]*fileState{}}
		search.found = func(members []place) {
			if p.whole || slices.ContainsFunc(members, func(at place) bool { return p.only[at.file.Path] }) {
				c.report(p, newComponent(search, members, c.loops))
			}
		}
		p.searches[p.rule] = search
	}
	p.searches[p.rule].from(f)
}

// report reports a shortest cycle through each arc that no earlier one took.
func (c cycleCheck) report(p *pass, comp *component) {
	traced := 0
	for _, arcs := range comp.arcs {
		for _, a := range arcs {
			switch {
			case a.reported:
			case a.from == a.to:
				p.report(c.cycleFinding(comp, []*arc{a}))
			case traced < maxTraced:
				traced++
				p.report(c.cycleFinding(comp, comp.cycleThrough(a)))
			default:
				f := linkFinding(a.link, comp.nodes[a.to].ID())
				f.Nodes = append(f.Nodes, comp.nodes[a.to])
				f.Message = fmt.Sprintf("%s -> %s is part of yet another cycle of %s", f.ID, f.Target, c.subject)
				f.Cure = "break the cycles that are shown in full first"
				p.report(f)
			}
		}
	}
}

func (c cycleCheck) cycleFinding(comp *component, cycle []*arc) Finding {
	start := slices.Index(cycle, slices.MinFunc(cycle, func(a, b *arc) int { return cmp.Compare(a.from, b.from) }))
	cycle = slices.Concat(cycle[start:], cycle[:start])
	f := linkFinding(cycle[0].link, comp.nodes[cycle[0].to].ID())
	for _, a := range cycle[1:] {
		f.Nodes = append(f.Nodes, comp.nodes[a.from])
		f.Loose = f.Loose && a.link.Policy().Prose
		if len(f.Nodes) <= maxListed {
			note := fmt.Sprintf("%s links to %s", comp.nodes[a.from].ID(), comp.nodes[a.to].ID())
			f.Related = append(f.Related, Note{Location: a.link.Location(), Message: note})
		}
	}
	f.Message = fmt.Sprintf("%s form a cycle: %s -> %s", c.subject, strings.Join(listed(f.Nodes, specgraph.Ref.ID), " -> "), f.ID)
	f.Cure = c.hint
	return f
}

// A component is nodes that all reach each other. They are numbered in the order
// of their ids, so nothing depends on where the search came in.
type component struct {
	nodes []specgraph.Ref
	arcs  [][]*arc // by from, and then by to
	// reversed has the arcs backwards, to search from where a path must end.
	reversed graph.Graph[int, int]
}

// An arc is the first link from one node to another.
type arc struct {
	from, to int
	link     specgraph.LinkRef
	reported bool
}

func newComponent(search *componentSearch, members []place, loops bool) *component {
	slices.SortFunc(members, func(a, b place) int { return byID(a.ref(), b.ref()) })
	c := &component{arcs: make([][]*arc, len(members)), reversed: graph.New(graph.IntHash, graph.Directed())}
	numbers := make(map[place]int, len(members))
	for i, member := range members {
		numbers[member] = i
		c.nodes = append(c.nodes, member.ref())
		must(c.reversed.AddVertex(i))
	}
	for from, member := range members {
		var arcs []*arc
		for link := member.vertex().first; link != 0; link = member.next[link] {
			at, _ := search.follow(member.fileState, link)
			if to, within := numbers[at]; within && (loops || to != from) {
				arcs = append(arcs, &arc{from: from, to: to, link: specgraph.LinkRef{File: member.file, Index: link - 1}})
			}
		}
		slices.SortStableFunc(arcs, func(a, b *arc) int { return cmp.Compare(a.to, b.to) })
		c.arcs[from] = slices.CompactFunc(arcs, func(a, b *arc) bool { return a.to == b.to })
		for _, a := range c.arcs[from] {
			must(c.reversed.AddEdge(a.to, a.from))
		}
	}
	return c
}

// cycleThrough returns a shortest cycle that starts with first, and marks its
// arcs as reported. Among equals it takes the smallest ids, where graph.ShortestPath
// would go by the order of a map.
func (c *component) cycleThrough(first *arc) []*arc {
	const unreached = 0
	distance := make([]int, len(c.nodes)) // to first.from, which is at 1
	onward := make([]*arc, len(c.nodes))
	distance[first.from] = 1
	must(graph.BFS(c.reversed, first.from, func(node int) bool {
		for _, a := range c.arcs[node] {
			if d := distance[a.to]; d != unreached && (distance[node] == unreached || d+1 < distance[node]) {
				distance[node], onward[node] = d+1, a
			}
		}
		return node == first.to
	}))
	var cycle []*arc
	for a := first; a != nil; a = onward[a.to] {
		a.reported = true
		cycle = append(cycle, a)
	}
	return cycle
}

// must takes the errors of an in-memory graph, which only a repeated or unknown
// vertex or edge can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
