package check

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/trailer"
	"ah/merge"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// hints returns a side's declared renames: from flags, from the merge's own
// commits, and from the trailers of the side's commits.
func (r *run) hints(m *selection.Merge, set *load.Set, s overlap.Side, base, tip *specgraph.Graph, own func() ([]git.Commit, error)) ([]rename.Hint, error) {
	var hints []rename.Hint
	for _, hint := range slices.Concat(r.req.Renames, m.Renames) {
		if len(tip.Lookup(hint.To)) > 0 && gaveUpID(base, tip, hint.From) {
			hints, r.usedRenames[hint] = append(hints, hint), true
		}
	}
	if !slices.ContainsFunc(base.Changed(tip), func(path string) bool { return base.File(path) != nil && !base.File(path).Guest }) {
		return hints, nil
	}
	commits, err := own()
	if err != nil {
		return nil, err
	}
	var chain rename.Chain
	for _, commit := range slices.Backward(commits) {
		declared := rename.Trailers(commit.Message)
		for _, h := range rename.Renumberings(commit.Message) {
			// A repair's trailer may be about either of two entries with one id, unless the id is gone.
			if len(base.Lookup(h.From)) == 1 && len(tip.Lookup(h.From)) == 0 && !slices.Contains(declared, h) {
				declared = append(declared, h)
			}
		}
		if len(declared) == 0 || len(commit.Parents) == 0 {
			continue
		}
		// The graphs before and after the commit, and what both sides shared then.
		var graphs [3]*specgraph.Graph
		shared, err := r.sharedTree(commit.ID, m.Tips[s.Other()].Commit)
		if err != nil {
			return nil, err
		}
		for i, tree := range []git.OID{commit.Parents[0], commit.Tree, shared} {
			if graphs[i], err = set.Other(tree); err != nil {
				return nil, err
			}
		}
		definedBefore := func(id string) bool { return len(graphs[0].Lookup(id)) > 0 }
		chain.Add(slices.DeleteFunc(declared, func(h rename.Hint) bool {
			if !definedBefore(h.From) {
				return false
			}
			wasShared := len(graphs[2].Lookup(chain.Origin(h.From))) > 0
			return !wasShared || !gaveUpID(graphs[0], graphs[1], h.From) ||
				isSquashed(commit.Message) && mayFixCollision(graphs[0], graphs[1], h)
		}), definedBefore)
	}
	// A later commit may have undone a rename without a trailer, as a revert does.
	return append(hints, slices.DeleteFunc(chain.Hints(), func(h rename.Hint) bool {
		stillTaken := len(base.Lookup(h.To)) > 0 && !gaveUpID(base, tip, h.To)
		return stillTaken || !gaveUpID(base, tip, h.From)
	})...), nil
}

// isSquashed reports whether a message lists the commits of a squash: git nests their
// trailers, and a forge bullets their subjects.
func isSquashed(message string) bool {
	return strings.Contains("\n"+message, "\n* ") ||
		slices.ContainsFunc(trailer.All(message), func(t trailer.Trailer) bool { return t.Nested && t.Is("Ah-Rename") })
}

// mayFixCollision reports whether a rename trailer in a squash may be about a node
// other than the one that had the id before: the id still exists, and the new id
// has different content. That happens when a branch fixes a collision and later
// edits the default branch's definition.
func mayFixCollision(before, after *specgraph.Graph, h rename.Hint) bool {
	was, added := before.Lookup(h.From), after.Lookup(h.To)
	return len(after.Lookup(h.From)) > 0 && len(added) > 0 && len(before.Lookup(h.To)) == 0 && !rename.SameFields(was[0], added[0])
}

// gaveUpID reports whether the node that had an id may have been renamed: the id is
// gone, or now has different content. A node without content always may have been.
func gaveUpID(before, after *specgraph.Graph, id string) bool {
	was, now := before.Lookup(id), after.Lookup(id)
	if len(was) == 0 || len(now) == 0 {
		return len(was) > 0
	}
	return was[0].File != now[0].File && (len(was[0].Node().Fields) == 0 || !rename.SameFields(was[0], now[0]))
}

func (r *run) sharedTree(a, b git.OID) (git.OID, error) {
	bases, err := r.BasesOf(a, b)
	if len(bases) == 0 {
		return r.merge.BaseTree, err
	}
	return r.Repo.BaseTree(r.ctx, bases)
}

// maxPast is how many commits to the specs, before the merge base, are searched for
// the target of a link that dangles.
const maxPast = 300

