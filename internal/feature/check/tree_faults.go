package check

import (
	"maps"
	"slices"

	"ah/linter"
	"ah/specgraph"
)

// treeFaults returns the faults of the merged tree that no single file shows, and
// that the target does not have. One that the incoming side has by itself only warns.
func (r *run) treeFaults() (found []linter.Finding, err error) {
	trees, err := r.trees(r.merge)
	if err != nil {
		return nil, err
	}
	merged, err := r.set.Faults(trees[3])
	if err != nil || len(merged) == 0 {
		return nil, err
	}
	var tips [2]map[string]specgraph.Problem
	for s := range tips {
		if tips[s], err = r.set.Faults(trees[1+s]); err != nil {
			return nil, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(merged)) {
		if _, old := tips[r.merge.Target][path]; old {
			continue
		}
		fault := merged[path]
		if _, own := tips[r.merge.Target.Other()][path]; own {
			fault.Severity = specgraph.Warning
		}
		found = append(found, linter.Finding{
			Rule: fault.Rule, Severity: fault.Severity, ID: path, Location: specgraph.Location{Path: path}, Message: fault.Message, Cure: fault.Cure,
		})
	}
	return found, nil
}
