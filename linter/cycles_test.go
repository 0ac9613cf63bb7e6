package linter_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dominikbraun/graph"
	"pgregory.net/rapid"

	"ah/linter"
)

// TestFindingsCoverJustTheEdgesOnCycles compares random graphs, dense ones
// among them, with what a search from every edge gives.
func TestFindingsCoverJustTheEdgesOnCycles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 8).Draw(t, "rows")
		id := func(i int) string { return fmt.Sprintf("a.p%d", i) }
		oracle := graph.New(graph.StringHash, graph.Directed())
		for i := range n {
			_ = oracle.AddVertex(id(i))
		}
		var rows []string
		for i := range n {
			var links []string
			for _, j := range rapid.SliceOfN(rapid.IntRange(0, n-1), 0, n).Draw(t, "links") {
				links = append(links, "[["+id(j)+"]]")
				_ = oracle.AddEdge(id(i), id(j)) // a repeated link is one edge
			}
			rows = append(rows, fmt.Sprintf("p%d | law | %s", i, strings.Join(links, " ")))
		}
		told := map[[2]string]bool{}
		for _, f := range linter.Lint(files{"a.md": spec("a", properties(rows...))}.graph(), linter.Options{}) {
			if f.Rule != linter.Acyclic.Name {
				continue
			}
			told[[2]string{f.ID, f.Target}] = true
			for i := 1; i <= len(f.Related); i++ {
				told[[2]string{f.Nodes[i].ID(), f.Nodes[(i+1)%len(f.Nodes)].ID()}] = true
			}
		}
		edges, _ := oracle.Edges()
		for _, e := range edges {
			_, err := graph.ShortestPath(oracle, e.Target, e.Source)
			key := [2]string{e.Source, e.Target}
			if cyclic := err == nil && e.Source != e.Target; cyclic != told[key] {
				t.Fatalf("%v: on a cycle %v, told %v", key, cyclic, told[key])
			}
			delete(told, key)
		}
		if len(told) > 0 {
			t.Fatalf("told of %v, which are no edges", told)
		}
	})
}

// Each core has a search of its own, which may come into a cycle at any of its files.
func TestCyclesAmongFilesAreTheSameOnOneCoreAsOnMany(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rapid.Check(t, func(t *rapid.T) {
		n, tree := rapid.IntRange(2, 24).Draw(t, "files"), files{}
		links := func() (cell string) {
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, n-1), 0, 3).Draw(t, "links") {
				cell += fmt.Sprintf("[[s%d.p]] ", i)
			}
			return cell
		}
		for i := range n {
			tree[fmt.Sprintf("s%d.md", i)] = spec(fmt.Sprint("s", i), properties("p | law | "+links()+" | [[todo]]"))
		}
		g := tree.graph()
		runtime.GOMAXPROCS(1)
		want := whole(linter.Lint(g, linter.Options{}))
		runtime.GOMAXPROCS(8)
		// Each file has a placeholder, at which the other goroutines get their turn.
		opts := linter.Options{Known: func(string) bool { runtime.Gosched(); return false }}
		if got := whole(linter.Lint(g, opts)); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
