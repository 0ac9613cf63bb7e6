package speckit

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/entries"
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
	seen := entries.FileCounts{}
	for root := range r {
		err := seen.Add(trees, path.Join(series.Quote(root), "[0-9]*"), func(file string) (key, name string, ok bool) {
			_, ok = parseName(path.Base(path.Dir(file)))
			return unnumbered(path.Dir(file)), path.Base(file), ok && specgraph.IsPage(file)
		})
		if err != nil {
			return nil, err
		}
	}
	heads := Heads{}
	for feature, files := range seen {
		if files[specFile] == 0 {
			heads[feature] = slices.MaxFunc(slices.Sorted(maps.Keys(files)), func(a, b string) int { return files[a] - files[b] })
		}
	}
	return heads, nil
}
