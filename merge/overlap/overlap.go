package overlap

import (
	"cmp"
	"slices"
	"strings"

	"ah/specgraph"
)

// A Kind says how directly both sides' changes affect an id.
type Kind string

// The kinds, strongest first.
const (
	Direct           Kind = "direct"            // one side touched the id
	SharedDependent  Kind = "shared_dependent"  // the id depends on both changes
	SharedDependency Kind = "shared_dependency" // the rest
)

// Compare orders kinds strongest first. What is not a kind comes last.
func (k Kind) Compare(other Kind) int {
	strength := []Kind{SharedDependency, SharedDependent, Direct}
	return cmp.Compare(slices.Index(strength, other), slices.Index(strength, k))
}

// An Overlap is an id that both sides reach.
type Overlap struct {
	Identity
	Kind   Kind
	Trails [2]Trail // by side
}

// A Trail leads from one side's change to an id.
type Trail struct {
	// Path runs from the changed id to the id. It is empty if the side does not
	// reach it, which only an overlap that was forced can have.
	Path     []string
	Relation Relation
	Change   *Change
	// Linked is the second node of the path, if the change newly links to it.
	Linked specgraph.Ref
}

// A Relation says how a change stands to an id that it reaches.
type Relation string

// The relations.
const (
	Touches    Relation = "touches"      // the change is to the id itself
	IsNeededBy Relation = "is_needed_by" // the id depends on the change
	Needs      Relation = "needs"        // the change depends on the id
)

// Overlaps returns the ids in both radii, strongest first. The forced ids are
// direct overlaps, whether or not the radii hold them.
func (f *Fork) Overlaps(forced []Identity) []Overlap {
	ours, theirs := f.radii[Ours], f.radii[Theirs]
	kinds := map[Identity]Kind{}
	for id := range ours.all() {
		switch {
		case !theirs.has(id) || unreviewed(id, ours.touched[id]) || f.onlyGainedParts(id):
		case ours.touched[id] != nil || theirs.touched[id] != nil:
			kinds[id] = Direct
		case ours.dependents[id.Base].Valid() && theirs.dependents[id.Base].Valid():
			kinds[id] = SharedDependent
		default:
			kinds[id] = SharedDependency
		}
	}
	for _, id := range forced {
		kinds[id] = Direct
	}
	overlaps := make([]Overlap, 0, len(kinds))
	for id, kind := range kinds {
		o := Overlap{Identity: id, Kind: kind}
		for _, s := range Sides {
			if f.radii[s].has(id) {
				o.Trails[s] = f.radii[s].trail(id)
			}
		}
		overlaps = append(overlaps, o)
	}
	slices.SortFunc(overlaps, func(a, b Overlap) int {
		return cmp.Or(a.Kind.Compare(b.Kind), a.Compare(b.Identity))
	})
	return overlaps
}

// Compare orders identities by id, and the same on every run.
func (a Identity) Compare(b Identity) int {
	path := func(id Identity) string {
		if id.Base.Valid() {
			return id.Base.File.Path
		}
		return ""
	}
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.title, b.title), cmp.Compare(path(a), path(b)), cmp.Compare(a.Base.Index, b.Base.Index))
}

func unreviewed(id Identity, c *Change) bool {
	n := id.Base
	if !n.Valid() && c != nil {
		n = c.New
	}
	return n.Valid() && n.Node().Type.Unreviewed
}

// UnrelatedDependents counts the specs that depend directly on a node of the
// ancestor and share no first segment of their id with it.
func (f *Fork) UnrelatedDependents(id Identity) int {
	if !hasRadius(id.Base) {
		return 0
	}
	namespace := func(n specgraph.Ref) string {
		first, _, _ := strings.Cut(n.File.Root().ID(), ".")
		return first
	}
	specs := map[*specgraph.File]bool{}
	for _, e := range f.base.In(id.Base) {
		if e.Type().Role == specgraph.Depends && namespace(e.From) != namespace(id.Base) {
			specs[e.From.File] = true
		}
	}
	return len(specs)
}
