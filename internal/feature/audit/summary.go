package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/report/phrase"
	"ah/merge"
)

// Open reports whether any of the merge's faults is still there.
func (m Merge) Open() bool { return slices.ContainsFunc(m.Faults, Fault.IsOpen) }

// Faulty reports whether the merge has a fault other than an overlap from before the
// repository used ah.
func (m Merge) Faulty() bool {
	return slices.ContainsFunc(m.Faults, func(f Fault) bool { return !f.BeforeAdoption })
}

// BeforeAdoption counts the merges with an overlap from before the repository used ah.
func (r *Result) BeforeAdoption() int {
	return r.count(func(m Merge) bool {
		return slices.ContainsFunc(m.Faults, func(f Fault) bool { return f.BeforeAdoption })
	})
}

func (r *Result) count(holds func(Merge) bool) int {
	return len(slices.DeleteFunc(slices.Clone(r.Merges), func(m Merge) bool { return !holds(m) }))
}

// Summary describes the audit's result, starting with what is still to be fixed.
func (r *Result) Summary() string {
	if r.Unchecked > 0 {
		return fmt.Sprintf("interrupted after the newest %d of %s; so far, %s", r.Commits-r.Unchecked, phrase.Count(r.Commits, "commit"), r.outcome())
	}
	return r.outcome()
}

func (r *Result) outcome() string {
	if len(r.Merges) == 0 {
		return fmt.Sprintf("of %s, none is a merge of specs, and none brought in a fault", phrase.Count(r.Commits-r.Unchecked, "commit"))
	}
	open, total := r.count(Merge.Open), phrase.Count(len(r.Merges), "merge")
	passed := r.count(func(m Merge) bool { return m.Verdict == merge.Merged })
	if passed == len(r.Merges) {
		return fmt.Sprintf("%d of %s passed", passed, total)
	}
	clauses := []string{fmt.Sprintf("%d of %s left a problem that is still there", open, total)}
	for _, group := range []struct {
		n    int
		text string
	}{
		{r.count(Merge.Faulty) - open, "left one that has since been fixed"},
		{r.count(func(m Merge) bool { return m.Verdict == check.Unavailable }), "could not be checked"},
		{r.count(func(m Merge) bool { return len(m.Faults) > 0 && !m.Faulty() }), "had only an overlap from before ah was in use"},
		{passed, "passed"},
	} {
		if group.n > 0 {
			clauses = append(clauses, fmt.Sprintf("%d %s", group.n, group.text))
		}
	}
	return strings.Join(clauses, "; ")
}

// Failure returns nil if the audit finished and every merge passed, and otherwise an error
// with the next steps.
func (r *Result) Failure() *aherr.Error {
	newest := slices.IndexFunc(r.Merges, func(m Merge) bool { return m.Verdict != merge.Merged })
	if newest < 0 && r.Unchecked == 0 {
		return nil
	}
	failure := aherr.New(aherr.AuditFailed, "%s", r.Summary())
	command := func(words ...string) string {
		if r.ConfigFile != "" {
			words = append(words, "--config", r.ConfigFile)
		}
		return aherr.Command(append([]string{"ah", "merge"}, words...)...)
	}
	if slices.ContainsFunc(r.Merges, func(m Merge) bool {
		return slices.ContainsFunc(m.Faults, func(f Fault) bool { return f.IsOpen() && f.mayBeFixable() })
	}) {
		words := []string{"ah", "lint", "--fix"}
		if r.ConfigFile != "" {
			words = append(words, "--config", r.ConfigFile)
		}
		failure = failure.Hint(aherr.Command(words...), "with the branch checked out, repair the duplicate numbers and broken links")
	}
	if i := slices.IndexFunc(r.Merges, Merge.Open); i >= 0 {
		words := []string{"check", "--commit", git.Short(r.Merges[i].Commit)}
		// A repair that is planned on the merge's own files may no longer fit today's.
		if r.Today != r.Merges[i].Commit {
			words = append(words, "--result", git.Short(r.Today))
		}
		failure = failure.Hint(command(words...), "see the newest merge whose fault is still there, and how to fix it")
	}
	if i := slices.IndexFunc(r.Merges, func(m Merge) bool { return m.Verdict == check.Unavailable }); i >= 0 {
		if m := r.Merges[i]; m.Code == aherr.BadConfig {
			failure = failure.Hint("ah merge audit --config .ah/config.yaml", "check every merge with the current settings")
		} else {
			failure.Remediation = append(failure.Remediation, m.hints...)
		}
	}
	if r.Unchecked > 0 {
		failure.Code = aherr.Interrupted
		return failure.Hint(command(slices.DeleteFunc([]string{"audit", r.asked}, func(word string) bool { return word == "" })...), "run the audit again, or give it a shorter range")
	}
	since := r.Merges[newest]
	return failure.Hint(command("audit", git.Short(cmp.Or(since.Landed, since.Result))+".."), "past commits cannot be changed, so from now on audit only the later ones")
}

func (a *auditor) warnings(res *Result) ([]string, error) {
	warnings, err := selection.WarnOfScope(a.ctx, a.repo, "audit", a.req.Range)
	if err != nil {
		return nil, err
	}
	if a.config != nil {
		warnings = append(warnings, "the settings come from "+a.req.ConfigFile+", not from each merge's own commit")
	}
	today, err := a.stateToday()
	if err != nil {
		return nil, err
	}
	if today.errors() > 0 && !slices.ContainsFunc(res.Merges, Merge.Open) {
		warnings = append(warnings, fmt.Sprintf("the specs have %s today, which could not be traced to a commit in this range; `ah lint --rev %s` lists them",
			phrase.Count(today.errors(), "error"), git.Short(res.Today)))
	}
	if len(res.Merges) == 0 && !load.HasSpecs(today.graph) {
		warnings = append(warnings, phrase.NoSpecs(today.layout, today.graph))
	}
	return warnings, nil
}
