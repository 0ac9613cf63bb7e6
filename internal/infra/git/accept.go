package git

import (
	"cmp"
	"context"
	"os"
	"slices"
)

// accept adds the unmerged and the adopted files to the draft index and l.from as
// they are on disk. It fails if any of them holds work that the new tree would lose.
func (l *landing) accept(ctx context.Context, unmerged []string) error {
	r := l.repo
	adopted := slices.DeleteFunc(slices.Clone(l.req.Adopt), func(path string) bool { return !exists(r.workPath(path)) })
	paths := slices.Concat(unmerged, adopted)
	if len(paths) == 0 {
		return nil
	}
	before, err := r.stagedFiles(ctx, r.draftIndex())
	if err != nil {
		return err
	}
	if err := l.git("update-index", "--add", "--remove", "-z", "--stdin").input(join(paths, "\x00")).run(ctx); err != nil {
		return err
	}
	onDisk, err := r.stagedFiles(ctx, r.draftIndex())
	if err != nil {
		return err
	}
	edited, editedErr := l.editedConflicts(ctx, unmerged, onDisk)
	stray, strayErr := r.inNoTree(ctx, adopted, onDisk, l.journal.To, l.from)
	adopted = slices.DeleteFunc(adopted, func(path string) bool { return before[path].ID == "" })
	staged, stagedErr := r.inNoTree(ctx, adopted, before, l.journal.To, l.from)
	if err := cmp.Or(editedErr, strayErr, stagedErr,
		r.refuse("these conflicted files were edited and not staged", edited, "stage your resolution, then run the command again", "add"),
		r.inTheWay(slices.Concat(stray, staged)),
	); err != nil {
		return err
	}
	changes := make([]Change, len(paths))
	for i, path := range paths {
		changes[i] = changeTo(path, Entry{Mode: onDisk[path].Mode, ID: onDisk[path].ID})
	}
	l.from, err = r.WriteTree(ctx, l.from, changes)
	return err
}

// editedConflicts returns the unmerged paths whose file is neither as git's
// merge wrote it nor as the new tree has it.
func (l *landing) editedConflicts(ctx context.Context, unmerged []string, onDisk map[string]WorkFile) ([]string, error) {
	r := l.repo
	written, err := r.find(ctx, "AUTO_MERGE", "tree")
	if err != nil {
		return nil, err
	}
	suspects, err := r.inNoTree(ctx, unmerged, onDisk, l.journal.To, cmp.Or(written, l.from))
	// Clean and smudge filters may not round-trip, so compare on disk as well.
	return slices.DeleteFunc(suspects, func(path string) bool {
		e, entryErr := r.Entry(ctx, written, path)
		data, readErr := os.ReadFile(r.workPath(path))
		if entryErr != nil || readErr != nil || !e.Mode.IsRegular() {
			return false
		}
		text, err := r.checkedOut(ctx, path, e.ID)
		return err == nil && text == string(data)
	}), err
}

// checkedOut returns the bytes that git writes to path for a blob.
func (r *Repo) checkedOut(ctx context.Context, path string, blob OID) (string, error) {
	return r.git("cat-file", "--filters", "--path="+path, blob).output(ctx)
}

// inNoTree returns the paths whose state in files, present or absent, matches none of the trees.
func (r *Repo) inNoTree(ctx context.Context, paths []string, files map[string]WorkFile, trees ...OID) ([]string, error) {
	var found []string
	for _, path := range paths {
		known := false
		for _, tree := range trees {
			e, err := r.Entry(ctx, tree, path)
			if err != nil {
				return nil, err
			}
			known = known || e.leaf().ID == files[path].ID
		}
		if !known {
			found = append(found, path)
		}
	}
	return found, nil
}
