package rename

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ah/specgraph"
)

func TestWithRivalsAgreesWithTryingEachPair(t *testing.T) {
	types := []*specgraph.NodeType{{Kind: "row"}, {Kind: "state"}, {Kind: "heading", Minor: true}}
	drawNodes := func(t *rapid.T) (nodes []specgraph.Ref) {
		for n := range 3 {
			doc := &specgraph.Document{Path: fmt.Sprint(n)}
			for _, nodeType := range rapid.SliceOfN(rapid.SampledFrom(types), 1, 4).Draw(t, "types") {
				doc.Nodes = append(doc.Nodes, specgraph.Node{Type: nodeType})
			}
			file := specgraph.NewFile(doc, "")
			for i := range doc.Nodes {
				nodes = append(nodes, specgraph.Ref{File: file, Index: int32(i)})
			}
		}
		return nodes
	}
	rapid.Check(t, func(t *rapid.T) {
		some := func(nodes []specgraph.Ref) []specgraph.Ref {
			return rapid.Permutation(nodes).Draw(t, "nodes")[:rapid.IntRange(0, len(nodes)).Draw(t, "count")]
		}
		olds, news := drawNodes(t), drawNodes(t)
		in := &inference{Match: &Match{forward: map[specgraph.Ref]specgraph.Ref{}}}
		partners := some(news)
		for i, old := range some(olds) {
			if i < len(partners) {
				in.forward[old] = partners[i]
			}
		}
		olds, news = some(olds), some(news)
		wantOlds := slices.DeleteFunc(slices.Clone(olds), func(old specgraph.Ref) bool {
			return !slices.ContainsFunc(news, func(newer specgraph.Ref) bool { return in.mayBecome(old, newer) })
		})
		wantNews := slices.DeleteFunc(slices.Clone(news), func(newer specgraph.Ref) bool {
			return !slices.ContainsFunc(olds, func(old specgraph.Ref) bool { return in.mayBecome(old, newer) })
		})
		if olds, news = in.withRivals(olds, news); !slices.Equal(olds, wantOlds) || !slices.Equal(news, wantNews) {
			t.Fatalf("kept %v and %v, want %v and %v", olds, news, wantOlds, wantNews)
		}
	})
}
