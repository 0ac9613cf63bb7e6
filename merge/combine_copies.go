package merge

import (
	"ah/rename"
	"ah/specgraph"
)

// withTargetNumbers gives each new entry of the incoming side the number under
// which the default branch has that very entry, as it does once the base of a
// stacked branch was renumbered and squashed. Combining then keeps it once.
func (c *comparison) withTargetNumbers(v, named versions) versions {
	if !c.targetIsDefault {
		return named
	}
	kept := map[string]specgraph.Ref{}
	for _, e := range v.tips[c.target].Doc().Entries {
		if n := (specgraph.Ref{File: v.tips[c.target], Index: e.Node}); e.Together && e.Title != "" && !c.tips[c.target].Back(n).Valid() {
			kept[e.Title] = n
		}
	}
	s := c.incoming()
	g := specgraph.New([]*specgraph.File{named.tips[s]})
	var moves []rename.Move
	for _, e := range v.tips[s].Doc().Entries {
		n, original := specgraph.Ref{File: v.tips[s], Index: e.Node}, kept[e.Title]
		numberer, ok := n.Node().Type.Namer.(specgraph.Numberer)
		if !ok || !original.Valid() || original.Entry().Number == e.Number || c.tips[s].Back(n).Valid() || !rename.SameFields(n, original) {
			continue
		}
		n.File = named.tips[s]
		if move, err := numberer.Renumber(g, n, original.Entry().Number); err == nil {
			moves = append(moves, rename.Move{Node: n, Move: move})
		}
	}
	if res, err := rename.Rewrite(g, c.reader, rename.Request{Moves: moves}); err == nil {
		named.tips[s] = res.After(named.tips[s].Root()).File
	}
	return named
}
