package merge

import (
	"slices"

	"ah/merge/overlap"
	"ah/specgraph"
)

// A Node is one id as the ancestor and each tip have it.
type Node struct {
	ID   string
	Kind string
	// Number and Title are set for a numbered record.
	Number, Title string
	// Base, Ours and Theirs are the block that defines it, or "" where none does.
	Base, Ours, Theirs string
	// DependsOn lists the ids that it cites in any of the three.
	DependsOn []string
}

// Node returns what an id of the radii or the overlaps stands for. For an overlap
// of a prior merge, that is the node as it was in that merge.
func (r *Report) Node(id string) Node {
	node := Node{ID: id}
	if r.sides != nil {
		node = r.sides.node(id)
	}
	for _, prior := range append(slices.Clip(r.priorNodes), r.nodes) {
		if was := prior[id]; was.Kind != "" && (node.Kind == "" || was.isOverlap && node.Ours == node.Base) {
			node = was.Node
		}
	}
	return node
}

// overlapNodes are the overlaps of a prior merge and the nodes on the paths to them,
// by id. They are all that a report needs of that merge's graphs.
type overlapNodes map[string]struct {
	Node
	isOverlap bool
}

func (c *comparison) nodesOf(overlaps []Overlap) overlapNodes {
	nodes := overlapNodes{}
	for _, o := range overlaps {
		for _, id := range slices.Concat(o.Ours, o.Theirs, []string{o.ID}) {
			n, seen := nodes[id]
			if !seen {
				n.Node = c.node(id)
			}
			n.isOverlap = n.isOverlap || id == o.ID
			nodes[id] = n
		}
	}
	return nodes
}

func (c *comparison) node(id string) Node {
	node := Node{ID: id}
	var base specgraph.Ref
	if found := c.base.Lookup(id); len(found) > 0 {
		base = found[0]
	}
	block := func(g *specgraph.Graph, n specgraph.Ref, name func(specgraph.Ref) string) string {
		if !n.Valid() {
			return ""
		}
		if node.Kind = n.Node().Type.Kind; node.Number == "" && n.Index == 0 && n.Entry() != nil {
			record := entryOf(n)
			node.Number, node.Title = record.Number, record.Title
		}
		for _, e := range g.Out(n) {
			node.DependsOn = append(node.DependsOn, name(e.To))
		}
		return n.Node().Span.In(n.File.Doc().Text)
	}
	node.Base = block(c.base, base, specgraph.Ref.ID)
	tips := bySide(func(s overlap.Side) string {
		n := c.tips[s].Forward(base)
		changes := c.fork.Changes(s)
		if i := slices.IndexFunc(changes, func(change *overlap.Change) bool { return !base.Valid() && change.ID == id }); i >= 0 {
			n = changes[i].New
		}
		return block(c.tips[s].To, n, func(to specgraph.Ref) string { return c.fork.Identity(s, to).ID })
	})
	node.Ours, node.Theirs = tips.Ours, tips.Theirs
	slices.Sort(node.DependsOn)
	node.DependsOn = slices.Compact(node.DependsOn)
	return node
}
