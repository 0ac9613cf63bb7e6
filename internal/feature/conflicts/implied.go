package conflicts

import (
	"context"

	"ah/internal/feature/check"
	"ah/internal/infra/git"
)

// implied fills in a request that names no merge with the one that a package was
// made for, if HEAD is one of its sides. The other goes by its name where it has
// one, so that a branch that has moved since is noticed.
func implied(ctx context.Context, repo *git.Repo, req check.Request, dir string) check.Request {
	if dir == "" || req.Theirs+req.Into+req.Commit != "" {
		return req
	}
	// The check meets each of these failures again, and reports it.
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
