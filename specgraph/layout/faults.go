package layout

import (
	"io/fs"
	"maps"

	"ah/internal/format"
	"ah/specgraph"
)

// Faults returns the faults of a tree that no single file shows, by the path at fault.
func (l *Layout) Faults(tree fs.FS) (map[string]specgraph.Problem, error) {
	all := map[string]specgraph.Problem{}
	for _, f := range l.formats.on {
		if checker, ok := f.Reader.(format.TreeChecker); ok {
			found, err := checker.Faults(tree)
			if err != nil {
				return nil, err
			}
			maps.Copy(all, found)
		}
	}
	maps.DeleteFunc(all, func(path string, _ specgraph.Problem) bool { return l.ignores(path) })
	return all, nil
}
