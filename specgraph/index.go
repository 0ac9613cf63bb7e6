package specgraph

import (
	"slices"
	"strings"
	"sync"
)

// An index finds files by path and by key. Every list in it is sorted by path.
type index struct {
	files     []*File
	byPath    map[string]*File
	providers map[string][]*File
	cites     func() citeTable
}

// manyFiles is the count from which it pays to index the cites on another core.
const manyFiles = 2000

func newIndex(files []*File) *index {
	x := &index{files: slices.Clone(files), byPath: make(map[string]*File, len(files)), providers: make(map[string][]*File, len(files))}
	slices.SortFunc(x.files, byPath)
	x.cites = sync.OnceValue(func() citeTable { return newCiteTable(x.files) })
	if len(files) >= manyFiles {
		go x.cites()
	}
	for i, f := range x.files {
		x.byPath[f.Path] = f
		for _, key := range f.keys.Provides {
			if others, ok := x.providers[key]; ok {
				x.providers[key] = append(others, f)
			} else {
				x.providers[key] = x.files[i : i+1 : i+1] // most keys have one file
			}
		}
	}
	return x
}

func byPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }
