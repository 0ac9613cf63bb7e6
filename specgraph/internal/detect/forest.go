package detect

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ah/internal/series"
)

// A forest reads the trees of a search side by side. After a read has failed it
// finds nothing more, and err says why.
type forest struct {
	trees []fs.FS
	// order lists the trees with the target first. What a file is, is decided in
	// the first of them that has it.
	order   []int
	skips   func(string) bool
	folders map[string]*folder
	fetched map[string]bool
	err     error
}

// A folder is what the trees have at one path.
type folder struct {
	in          []map[string]fs.DirEntry // by tree and name
	files, dirs []string                 // the names in any tree, in order
}

func newForest(s series.Search) *forest {
	f := &forest{trees: s.Trees, order: []int{s.Target}, skips: s.Skips, folders: map[string]*folder{}, fetched: map[string]bool{}}
	for tree := range s.Trees {
		if tree != s.Target {
			f.order = append(f.order, tree)
		}
	}
	return f
}

func (f *forest) folder(dir string) *folder {
	if known := f.folders[dir]; known != nil {
		return known
	}
	found := &folder{in: make([]map[string]fs.DirEntry, len(f.trees))}
	for tree, system := range f.trees {
		if f.err != nil || dir != "." && !f.isDir(tree, dir) {
			continue
		}
		if same := f.sameFolder(tree, dir); same < tree {
			found.in[tree] = found.in[same]
			continue
		}
		entries, err := fs.ReadDir(system, dir)
		f.fail(err)
		found.in[tree] = make(map[string]fs.DirEntry, len(entries))
		for _, e := range entries {
			name := e.Name()
			switch {
			case e.IsDir():
				found.dirs = append(found.dirs, name)
			case e.Type().IsRegular():
				found.files = append(found.files, name)
			default:
				continue
			}
			found.in[tree][name] = e
		}
	}
	found.files, found.dirs = sorted(found.files), sorted(found.dirs)
	f.folders[dir] = found
	return found
}

// sameFolder returns the first tree that is known to have a folder just as one tree has it.
func (f *forest) sameFolder(tree int, dir string) int {
	for other := range tree {
		if id := f.objectID(tree, dir); id != "" && id == f.objectID(other, dir) {
			return other
		}
	}
	return tree
}

// entry returns the file or folder that a tree has at a path, or nil.
func (f *forest) entry(tree int, file string) fs.DirEntry {
	return f.folder(path.Dir(file)).in[tree][path.Base(file)]
}

func (f *forest) isDir(tree int, dir string) bool {
	e := f.entry(tree, dir)
	return e != nil && e.IsDir()
}

// read returns the text of a file, or "" if the tree has none there.
func (f *forest) read(tree int, file string) string {
	if e := f.entry(tree, file); e == nil || e.IsDir() || f.err != nil {
		return ""
	}
	store, ok := f.trees[tree].(series.Store)
	if !ok {
		text, err := fs.ReadFile(f.trees[tree], file)
		f.fail(err)
		return string(text)
	}
	text, err := store.ReadText(file)
	// The loader knows whether a check can do without a blob, and says so.
	if !store.IsMissing(err) {
		f.fail(err)
	}
	return text
}

// contentID returns the id of a file's blob in a tree, or "" if it is not known.
func (f *forest) contentID(tree int, file string) string {
	if f.isDir(tree, file) {
		return ""
	}
	return f.objectID(tree, file)
}

// objectID is contentID for a file or a folder.
func (f *forest) objectID(tree int, file string) string {
	if store, ok := f.trees[tree].(series.Store); ok && file != "." {
		if e := f.entry(tree, file); e != nil {
			return store.ContentID(e)
		}
	}
	return ""
}

// prefetch spares a partial clone fetching the versions of some files one at a time.
func (f *forest) prefetch(files []string) {
	var ids []string
	for _, file := range files {
		for tree := range f.trees {
			if id := f.contentID(tree, file); id != "" && !f.fetched[id] {
				ids, f.fetched[id] = append(ids, id), true
			}
		}
	}
	if store, ok := f.trees[0].(series.Store); ok && len(ids) > 0 && f.err == nil {
		f.fail(store.Prefetch(ids))
	}
}

// askFirst answers a question about a file as the target has it, or else as another tree does.
func askFirst[T any](f *forest, question, file string, ask func(text string) T) T {
	tree := f.order[max(0, slices.IndexFunc(f.order, func(tree int) bool { return f.entry(tree, file) != nil }))]
	// A failure to read is in f.err already.
	answer, _ := series.Remember(f.trees[tree], question, file, f.entry(tree, file), func() (T, error) {
		text := f.read(tree, file)
		return ask(text), f.err
	})
	return answer
}

// fail keeps the first error. A tracked file may have been deleted from the disk.
func (f *forest) fail(err error) {
	if f.err == nil && !errors.Is(err, fs.ErrNotExist) {
		f.err = err
	}
}

// subfolders returns the folders in dir that may hold the repository's own entries.
func (f *forest) subfolders(dir string) (dirs []string) {
	for _, name := range f.folder(dir).dirs {
		if sub := path.Join(dir, name); !exampleFolders.has(name) && !f.skips(sub) {
			dirs = append(dirs, sub)
		}
	}
	return dirs
}

// isHidden reports whether a walk from the root would not come to a file.
func (f *forest) isHidden(file string) bool {
	for at := file; at != "."; at = path.Dir(at) {
		if f.skips(at) {
			return true
		}
	}
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), exampleFolders.has)
}

func (f *forest) walk(dir string, visit func(dir string)) {
	visit(dir)
	for _, sub := range f.subfolders(dir) {
		f.walk(sub, visit)
	}
}

// spread returns, in order, start and the folders that can be reached from it by
// steps to a parent, child or sibling for which belongs is true.
func (f *forest) spread(start string, belongs func(dir string) bool) []string {
	found, seen, listed := []string{start}, map[string]bool{start: true}, map[string]bool{}
	for i := 0; i < len(found); i++ {
		for _, dir := range []string{found[i], path.Dir(found[i])} {
			if listed[dir] {
				continue
			}
			listed[dir] = true
			for _, next := range append(f.subfolders(dir), dir) {
				if !seen[next] && belongs(next) {
					found = append(found, next)
				}
				seen[next] = true
			}
		}
	}
	slices.Sort(found)
	return found
}
