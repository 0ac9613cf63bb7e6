package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// draftIndex is beside the index, so that a rename can put it in place.
func (r *Repo) draftIndex() string { return r.indexFile + ".ah-draft" }

func (l *landing) git(args ...string) *command {
	return l.repo.realGit(args...).index(l.repo.draftIndex())
}

// draft prepares the draft index and l.from, and makes sure that moving the
// files from there to the new tree loses nothing.
func (l *landing) draft(ctx context.Context) error {
	if err := l.copyIndex(ctx); err != nil {
		return err
	}
	unmerged, err := l.start(ctx)
	if err != nil {
		return err
	}
	if err := l.accept(ctx, unmerged); err != nil {
		return err
	}
	if err := l.git("update-index", "-q", "--ignore-submodules", "--refresh").run(ctx); err != nil {
		return err
	}
	if err := l.checkObstacles(ctx); err != nil {
		return err
	}
	// Git knows of more obstacles, such as an edit to an assume-unchanged file.
	return l.readTree("--dry-run").with(alternates(l.repo.scratchObjects())).run(ctx)
}

func (l *landing) readTree(options ...string) *command {
	return l.git(slices.Concat([]string{"read-tree", "-m", "-u", "--no-recurse-submodules"}, options, []string{l.from, l.journal.To})...)
}

// copyIndex preserves the index's mtime, which git uses to detect racily clean entries.
func (l *landing) copyIndex(ctx context.Context) error {
	r := l.repo
	info, err := os.Stat(r.indexFile)
	if errors.Is(err, fs.ErrNotExist) {
		return l.git("read-tree", "--empty").run(ctx)
	} else if err != nil {
		return fileError(err)
	}
	data, err := os.ReadFile(r.indexFile)
	if err == nil {
		err = os.WriteFile(r.draftIndex(), data, info.Mode())
	}
	if err == nil {
		err = os.Chtimes(r.draftIndex(), info.ModTime(), info.ModTime())
	}
	return fileError(err)
}

// start sets l.from to HEAD's tree, or during a merge to the index's, and returns the unmerged paths.
func (l *landing) start(ctx context.Context) (unmerged []string, err error) {
	r := l.repo
	if l.from, err = r.treeID(ctx, l.req.Head.Commit); err != nil {
		return nil, err
	}
	index, err := r.indexTree(ctx, r.draftIndex(), l.from)
	if err != nil {
		return nil, err
	}
	for _, c := range index.Conflicts {
		unmerged = append(unmerged, c.Path)
	}
	switch {
	case l.req.Index != "" && l.req.Index != index.Tree:
		return nil, mergeChanged()
	case l.req.Index != "":
		l.from = index.Tree
	case len(unmerged) > 0:
		return nil, r.refuse("these files have unresolved conflicts", unmerged, "resolve them, then stage them", "add")
	case l.req.MergeHead != "":
		return nil, l.checkNothingStaged(ctx, index.Tree)
	}
	return unmerged, nil
}

// checkNothingStaged refuses to begin a merge over staged work, as git does:
// committing the merge would include that work, and aborting would lose it.
func (l *landing) checkNothingStaged(ctx context.Context, index OID) error {
	changes, err := l.repo.Diff(ctx, l.from, index)
	var staged []string
	for _, d := range changes {
		if !slices.Contains(l.req.Adopt, d.Path) {
			staged = append(staged, d.Path)
		}
	}
	return cmp.Or(err, l.repo.refuse("these staged changes would become part of the merge", staged, "commit them, or unstage them", "restore", "--staged"))
}

// writeFiles moves the work tree and the draft to the new tree.
func (l *landing) writeFiles(ctx context.Context) error {
	if err := l.readTree().run(ctx); err != nil || len(l.conflicts) == 0 {
		return err
	}
	staged, err := l.repo.stagedFiles(ctx, l.repo.draftIndex())
	if err != nil {
		return err
	}
	var hidden, entries []string
	for _, c := range l.conflicts {
		if c.stages() == [3]Entry{} {
			continue
		}
		if staged[c.Path].SkipWorktree {
			hidden = append(hidden, c.Path)
		}
		entries = append(entries, "0 "+l.repo.nullID()+"\t"+c.Path)
		for i, e := range c.stages() {
			if e.Exists() {
				entries = append(entries, fmt.Sprintf("%s %s %d\t%s", e.Mode, e.ID, i+1, c.Path))
			}
		}
	}
	// A sparse checkout must show a conflict, wherever it is.
	if err := l.git("checkout-index", "--ignore-skip-worktree-bits", "-z", "--stdin").input(join(hidden, "\x00")).run(ctx); err != nil {
		return err
	}
	return l.git("update-index", "-z", "--index-info").input(join(entries, "\x00")).run(ctx)
}
