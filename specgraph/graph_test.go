package specgraph_test

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"ah/specgraph"
)

func TestCitersAgreesWithASearchOfEveryFile(t *testing.T) {
	name := rapid.StringMatching("[a-h]")
	files := rapid.SliceOfDistinct(rapid.Custom(func(t *rapid.T) *specgraph.File {
		return specgraph.LazyFile(name.Draw(t, "path"), "", specgraph.Keys{Cites: rapid.SliceOf(name).Draw(t, "cites")}, nil)
	}), func(f *specgraph.File) string { return f.Path })
	rapid.Check(t, func(t *rapid.T) {
		g := specgraph.New(files.Draw(t, "files")).With(files.Draw(t, "put"), rapid.SliceOfN(name, 0, 2).Draw(t, "removed"))
		path, key := name.Draw(t, "path"), name.Draw(t, "key")
		want := slices.DeleteFunc(slices.Clone(g.Files()), func(f *specgraph.File) bool {
			return !slices.Contains(f.Keys().Cites, path) && !slices.Contains(f.Keys().Cites, key)
		})
		if got := g.Citers(path, specgraph.Keys{Provides: []string{key}}); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSortNodesAgreesWithAStableSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := &specgraph.Document{Nodes: []specgraph.Node{{Name: "0"}}}
		for i := range int32(rapid.IntRange(0, 100).Draw(t, "nodes")) {
			parent := rapid.Int32Range(0, i).Draw(t, "parent")
			start := d.Nodes[parent].Span.Start + rapid.Int32Range(0, 5).Draw(t, "offset")
			d.Nodes = append(d.Nodes, specgraph.Node{Name: strconv.Itoa(int(i + 1)), Span: specgraph.Span{Start: start}, Parent: parent})
			d.Links, d.Entries = append(d.Links, specgraph.Link{From: i}), append(d.Entries, specgraph.Entry{Node: i})
		}
		unsorted, want := slices.Clone(d.Nodes), slices.Clone(d.Nodes)
		slices.SortStableFunc(want[1:], func(a, b specgraph.Node) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
		d.SortNodes()
		for i, n := range d.Nodes {
			if n.Name != want[i].Name || d.Nodes[n.Parent].Name != unsorted[want[i].Parent].Name {
				t.Fatalf("node %d is %v, want %v", i, n, want[i])
			}
		}
		for i := range d.Links {
			if name := unsorted[i].Name; d.Nodes[d.Links[i].From].Name != name || d.Nodes[d.Entries[i].Node].Name != name {
				t.Fatalf("the link or the entry of node %s has moved to another", name)
			}
		}
	})
}
