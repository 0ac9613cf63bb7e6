package format

import (
	"slices"

	"ah/linter"
)

// The rules of a merge, in addition to the linter's. Code scanning keeps its
// alerts under these names.
const (
	ruleCollision = "collision"
	ruleConflict  = "textual_conflict"
	ruleAborted   = "merge_aborted"
	ruleOverlap   = "overlap"
	ruleRepair    = "pending_repair"
)

// describeRule returns what holds if a rule finds nothing, and what to do otherwise.
func describeRule(name string) (about, help string) {
	switch name {
	case ruleCollision:
		return "the two sides of a merge do not claim the same id", "Rename one of the two with `ah rename ID NEW --commit`."
	case ruleConflict:
		return "the two sides' edits of a file can be combined", "Run `git merge`, resolve the conflict, and check again."
	case ruleAborted:
		return "every repair of a merge can be planned", "Fix the problem that the message names, and check again."
	case ruleOverlap:
		return "changes from both sides that affect the same id are reviewed", "A person reads both changes, and records the decision with `ah merge approve --reason TEXT`."
	case ruleRepair:
		return "a merge lands with its repairs", "Make the merge with `ah merge apply`."
	}
	about = "the specs and their settings can be read as they were meant"
	rules := slices.Concat(linter.Rules, linter.AdviceRules)
	if i := slices.IndexFunc(rules, func(rule *linter.Rule) bool { return rule.Name == name }); i >= 0 {
		about = rules[i].Summary
	}
	return about, "Fix the line as the message says, and run `ah lint`."
}
