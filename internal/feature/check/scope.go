package check

import (
	"context"
	"fmt"

	"ah/internal/infra/git"
)

// WarnOfScope returns a warning if a verb was given no range, and so reads the
// default branch, while HEAD has commits that this lacks.
func WarnOfScope(ctx context.Context, repo *git.Repo, verb, revs string) ([]string, error) {
	head, err := repo.Head(ctx)
	if err != nil || revs != "" || head.Commit == "" {
		return nil, err
	}
	span, err := repo.ResolveRange(ctx, revs)
	if err != nil {
		return nil, err
	}
	beyond, err := repo.Log(ctx, git.LogRequest{Include: []git.OID{head.Commit}, Exclude: span.Include, Limit: 1})
	if len(beyond) == 0 {
		return nil, err
	}
	return []string{fmt.Sprintf("this covers the default branch only, and HEAD has commits that it lacks; `ah merge %s HEAD` covers those", verb)}, nil
}
