package audit

import (
	"cmp"
	"context"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/trace"
	"ah/linter"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// A state is a commit in which the audit looks for the faults of other merges.
type state struct {
	ctx    context.Context
	repo   *git.Repo
	store  *load.Store
	commit git.OID

	layout   *layout.Layout
	graph    *specgraph.Graph // of every file
	findings []linter.Finding
	line     *trace.Line
}

func (a *auditor) stateAt(store *load.Store, commit git.OID) (*state, error) {
	specs, err := store.Whole(a.configAt(commit).Layout(), commit)
	if err != nil {
		return nil, err
	}
	s := &state{ctx: a.ctx, repo: a.repo, store: store, commit: commit, layout: specs.Layout}
	g, err := specs.Graph(commit)
	if err != nil {
		return nil, err
	}
	s.findings = specs.Lint(g, linter.Options{})
	all := store.AllFiles(s.layout, commit)
	if s.graph, err = all.Graph(commit); err != nil {
		return nil, err
	}
	itself := trace.Parent{Commit: commit, Forward: func(n specgraph.Ref) specgraph.Ref { return n }}
	s.line = trace.NewLine(a.ctx, a.repo, all, trace.Request{Graph: s.graph, Parents: []trace.Parent{itself}}, git.DefaultBranch{})
	return s, s.err()
}

func (s *state) err() error { return cmp.Or(s.line.Err(), s.store.Err()) }

// errors counts those that would fail any merge.
func (s *state) errors() (n int) {
	for _, f := range s.findings {
		if f.Severity == specgraph.Error && !f.Policy().OldFaultsWarn {
			n++
		}
	}
	return n
}

// lookingBack returns a search of the state for the faults of a merge's result. If
// that is on a side branch, landed is the commit to follow it through.
func (s *state) lookingBack(result, landed git.OID) search {
	return search{s, s.line.Past(result, landed)}
}
