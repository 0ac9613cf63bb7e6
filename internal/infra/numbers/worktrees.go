package numbers

import (
	"cmp"
	"os"
	"path/filepath"

	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/layout"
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
		entries, err := a.uncommitted(w)
		if err != nil {
			a.warnUnread("in "+w.Dir, err)
		}
		for _, entry := range entries {
			claim := a.claimOf(entry, name)
			claim.Worktree = w.Dir
			claims = append(claims, claim)
		}
	}
	return claims, detached, err
}

// uncommitted returns the entries that a worktree has on disk, and its commit lacks.
func (a *Allocator) uncommitted(w git.Worktree) (entries []specgraph.Ref, err error) {
	paths, err := a.repo.Uncommitted(a.ctx, w)
	if err != nil {
		return nil, err
	}
	var changes []change
	var committed []git.File
	for _, path := range paths {
		if a.req.Layout.Class(path) != layout.Spec {
			continue
		}
		if stat, err := os.Lstat(filepath.Join(w.Dir, path)); err != nil || !stat.Mode().IsRegular() || stat.Size() > markdown.MaxBytes {
			continue
		}
		text, err := disk.ReadFile(w.Dir, path)
		if err != nil {
			return nil, err
		}
		c := change{now: git.File{Path: path, Entry: git.Entry{ID: a.repo.BlobID(string(text))}}}
		a.files[c.now] = specgraph.NewFile(a.req.Layout.Read(path, string(text)), "")
		if c.before, err = a.versions(path, w.Head.Commit); err != nil {
			return nil, err
		}
		changes, committed = append(changes, c), append(committed, c.before...)
	}
	if err := a.parse(committed); err != nil {
		return nil, err
	}
	for _, c := range changes {
		entries = append(entries, a.added(c)...)
	}
	return entries, nil
}
