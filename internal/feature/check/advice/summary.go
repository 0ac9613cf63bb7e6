// Package advice explains a checked merge: it sums up the verdict and suggests the
// commands to run next. It works from the result alone, and never runs git.
package advice

import (
	"fmt"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/report/phrase"
	"ah/merge"
	"ah/merge/overlap"
)

// Failure returns the verdict as an error with the next steps, or nil for a pass.
func Failure(r *check.Result) *aherr.Error {
	if r.Verdict == merge.Merged {
		return nil
	}
	failure := aherr.New(r.Code, "%s", strings.Join(append([]string{Summary(r) + "."}, Settings(r)...), " "))
	failure.Remediation = nextSteps(r)
	return failure
}

// Summary says in a clause why the merge has its verdict.
func Summary(r *check.Result) string {
	switch r.Code {
	case aherr.Collision:
		var ids []string
		for _, c := range r.Collisions {
			if c.Within == "" {
				ids = append(ids, c.ID)
			}
		}
		return "id collision: both branches added or renamed " + some(ids)
	case aherr.TextualConflict:
		return "git cannot merge " + some(conflictPaths(r.Conflicts))
	case aherr.MergeAborted:
		return r.Obstacle().Error()
	case aherr.Reverification:
		return "the merged specs have " + phrase.Count(len(r.Errors()), "error")
	case aherr.ReviewRequired:
		var ids []string
		for _, o := range r.Unapproved() {
			ids = append(ids, o.ID)
		}
		switch open := r.Unapproved(); {
		case slices.ContainsFunc(open, func(o merge.Overlap) bool { return !o.Why.IsAboutLine() }):
		case slices.ContainsFunc(open, func(o merge.Overlap) bool { return o.Why != merge.LostEntry }):
			return "merge=union may have gone wrong at " + some(ids)
		default:
			return "the merge lost " + some(ids)
		}
		return "both branches' changes affect " + some(ids)
	case aherr.ApplyRequired:
		return repairSummary(r)
	}
	if !r.Compared {
		return "all checks pass; the branches have not diverged, so there is nothing to compare"
	}
	return "all checks pass"
}

func repairSummary(r *check.Result) string {
	count := phrase.Count(len(r.Repairs), "repair")
	renumbered := slices.DeleteFunc(slices.Clone(r.Repairs), func(x merge.Repair) bool { return x.Kind != merge.Renumber || x.Citation })
	switch {
	case onlyApprovals(r):
		return "the merge is approved, but the approval is not committed yet"
	case len(renumbered) == 1:
		return fmt.Sprintf("%s took the same number, so %s becomes %s (%s in all)", r.Names.Of(r.Merge.Target), renumbered[0].From, renumbered[0].To, count)
	}
	return "the merge needs " + count + ", which ah merge apply will make"
}

func onlyApprovals(r *check.Result) bool {
	return !slices.ContainsFunc(r.Repairs, func(repair merge.Repair) bool { return repair.Kind != merge.Record })
}

// Settings names, in whole sentences, the settings that would change the verdict.
func Settings(r *check.Result) []string {
	where := fmt.Sprintf("in .ah/config.yaml on %s", r.Merge.TargetTip().Name)
	identical := func(c merge.Collision) bool { return c.Equal && c.Within == "" }
	isNew := func(f merge.Finding) bool { return !f.Inherited }
	stronger := func(o merge.Overlap) bool { return o.Kind != overlap.SharedDependency }
	switch {
	case r.Code == aherr.Collision && slices.ContainsFunc(r.Collisions, identical):
		return []string{"Identical definitions collide too, unless `identical_ids: allow` is set " + where + "."}
	case r.Code == aherr.Reverification && !slices.ContainsFunc(r.Errors(), isNew) && r.Config.InheritedErrors != "warn":
		return []string{"None of the errors is new; `inherited_errors: warn` " + where + " lets old ones pass."}
	case r.Code == aherr.ReviewRequired && !slices.ContainsFunc(r.Unapproved(), stronger):
		return []string{"The changes only share dependencies; `review: dependents` " + where + " lets such merges pass."}
	}
	return nil
}

func conflictPaths(conflicts []merge.Conflict) []string {
	paths := make([]string, len(conflicts))
	for i, c := range conflicts {
		paths[i] = c.Path
	}
	return paths
}

// some lists a few names, and counts the rest.
func some(names []string) string { return phrase.List(slices.Compact(names), 2) }
