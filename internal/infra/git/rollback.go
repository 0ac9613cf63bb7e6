package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// rollBack undoes the files of a landing whose index was never installed.
func (r *Repo) rollBack(ctx context.Context, j journal) error {
	head, headErr := r.Head(ctx)
	changes, diffErr := r.Diff(ctx, j.From, j.To)
	staged, stagedErr := r.stagedFiles(ctx, r.indexFile)
	if err := cmp.Or(headErr, diffErr, stagedErr); err != nil || head != (Head{j.Old, j.Branch}) {
		return err
	}
	var restore []string
	for _, d := range changes {
		file := staged[d.Path]
		stagedByUser := file.is(d.New) && !j.Merging // during a merge it may be our side of a conflict
		if stagedByUser || d.Old.Mode == ModeSubmodule && !d.New.Mode.IsRegular() {
			continue
		}
		if err := r.removeIfOurs(ctx, d); err != nil {
			return err
		}
		if d.Old.Exists() && !file.SkipWorktree {
			restore = append(restore, d.Path)
		}
	}
	return r.restoreMissing(ctx, j.From, restore)
}

// removeIfOurs removes the file at d.Path if it has the new content, or a prefix of
// it left by an interrupted write. It then removes the folders that became empty.
func (r *Repo) removeIfOurs(ctx context.Context, d Difference) error {
	if at, ok := r.firstFile(d.Path); !ok || at != d.Path || !d.New.Exists() || d.New.Mode == ModeSubmodule {
		return nil
	}
	name := r.workPath(d.Path)
	if ours, err := r.isPartOf(ctx, name, d); !ours {
		return err
	}
	if err := removeFiles(name); err != nil {
		return err
	}
	for dir := path.Dir(d.Path); dir != "." && os.Remove(r.workPath(dir)) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

func (r *Repo) isPartOf(ctx context.Context, name string, d Difference) (bool, error) {
	blob, err := r.ReadBlob(ctx, d.New.ID, NoLimit)
	if err != nil {
		return false, err
	}
	if target, err := os.Readlink(name); err == nil {
		return d.New.Mode == ModeSymlink && filepath.ToSlash(target) == blob, nil
	}
	data, err := os.ReadFile(name)
	if err != nil || strings.HasPrefix(blob, string(data)) {
		return err == nil, fileError(err)
	}
	filtered, err := r.checkedOut(ctx, d.Path, d.New.ID)
	if exitStatus(err) > 0 { // a filter that fails on this blob has not written it
		return false, nil
	}
	return err == nil && strings.HasPrefix(filtered, string(data)), err
}

// restoreMissing checks out from tree each of paths that is missing on disk.
func (r *Repo) restoreMissing(ctx context.Context, tree OID, paths []string) error {
	var free []string
	for _, path := range paths {
		if len(r.occupants(path, ModeFile)) == 0 {
			free = append(free, path)
		}
	}
	index, err := r.tempFile("index")
	if err != nil || len(free) == 0 {
		return err
	}
	git := func(args ...string) *command {
		return r.git(append([]string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"}, args...)...).index(index)
	}
	if err := git("read-tree", tree).run(ctx); err != nil {
		return err
	}
	// --force is for an empty folder in the file's place.
	return git("checkout-index", "--force", "-z", "--stdin").input(join(free, "\x00")).run(ctx)
}