// past yields the specs as they were before each commit that changed them.
func (r *run) past(set *load.Set, base git.OID) iter.Seq[merge.Past] {
	return func(yield func(merge.Past) bool) {
		if base == r.Repo.EmptyTree() {
			return
		}
		if err := r.walkPast(set, base, yield); err != nil {
			r.Store.Fail(err)
		}
	}
}

func (r *run) walkPast(set *load.Set, base git.OID, yield func(merge.Past) bool) error {
	folders, err := set.Folders()
	if err != nil {
		return err
	}
	commits, err := r.Repo.Log(r.ctx, git.LogRequest{Include: []git.OID{base}, FirstParent: true, Paths: folders, Limit: maxPast})
	if err != nil {
		return err
	}
	for _, commit := range commits {
		if len(commit.Parents) == 0 {
			break
		}
		if _, err := r.Repo.Commit(r.ctx, commit.Parents[0]); err != nil && r.Repo.IsShallow() {
			break
		}
		past := merge.Past{Hints: rename.Trailers(commit.Message)}
		if past.Graph, err = set.Other(commit.Parents[0]); err != nil {
			return err
		}
		if len(commit.Parents) > 1 {
			merged, err := r.Repo.Log(r.ctx, git.LogRequest{Include: commit.Parents[1:], Exclude: commit.Parents[:1], Grep: "Ah-Rename"})
			if err != nil {
				return err
			}
			for _, inner := range merged {
				past.Hints = append(past.Hints, rename.Trailers(inner.Message)...)
			}
		}
		after, err := set.Other(commit.Tree)
		if err != nil {
			return err
		}
		past.Hints = slices.DeleteFunc(past.Hints, func(h rename.Hint) bool { return !gaveUpID(past.Graph, after, h.From) })
		if !yield(past) {
			break
		}
	}
	return nil
}

// cherryPicked returns a function that reports whether the same commit added an id
// to both sides. Two commits are the same if author, author date and subject match.
func (r *run) cherryPicked(set *load.Set, own [2]func() ([]git.Commit, error)) func(id string) bool {
	type copies [2][2]*specgraph.Graph // by side: before and after
	pairs := sync.OnceValue(func() (found []copies) {
		twins, err := twinCommits(own)
		for _, twin := range twins {
			var graphs copies
			for s, commit := range twin {
				for i, tree := range []git.OID{commit.Parents[0], commit.Tree} {
					if err == nil {
						graphs[s][i], err = set.Other(tree)
					}
				}
			}
			found = append(found, graphs)
		}
		if err != nil {
			r.Store.Fail(err)
			return nil
		}
		return found
	})
	return func(id string) bool {
		adds := func(g [2]*specgraph.Graph) bool { return len(g[0].Lookup(id)) == 0 && len(g[1].Lookup(id)) > 0 }
		return slices.ContainsFunc(pairs(), func(c copies) bool { return adds(c[0]) && adds(c[1]) })
	}
}

func twinCommits(own [2]func() ([]git.Commit, error)) ([][2]git.Commit, error) {
	type stamp struct {
		author, subject string
		when            int64
	}
	ours := map[stamp]git.Commit{}
	var twins [][2]git.Commit
	for _, s := range overlap.Sides {
		commits, err := own[s]()
		if err != nil {
			return nil, err
		}
		for _, commit := range commits {
			key := stamp{commit.Author.String(), commit.Subject(), commit.Author.When.Unix()}
			switch twin, ok := ours[key]; {
			case len(commit.Parents) != 1:
			case s == overlap.Ours:
				ours[key] = commit
			case ok:
				twins = append(twins, [2]git.Commit{twin, commit})
			}
		}
	}
	return twins, nil
}

// SeparatesTrailer names an id on which a committed merge collided, in the later
// commit that fixes the collision. The tips can no longer change, so the two
// definitions then count as an overlap, which a person must approve.
const SeparatesTrailer = "Ah-Separates: "

// separated returns the ids whose collision was fixed between a merge commit and the result.
func (r *run) separated() ([]string, error) {
	m := r.merge
	if m.Stage != selection.Committed || m.ResultCommit == "" || m.ResultCommit == m.Commit {
		return nil, nil
	}
	since, err := r.Repo.Log(r.ctx, git.LogRequest{Include: []git.OID{m.ResultCommit}, Exclude: []git.OID{m.Commit}, Grep: SeparatesTrailer})
	return trailerValues(since, SeparatesTrailer), err
}
