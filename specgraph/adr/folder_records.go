package adr

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"ah/specgraph/internal/entries"
)

// folderRecords name the page that stands for each record that is a folder. The
// keys leave the number out, as a merge may change it.
type folderRecords map[string]string

// parseFolder reads the name of a folder that is numbered as records are, and returns its key.
func parseFolder(folder string) (n name, key string, ok bool) {
	n, ok = parseName(folder + ".md")
	ok = ok && entries.HoldsNumber(n.Name) && isNamedAsRecord(path.Base(folder)) && !IsTemplate(folder+".md")
	return n, path.Join(path.Dir(folder), n.Prefix+"{n}"+n.Rest), ok
}

// holds returns the name of the record that a file stands for, if that is its folder.
func (r folderRecords) holds(file string) (name, bool) {
	if len(r) == 0 {
		return name{}, false
	}
	n, key, ok := parseFolder(path.Dir(file))
	return n, ok && entries.IsHead(file, r[key])
}

// find adds the folders beside Markdown records that have a page such as a README.
// One that has a record's number in the first tree that has it holds only that
// record's images and notes.
func (r folderRecords) find(folders Folders, trees []fs.FS) error {
	seen, areAssets := map[string]bool{}, map[string]bool{}
	for _, tree := range trees {
		for root, reach := range folders {
			if reach != Deep || isFlat(tree, root) {
				continue
			}
			files, records, err := numberedIn(tree, root, folders)
			if err != nil {
				return err
			}
			for folder, names := range files {
				n, key, _ := parseFolder(folder)
				beside := records[n.sequence(path.Dir(folder))]
				if !seen[folder] && slices.Contains(beside, n.Number()) {
					areAssets[key] = true
				}
				if head := entries.Head(folder, names); r[key] == "" && head != "" && len(beside) > 0 {
					r[key] = head
				}
				seen[folder] = true
			}
		}
	}
	for key := range areAssets {
		delete(r, key)
	}
	return nil
}

// numberedIn returns, from below root, the names of the files in each numbered
// folder, and the numbers of the records in each sequence.
func numberedIn(tree fs.FS, root string, folders Folders) (files map[string][]string, records topics, err error) {
	files, records = map[string][]string{}, topics{}
	err = walkFiles(tree, root, func(file string) {
		dir := path.Dir(file)
		if n, _ := parseName(file); folders.IsRecord(file) && entries.HoldsNumber(n.Name) {
			records[n.sequence(dir)] = append(records[n.sequence(dir)], n.Number())
		} else if _, _, ok := parseFolder(dir); ok {
			files[dir] = append(files[dir], path.Base(file))
		}
	})
	return files, records, err
}

// isFlat reports whether a tree is known to have no folder below root. Most record
// folders have none, and then their files need not be looked at.
func isFlat(tree fs.FS, root string) bool {
	listed, err := fs.ReadDir(tree, root)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(listed, fs.DirEntry.IsDir)
}

// walkFiles visits the regular files below root, which a tree need not have.
func walkFiles(tree fs.FS, root string, visit func(file string)) error {
	if info, err := fs.Lstat(tree, root); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // only another tree has the folder
	}
	return fs.WalkDir(tree, root, func(file string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() {
			visit(file)
		}
		return err
	})
}
