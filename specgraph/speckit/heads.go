package speckit

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"ah/specgraph"
)

// Heads name the file that stands for each feature that has no spec.md, and so
// holds its number. The keys leave that number out, as a merge may change it.
type Heads map[string]string

func unnumbered(feature string) string {
	n, _ := parseName(path.Base(feature))
	return path.Join(path.Dir(feature), n.Rest)
}

// Heads picks, for each feature that has a spec.md in none of the trees, the
// Markdown file that most of them have in its folder.
func (r Roots) Heads(trees []fs.FS) (Heads, error) {
	seen := fileCounts{}
	for _, tree := range trees {
		for root := range r {
			if err := seen.add(tree, root); err != nil {
				return nil, err
			}
		}
	}
	heads := Heads{}
	for feature, files := range seen {
		if files[specFile] == 0 && len(files) > 0 {
			heads[feature] = slices.MaxFunc(slices.Sorted(maps.Keys(files)), func(a, b string) int { return files[a] - files[b] })
		}
	}
	return heads, nil
}

// fileCounts counts the trees that have a file, by feature and name.
type fileCounts map[string]map[string]int

func (c fileCounts) add(tree fs.FS, root string) error {
	if info, err := fs.Lstat(tree, root); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil
	}
	folders, err := fs.ReadDir(tree, root)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if _, ok := parseName(folder.Name()); !ok || !folder.IsDir() {
			continue
		}
		feature := path.Join(root, folder.Name())
		files, err := fs.ReadDir(tree, feature)
		if err != nil {
			return err
		}
		key := unnumbered(feature)
		if c[key] == nil {
			c[key] = map[string]int{}
		}
		for _, f := range files {
			if f.Type().IsRegular() && specgraph.IsPage(f.Name()) {
				c[key][f.Name()]++
			}
		}
	}
	return nil
}
