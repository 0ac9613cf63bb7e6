package rename

import (
	"slices"

	"ah/specgraph"
)

// staysInFile reports whether a node can only be renamed within its file, as a heading can.
func staysInFile(n specgraph.Ref) bool { return n.Index != 0 && n.Node().Type.Minor }

// mayBecome reports whether evidence could pair two nodes that are not paired yet.
func (in *inference) mayBecome(old, newer specgraph.Ref) bool {
	return in.forward[old] != newer && sameKind(old, newer) && (!staysInFile(old) || in.forward[old.File.Root()].File == newer.File)
}

// withRivals keeps the nodes for which mayBecome is true with some node of the other list.
// Most changes leave none, and so no text has to be compared.
func (in *inference) withRivals(olds, news []specgraph.Ref) (_, _ []specgraph.Ref) {
	// A pool is the nodes of one kind, in one file or anywhere.
	type pool struct {
		kind     string
		file     *specgraph.File
		anywhere bool
	}
	poolOf := func(old specgraph.Ref) pool {
		if staysInFile(old) {
			return pool{kind: old.Node().Type.Kind, file: in.forward[old.File.Root()].File}
		}
		return pool{kind: old.Node().Type.Kind, anywhere: true}
	}
	poolsOf := func(newer specgraph.Ref) [2]pool {
		return [2]pool{{kind: newer.Node().Type.Kind, file: newer.File}, {kind: newer.Node().Type.Kind, anywhere: true}}
	}
	// At most one of a pool is a node's own partner, so two members are enough to know.
	oldsIn, newsIn := map[pool][]specgraph.Ref{}, map[pool][]specgraph.Ref{}
	for _, old := range olds {
		if p := poolOf(old); len(oldsIn[p]) < 2 {
			oldsIn[p] = append(oldsIn[p], old)
		}
	}
	news = slices.DeleteFunc(news, func(newer specgraph.Ref) bool {
		alone := true
		for _, p := range poolsOf(newer) {
			if len(oldsIn[p]) > 0 && len(newsIn[p]) < 2 {
				newsIn[p] = append(newsIn[p], newer)
			}
			alone = alone && !slices.ContainsFunc(oldsIn[p], func(old specgraph.Ref) bool { return in.mayBecome(old, newer) })
		}
		return alone
	})
	return slices.DeleteFunc(olds, func(old specgraph.Ref) bool {
		return !slices.ContainsFunc(newsIn[poolOf(old)], func(newer specgraph.Ref) bool { return in.mayBecome(old, newer) })
	}), news
}
