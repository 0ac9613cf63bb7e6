package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// A Worktree is one of the repository's checkouts.
type Worktree struct {
	Dir  string
	Head Head
}

// worktrees lists the checkouts that git knows of, the main one first.
func (r *Repo) worktrees(ctx context.Context) (all []Worktree, err error) {
	records, err := r.realGit("worktree", "list", "--porcelain", "-z").records(ctx)
	for _, record := range records {
		switch key, value, _ := strings.Cut(record, " "); {
		case key == "worktree":
			all = append(all, Worktree{Dir: filepath.FromSlash(value)})
		case len(all) == 0:
			return nil, unreadable("worktree list", record)
		case key == "HEAD" && strings.Trim(value, "0") != "":
			all[len(all)-1].Head.Commit = value
		case key == "branch":
			all[len(all)-1].Head.Branch = strings.TrimPrefix(value, "refs/heads/")
		}
	}
	return all, err
}

// Worktrees returns this checkout, if there is one, and then the others that are still on disk.
func (r *Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	all, err := r.worktrees(ctx)
	all = slices.DeleteFunc(all, func(w Worktree) bool { return w.Dir == r.root || !exists(filepath.Join(w.Dir, ".git")) })
	if err != nil || r.root == "" {
		return all, err
	}
	head, err := r.Head(ctx)
	return slices.Insert(all, 0, Worktree{r.root, head}), err
}

// Uncommitted returns the files of a worktree that are staged, modified, deleted or untracked.
func (r *Repo) Uncommitted(ctx context.Context, w Worktree) ([]string, error) {
	return r.statusOf(ctx, w, "--untracked-files=all")
}

func (r *Repo) statusOf(ctx context.Context, w Worktree, untracked string) (paths []string, err error) {
	status := r.realGit("status", "--porcelain=v1", "-z", "--no-renames", untracked)
	if w.Dir != r.root {
		status.dir, status.env = w.Dir, slices.DeleteFunc(slices.Clone(status.env), pinsWorktree)
	}
	records, err := status.records(ctx)
	for _, record := range records {
		if len(record) < len("XY p") {
			return nil, unreadable("status", record)
		}
		paths = append(paths, record[len("XY "):])
	}
	return paths, err
}

// DirtyWorktrees returns the folder of each of [Repo.Worktrees] that has uncommitted work.
func (r *Repo) DirtyWorktrees(ctx context.Context) (dirty []string, err error) {
	all, err := r.Worktrees(ctx)
	for _, w := range all {
		paths, err := r.statusOf(ctx, w, "--untracked-files=normal")
		if err != nil {
			return dirty, err
		}
		if len(paths) > 0 {
			dirty = append(dirty, w.Dir)
		}
	}
	return dirty, err
}

func pinsWorktree(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
}

// CheckedOutIn returns the root of the worktree that has a local branch checked
// out, or "" if none has.
func (r *Repo) CheckedOutIn(ctx context.Context, branch string) (string, error) {
	// Most repositories have one worktree, and its HEAD is known without a process. Names
	// would not do for the comparison, as HEAD may name a symbolic ref to the branch.
	if r.gitDir == r.commonDir && !exists(filepath.Join(r.commonDir, "worktrees")) {
		head, headErr := r.find(ctx, "HEAD", "commit")
		if tip, err := r.find(ctx, "refs/heads/"+branch, "commit"); err == nil && headErr == nil && tip != head {
			return "", nil
		}
	}
	all, err := r.worktrees(ctx)
	if i := slices.IndexFunc(all, func(w Worktree) bool { return w.Head.Branch == branch }); i >= 0 && branch != "" {
		return filepath.ToSlash(all[i].Dir), nil
	}
	return "", err
}
