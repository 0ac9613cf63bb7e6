package specs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	aherr "ah/errors"
	"ah/specgraph"
)

// A Listing is a graph, or a part of one, by ids. Its lists are sorted, and both
// ends of every edge are among its nodes.
type Listing struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// A Node is an id and where it is defined.
type Node struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Path string `json:"path"`
	Line int    `json:"line"`
}

// An Edge runs from the citing id to the cited.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Field string `json:"field"`
}

// IDs returns the id of every node that is listed or has a number.
func (t *Tree) IDs() (ids []string) {
	for _, n := range t.nodes() {
		if !n.Node().Type.Minor || n.Entry() != nil {
			ids = append(ids, n.ID())
		}
	}
	return ids
}

// List returns the nodes in the folder of interest and those that they cite. If
// radiusOf names a node, it keeps those in its radius and, for a numbered entry, adds
// the files that cite it.
func (t *Tree) List(radiusOf string) (*Listing, error) {
	if err := t.readInFull(); err != nil {
		return nil, err
	}
	keep := isListed
	l, listed := &Listing{Nodes: []Node{}, Edges: []Edge{}}, map[specgraph.Ref]bool{}
	var seeds []specgraph.Ref
	if radiusOf != "" {
		var err error
		if seeds, err = t.seeds(radiusOf); err != nil {
			return nil, err
		}
		radius := t.radius(seeds)
		keep = func(n specgraph.Ref) bool { return radius[n].Valid() }
	}
	for _, c := range t.citersOf(seeds) {
		listed[c.From], listed[c.To], l.Edges = true, true, append(l.Edges, Edge{c.From.ID(), c.To.ID(), c.Type().Field})
	}
	for _, n := range t.nodes() {
		if !keep(n) || !t.Covers(n.File.Path) {
			continue
		}
		listed[n] = true
		for _, e := range t.Graph.Out(n) {
			if keep(e.To) {
				listed[e.To], l.Edges = true, append(l.Edges, Edge{n.ID(), e.To.ID(), e.Type().Field})
			}
		}
	}
	for n := range listed {
		l.Nodes = append(l.Nodes, Node{n.ID(), n.Node().Type.Kind, n.File.Path, n.Location().Line})
	}
	slices.SortFunc(l.Nodes, func(a, b Node) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind))
	})
	slices.SortFunc(l.Edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Field, b.Field))
	})
	l.Edges = slices.Compact(l.Edges)
	return l, nil
}

// seeds returns the nodes that a name means. For an entry it reads the non-spec
// files too, since any of them may cite it.
func (t *Tree) seeds(name string) (seeds []specgraph.Ref, err error) {
	find := func() []specgraph.Ref {
		return slices.DeleteFunc(t.named(name), func(n specgraph.Ref) bool { return n.Node().Type.Minor && n.Entry() == nil })
	}
	switch seeds = find(); {
	case len(seeds) == 0:
		return nil, t.unknown(name)
	case seeds[0].Entry() == nil || t.folder == nil:
		return seeds, nil
	}
	if t.Graph, _, err = t.folder.Graph(t.Layout, true); err != nil {
		return nil, err
	}
	return find(), nil
}

// isListed is false for a minor node, unless it is a line of a detected or declared series.
func isListed(n specgraph.Ref) bool {
	return !n.Node().Type.Minor || n.Entry() != nil && n.Policy().SeparateReview
}

// citersOf returns an edge for each sure citation of those nodes that are entries. It
// starts at the file if no listed node holds the citation.
func (t *Tree) citersOf(nodes []specgraph.Ref) (edges []specgraph.Edge) {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n specgraph.Ref) bool { return n.Entry() == nil })
	if len(nodes) == 0 {
		return nil
	}
	for _, f := range t.Graph.Files() {
		for i, target := range t.Graph.Targets(f) {
			l := specgraph.LinkRef{File: f, Index: int32(i)}
			to := target.Ref
			if to.Valid() && !slices.Contains(nodes, to) {
				to = to.Major()
			}
			from := l.Source()
			if !isListed(from) {
				from = cmp.Or(from.Major(), f.Root())
			}
			if slices.Contains(nodes, to) && from != to && l.Link().Type.Role != specgraph.Doubtful {
				edges = append(edges, specgraph.Edge{From: from, To: to, Link: l})
			}
		}
	}
	return edges
}

// nodes returns all that are listed.
func (t *Tree) nodes() []specgraph.Ref {
	var nodes []specgraph.Ref
	for _, f := range t.Graph.Files() {
		for i := range f.Doc().Nodes {
			if n := (specgraph.Ref{File: f, Index: int32(i)}); isListed(n) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// readInFull fails if any spec is unreadable. One outside the folder of interest
// counts too, since the edges to it would be missing.
func (t *Tree) readInFull() error {
	for _, f := range t.Graph.Files() {
		for _, problem := range f.Doc().Problems {
			if f.Guest || problem.Severity != specgraph.Error {
				continue
			}
			at, path := f.Doc().Locate(problem.Span), t.FromHere(f.Path)
			return aherr.New(aherr.Extraction, "%s:%d:%d: %s, so the graph would be incomplete", path, at.Line, at.Column, problem.Message).
				Hint("${EDITOR:-vi} "+aherr.Command(path), cmp.Or(problem.Cure, "fix the file")).
				Hint(t.Command("lint"), "see whether other specs are at fault")
		}
	}
	return nil
}

// radius returns the seeds, all that depends on them and all that they depend on. Links
// in prose carry no radius, so there a seed's neighbours stand in.
func (t *Tree) radius(seeds []specgraph.Ref) specgraph.Reach {
	radius := t.Graph.Dependents(seeds)
	maps.Copy(radius, t.Graph.Dependencies(seeds))
	for _, seed := range seeds {
		for _, e := range slices.Concat(t.Graph.In(seed), t.Graph.Out(seed)) {
			if seed.Policy().OnBothEdit == specgraph.ReviewNode {
				radius[e.From], radius[e.To] = seed, seed
			}
		}
	}
	return radius
}

// maxCompared is the most bytes of an id that are compared in search of the nearest.
const maxCompared = 120

// unknown is the error for an id that nothing has.
func (t *Tree) unknown(id string) error {
	clip := func(id string) string { return strings.ToLower(id[max(len(id)-maxCompared, 0):]) }
	want, nearest, least := clip(id), "", 0
	for _, n := range t.nodes() {
		distance := levenshtein.ComputeDistance(want, clip(n.ID()))
		if !strings.Contains(clip(n.ID()), want) {
			distance += maxCompared // an id that holds the word comes before any that does not
		}
		if nearest == "" || distance < least {
			nearest, least = n.ID(), distance
		}
	}
	if nearest == "" {
		return aherr.New(aherr.Usage, "no spec defines %s, or any other id", id).Hint(t.Command("lint"), "see where specs are looked for")
	}
	return aherr.New(aherr.Usage, "no spec defines %s; the nearest id is %s", id, nearest).
		Hint(t.Command("graph", "--radius="+nearest), "if you meant that one").
		Hint(t.Command("graph"), "list every id")
}
