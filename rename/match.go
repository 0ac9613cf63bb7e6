// Package rename follows nodes from one graph to another, and changes what
// they are called.
//
// [Infer] works out which node of a later graph is which node of an earlier
// one. [Rewrite] is the one mechanism that edits names and links: [Prepare]
// calls it to rename an id, and a merge calls it to replay and to renumber.
package rename

import (
	"cmp"
	"slices"

	"ah/specgraph"
)

// A Match pairs the nodes of an earlier graph with those of a later one.
type Match struct {
	From, To *specgraph.Graph
	// Renames are the pairs whose ids differ, sorted by the old id. The nodes
	// that only follow a renamed parent are left out.
	Renames []Rename
	// Doubts are the removed ids that more than one added id might stand for.
	Doubts []Doubt
	// Old and New are the files that differ, in From and in To, sorted by path.
	Old, New []*specgraph.File

	forward, back map[specgraph.Ref]specgraph.Ref
	differs       map[*specgraph.File]bool
	olds, news    []specgraph.Ref // the nodes that were compared
}

// A Rename is one node under two ids.
type Rename struct {
	Old, New specgraph.Ref
	Evidence Evidence
}

// Evidence says how a rename is known.
type Evidence string

// The kinds of evidence. The first two are a person's word.
const (
	ByTrailer    Evidence = "trailer"
	ByFlag       Evidence = "flag"
	ByContent    Evidence = "content"
	ByReferences Evidence = "references"
	ByBoth       Evidence = "content+references"
	ByTitle      Evidence = "title"
	BySimilarity Evidence = "similarity"
)

// A Hint says that the id From became To.
type Hint struct {
	From, To string
	Evidence Evidence
}

// A Doubt is a removed id and its equally good candidates.
type Doubt struct {
	ID         string   `json:"id"`
	Candidates []string `json:"candidates"`
}

// Forward returns what a node of From became, or the zero Ref if it was removed.
func (m *Match) Forward(r specgraph.Ref) specgraph.Ref { return m.across(r, m.forward, m.To) }

// Back returns what a node of To was, or the zero Ref if it was added.
func (m *Match) Back(r specgraph.Ref) specgraph.Ref { return m.across(r, m.back, m.From) }

func (m *Match) across(r specgraph.Ref, pairs map[specgraph.Ref]specgraph.Ref, other *specgraph.Graph) specgraph.Ref {
	if !r.Valid() || m.differs[r.File] {
		return pairs[r]
	}
	if f := other.File(r.File.Path); f != nil {
		return specgraph.Ref{File: f, Index: r.Index}
	}
	return specgraph.Ref{}
}

// Differs reports whether f, of either graph, is not the same in the other.
func (m *Match) Differs(f *specgraph.File) bool { return m.differs[f] }

// Compared returns the nodes of the files that differ, in From and in To. The
// nodes of a non-spec file are among them only if [Options] asked for it.
func (m *Match) Compared() (olds, news []specgraph.Ref) { return m.olds, m.news }

func (m *Match) pair(old, newer specgraph.Ref) {
	delete(m.back, m.forward[old])
	delete(m.forward, m.back[newer])
	m.forward[old], m.back[newer] = newer, old
}

func (m *Match) sort() {
	slices.SortStableFunc(m.Renames, func(a, b Rename) int { return cmp.Compare(a.Old.ID(), b.Old.ID()) })
	slices.SortStableFunc(m.Doubts, func(a, b Doubt) int { return cmp.Compare(a.ID, b.ID) })
}

// nodesOf appends the nodes of a file to refs.
func nodesOf(refs []specgraph.Ref, f *specgraph.File) []specgraph.Ref {
	for i := range f.Doc().Nodes {
		refs = append(refs, specgraph.Ref{File: f, Index: int32(i)})
	}
	return refs
}
