package audit

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/infra/crash"
	"ah/internal/infra/git"
)

const (
	// maxWorkers limits memory use, since each worker has graphs of its own.
	maxWorkers = 4
	// batchSize is how many neighbouring commits a worker takes at a time. They share
	// most of their files.
	batchSize = 32
	// A worker drops what it has parsed after renewAfterChecks checks that read specs,
	// or after renewAfterCommits commits of any kind.
	renewAfterChecks, renewAfterCommits = 150, 1000
)

// A visited commit is one that a worker has finished with.
type visited struct {
	merge        Merge
	done, listed bool
}

// visitAll checks the commits of the range on several cores, and returns the merges to
// list. If the context ends, it covers only the newest commits and counts the others.
func (a *auditor) visitAll() (merges []Merge, unchecked int, err error) {
	commits := a.history.commits
	all := make([]visited, len(commits))
	var taken, done atomic.Int64
	group, ctx := errgroup.WithContext(a.ctx)
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		worker := *a
		group.Go(crash.Guard(func() error {
			for ctx.Err() == nil {
				start := int(taken.Add(batchSize)) - batchSize
				if start >= len(commits) {
					break
				}
				for i := start; i < min(start+batchSize, len(commits)) && ctx.Err() == nil; i++ {
					if all[i] = worker.outcomeOf(ctx, commits[i]); a.req.Progress != nil {
						a.req.Progress(int(done.Add(1)), len(commits))
					}
				}
			}
			return nil
		}))
	}
	if err := group.Wait(); err != nil {
		return nil, 0, err
	}
	if first := slices.IndexFunc(all, func(v visited) bool { return !v.done }); first >= 0 {
		all = all[:first]
	}
	merges = []Merge{}
	for _, v := range all {
		if v.listed {
			merges = append(merges, v.merge)
		}
	}
	return merges, len(commits) - len(all), nil
}

// outcomeOf visits a commit. One that cannot be checked is listed as unavailable.
func (a *auditor) outcomeOf(ctx context.Context, commit git.Commit) visited {
	if a.checker == nil || a.checks >= renewAfterChecks || a.visits >= renewAfterCommits || a.checker.Store.Err() != nil {
		a.repo.ForgetTrees()
		a.checker, a.checks, a.visits = check.New(a.ctx, a.repo, a.storeOptions), 0, 0
	}
	a.visits++
	m, listed, err := a.visit(commit)
	if err != nil {
		failure := aherr.From(err)
		m.Verdict, m.Code, m.Reason, m.Faults, m.hints = check.Unavailable, failure.Code, failure.Message, []Fault{}, failure.Remediation
	}
	return visited{merge: m, done: ctx.Err() == nil, listed: listed || err != nil}
}
