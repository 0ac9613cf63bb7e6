package overlap

import (
	"cmp"
	"slices"
	"strings"

	"ah/specgraph"
)

// A Collision is an id that the two sides cannot both have their way with.
type Collision struct {
	ID    string
	Cause Cause
	Nodes [2]specgraph.Ref // by side
	// Equal says that the two definitions have the same content.
	Equal bool
}

// A Cause is how a collision came about.
type Cause string

// The causes.
const (
	Minted       Cause = "minted"        // both sides added the id
	RenamedOnto  Cause = "renamed_onto"  // a rename took an id that the other side also gave out
	RenamedTwice Cause = "renamed_twice" // each side gave the id another name
)

// Collisions returns the collisions, sorted by id. Numbered entries are left
// out, if they can be renumbered, and so are equal copies of a prose file.
func (f *Fork) Collisions() []Collision {
	var found []Collision
	given := map[string][]specgraph.Ref{}
	for _, n := range f.newlyNamed(Ours) {
		key := clashKey(f.FinalID(Ours, n), n)
		given[key] = append(given[key], n)
	}
	for _, theirs := range f.newlyNamed(Theirs) {
		id := f.FinalID(Theirs, theirs)
		for _, ours := range given[clashKey(id, theirs)] {
			if c, ok := f.collide(id, ours, theirs); ok {
				found = append(found, c)
				break
			}
		}
	}
	found = slices.Concat(found, f.renamedTwice(), f.takenTwice())
	slices.SortStableFunc(found, func(a, b Collision) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

// clashKey returns what a node's id has in common with the ids that clash with it.
func clashKey(id string, n specgraph.Ref) string {
	if n.Index != 0 && n.Policy().IgnoreCase {
		return strings.ToLower(id)
	}
	return id
}

// collide judges a node of each tip that would both end up with the id.
func (f *Fork) collide(id string, ours, theirs specgraph.Ref) (Collision, bool) {
	a, b := f.tips[Ours].Back(ours), f.tips[Theirs].Back(theirs)
	c := Collision{ID: id, Cause: RenamedOnto, Nodes: [2]specgraph.Ref{ours, theirs}}
	if !a.Valid() && !b.Valid() {
		c.Cause, c.Equal = Minted, f.FinalID(Ours, ours) == id && slices.Equal(f.tipContent(Ours, ours), f.tipContent(Theirs, theirs))
	}
	t := ours.Node().Type
	copied := c.Equal && t.Policy().OnClash == specgraph.AllowCopies && (ours.Index == 0 || t.Namer == nil)
	return c, (a != b || !a.Valid()) && ours.Entry() == nil && !copied
}

// newlyNamed returns the nodes that a side added or gave another id.
func (f *Fork) newlyNamed(s Side) []specgraph.Ref {
	_, news := f.tips[s].Compared()
	return slices.DeleteFunc(slices.Clone(news), func(n specgraph.Ref) bool {
		base := f.tips[s].Back(n)
		if n.Node().Type.Minor || !base.Valid() {
			return n.Node().Type.Minor
		}
		// A row that only followed its file claims no id if the other side removed it.
		followed := n.Index != 0 && n.Node().Name == base.Node().Name && !f.tips[s.Other()].Forward(base).Valid()
		return followed || base.ID() == n.ID()
	})
}

func (f *Fork) renamedTwice() []Collision {
	theirs := map[specgraph.Ref]specgraph.Ref{}
	for _, r := range f.tips[Theirs].Renames {
		theirs[r.Old] = r.New
	}
	var found []Collision
	for _, r := range f.tips[Ours].Renames {
		if other := theirs[r.Old]; other.Valid() && !r.Old.Node().Type.Minor && f.FinalID(Ours, r.New) != f.FinalID(Theirs, other) {
			found = append(found, Collision{ID: r.Old.ID(), Cause: RenamedTwice, Nodes: [2]specgraph.Ref{r.New, other}})
		}
	}
	return found
}

// takenTwice returns the numbers that each side gave to an entry of its own, in the
// series whose numbers must not change.
func (f *Fork) takenTwice() (found []Collision) {
	_, news := f.tips[Theirs].Compared()
	for _, theirs := range news {
		e := theirs.Entry()
		if e == nil || e.Clash != specgraph.ClashFails || !f.tookNumber(Theirs, theirs) {
			continue
		}
		for _, ours := range f.tips[Ours].To.Holders(e.Sequence, e.Number) {
			if f.tookNumber(Ours, ours) && ours.Entry().Title != e.Title {
				found = append(found, Collision{ID: theirs.ID(), Cause: Minted, Nodes: [2]specgraph.Ref{ours, theirs}})
				break
			}
		}
	}
	return found
}

// tookNumber reports whether an entry of a tip has a number that it lacked in the ancestor.
func (f *Fork) tookNumber(s Side, n specgraph.Ref) bool {
	base := f.tips[s].Back(n)
	return !base.Valid() || base.Entry() == nil || base.Entry().Number != n.Entry().Number
}
