package specgraph

// An Edge runs from the citing node to the cited. Neither is minor.
type Edge struct {
	From, To Ref
	Link     LinkRef
}

// Type returns the type of the link that makes the edge.
func (e Edge) Type() *LinkType { return e.Link.Link().Type }

// Edge returns the edge that a link makes, if it makes one.
func (g *Graph) Edge(l LinkRef) (Edge, bool) { return edgeOf(l, g.Target(l)) }

func edgeOf(l LinkRef, target Target) (Edge, bool) {
	if target.Status != Resolved || !l.Link().Type.Role.IsEdge() {
		return Edge{}, false
	}
	e := Edge{From: l.Source().Major(), To: target.Major(), Link: l}
	return e, e.From.Valid() && e.To.Valid()
}

// Edges returns the edges that start in f, in the order of its links.
func (g *Graph) Edges(f *File) []Edge {
	targets := g.Targets(f)
	edges := make([]Edge, 0, len(targets))
	for i, target := range targets {
		if e, ok := edgeOf(LinkRef{f, int32(i)}, target); ok {
			edges = append(edges, e)
		}
	}
	return edges
}

// fileEdges is the adjacency of the edges that start in one file.
type fileEdges struct {
	out [][]Edge         // by the citing node's index
	to  map[*File][]Edge // by the cited node's file
}

func (g *Graph) fileEdges(f *File) *fileEdges {
	if known, ok := g.edges.Load(f); ok {
		return known.(*fileEdges)
	}
	adj := &fileEdges{out: make([][]Edge, len(f.Doc().Nodes)), to: map[*File][]Edge{}}
	for _, e := range g.Edges(f) {
		adj.out[e.From.Index] = append(adj.out[e.From.Index], e)
		adj.to[e.To.File] = append(adj.to[e.To.File], e)
	}
	g.edges.Store(f, adj)
	return adj
}

// Out returns the edges from a node. The caller must not change the slice.
func (g *Graph) Out(r Ref) []Edge { return g.fileEdges(r.File).out[r.Index] }

// In returns the edges to a node from files other than non-spec files. The caller must
// not change the slice.
func (g *Graph) In(r Ref) []Edge {
	if known, ok := g.incoming.Load(r.File); ok {
		return known.([][]Edge)[r.Index]
	}
	in := make([][]Edge, len(r.File.Doc().Nodes))
	for _, citer := range g.Citers(r.File.Path, r.File.keys) {
		for _, e := range g.fileEdges(citer).to[r.File] {
			in[e.To.Index] = append(in[e.To.Index], e)
		}
	}
	g.incoming.Store(r.File, in)
	return in[r.Index]
}
