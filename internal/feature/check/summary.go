package check

import (
	"fmt"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/merge"
	"ah/merge/overlap"
)

// Failure returns the verdict as an error with the steps that lead on, or nil for
// a pass.
func (r *Result) Failure() *aherr.Error {
	if r.Verdict == merge.Merged {
		return nil
	}
	failure := aherr.New(r.Code, "%s", strings.Join(append([]string{r.Summary() + "."}, r.Advice()...), " "))
	failure.Remediation = r.remediation()
	return failure
}

// Summary says in a clause why the merge has its verdict.
func (r *Result) Summary() string {
	switch r.Code {
	case aherr.Collision:
		var ids []string
		for _, c := range r.Collisions {
			if c.Within == "" {
				ids = append(ids, c.ID)
			}
		}
		return "the two sides collide on " + some(ids)
	case aherr.TextualConflict:
		return "git cannot merge " + some(conflictPaths(r.Conflicts))
	case aherr.MergeAborted:
		return r.Obstacle().Error()
	case aherr.Reverification:
		return "the merged specs have " + Count(len(r.Errors()), "error")
	case aherr.ReviewRequired:
		var ids []string
		for _, o := range r.Unapproved() {
			ids = append(ids, o.ID)
		}
		return "the two sides' changes meet at " + some(ids)
	case aherr.ApplyRequired:
		return "the merge must not land without " + Count(len(r.Repairs), "repair")
	}
	if !r.Compared {
		return "linted only: there is no fork point, so the two sides could not be compared"
	}
	return "the specs are sound"
}

// Unapproved returns the overlaps that still wait for a person.
func (r *Result) Unapproved() []merge.Overlap {
	pending := r.Pending()
	return slices.DeleteFunc(slices.Clone(r.Overlaps), func(o merge.Overlap) bool {
		return !slices.ContainsFunc(pending, func(review merge.Review) bool { return review.Digest == o.Digest })
	})
}

// Advice names, in whole sentences, the settings that would change the verdict.
func (r *Result) Advice() []string {
	where := fmt.Sprintf("in .ah/config.yaml on %s", r.Merge.keeper().Name)
	switch {
	case r.Code == aherr.Collision && slices.ContainsFunc(r.Collisions, func(c merge.Collision) bool { return c.Equal && c.Within == "" }):
		return []string{"Equal definitions collide too, unless `identical_ids: allow` is set " + where + "."}
	case r.Code == aherr.Reverification && !slices.ContainsFunc(r.Errors(), func(f merge.Finding) bool { return !f.Inherited }) && r.Config.InheritedErrors != "warn":
		return []string{"None of the errors is new; `inherited_errors: warn` " + where + " lets old ones pass."}
	case r.Code == aherr.ReviewRequired && !slices.ContainsFunc(r.Unapproved(), func(o merge.Overlap) bool { return o.Kind != overlap.SharedDependency }):
		return []string{"The changes only rest on the same things; `review: dependents` " + where + " lets such merges pass."}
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
func some(names []string) string {
	names = slices.Compact(names)
	switch n := len(names); {
	case n > 3:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:2], ", "), n-2)
	case n > 1:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
	return strings.Join(names, "")
}

// Count returns "1 error" or "2 errors".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
