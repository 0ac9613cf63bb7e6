package phrase

import (
	"cmp"
	"fmt"

	"ah/internal/infra/git"
	"ah/merge"
	"ah/merge/overlap"
	"ah/specgraph"
)

// Collision says why the two sides' uses of an id conflict.
func Collision(names Names, c merge.Collision) string {
	switch {
	case c.Cause == overlap.RenamedTwice:
		return fmt.Sprintf("%s renamed %s to %s, and %s renamed it to %s", names.Ours, c.ID, c.Ours.ID, names.Theirs, c.Theirs.ID)
	case c.Cause == overlap.RenamedOnto:
		return fmt.Sprintf("after a rename, %s means one thing on %s and another on %s", c.ID, names.Ours, names.Theirs)
	case c.Ours.ID != c.Theirs.ID && c.Number != 0:
		return fmt.Sprintf("%s added %s and %s added %s, which both have the number %d", names.Ours, c.Ours.ID, names.Theirs, c.Theirs.ID, c.Number)
	case c.Equal:
		return fmt.Sprintf("%s and %s each added %s, with the same text", names.Ours, names.Theirs, c.ID)
	}
	return fmt.Sprintf("%s and %s each added %s, so a link to it could mean either", names.Ours, names.Theirs, c.ID)
}

// Conflict says why a file is left to a person. Where it has open hunks, their
// reasons say more.
func Conflict(c merge.Conflict) string {
	if c.Kind == merge.ConflictCopy {
		return "its edits conflict with those of its copy"
	}
	if c.Entry != "" {
		return "each side added a different entry with this number, so one of them needs another"
	}
	if len(c.Hunks) > 0 {
		return "the two sides' edits cannot be combined"
	}
	return "git reports a conflict: " + cmp.Or(gitConflicts[git.ConflictKind(c.Kind)], "the two versions cannot be merged")
}

var gitConflicts = map[git.ConflictKind]string{
	git.ConflictContent:      "both sides changed the same lines",
	git.ConflictAddAdd:       "both sides added the file",
	git.ConflictModifyDelete: "one side changed the file, and the other deleted it",
	git.ConflictBinary:       "both sides changed a binary file",
	git.ConflictMode:         "the sides disagree on the file's type or mode",
	git.ConflictRename:       "one side moved the file, and the other made a conflicting change",
	git.ConflictDirectory:    "a folder and a file have the same path, or a folder was moved",
	git.ConflictSubmodule:    "the sides point the submodule at different commits",
}

// OldFaults counts the findings that a report leaves out, as the merge did not bring them.
func OldFaults(findings []merge.Finding) string {
	errors := 0
	for _, f := range findings {
		if f.Severity == specgraph.Error {
			errors++
		}
	}
	var counts []string
	if errors > 0 {
		counts = append(counts, Count(errors, "error"))
	}
	if warnings := len(findings) - errors; warnings > 0 {
		counts = append(counts, Count(warnings, "warning"))
	}
	return List(counts, len(counts)) + " from before this merge, hidden without --all"
}

// NotCompared qualifies the verdict on a merge that has no fork point.
const NotCompared = "Only one side has changes, so the result was checked by itself."

// Inherited is said of a finding that the merge did not bring.
const Inherited = "inherited: it was there before this merge"
