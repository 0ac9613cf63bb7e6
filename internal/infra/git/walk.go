package git

import (
	"context"
	"path"
	"slices"
)

// A File is a tree entry other than a folder, with its full path.
type File struct {
	Path string
	Entry
}

// Walk returns the files, symlinks and submodules under dir in tree, depth first
// and by name, or none if dir is not a folder. It neither reads nor returns a file
// or folder below dir for which skip returns true. skip may be nil.
// It is asked about the root's entries first, then about theirs, and so on.
func (r *Repo) Walk(ctx context.Context, tree OID, dir string, skip func(File) bool) ([]File, error) {
	dir = path.Clean(dir)
	start, err := r.Entry(ctx, tree, dir)
	if err != nil {
		return nil, err
	}
	// Folders are read one level at a time, to avoid a round trip for each.
	kept, total := map[string][]File{}, 0
	var within []File
	for level := []File{{dir, Entry{Mode: ModeTree, ID: start.subtree()}}}; len(level) > 0; {
		var ids []OID
		for _, folder := range level {
			ids = append(ids, folder.ID)
		}
		if err := r.readAhead(ctx, ids); err != nil {
			return nil, err
		}
		var next []File
		for _, folder := range level {
			entries, err := r.Tree(ctx, folder.ID)
			if err != nil {
				return nil, err
			}
			within = within[:0]
			for _, e := range entries {
				if f := (File{child(folder.Path, e.Name), e}); skip == nil || !skip(f) {
					if within = append(within, f); e.Mode == ModeTree {
						next = append(next, f)
					}
				}
			}
			kept[folder.Path], total = slices.Clone(within), total+len(within)
		}
		level = next
	}
	return flatten(slices.Grow([]File(nil), total), kept, dir), nil
}

func flatten(files []File, kept map[string][]File, dir string) []File {
	for _, f := range kept[dir] {
		if f.Mode == ModeTree {
			files = flatten(files, kept, f.Path)
		} else {
			files = append(files, f)
		}
	}
	return files
}

// readAhead memoises some trees. One that cannot be read is left for [Repo.Tree] to report.
func (r *Repo) readAhead(ctx context.Context, ids []OID) error {
	ids = slices.DeleteFunc(ids, func(id OID) bool {
		_, isRead := r.trees.Load(id)
		_, isCommit := r.commits.Load(id)
		return isRead || isCommit || !IsID(id)
	})
	if len(ids) < worthABatch {
		return nil
	}
	return r.batch.readMany(ctx, ids, func(id OID, o object) {
		if entries, ok := parseTree(o.data, len(id)/2); ok && o.kind == "tree" {
			r.trees.Store(id, entries)
		}
	})
}
