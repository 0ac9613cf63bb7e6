package overlap

import (
	"maps"
	"slices"

	"ah/specgraph"
)

// A radius is how far one side's changes reach on the ancestor's graph.
type radius struct {
	touched      map[Identity]*Change
	dependents   specgraph.Reach
	dependencies specgraph.Reach
	// linked are the changes that newly link to a node, which is then a seed of
	// the dependencies.
	linked  map[specgraph.Ref][]*Change
	origins [2]map[specgraph.Ref]specgraph.Ref // the seed behind a node, per reach
}

func (f *Fork) reach(s Side) *radius {
	r := &radius{
		touched: map[Identity]*Change{}, linked: map[specgraph.Ref][]*Change{},
		origins: [2]map[specgraph.Ref]specgraph.Ref{{}, {}},
	}
	var seeds, targets []specgraph.Ref
	for _, c := range f.changes[s] {
		if r.touched[c.Identity] == nil {
			r.touched[c.Identity] = c
		}
		if c.Base.Valid() && c.Base.Policy().OnBothEdit == specgraph.ReviewRadius {
			seeds = append(seeds, c.Base)
		}
		for _, target := range f.newTargets(c) {
			targets, r.linked[target] = append(targets, target), append(r.linked[target], c)
		}
	}
	r.dependents = f.base.Dependents(seeds)
	r.dependencies = f.base.Dependencies(append(seeds, targets...))
	return r
}

// newTargets returns the ancestor's nodes that a changed node has begun to depend on.
func (f *Fork) newTargets(c *Change) []specgraph.Ref {
	if !c.Edited() {
		return nil
	}
	had := map[specgraph.Ref]bool{{}: true}
	if c.Old.Valid() {
		for _, e := range f.base.Out(c.Old) {
			had[e.To] = true
		}
	}
	var targets []specgraph.Ref
	first, end := c.New.File.Doc().LinksIn(c.New.Node().Span)
	for i := first; i < end; i++ {
		l := specgraph.LinkRef{File: c.New.File, Index: int32(i)}
		if l.Link().Type.Role != specgraph.Depends || l.Source() != c.New {
			continue
		}
		meant := f.meaning(c.Side, l)
		if target := f.tips[c.Side].Back(meant.Ref); meant.Status == specgraph.Resolved && !had[target] {
			targets, had[target] = append(targets, target), true
		}
	}
	return targets
}

func (r *radius) has(id Identity) bool {
	return r.touched[id] != nil || r.dependents[id.Base].Valid() || r.dependencies[id.Base].Valid()
}

func (r *radius) all() map[Identity]bool {
	ids := map[Identity]bool{}
	for id := range r.touched {
		ids[id] = true
	}
	for _, reach := range []specgraph.Reach{r.dependents, r.dependencies} {
		for n := range reach {
			ids[Of(n)] = true
		}
	}
	return ids
}

// A Radius lists, sorted and in the ancestor's names, the ids that a side
// touched and all that those reach.
type Radius struct {
	Touched []string `json:"touched" yaml:"touched"`
	Radius  []string `json:"radius" yaml:"radius"`
}

// Radius returns a side's radius.
func (f *Fork) Radius(s Side) Radius {
	return Radius{Touched: sortedIDs(f.radii[s].touched), Radius: sortedIDs(f.radii[s].all())}
}

func sortedIDs[V any](set map[Identity]V) []string {
	ids := make([]string, 0, len(set))
	for id := range maps.Keys(set) {
		ids = append(ids, id.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Gap stands for the middle of a path that is too long to list.
const Gap = "…"

// maxPath is the most steps of a path that are listed.
const maxPath = 24

// trail returns how the side reaches an id of its radius.
func (r *radius) trail(id Identity) Trail {
	if c := r.touched[id]; c != nil {
		return Trail{Path: []string{id.ID}, Change: c, Relation: Touches}
	}
	reach, origins, t := r.dependents, r.origins[0], Trail{Relation: IsNeededBy}
	if !reach[id.Base].Valid() {
		reach, origins, t.Relation = r.dependencies, r.origins[1], Needs
	}
	seed := origin(reach, origins, id.Base)
	n := id.Base
	for ; n != seed && len(t.Path) < maxPath; n = reach[n] {
		t.Path = append(t.Path, n.ID())
	}
	if n != seed {
		t.Path = append(t.Path, Gap)
	}
	t.Path = append(t.Path, seed.ID())
	if t.Change = r.touched[Of(seed)]; t.Change == nil {
		t.Change, t.Linked = r.linked[seed][0], seed
		t.Path = append(t.Path, t.Change.ID)
	}
	slices.Reverse(t.Path)
	return t
}

// origin returns the seed from which a walk got to n, and remembers it for each
// node on the way, so that the paths of a long chain cost linear time.
func origin(reach specgraph.Reach, known map[specgraph.Ref]specgraph.Ref, n specgraph.Ref) specgraph.Ref {
	var way []specgraph.Ref
	for ; !known[n].Valid() && reach[n] != n; n = reach[n] {
		way = append(way, n)
	}
	if known[n].Valid() {
		n = known[n]
	}
	for _, step := range way {
		known[step] = n
	}
	return n
}

// Reaching returns, for each side, the changes that have one of the ids in
// their own radius.
func (f *Fork) Reaching(ids []Identity) [2][]*Change {
	var seeds []specgraph.Ref
	own := map[Identity]bool{}
	for _, id := range ids {
		if own[id] = true; hasRadius(id.Base) {
			seeds = append(seeds, id.Base)
		}
	}
	above, below := f.base.Dependents(seeds), f.base.Dependencies(seeds)
	var reaching [2][]*Change
	for _, s := range Sides {
		linking := map[*Change]bool{}
		for target, changes := range f.radii[s].linked {
			for _, c := range changes {
				linking[c] = linking[c] || above[target].Valid()
			}
		}
		for _, c := range f.changes[s] {
			if own[c.Identity] || linking[c] || above[c.Base].Valid() || below[c.Base].Valid() {
				reaching[s] = append(reaching[s], c)
			}
		}
	}
	return reaching
}

// hasRadius reports whether a change to n, which may be the zero Ref, reaches other nodes.
func hasRadius(n specgraph.Ref) bool {
	return n.Valid() && !n.Node().Type.Minor && n.Policy().OnBothEdit == specgraph.ReviewRadius
}
