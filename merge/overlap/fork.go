// Package overlap finds what both sides' changes affect: the ids that each
// touched, their radii, and the collisions and overlaps between them. It works
// on graphs alone.
package overlap

import (
	"cmp"
	"strings"

	"ah/rename"
	"ah/specgraph"
)

// A Side is one of the two tips of a merge.
type Side int

// The sides.
const (
	Ours Side = iota
	Theirs
)

// Sides lists both, in order.
var Sides = [2]Side{Ours, Theirs}

// Other returns the opposite side.
func (s Side) Other() Side { return 1 - s }

func (s Side) String() string { return [...]string{"ours", "theirs"}[s] }

// MarshalText returns "ours" or "theirs".
func (s Side) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// An Identity is one node in whichever tree it appears, under whichever id.
type Identity struct {
	// ID is what the ancestor calls the node, or would if it had it.
	ID string
	// Base is the ancestor's node, if there is one.
	Base specgraph.Ref

	title string // tells two new entries with one number apart
}

// Of returns the identity of a node of the ancestor.
func Of(base specgraph.Ref) Identity { return Identity{ID: base.ID(), Base: base} }

// A Fork is an ancestor and two tips, with what each tip changed and how far
// that reaches.
type Fork struct {
	base    *specgraph.Graph
	tips    [2]*rename.Match
	meaning Meaning
	changes [2][]*Change
	radii   [2]*radius
}

// A Meaning returns what the writer of a link in a tip meant by it. That is
// what it resolves to there, unless the caller knows better.
type Meaning func(Side, specgraph.LinkRef) specgraph.Target

// Record compares each tip with the ancestor, from which both matches must
// start, and records both radii on the ancestor's graph.
func Record(ours, theirs *rename.Match, meaning Meaning) *Fork {
	f := &Fork{base: ours.From, tips: [2]*rename.Match{ours, theirs}, meaning: meaning}
	for _, s := range Sides {
		f.changes[s] = f.diff(s)
	}
	f.dropShared()
	for _, s := range Sides {
		f.changes[s] = append(f.changes[s], f.amendments(s)...)
		f.radii[s] = f.reach(s)
	}
	return f
}

// Recorded reports whether f holds both radii, as it does if [Record] made it.
func (f *Fork) Recorded() bool { return f != nil && f.radii[Ours] != nil && f.radii[Theirs] != nil }

// Identity returns the identity of a node of a tip.
func (f *Fork) Identity(s Side, n specgraph.Ref) Identity {
	if base := f.tips[s].Back(n); base.Valid() {
		return Of(base)
	}
	id := Identity{ID: n.ID()}
	if scope, rest := split(n); scope != "" {
		if root := f.tips[s].Back(n.File.Root()); root.Valid() && root.File.Doc().Scope != "" {
			id.ID = root.File.Doc().Scope + rest
		}
	}
	if e := n.Entry(); e != nil {
		id.title = e.Title
	}
	return id
}

// Node returns a tip's node of an identity that the ancestor has, or the zero Ref.
func (f *Fork) Node(s Side, id Identity) specgraph.Ref { return f.tips[s].Forward(id.Base) }

// split cuts an id after its document's scope.
func split(n specgraph.Ref) (scope, rest string) {
	scope = n.File.Doc().Scope
	if rest, ok := strings.CutPrefix(n.ID(), scope); ok {
		return scope, rest
	}
	return "", n.ID()
}

// FinalID returns the id that a node of a tip has once both sides' renames are
// made. One side may have renamed its file, and the other the node itself.
func (f *Fork) FinalID(s Side, n specgraph.Ref) string {
	scope, rest := f.FinalParts(s, n)
	return scope + rest
}

// FinalParts is FinalID, cut after the scope.
func (f *Fork) FinalParts(s Side, n specgraph.Ref) (scope, rest string) {
	scope, rest = split(n)
	base := f.tips[s].Back(n)
	if other := f.tips[s.Other()].Forward(base); other.Valid() {
		baseScope, baseRest := split(base)
		otherScope, otherRest := split(other)
		if rest == baseRest {
			rest = otherRest
		}
		if f.tips[s.Other()].Back(other.File.Root()) != base.File.Root() && otherScope != baseScope {
			return f.finalScope(s.Other(), other), rest // it moved to another file
		}
	}
	if scope == "" {
		return "", rest
	}
	return f.finalScope(s, n), rest
}

func (f *Fork) finalScope(s Side, n specgraph.Ref) string {
	scope := n.File.Doc().Scope
	base := f.tips[s].Back(n.File.Root())
	if other := f.tips[s.Other()].Forward(base); other.Valid() && base.File.Doc().Scope == scope {
		return cmp.Or(other.File.Doc().Scope, scope)
	}
	return scope
}
