package conflicts

import (
	"context"

	"ah/internal/feature/check"
	"ah/internal/infra/git"
)

// implied completes a request that names no merge. It selects the merge that the
// package was made for, if HEAD is one of its sides. The other side is selected by
// name where possible, so that the check notices if that branch has moved.
func implied(ctx context.Context, repo *git.Repo, req check.Request, dir string) check.Request {
	if dir == "" || req.Theirs+req.Into+req.Commit != "" {
		return req
	}
	// The check runs into the same failures later, and reports them.
	m, manifestErr := readManifest(dir)
	head, headErr := repo.Head(ctx)
	open, openErr := repo.MergeHeads(ctx)
	if manifestErr != nil || headErr != nil || openErr != nil || len(open) > 0 {
		return req
	}
	rev := func(name string, id git.OID) string {
		if now, _ := repo.Resolve(ctx, name); now == "" || now == head.Commit {
			return id
		}
		return name
	}
	switch head.Commit {
	case m.Ours:
		req.Theirs = rev(m.Names.Theirs, m.Theirs)
	case m.Theirs:
		req.Into = rev(m.Names.Ours, m.Ours)
	}
	return req
}
