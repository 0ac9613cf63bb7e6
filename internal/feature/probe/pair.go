package probe

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ah/internal/feature/check"
	"ah/internal/feature/check/advice"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/crash"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/report/phrase"
	"ah/merge"
)

// A prober checks pairs with one checker, so that each spec is parsed once.
type prober struct {
	// ctx ends with the command. budget also ends when the time budget runs out.
	ctx, budget context.Context
	repo        *git.Repo
	req         Request
	started     time.Time
	// namer resolves names, and is not limited by the budget.
	namer *check.Checker
	// specChanges caches changesSpecs, by commit.
	specChanges map[git.OID]bool

	mu     sync.Mutex
	shared *check.Checker
}

func newProber(ctx context.Context, repo *git.Repo, req Request) (*prober, context.CancelFunc) {
	budget, stop := req.Budget.start(ctx)
	return &prober{ctx: ctx, budget: budget, repo: repo, req: req, started: time.Now(), namer: check.New(ctx, repo, load.Options{NoCache: true}), specChanges: map[git.OID]bool{}}, stop
}

// checker returns the shared checker, replacing it if a failure has made its store unusable.
func (p *prober) checker() *check.Checker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared == nil || p.shared.Store.Err() != nil {
		p.shared = check.New(p.budget, p.repo, load.Options{NoCache: p.req.NoCache})
	}
	return p.shared
}

func (p *prober) probeAll(pairs [][2]selection.Tip) []Pair {
	results := make([]Pair, len(pairs))
	var group errgroup.Group
	var done atomic.Int64
	group.SetLimit(runtime.GOMAXPROCS(0) + 1) // one more keeps the cores busy while a pair waits for git to start
	for n, i := range p.specsFirst(pairs) {
		group.Go(func() error {
			results[i] = p.probe(n, pairs[i][0], pairs[i][1])
			if p.req.Progress != nil {
				p.req.Progress(int(done.Add(1)), len(pairs))
			}
			return nil
		})
		if n == 0 {
			_ = group.Wait() // the first pair parses what all of them share
		}
	}
	_ = group.Wait() // a pair's failure is its own result
	return results
}

// pairContext returns the context of the work on one pair. Its cause is the reason
// why the pair is unavailable.
func (p *prober) pairContext() (context.Context, context.CancelFunc) {
	if p.req.Timeout == 0 {
		return context.WithCancel(p.budget)
	}
	return context.WithTimeoutCause(p.budget, p.req.Timeout, fmt.Errorf("timed out: it took longer than the --timeout of %s", p.req.Timeout))
}

// probe returns the nth pair, from 0.
func (p *prober) probe(n int, a, b selection.Tip) Pair {
	pair := Pair{A: a.Name, B: b.Name, ACommit: a.Commit, BCommit: b.Commit, Textual: TextUnavailable, ConflictedPaths: []string{}, Clashes: []Clash{}}
	ctx, stop := p.pairContext()
	defer stop()
	err := errors.Join(ctx.Err(), p.req.Budget.allows(n))
	if err == nil {
		checker := p.checker()
		fill := crash.Guard(func() error { return p.fill(ctx, &pair, checker, a, b) })
		err = fill()
		if err != nil && ctx.Err() == nil && checker.Store.Err() != nil {
			// Another pair may have caused the failure, so retry with a checker that is not shared.
			checker = check.New(ctx, p.repo, load.Options{NoCache: p.req.NoCache})
			err = fill()
		}
	}
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		pair.Verdict, pair.Reason = check.Unavailable, err.Error()
	}
	return pair
}

// fill merges the text, and then the specs.
func (p *prober) fill(ctx context.Context, pair *Pair, checker *check.Checker, a, b selection.Tip) error {
	checker = checker.WithContext(ctx)
	m, err := checker.Propose(a, b)
	if err != nil {
		return err
	}
	// Names matter in two cases. If one branch contains the other, the check is of the
	// merge that brought it in. And conflict markers include the branch names.
	text := m.Result
	if m.Stage != selection.Proposed || len(text.Conflicts) > 0 {
		if text, err = p.repo.MergeNamed(ctx, git.Branch{Name: a.Name, Commit: a.Commit}, git.Branch{Name: b.Name, Commit: b.Commit}); err != nil {
			return err
		}
	}
	pair.Textual, pair.Tree = TextClean, text.Tree
	for _, c := range text.Conflicts {
		if pair.Textual = TextConflicted; !slices.Contains(pair.ConflictedPaths, c.Path) {
			pair.ConflictedPaths = append(pair.ConflictedPaths, c.Path)
		}
	}
	res, err := checker.Judge(check.Request{Into: a.Name, Theirs: b.Name, ConfigFile: p.req.ConfigFile, Committed: true, NoAdvice: true, AnyNumbers: true}, m)
	if err != nil {
		return err
	}
	pair.Verdict, pair.Reason, pair.warnings, pair.Clashes = res.Verdict, advice.Summary(res), res.Warnings, clashes(res.Graphs)
	if res.Verdict == merge.NeedsApply && len(pair.Clashes) > 0 {
		// The summary would name a new number, which a probe does not choose with care.
		pair.Reason = "both branches took the same number (" + phrase.Count(len(res.Repairs), "repair") + " in all)"
	}
	return checker.Store.Err()
}
