package git

import (
	"context"
	"strings"
)

// CheckedOutIn returns the root of the worktree that has a local branch checked
// out, or "" if none has.
func (r *Repo) CheckedOutIn(ctx context.Context, branch string) (string, error) {
	fields, err := r.realGit("worktree", "list", "--porcelain", "-z").records(ctx)
	root := ""
	for _, field := range fields {
		if path, ok := strings.CutPrefix(field, "worktree "); ok {
			root = path
		} else if field == "branch refs/heads/"+branch {
			return root, nil
		}
	}
	return "", err
}
