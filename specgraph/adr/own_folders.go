package adr

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"ah/internal/series"
	"ah/specgraph/internal/entries"
)

// ownFolders are the folders that each hold one record, as "0002-quay/0002-quay.md" does,
// outside a folder that is named for records. Such a record is in the sequence of the folder
// above. Unlike one of the [folderRecords], it has its page's id, which approval digests hold.
// They are listed by the folder above, and then by the key that [parseFolder] gives.
type ownFolders map[string]map[string]bool

func (o ownFolders) has(key string) bool { return o[path.Dir(key)][key] }

// holds reports whether a file is the record of such a folder.
func (o ownFolders) holds(file string) bool {
	if len(o) == 0 || !isOwnPage(file) {
		return false
	}
	_, key, ok := parseFolder(path.Dir(file))
	return ok && o.has(key)
}

func isOwnPage(file string) bool {
	_, ok := parseName(file)
	return ok && series.PathOf(entries.Stem(file)) == path.Dir(file)
}

// find looks in and beside the folders that were found, as a check finds only those that changed.
func (o ownFolders) find(folders Folders, trees []fs.FS) error {
	parents := map[string]bool{}
	for dir := range folders {
		if _, _, ok := parseFolder(dir); ok {
			dir = path.Dir(dir)
		}
		if reach, _ := folders.reach(dir); reach != Deep {
			parents[dir] = true
		}
	}
	for parent := range parents {
		for _, tree := range trees {
			if err := o.findIn(tree, parent); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o ownFolders) findIn(tree fs.FS, parent string) error {
	if info, err := fs.Lstat(tree, parent); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil // only another tree has the folder
	}
	listed, err := fs.ReadDir(tree, parent)
	if err != nil {
		return err
	}
	for _, e := range listed {
		folder := path.Join(parent, e.Name())
		_, key, ok := parseFolder(folder)
		if !e.IsDir() || !ok || o.has(key) || ByName(folder) == Deep {
			continue
		}
		files, err := fs.ReadDir(tree, folder)
		if err != nil {
			return err
		}
		files = slices.DeleteFunc(slices.Clone(files), func(f fs.DirEntry) bool { return !isOwnPage(path.Join(folder, f.Name())) })
		reach, err := Probe(tree, folder, files)
		if err != nil {
			return err
		}
		if reach == None {
			continue
		}
		if o[parent] == nil {
			o[parent] = map[string]bool{}
		}
		o[parent][key] = true
	}
	return nil
}

// parents returns the record folders, with those that hold one of o.
func (o ownFolders) parents(folders Folders) map[string]bool {
	dirs := map[string]bool{}
	for dir := range folders {
		if _, key, _ := parseFolder(dir); !o.has(key) {
			dirs[dir] = true
		}
	}
	for parent := range o {
		dirs[parent] = true
	}
	return dirs
}
