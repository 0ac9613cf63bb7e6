package check

import (
	"slices"
	"sort"
	"sync"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/trailer"
	"ah/merge"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// SameTrailer names an id that both sides added, and that is one definition, as after
// a squash of a branch that then goes on. It covers the ids within a file that it names.
// The two no longer collide, and overlap if they differ.
const SameTrailer = "Ah-Same: "

// declaredSame returns a function that reports whether a commit of either side has a
// [SameTrailer] for an id of a graph.
func (r *run) declaredSame(g *specgraph.Graph, own [2]func() ([]git.Commit, error)) func(id string) bool {
	declared := sync.OnceValue(func() (ids []string) {
		for _, side := range own {
			commits, err := side()
			if err != nil {
				r.Store.Fail(err)
			}
			ids = append(ids, trailerValues(commits, SameTrailer)...)
		}
		return ids
	})
	return func(id string) bool {
		return slices.ContainsFunc(g.Lookup(id), func(n specgraph.Ref) bool {
			return slices.Contains(declared(), id) || slices.Contains(declared(), n.File.Root().ID())
		})
	}
}

func trailerValues(commits []git.Commit, key string) (values []string) {
	for _, commit := range commits {
		values = append(values, trailer.Values(commit.Message, key)...)
	}
	return values
}

// findSameDefinitions returns the colliding ids whose two definitions are equal, or were
// when the target got its own. If history cannot be read, only the equal ones are known.
func (r *Result) findSameDefinitions() map[string]bool {
	same, m := map[string]bool{}, r.Merge
	own := r.run.OwnCommits(m, r.Request.Base != "")
	versions := func(s overlap.Side) []func() *specgraph.Graph {
		commits, _ := own[s]()
		return graphsOf(r.run.set, commits)
	}
	var target, incoming []func() *specgraph.Graph
	for _, c := range r.Collisions {
		if same[c.ID] = c.Equal; c.Equal || c.Cause != overlap.Minted || c.Within != "" || m.Update != nil {
			continue
		}
		if target == nil {
			target, incoming = versions(m.Target), versions(m.Target.Other())
		}
		ids := merge.BySide[string]{Ours: c.Ours.ID, Theirs: c.Theirs.ID}
		targetID, incomingID := ids.Of(m.Target), ids.Of(m.Target.Other())
		added := sort.Search(len(target), func(i int) bool { return len(target[i]().Lookup(targetID)) == 0 }) - 1
		if added < 0 {
			continue
		}
		first := target[added]().Lookup(targetID)[0]
		same[c.ID] = slices.ContainsFunc(incoming[:min(len(incoming), maxPast)], func(graph func() *specgraph.Graph) bool {
			return slices.ContainsFunc(graph().Lookup(incomingID), func(n specgraph.Ref) bool { return rename.SameFields(first, n) })
		})
	}
	return same
}

// graphsOf returns the graph of each commit, to be loaded on first use. One that cannot be is empty.
func graphsOf(set *load.Set, commits []git.Commit) []func() *specgraph.Graph {
	graphs := make([]func() *specgraph.Graph, len(commits))
	for i, commit := range commits {
		graphs[i] = sync.OnceValue(func() *specgraph.Graph {
			if g, err := set.Other(commit.Tree); err == nil {
				return g
			}
			return specgraph.New(nil)
		})
	}
	return graphs
}
