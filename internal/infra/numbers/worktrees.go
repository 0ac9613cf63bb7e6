package numbers

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// readWorktrees returns the claims of the clone's uncommitted files, and a stand-in
// branch for each worktree that is on none.
func (a *Allocator) readWorktrees() (claims []Claim, detached []git.Branch, err error) {
	if !a.req.Worktrees {
		return nil, nil, nil
	}
	all, err := a.repo.Worktrees(a.ctx)
	for _, w := range all {
		name := cmp.Or(w.Head.Branch, git.Short(w.Head.Commit))
		if w.Head.Branch == "" && w.Head.Commit != "" {
			detached = append(detached, git.Branch{Name: name, Commit: w.Head.Commit})
		}
		changes, err := a.uncommitted(w, name)
		if err != nil {
			a.warnUnread("in "+w.Dir, err)
		}
		for _, claim := range a.claimsIn(changes, name, w.Head.Commit) {
			claim.Worktree = w.Dir
			claims = append(claims, claim)
		}
	}
	return claims, detached, err
}

// uncommitted returns, parsed, the specs that a worktree has changed on disk.
func (a *Allocator) uncommitted(w git.Worktree, branch string) (changes []change, err error) {
	paths, err := a.repo.Uncommitted(a.ctx, w)
	if err != nil {
		return nil, err
	}
	var committed []git.File
	fork := sync.OnceValues(func() (git.OID, error) { return a.forkOf(w.Head.Commit) })
	for _, path := range paths {
		readAt, err := a.pathsOf(path, fork)
		if err != nil {
			return nil, err
		}
		found, err := a.changesAt(git.File{Path: path}, path, readAt, w.Head.Commit)
		if err != nil {
			return nil, err
		}
		a.noteStray(stray{File: git.File{Path: path}, branch: branch, tip: w.Head.Commit, worktree: w.Dir})
		for _, c := range found {
			now, ok, err := a.parseUncommitted(w.Dir, path, c.now.Path)
			if err != nil {
				return nil, err
			}
			if c.now = now; ok {
				changes, committed = append(changes, c), append(committed, c.before...)
			}
		}
	}
	if err := a.parse(committed); err != nil {
		return nil, err
	}
	return changes, nil
}

// parseUncommitted reads a worktree's file into a.files, as if it were at the path readAt.
// ok is false if there is no such file, or it is too large.
func (a *Allocator) parseUncommitted(dir, path, readAt string) (f git.File, ok bool, err error) {
	stat, err := lstat(dir, path)
	if stat == nil || !stat.Mode().IsRegular() || stat.Size() > markdown.MaxBytes {
		return f, false, err
	}
	text, err := disk.ReadFile(dir, path)
	if err != nil {
		return f, false, err
	}
	f.Path, f.ID = readAt, a.repo.BlobID(string(text))
	a.files[f] = specgraph.NewFile(a.req.Layout.Read(readAt, string(text)), "")
	return f, true, nil
}

// lstat returns nil if a worktree has nothing at a path.
func lstat(dir, path string) (fs.FileInfo, error) {
	stat, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(path)))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return stat, err
}
