package trace

import (
	"slices"

	"ah/internal/infra/git"
	"ah/rename"
	"ah/specgraph"
)

// A step is a commit on the way from the request's tree back through history. The
// first step is that tree itself, and has no commit.
type step struct {
	git.Commit
	child *step
	// branch holds the commits of the branch that this one was made on. It is empty
	// for a commit that was made on the default branch, or squashed onto it.
	branch map[git.OID]bool
	// forward leads to the child's nodes from those of a parent of the request.
	forward func(specgraph.Ref) specgraph.Ref
	// isMerged is set for a first step that is the result of a merge, which may be
	// committed, and may have later commits in it.
	isMerged bool

	graph    *specgraph.Graph
	toChild  map[string]*rename.Match // by the non-spec file that is opened, if any
	followed map[specgraph.Ref]specgraph.Ref
}

func (t *tracer) start() *step { return &step{graph: t.Graph, isMerged: len(t.Parents) > 1} }

func (s *step) isStart() bool { return s.child == nil }

// isOwn reports whether s is the start, or a commit that the default branch lacks.
func (s *step) isOwn() bool { return s.isStart() || s.branch[s.ID] }

func idsOf(commits []git.Commit) map[git.OID]bool {
	ids := make(map[git.OID]bool, len(commits))
	for _, c := range commits {
		ids[c.ID] = true
	}
	return ids
}

// parents returns the edges to the parents of s, those on the default branch first.
// It reports false if a shallow clone lacks one.
func (t *tracer) parents(s *step) (edges []*edge, complete bool) {
	if s.isStart() {
		for _, p := range t.Parents {
			commit, err := t.repo.Commit(t.ctx, p.Commit)
			t.fail(err)
			edges = append(edges, t.edgeOf(&step{Commit: commit, child: s, branch: idsOf(p.Own), forward: p.Forward}, p.Changed))
		}
		return edges, true
	}
	for i, id := range s.Parents {
		commit, err := t.repo.Commit(t.ctx, id)
		if err != nil {
			if !t.repo.IsShallow() {
				t.fail(err)
			}
			return edges, false
		}
		parent := &step{Commit: commit, child: s}
		switch {
		case s.branch[id]:
			parent.branch = s.branch
		case i > 0 && !s.isOwn(): // the default branch merged a branch here
			parent.branch = t.mergedBranch(s.Commit, id)
		}
		e := &edge{step: parent}
		if s.isOwn() && !parent.isOwn() {
			edges = slices.Insert(edges, 0, e)
		} else {
			edges = append(edges, e)
		}
	}
	return edges, true
}

// mergedBranch returns the commits that a merge brought in by one parent.
func (t *tracer) mergedBranch(merge git.Commit, parent git.OID) map[git.OID]bool {
	commits, err := t.repo.Log(t.ctx, git.LogRequest{Include: []git.OID{parent}, Exclude: merge.Parents[:1]})
	t.fail(err)
	return idsOf(commits)
}

func (t *tracer) graphOf(s *step) *specgraph.Graph {
	if s.graph == nil {
		s.graph = t.graphAt(s.Tree)
	}
	return s.graph
}

func (t *tracer) graphAt(tree git.OID) *specgraph.Graph {
	g, err := t.set.Other(tree)
	if t.fail(err); err != nil {
		return specgraph.New(nil)
	}
	return g
}

// forkPoint returns the last commit of the default branch that a commit of a branch
// was made on top of. It is zero if the branch began the history, or that is cut off.
func (t *tracer) forkPoint(commit git.Commit, branch map[git.OID]bool) git.Commit {
	for len(commit.Parents) > 0 {
		next := max(slices.IndexFunc(commit.Parents, func(id git.OID) bool { return !branch[id] }), 0)
		parent, err := t.repo.Commit(t.ctx, commit.Parents[next])
		if err != nil && !t.repo.IsShallow() {
			t.fail(err)
		}
		if err != nil || !branch[parent.ID] {
			return parent
		}
		commit = parent
	}
	return git.Commit{}
}
