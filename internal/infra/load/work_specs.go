package load

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// DefinesIDs reports whether a file, which may be nil, is a spec or holds numbered entries.
func DefinesIDs(f *specgraph.File) bool {
	if f == nil || f.Guest {
		return false
	}
	// Its keys mostly tell, which spares parsing it.
	isCounted := slices.ContainsFunc(f.Keys().Counts, func(c specgraph.Count) bool { return c.Kind != "changelog" })
	return isCounted || f.IsSpec() || len(f.Doc().Entries) > 0
}

// SpecsAmong returns those of the paths that are specs on disk, and reads no others.
// A path that ends with a slash stands for the files below it.
func (f *Folder) SpecsAmong(opts layout.Options, paths []string) (specs []string, err error) {
	named := map[string]bool{}
	for _, p := range paths {
		named[strings.TrimSuffix(p, "/")] = true
	}
	files := slices.DeleteFunc(slices.Clone(f.files), func(file git.File) bool {
		for p := file.Path; p != "."; p = path.Dir(p) {
			if named[p] {
				return false
			}
		}
		return true
	})
	near := make([]string, len(files))
	for i, file := range files {
		near[i] = file.Path
	}
	l, err := layout.Detect(opts, []fs.FS{f.listing()}, near)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if l.Class(file.Path) != layout.Spec {
			continue
		}
		// One that cannot be read may well be a spec.
		if read, err := f.file(l, file); err != nil || DefinesIDs(read) {
			specs = append(specs, file.Path)
		}
	}
	return specs, nil
}
