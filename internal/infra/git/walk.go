package git

import (
	"context"
	"path"
)

// A File is a tree entry other than a folder, with its full path.
type File struct {
	Path string
	Entry
}

// Walk returns the files, symlinks and submodules under dir in tree, depth first
// and by name, or none if dir is not a folder. It neither reads nor returns a file
// or folder below dir for which skip returns true. skip may be nil.
func (r *Repo) Walk(ctx context.Context, tree OID, dir string, skip func(File) bool) ([]File, error) {
	dir = path.Clean(dir)
	start, err := r.Entry(ctx, tree, dir)
	if err != nil {
		return nil, err
	}
	// Folders are read one level at a time, to avoid a round trip for each.
	kept := map[string][]File{}
	for level := []File{{dir, Entry{Mode: ModeTree, ID: start.subtree()}}}; len(level) > 0; {
		if err := r.readAhead(ctx, level); err != nil {
			return nil, err
		}
		var next []File
		for _, folder := range level {
			entries, err := r.Tree(ctx, folder.ID)
			if err != nil {
				return nil, err
			}
			var within []File
			for _, e := range entries {
				if f := (File{child(folder.Path, e.Name), e}); skip == nil || !skip(f) {
					if within = append(within, f); e.Mode == ModeTree {
						next = append(next, f)
					}
				}
			}
			kept[folder.Path] = within
		}
		level = next
	}
	return flatten(nil, kept, dir), nil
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

// readAhead memoises the folders' trees. One that cannot be read is left for
// [Repo.Tree] to report.
func (r *Repo) readAhead(ctx context.Context, folders []File) error {
	var ids []OID
	for _, f := range folders {
		if _, known := r.trees.Load(f.ID); !known && f.ID != "" {
			ids = append(ids, f.ID)
		}
	}
	if len(ids) < worthABatch {
		return nil
	}
	return r.batch.readMany(ctx, ids, func(id OID, o object) {
		if entries, ok := parseTree(o.data, len(id)/2); ok && o.kind == "tree" {
			r.trees.Store(id, entries)
		}
	})
}
