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
	"ah/specgraph"
)

// Failure returns the verdict as an error with the next steps, or nil for a pass.
func Failure(r *check.Result) *aherr.Error {
	if r.Verdict == merge.Merged {
		return nil
	}
	s := nextSteps(r)
	sentences := []string{Summary(r) + "."}
	if clashes := MoreClashes(r); len(clashes) > 0 && r.Code != aherr.ApplyRequired {
		sentences = append(sentences, "Also, "+clashes[0]+".")
	}
	failure := aherr.New(r.Code, "%s", strings.Join(slices.Concat(sentences, Settings(r), []string{s.toDo().String()}), " "))
	failure.Remediation = s.commands()
	return failure
}

// Summary says in a clause why the merge has its verdict.
func Summary(r *check.Result) string {
	switch r.Code {
	case aherr.Collision:
		if c := r.Collisions[0]; c.Number != 0 && c.Ours.ID != c.Theirs.ID {
			return "id collision: " + phrase.Collision(r.Names, c) + more(len(r.Collisions)-1, "collision")
		}
		var ids []string
		for _, c := range r.Collisions {
			if c.Within == "" {
				ids = append(ids, c.ID)
			}
		}
		return "id collision: both branches added or renamed " + some(ids)
	case aherr.TextualConflict:
		return conflictSummary(r)
	case aherr.MergeAborted:
		return r.Obstacle().Error()
	case aherr.Reverification:
		return errorSummary(r)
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
		return repairSummary(r) + doubtfulSummary(r)
	}
	pass := "all checks pass on " + phrase.Read(r.Read)
	if len(r.Read) == 0 {
		pass = "no specs were read, so only Markdown links were checked"
	}
	if !r.Compared {
		pass += "; only one side has changes, so there is nothing to compare"
	}
	return pass
}

func conflictSummary(r *check.Result) string {
	if i := slices.IndexFunc(r.Conflicts, func(c merge.Conflict) bool { return c.Entry != "" }); i >= 0 {
		return "both branches added a different entry as " + r.Conflicts[i].Entry + more(len(r.Conflicts)-1, "conflict")
	}
	if !onlyCopies(r.Conflicts) {
		return "git cannot merge " + some(conflictPaths(r.Conflicts))
	}
	first := r.Conflicts[0]
	return phrase.Copy(r.Merge.IncomingTip().Name, first.From, first.Path) + ", and the edits of the two conflict" + more(len(r.Conflicts)-1, "such file")
}

// errorSummary counts the errors, and quotes the first that the merge brought.
func errorSummary(r *check.Result) string {
	all := r.Errors()
	brought := slices.DeleteFunc(slices.Clone(all), func(f merge.Finding) bool { return f.Inherited })
	text := "the merged specs have " + phrase.Count(len(all), "error")
	switch old := len(all) - len(brought); {
	case len(brought) == 0:
		return text + " from before this merge"
	case old > 0:
		text += fmt.Sprintf(", %d of them from before this merge; new", old)
	case len(all) > 1:
		text += "; the first"
	}
	return text + ": " + brought[0].Message
}

// repairSummary tells of the most important repair, and counts the others.
func repairSummary(r *check.Result) string {
	if onlyApprovals(r) {
		return "the merge is approved, but the approval is not committed yet"
	}
	repairs := slices.DeleteFunc(phrase.ByImportance(r.Repairs), func(x merge.Repair) bool { return x.Kind == merge.Record })
	if len(r.Clashes) == 0 {
		return phrase.RepairCause(r.Merge.IncomingTip().Name, repairs[0]) + more(len(repairs)-1, "repair")
	}
	others := len(repairs)
	for _, c := range r.Clashes {
		others -= 1 + c.Citations
	}
	if len(r.Clashes) > 1 {
		return phrase.Clash(r.Names, r.Clashes[0]) + more(len(r.Clashes)-1, "renumbering")
	}
	return phrase.Clash(r.Names, r.Clashes[0]) + more(others, "repair")
}

// doubtfulSummary counts the citations that no repair will change, since they are
// listed last and are the part that needs a reader.
func doubtfulSummary(r *check.Result) string {
	doubtful := slices.DeleteFunc(slices.Clone(r.Findings), func(f merge.Finding) bool { return f.Rule != merge.RuleDoubtfulCitation || f.Inherited })
	if len(doubtful) == 0 {
		return ""
	}
	return "; " + phrase.Count(len(doubtful), "doubtful citation") + " to check by hand"
}

func more(n int, noun string) string {
	if n <= 0 {
		return ""
	}
	return ", plus " + phrase.Count(n, "more "+noun)
}

// MoreClashes tells of each renumbering that the [Summary] leaves out.
func MoreClashes(r *check.Result) (clauses []string) {
	for i, c := range r.Clashes {
		if inSummary := i == 0 && r.Code == aherr.ApplyRequired; !inSummary {
			clauses = append(clauses, phrase.Clash(r.Names, c))
		}
	}
	return clauses
}

// SplitFindings separates the findings that a report lists from those that it only
// counts: the ones that were there before the merge, unless they decide its verdict.
func SplitFindings(r *check.Result) (listed, counted []merge.Finding) {
	for _, f := range r.Findings {
		if decides := f.Severity == specgraph.Error && r.Code == aherr.Reverification; decides || !f.Inherited {
			listed = append(listed, f)
		} else {
			counted = append(counted, f)
		}
	}
	return listed, counted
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

// onlyCopies reports whether git sees none of the conflicts, so that no file has markers.
func onlyCopies(conflicts []merge.Conflict) bool {
	return !slices.ContainsFunc(conflicts, func(c merge.Conflict) bool { return c.Kind != merge.ConflictCopy })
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
