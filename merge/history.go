package merge

import (
	"time"

	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// History answers the questions about a merge that its three graphs cannot. A
// check asks only when numbered entries are concerned.
type History interface {
	// Citations says what the writers of some links of a merged tree meant.
	Citations(CitationQuery) map[specgraph.LinkRef]rename.Citation
	// Versions returns, oldest first, each version that a side's own commits gave
	// the files that keep accepts.
	Versions(s overlap.Side, keep func(path string, isSpec bool) bool) []*specgraph.File
	// Renumberings returns what was renumbered in the commits that a rebase has put
	// below the incoming side's, whose writers may not have seen it.
	Renumberings() []Renumbering
	// OnDefault reports whether the default branch has an entry under its number.
	OnDefault(entry specgraph.Ref) bool
	// IsExecutable reports whether a side's tip has an executable file at a path.
	IsExecutable(s overlap.Side, path string) bool
	// Numbers returns the new number of each entry of g that must move and is not
	// consecutive. With nil, each takes the lowest above those in g.
	Numbers(g *specgraph.Graph, entries []specgraph.Ref) []int
}

// A CitationQuery asks [History] about links whose numbers are contested.
type CitationQuery struct {
	Graph     *specgraph.Graph
	Links     []specgraph.LinkRef
	Contested []specgraph.Ref // the entries of Graph that hold those numbers
	// Forward returns what a node of a side's tip is in Graph.
	Forward func(overlap.Side, specgraph.Ref) specgraph.Ref
}

// A Renumbering is an entry of a side's tip and a number that it gave up.
type Renumbering struct {
	Side   overlap.Side
	Entry  specgraph.Ref
	From   int
	FromID string
	When   time.Time // when that reached the side
}

// noHistory is what a check knows when it has only the graphs.
type noHistory struct{}

func (noHistory) Citations(CitationQuery) map[specgraph.LinkRef]rename.Citation    { return nil }
func (noHistory) Versions(overlap.Side, func(string, bool) bool) []*specgraph.File { return nil }
func (noHistory) Renumberings() []Renumbering                                      { return nil }
func (noHistory) OnDefault(specgraph.Ref) bool                                     { return false }
func (noHistory) Numbers(*specgraph.Graph, []specgraph.Ref) []int                  { return nil }
func (noHistory) IsExecutable(overlap.Side, string) bool                           { return false }
