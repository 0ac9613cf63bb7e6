package adr

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"ah/internal/series"
	"ah/specgraph/internal/entries"
	"ah/specgraph/markdown"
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
// record's images and notes, unless its page is another record.
func (r folderRecords) find(folders Folders, own ownFolders, trees []fs.FS) error {
	seen, areAssets := map[string]bool{}, map[string]bool{}
	for _, tree := range trees {
		for root := range folders {
			if isFlat(tree, root) {
				continue
			}
			files, records, err := numberedIn(tree, root, folders, own)
			if err != nil {
				return err
			}
			for folder, names := range files {
				n, key, _ := parseFolder(folder)
				beside, head := records[n.sequence(path.Dir(folder))], entries.Head(folder, names)
				if !seen[folder] && slices.ContainsFunc(beside, func(other name) bool { return other.Number() == n.Number() }) {
					isRecord, err := isAnotherRecord(tree, folder, names, beside)
					if err != nil {
						return err
					}
					areAssets[key] = areAssets[key] || !isRecord
				}
				if r[key] == "" && head != "" && len(beside) > 0 {
					r[key] = head
				}
				seen[folder] = true
			}
		}
	}
	maps.DeleteFunc(r, func(key, _ string) bool { return areAssets[key] || own.has(key) })
	return nil
}

// isAnotherRecord reports whether a folder, which has some files, is not named after
// the record beside it that has its number, and has a page named or written as a record is.
func isAnotherRecord(tree fs.FS, folder string, files []string, beside []name) (bool, error) {
	n, _, _ := parseFolder(folder)
	head := entries.Head(folder, files)
	i := slices.IndexFunc(files, func(file string) bool { return entries.IsHead(path.Join(folder, file), head) })
	if i < 0 || slices.ContainsFunc(beside, func(other name) bool {
		return other.Number() == n.Number() && (n.Rest == "" || strings.HasPrefix(n.Rest+"-", other.Rest+"-"))
	}) {
		return false, nil
	}
	if entries.Stem(files[i]) == path.Base(folder) {
		return true, nil
	}
	text, err := fs.ReadFile(tree, path.Join(folder, files[i]))
	return isWrittenAsRecord(markdown.Parse(string(text))), err
}

// numberedIn returns, from below root, the names of the files in each numbered
// folder, and those of the records in each sequence.
func numberedIn(tree fs.FS, root string, folders Folders, own ownFolders) (files map[string][]string, records map[string][]name, err error) {
	files, records = map[string][]string{}, map[string][]name{}
	enters := func(dir string) bool {
		n, _, ok := parseFolder(dir)
		return folders[root] == Deep || ok && path.Dir(dir) == root && (folders[root] != Prefixed || n.Prefix != "")
	}
	err = walkFiles(tree, root, enters, func(file string) {
		dir := path.Dir(file)
		if n, _ := parseName(file); (folders.IsRecord(file) || own.holds(file)) && entries.HoldsNumber(n.Name) {
			sequence := n.sequence(path.Dir(series.PathOf(entries.Stem(file))))
			records[sequence] = append(records[sequence], n)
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

// walkFiles visits the regular files in root, which a tree need not have, and in the
// folders below it that enters accepts.
func walkFiles(tree fs.FS, root string, enters func(dir string) bool, visit func(file string)) error {
	if info, err := fs.Lstat(tree, root); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // only another tree has the folder
	}
	return fs.WalkDir(tree, root, func(file string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() {
			visit(file)
		} else if err == nil && e.IsDir() && file != root && !enters(file) {
			return fs.SkipDir
		}
		return err
	})
}
