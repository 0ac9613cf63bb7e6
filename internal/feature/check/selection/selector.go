// Package selection works out which merge a call means: its two tips, their merge
// base, the side that is the target, and the tree to check. It reads no spec.
package selection

import (
	"context"
	"fmt"
	"sync"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/infra/memo"
	"ah/merge/overlap"
)

// A Request names a merge, as the arguments of `ah merge check` do.
type Request struct{ Theirs, Into, Commit, Result, Base string }

// A Selector finds merges in one repository.
type Selector struct {
	Repo *git.Repo
	// DefaultBranch asks git only once.
	DefaultBranch func() (git.DefaultBranch, error)

	ctx context.Context
	// history caches git's answers about commits, which never change.
	history *sync.Map
}

// New returns a selector that works for as long as ctx and repo do.
func New(ctx context.Context, repo *git.Repo) Selector {
	return Selector{
		Repo: repo, ctx: ctx, history: new(sync.Map),
		DefaultBranch: sync.OnceValues(func() (git.DefaultBranch, error) { return repo.DefaultBranch(ctx) }),
	}
}

// WithContext returns a selector with the same caches, whose git commands end with ctx.
func (c Selector) WithContext(ctx context.Context) Selector {
	c.ctx = ctx
	return c
}

// Tip resolves a revision that the user gave.
func (c Selector) Tip(rev string) (tip Tip, err error) {
	s := call{Selector: c}
	if rev == "HEAD" {
		if s.head, err = c.Repo.Head(c.ctx); err != nil {
			return tip, err
		}
	}
	return s.tip(rev)
}

// Propose is Select for two tips that are resolved already. It ignores
// HEAD and any merge in progress.
func (c Selector) Propose(ours, theirs Tip) (*Merge, error) {
	s := call{Selector: c}
	m, err := s.proposed(ours, theirs)
	if err == nil {
		err = s.addResult(m)
	}
	return m, err
}

// OwnCommits returns, by side, a function that lists the commits only that side has.
func (c Selector) OwnCommits(m *Merge, sinceBase bool) (own [2]func() ([]git.Commit, error)) {
	for _, s := range overlap.Sides {
		req := git.LogRequest{Include: []git.OID{m.Tips[s].Commit}, Exclude: []git.OID{m.Tips[s.Other()].Commit}}
		if sinceBase {
			req.Exclude = []git.OID{m.Base}
		} else if len(m.bases) > 0 && !c.Repo.IsShallow() {
			req.Exclude = m.bases // the same commits, and the same question for any tip that forks there
		}
		own[s] = sync.OnceValues(func() ([]git.Commit, error) {
			if m.contained[s] && !sinceBase {
				return nil, nil
			}
			return memo.Get(c.history, fmt.Sprint("own", req.Include, req.Exclude), func() ([]git.Commit, error) { return c.Repo.Log(c.ctx, req) })
		})
	}
	return own
}

// BasesOf returns the merge bases of two commits, and none for unrelated histories.
func (c Selector) BasesOf(a, b git.OID) ([]git.OID, error) {
	bases, err := c.Repo.MergeBases(c.ctx, a, b)
	if aherr.Has(err, aherr.NoAncestor) {
		return nil, nil
	}
	return bases, err
}

// TreeOf returns the tree of a commit.
func (c Selector) TreeOf(id git.OID) (git.OID, error) {
	commit, err := c.Repo.Commit(c.ctx, id)
	return commit.Tree, err
}

// Prior returns a merge in the history of outer's incoming side. The commit's parent
// at index target stands for the target, and commits may hold the merge's repairs.
func (c Selector) Prior(outer *Merge, commit git.Commit, target int, commits []git.Commit) (*Merge, error) {
	m := &Merge{Tips: outer.Tips, Target: outer.Target, TargetIsDefault: outer.TargetIsDefault, Result: git.MergeResult{Tree: commit.Tree}}
	m.Tips[m.Target].Commit, m.Tips[m.Target.Other()].Commit = commit.Parents[target], commit.Parents[1-target]
	bases, err := c.BasesOf(commit.Parents[0], commit.Parents[1])
	if err != nil {
		return nil, err
	}
	if m.BaseTree, err = c.Repo.BaseTree(c.ctx, bases); err != nil {
		return nil, err
	}
	m.Base = append(bases, m.BaseTree)[0]
	if err := c.FindUpdate(m); err != nil {
		return nil, err
	}
	last, err := c.WithRepairs(commit.ID, commits)
	if err != nil {
		return nil, err
	}
	m.Renames, err = c.declaredFrom(commit.ID, last)
	return m, err
}
