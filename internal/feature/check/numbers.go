package check

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	aherr "ah/errors"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/numbers"
	"ah/merge"
	"ah/specgraph"
)

// Numbers asks the allocator. A prior merge is only recalled for its digests, which
// no number changes, so it does not ask.
func (h *history) Numbers(g *specgraph.Graph, entries []specgraph.Ref) []int {
	m := h.merge
	if h.req.AnyNumbers || m != h.run.merge {
		return nil
	}
	req := numbers.Request{
		Graph: g, Layout: h.set.Layout, Sides: []*specgraph.Graph{h.in.Tips[0].Graph, h.in.Tips[1].Graph}, Trees: []git.OID{m.Result.Tree},
		Target: m.TargetTip().Commit, TargetGraph: h.in.Tips[m.Target].Graph, Claims: h.req.Claims, Overrides: h.req.Numbers,
	}
	req.Whole = sync.OnceValues(func() (*specgraph.Graph, error) {
		whole, err := h.Store.Whole(h.config.Layout(), m.Result.Tree)
		if err != nil {
			return nil, err
		}
		return whole.Graph(m.Result.Tree)
	})
	if m.Stage == selection.Committed && m.Head.Commit != "" && must[bool](h.Store)(h.Repo.IsAncestor(h.ctx, m.Commit, m.Head.Commit)) {
		req.Receiver = git.Branch{Name: cmp.Or(m.Head.Branch, "HEAD"), Commit: m.Head.Commit}
		req.Trees = append(req.Trees, m.Head.Commit)
	}
	h.allocator = numbers.New(h.ctx, h.Repo, req)
	chosen, err := h.allocator.Assign(entries)
	h.allocationErr = err
	return chosen
}

// finishNumbers returns the numbers that the repairs take, or why --number cannot be followed.
func (r *run) finishNumbers(in merge.Input, report *merge.Report) (claims []numbers.Claim, err error) {
	if r.allocationErr != nil {
		return nil, r.allocationErr
	}
	unused := r.req.Numbers
	var moving []string
	if r.allocator != nil {
		claims, unused = r.allocator.Assigned(), r.allocator.Unused()
		r.warnings = append(r.warnings, r.allocator.Warnings()...)
	}
	for i := range claims {
		claims[i].Branch = r.merge.IncomingTip().Name
		moving = append(moving, claims[i].Entry.ID())
	}
	if len(report.Conflicts) > 0 { // the entries of a file with an open conflict have not moved yet
		return claims, nil
	}
	for _, o := range unused {
		named := slices.DeleteFunc(numbers.Entries(slices.Concat(in.Tips[0].Graph.Files(), in.Tips[1].Graph.Files())...), func(n specgraph.Ref) bool { return !o.Matches(n) })
		isDone := func(n specgraph.Ref) bool {
			return slices.ContainsFunc(in.Result.Holders(n.Entry().Sequence, o.Number), func(now specgraph.Ref) bool { return numbers.Same(n, now) })
		}
		switch {
		case slices.ContainsFunc(named, isDone):
		case len(named) > 0 && named[0].Entry().Together:
			return nil, aherr.New(aherr.Usage, "--number %s: the numbers of %s are consecutive, so they cannot be chosen", o, named[0].Entry().Sequence)
		case len(moving) > 0:
			return nil, aherr.New(aherr.Usage, "--number %s matches no entry that must move; this merge renumbers %s", o, strings.Join(moving, ", "))
		default:
			return nil, aherr.New(aherr.Usage, "--number %s matches no entry that must move; this merge renumbers none", o).
				Hint("ah rename --help", "see how to renumber an entry outside a merge")
		}
	}
	return claims, nil
}
