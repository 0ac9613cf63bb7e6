package specs

import (
	"context"
	"slices"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/numbers"
	"ah/internal/series"
	"ah/specgraph"
)

// sequencesAnywhere also lists the sequences whose first entries are on other branches.
func sequencesAnywhere(allocator *numbers.Allocator, req numbers.Request) ([]series.Sequence, error) {
	all := req.Layout.Sequences(req.Graph)
	add := func(g *specgraph.Graph) {
		for _, s := range req.Layout.Sequences(g) {
			if !slices.ContainsFunc(all, func(known series.Sequence) bool { return known.Name == s.Name }) {
				all = append(all, s)
			}
		}
	}
	add(req.TargetGraph)
	claims, err := allocator.BranchClaims()
	for _, c := range claims {
		add(specgraph.New([]*specgraph.File{c.Entry.File}))
	}
	return all, err
}

// detectedIn returns a request whose layout also has the series of the default branch
// and of some other commits. Its graph is that of the commit that is checked out.
func (t *Tree) detectedIn(ctx context.Context, req numbers.Request, commits ...git.OID) (numbers.Request, error) {
	set, err := load.NewStore(ctx, t.repo, load.Options{NoCache: true}).Set(t.options, slices.Concat(req.Trees, commits))
	if err != nil {
		return req, err
	}
	if req.Graph, err = set.Graph(req.Trees[0]); err != nil {
		return req, err
	}
	req.TargetGraph, err = set.Graph(req.Target)
	req.Layout, req.Sides = set.Layout, []*specgraph.Graph{req.TargetGraph}
	return req, err
}

// followMove returns the sequence that the default branch has moved one of this branch
// to, with a request that can read it, or nil.
func (t *Tree) followMove(ctx context.Context, allocator *numbers.Allocator, req numbers.Request, s series.Sequence) (numbers.Request, *series.Sequence, error) {
	if req.Target == "" || req.TargetGraph.Highest(s.Name) > 0 {
		return req, nil, nil
	}
	moved, err := allocator.PathOnTarget(req.Trees[0], s.Entries[0].File.Path)
	if moved == "" || err != nil {
		return req, nil, err
	}
	if req, err = t.detectedIn(ctx, req); err != nil {
		return req, nil, err
	}
	for _, other := range req.Layout.Sequences(req.TargetGraph) {
		holdsMoved := slices.ContainsFunc(other.Entries, func(n specgraph.Ref) bool { return n.File.Path == moved })
		if holdsMoved && other.Series.Name == s.Series.Name && isPaths(other) == isPaths(s) {
			return req, &other, nil
		}
	}
	return req, nil, nil
}
