package linter

import (
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/specgraph"
)

// SingleRootReachable finds rooted nodes that no chain of edges within their
// file, taken in either direction, joins to its first node. That is a warning if
// a chain through other files joins them to the first node of any file.
var SingleRootReachable = &Rule{
	Name:    "single_root_reachable",
	Summary: "every row is connected to its own file's intent",
	code:    aherr.LintShape,
	file:    findDisconnected,
}

func findDisconnected(p *pass, f *specgraph.File) {
	doc := f.Doc()
	if !slices.ContainsFunc(doc.Nodes, func(n specgraph.Node) bool { return n.Type.Rooted }) {
		return
	}
	p.sets.reset(len(doc.Nodes))
	for i, target := range p.g.Targets(f) {
		if target.File != f {
			continue
		}
		if from, to, ok := ends(f, &doc.Links[i], target); ok {
			p.sets.join(from.Index, to.Index)
		}
	}
	var viaOtherFiles, disconnected []specgraph.Ref
	for i := range int32(len(doc.Nodes)) {
		switch node := (specgraph.Ref{File: f, Index: i}); {
		case !doc.Nodes[i].Type.Rooted || p.sets.find(i) == 0:
		case p.reachesRoot(node):
			viaOtherFiles = append(viaOtherFiles, node)
		default:
			disconnected = append(disconnected, node)
		}
	}
	p.reportDisconnected(disconnected, specgraph.Error, "no chain of links connects %s to %s")
	p.reportDisconnected(viaOtherFiles, specgraph.Warning, "no chain of links within this file connects %s to %s")
}

func (p *pass) reportDisconnected(nodes []specgraph.Ref, severity specgraph.Severity, format string) {
	if len(nodes) == 0 {
		return
	}
	root := nodes[0].File.Root().ID()
	f := nodesFinding(nodes, func(specgraph.Ref) string { return "not connected either" })
	f.Severity = severity
	f.Message = fmt.Sprintf(format, and(listed(nodes, func(r specgraph.Ref) string { return r.Node().Name })), root)
	f.Cure = fmt.Sprintf("add a link to %s, or to a row of this file that is connected to it", root)
	p.report(f)
}

// reachesRoot searches the whole graph. All the nodes that it visits share the
// answer, so none is searched from twice.
func (p *pass) reachesRoot(start specgraph.Ref) (reached bool) {
	if known, ok := p.rooted[start]; ok {
		return known
	}
	visited := []specgraph.Ref{start}
	p.rooted[start] = false
	visit := func(r specgraph.Ref) {
		if known, ok := p.rooted[r]; ok {
			reached = reached || known
		} else if !r.File.Guest {
			reached = reached || r.Index == 0
			p.rooted[r] = false
			visited = append(visited, r)
		}
	}
	for i := 0; i < len(visited) && !reached; i++ {
		for _, e := range p.g.Out(visited[i]) {
			visit(e.To)
		}
		if reached {
			break // without opening the files that cite this one
		}
		for _, e := range p.g.In(visited[i]) {
			visit(e.From)
		}
	}
	for _, r := range visited {
		p.rooted[r] = reached
	}
	return reached
}

// disjointSets is a union-find in which a set is known by its smallest member.
type disjointSets []int32

func (s *disjointSets) reset(n int) {
	*s = (*s)[:0]
	for i := range int32(n) {
		*s = append(*s, i)
	}
}

func (s *disjointSets) find(i int32) int32 {
	for up := *s; up[i] != i; i = up[i] {
		up[i] = up[up[i]]
	}
	return i
}

func (s *disjointSets) join(a, b int32) {
	a, b = s.find(a), s.find(b)
	(*s)[max(a, b)] = min(a, b)
}
