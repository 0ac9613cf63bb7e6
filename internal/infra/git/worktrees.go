package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// DirtyWorktrees returns the folder of each of the repository's worktrees that has
// uncommitted work. It skips worktrees that are no longer on disk.
func (r *Repo) DirtyWorktrees(ctx context.Context) ([]string, error) {
	var dirty []string
	if is, err := r.IsDirty(ctx); err != nil {
		return nil, err
	} else if is {
		dirty = append(dirty, r.root)
	}
	records, err := r.git("worktree", "list", "--porcelain", "-z").records(ctx)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		dir, ok := strings.CutPrefix(record, "worktree ")
		dir = filepath.FromSlash(dir)
		if !ok || dir == r.root || !exists(filepath.Join(dir, ".git")) {
			continue
		}
		status := r.realGit("status", "--porcelain=v1", "--no-renames", "--untracked-files=normal")
		status.dir, status.env = dir, slices.DeleteFunc(slices.Clone(status.env), pinsWorktree)
		out, err := status.output(ctx)
		if err != nil {
			return dirty, err
		}
		if out != "" {
			dirty = append(dirty, dir)
		}
	}
	return dirty, nil
}

func pinsWorktree(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
}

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
