package probe

import (
	"fmt"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
	"ah/merge"
)

// Summary describes the probe's result in one clause.
func (r *Result) Summary() string {
	if len(r.Pairs) == 0 && r.specsOnly {
		return "too few unmerged branches change specs, so there is no pair to check"
	}
	if len(r.Pairs) == 0 {
		return "no branch would change the default branch, so there is no pair to check"
	}
	count := map[merge.Verdict]int{}
	clashing := 0
	for _, pair := range r.Pairs {
		count[pair.Verdict]++
		clashing += min(len(pair.Clashes), 1)
	}
	text := fmt.Sprintf("%d of %s passed", count[merge.Merged], phrase.Count(len(r.Pairs), "pair"))
	if clashing > 0 {
		text += fmt.Sprintf("; in %d both branches took the same number", clashing)
	}
	if n := count[check.Unavailable]; n > 0 {
		text += fmt.Sprintf("; %d could not be probed", n)
	}
	return text
}

// RecheckSummary says in one clause how the result compares with the saved one.
func (r *Result) RecheckSummary() string {
	count := map[Status]int{}
	for _, pair := range r.Recheck.Pairs {
		count[pair.Status]++
	}
	pairs := phrase.Count(count[r.Recheck.Status], "pair")
	switch r.Recheck.Status {
	case TreeDiffers:
		text := "the same commits and configuration give a different tree for " + pairs
		if was := r.Recheck.SavedGitVersion; was != r.GitVersion {
			text += fmt.Sprintf("; git was %s then, and is %s now", was, r.GitVersion)
		}
		return text
	case ConfigChanged:
		if count[ConfigChanged] == 0 {
			return "the merge configuration has changed since the result was saved, though no tree has"
		}
		return "the merge configuration has changed since the result was saved, and with it the tree of " + pairs
	case VerdictDiffers:
		return "the trees are as saved, but not the verdict on " + pairs
	case NotCompared:
		return pairs + " could not be compared with the saved result"
	default:
		return "every tree and verdict is as saved"
	}
}

// Failure returns nil if every pair is merged and matches the saved result, if there is one.
func (r *Result) Failure() *aherr.Error {
	if r.Recheck != nil && r.Recheck.Status != Reproduced {
		return r.recheckFailure()
	}
	checked := slices.IndexFunc(r.Pairs, func(p Pair) bool { return p.Verdict != merge.Merged && p.Verdict != check.Unavailable })
	if clashing := slices.IndexFunc(r.Pairs, func(p Pair) bool { return p.Verdict != merge.Merged && len(p.Clashes) > 0 }); clashing >= 0 {
		checked = clashing
	}
	unchecked := slices.IndexFunc(r.Pairs, func(p Pair) bool { return p.Verdict == check.Unavailable })
	if checked < 0 && unchecked < 0 {
		return nil
	}
	failure := aherr.New(aherr.ProbeFailed, "%s", r.Summary())
	if checked >= 0 {
		failure = failure.Hint(r.checkCommand(r.Pairs[checked]), "see the full report for a pair that did not pass")
	}
	if unchecked >= 0 {
		failure = failure.Hint(r.checkCommand(r.Pairs[unchecked]), "run a separate check on a pair that could not be probed")
	}
	return failure
}

func (r *Result) recheckFailure() *aherr.Error {
	failure := aherr.New(aherr.ProbeFailed, "%s", r.RecheckSummary())
	if r.Recheck.Status == ConfigChanged {
		failure.Code = aherr.ProbeConfigChanged
		failure = failure.Hint("git config --show-origin --get-regexp '^(merge|diff)[.]'", "compare these settings, and each .gitattributes, with those of the saved run")
	} else {
		pair := r.Pairs[slices.IndexFunc(r.Recheck.Pairs, func(p Rechecked) bool { return p.Status == r.Recheck.Status })]
		if r.Recheck.Status == TreeDiffers {
			failure.Code = aherr.ProbeTreeDiffers
		}
		failure = failure.Hint(r.checkCommand(pair), "see that pair in full")
	}
	return failure.Hint(aherr.Command(append([]string{"ah", "merge", "probe", "--json", "--"}, r.Branches...)...), "probe the branches as they are now")
}

func (r *Result) checkCommand(pair Pair) string {
	a, b := pair.A, pair.B
	if r.Recheck != nil || strings.HasPrefix(b, "-") {
		a, b = git.Short(pair.ACommit), git.Short(pair.BCommit)
	}
	words := []string{"ah", "merge", "check", b, "--into", a}
	if r.ConfigFile != "" {
		words = append(words, "--config", r.ConfigFile)
	}
	return aherr.Command(words...)
}
