package openspec

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"time"

	"ah/specgraph"
)

// ruleOpenAndArchived is the rule of a change that is in the archive and still open.
const ruleOpenAndArchived = "open_and_archived"

// Faults names the open changes that are also in the archive. It lists two folders
// for each root, and opens no file.
func (r reader) Faults(tree fs.FS) (map[string]specgraph.Problem, error) {
	faults := map[string]specgraph.Problem{}
	for root := range r.roots {
		changes := path.Join(root, "changes")
		open, err := subfolders(tree, changes)
		if err != nil {
			return nil, err
		}
		archived, err := subfolders(tree, path.Join(changes, "archive"))
		if err != nil {
			return nil, err
		}
		copies := map[string]string{}
		for _, folder := range archived {
			copies[folder], copies[withoutDate(folder)] = folder, folder
		}
		for _, name := range open {
			if copies[name] != "" {
				faults[path.Join(changes, name)] = specgraph.Problem{
					Rule: ruleOpenAndArchived, Severity: specgraph.Error,
					Message: fmt.Sprintf("the change %s is open, and is also archived as %s", name, copies[name]),
					Cure:    "delete the open folder, or rename it if it holds work that is still to be done",
				}
			}
		}
	}
	return faults, nil
}

func subfolders(tree fs.FS, dir string) (names []string, err error) {
	if info, err := fs.Lstat(tree, dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	entries, err := fs.ReadDir(tree, dir)
	for _, e := range entries {
		if e.IsDir() {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// withoutDate returns the name that an archived change had while it was open.
func withoutDate(folder string) string {
	const prefix = time.DateOnly + "-"
	if _, err := time.Parse(prefix, folder[:min(len(folder), len(prefix))]); err != nil {
		return folder
	}
	return folder[len(prefix):]
}
