package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/testutil/gittest"
	"ah/linter"
	"ah/specgraph"
	"ah/specgraph/layout"
)

func TestDerivedGraphHasTheFilesOfAFreshOne(t *testing.T) {
	ctx := t.Context()
	repo, err := git.Open(ctx, gittest.New(t).Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = repo.Close() }()
	rapid.Check(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		describe := func(store *load.Store, trees ...git.OID) (lines []string) {
			near, err := store.Set(layout.Options{Exclude: []string{"specs/old"}}, trees)
			must(err)
			for _, set := range []*load.Set{near, store.AllFiles(near.Layout, trees[0])} {
				g, err := set.Graph(trees[0])
				must(err)
				if set == near {
					set.Lint(g, linter.Options{}) // which writes the cache
				}
				for _, f := range g.Files() {
					lines = append(lines, fmt.Sprintln(f.Path, f.Version, f.Guest))
				}
				lines = append(lines, set.Warnings()...)
			}
			return lines
		}
		must(os.RemoveAll(filepath.Join(repo.CommonDir(), "ah", "cache")))
		kept, tree := load.NewStore(ctx, repo, load.Options{NoCache: true}), repo.EmptyTree()
		var history []git.OID
		for range 12 {
			change := drawFile(t)
			change.Mode = rapid.SampledFrom([]git.Mode{git.ModeFile, git.ModeFile, git.ModeFile, git.ModeSymlink}).Draw(t, "mode")
			next, err := repo.WriteTree(ctx, tree, []git.Change{change})
			must(err)
			got, want := describe(kept, tree, next), describe(load.NewStore(ctx, repo, load.Options{NoCache: true}), tree, next)
			if !slices.Equal(got, want) {
				t.Fatalf("derived:\n%s\nfresh:\n%s", got, want)
			}
			if got := describe(load.NewStore(ctx, repo, load.Options{}), tree, next); !slices.Equal(got, want) {
				t.Fatalf("from the cache:\n%s\nfresh:\n%s", got, want)
			}
			tree, history = next, append(history, next)
		}
		set, err := kept.Set(layout.Options{}, history[5:7])
		must(err)
		for _, tree := range rapid.Permutation(history).Draw(t, "order") {
			consulted, err := set.Other(tree)
			must(err)
			direct, err := set.Graph(tree)
			must(err)
			if !slices.Equal(consulted.Files(), direct.Files()) {
				t.Fatalf("a graph derived from the last one differs at %q", consulted.Changed(direct))
			}
		}
	})
}

// A walk parses the specs of the upper folders while it goes on, and a store takes
// what another has parsed. Neither may change a graph.
func TestWalkedAndSharedFilesAreThoseOfTheTree(t *testing.T) {
	ctx, repo := t.Context(), open(t, gittest.New(t).Dir)
	var texts []git.Change
	for _, id := range specIDs {
		texts = append(texts, git.Change{Path: id, Text: "---\nid: " + id + "\nkind: intent\nstatement: Work.\n---\n"})
	}
	rapid.Check(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		shared := new(load.Documents)
		var kept []*specgraph.Graph // so that their documents stay shared
		for range 2 {
			var changes []git.Change
			var want []string
			for depth := range 3 {
				for i := range rapid.SampledFrom([]int{0, 1, 50, 100}).Draw(t, "files") {
					spec := rapid.SampledFrom(texts).Draw(t, "spec")
					name := fmt.Sprintf("specs/%s%d.md", strings.Repeat("deep/", depth), i)
					changes, want = append(changes, git.Change{Path: name, Text: spec.Text}), append(want, name+" "+spec.Path)
				}
			}
			tree, err := repo.WriteTree(ctx, repo.EmptyTree(), changes)
			must(err)
			set, err := load.NewStore(ctx, repo, load.Options{NoCache: true, Shared: shared}).Whole(layout.Options{}, tree)
			must(err)
			g, err := set.Graph(tree)
			must(err)
			var got []string
			for _, f := range g.Files() {
				got = append(got, f.Doc().Path+" "+f.Root().ID())
			}
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
			kept = append(kept, g)
		}
		runtime.KeepAlive(kept)
	})
}
