package merge

import (
	"slices"

	"ah/merge/internal/align"
	"ah/rename"
	"ah/specgraph"
)

// unfinished is what the repair stage of a merge found to do. If the merge was
// committed without its repairs, a later check of the branch takes them over.
type unfinished struct {
	// numbered are the files of the entries that the incoming side changed or the target
	// renumbered. Citations may mean them when they no longer differ between the sides.
	numbered []string
	settled  []specgraph.Entry
	graph    *specgraph.Graph // the merged tree, before its links were rewritten
	linked   map[string]bool
	// stale are the links of graph that do not resolve to what their writers meant.
	stale      meanings
	changelogs []changelogFile
	folders    map[string]string // that the target moved
	unions     []badUnion
	broken     []brokenLink
	lost       []loss // changelog entries and index rows
}

// meaning returns what the writer of any link of the merged tree meant.
func (u unfinished) meaning(l specgraph.LinkRef) specgraph.Target {
	if meant, ok := u.stale[l]; ok {
		return meant
	}
	return u.graph.Target(l)
}

// linksLeftStale returns the meanings of the links that a prior merge left stale,
// and that the branch's tip still has as they were.
func linksLeftStale(prior []*Report, tip *specgraph.Graph) meanings {
	known := meanings{}
	for _, report := range prior {
		left := report.unfinished
		if len(left.stale) == 0 {
			continue
		}
		since := rename.Infer(left.graph, tip, rename.Options{Guests: left.linked})
		files := map[*specgraph.File]bool{}
		for l := range left.stale {
			files[since.Forward(l.File.Root()).File] = true
		}
		delete(files, nil)
		for f := range files {
			for i, origin := range align.Lines(since, left.meaning, f).Leftovers(nil).Origins {
				l := specgraph.LinkRef{File: f, Index: int32(i)}
				meant, ok := left.stale[origin.Link]
				if meant.Ref = since.Forward(meant.Ref); ok && meant.Valid() && origin.Link.Text() == l.Text() {
					known[l] = meant
				}
			}
		}
	}
	return known
}

// addPriorMerges adds the reviews, renames and collisions of the prior merges, so
// that merging main into a branch first hides none of them.
func (r *Report) addPriorMerges(prior []*Report) {
	for _, p := range prior {
		r.Renames, r.Collisions = append(r.Renames, p.Renames...), append(r.Collisions, p.Collisions...)
		r.Waived, r.priorNodes = append(r.Waived, p.Waived...), append(r.priorNodes, p.nodes)
		isKnown := func(digest string) bool {
			return slices.ContainsFunc(r.Reviews, func(known Review) bool { return known.Digest == digest })
		}
		added := slices.DeleteFunc(slices.Clone(p.Reviews), func(review Review) bool { return isKnown(review.Digest) })
		if len(p.Reviews) > 0 && len(added) == 0 {
			continue
		}
		for _, o := range p.Overlaps {
			if o.Earlier = true; !isKnown(o.Digest) {
				r.Overlaps = append(r.Overlaps, o)
			}
		}
		r.Reviews = append(r.Reviews, added...)
	}
}
