package check

import (
	"io/fs"
	"slices"

	"ah/internal/infra/disk"
	"ah/merge"
	"ah/specgraph/speckit"
)

// MoveWarnings names the untracked settings, in the work tree at root, that go stale
// when the id from becomes to. rewritten reports whether the move itself edits a file.
func MoveWarnings(root, from, to string, rewritten func(path string) bool) []string {
	warning := speckit.StaleActiveFeature(from, to, func(file string) ([]byte, error) {
		if root == "" || rewritten(file) {
			return nil, fs.ErrNotExist
		}
		return disk.ReadFile(root, file)
	})
	if warning == "" {
		return nil
	}
	return []string{warning}
}

// renumberingWarnings returns the [MoveWarnings] of what a merge renumbers.
func (c *Checker) renumberingWarnings(report *merge.Report) (warnings []string) {
	rewritten := func(path string) bool {
		return slices.ContainsFunc(report.Repairs, func(r merge.Repair) bool { return r.Path == path })
	}
	for _, r := range report.Repairs {
		if r.Kind == merge.Renumber && !r.Citation {
			warnings = append(warnings, MoveWarnings(c.Repo.Root(), r.From, r.To, rewritten)...)
		}
	}
	return warnings
}
