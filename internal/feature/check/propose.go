package check

import (
	"context"

	"ah/merge"
)

// WithContext returns a checker whose git commands end with ctx, and that shares
// all that c has parsed. A check that ctx cuts short may leave the Store failed.
func (c *Checker) WithContext(ctx context.Context) *Checker {
	limited := *c
	limited.ctx = ctx
	return &limited
}

// Tip resolves a revision that the user gave.
func (c *Checker) Tip(rev string) (tip Tip, err error) {
	s := selection{Checker: c}
	if rev == "HEAD" {
		if s.head, err = c.Repo.Head(c.ctx); err != nil {
			return tip, err
		}
	}
	return s.tip(rev)
}

// Propose is Select for two tips that are resolved already. It takes no notice of
// HEAD or of a merge in progress.
func (c *Checker) Propose(ours, theirs Tip) (*Merge, error) {
	s := selection{Checker: c}
	m, err := s.proposed(ours, theirs)
	if err == nil && m.Result.Tree == "" {
		m.Result, err = s.textMerge(m)
	}
	return m, err
}

// Unavailable stands for the verdict on one of many merges that could not be checked.
const Unavailable merge.Verdict = "unavailable"
