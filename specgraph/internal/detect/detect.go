// Package detect finds the numbered series of a repository that has not declared
// them. A series that is not there costs more than one that is missed, so every
// rule here asks for evidence that the numbers are ids.
//
// A search starts at the folders that changed, and spreads to each neighbouring
// folder that has entries of the same kind. Being a neighbour is mutual, so it
// arrives at the same series whichever of its files changed.
package detect

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"ah/internal/series"
	"ah/specgraph"
)

// Series returns the series that a search finds, in a fixed order.
func Series(search series.Search) ([]series.Series, error) {
	if len(search.Trees) == 0 {
		return nil, nil
	}
	if search.Target < 0 || search.Target >= len(search.Trees) {
		return nil, fmt.Errorf("detect numbered series: the target is tree %d of %d", search.Target, len(search.Trees))
	}
	d := &detector{
		Search: search, forest: newForest(search),
		groups: map[string][]*group{}, pages: map[version]*page{},
	}
	dirs, pages := d.startingPoints()
	d.prefetch(pages)
	found := d.pathSeries(dirs)
	cites := slices.Clone(search.Cites)
	for _, s := range found {
		cites = append(cites, s.Cite...)
	}
	found = append(found, d.idSeries(pages, cites)...)
	found = append(found, d.sectionSeries(pages)...)
	if d.err != nil {
		return nil, fmt.Errorf("detect numbered series: %w", d.err)
	}
	for i := range found {
		found[i].Origin = series.Detected
	}
	slices.SortStableFunc(found, func(a, b series.Series) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), slices.Compare(a.Path, b.Path), slices.Compare(a.Files, b.Files))
	})
	return found, nil
}

// A detector holds what one search has read so far.
type detector struct {
	series.Search
	*forest
	groups map[string][]*group // by folder
	pages  map[version]*page
}

// startingPoints returns the folders whose names, and the Markdown files whose
// lines, may be entries.
func (d *detector) startingPoints() (dirs, pages []string) {
	if d.Near == nil {
		d.walk(".", func(dir string) {
			dirs = append(dirs, dir)
			pages = append(pages, d.pagesIn(dir)...)
		})
		return dirs, pages
	}
	above := map[string]bool{}
	for _, file := range d.Near {
		if !fs.ValidPath(file) || d.isHidden(file) {
			continue
		}
		if mayDefine(file) {
			pages = append(pages, file)
		}
		for dir := file; dir != "."; {
			dir = path.Dir(dir)
			above[dir] = true
		}
	}
	slices.Sort(pages)
	return slices.Sorted(maps.Keys(above)), pages
}

// pagesIn returns the files of a folder whose lines may be entries.
func (d *detector) pagesIn(dir string) (pages []string) {
	for _, name := range d.folder(dir).files {
		if file := path.Join(dir, name); mayDefine(file) && !d.Skips(file) {
			pages = append(pages, file)
		}
	}
	return pages
}

// mayDefine is false for a template, whose ids are examples, and for a changelog,
// whose ids are those of the work that it lists.
func mayDefine(file string) bool {
	return specgraph.IsPage(file) && !citingFileWords.hasAny(words(stem(path.Base(file))))
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// sorted returns the distinct strings of a list, in order.
func sorted(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
