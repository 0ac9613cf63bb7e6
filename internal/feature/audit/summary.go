package audit

import (
	"cmp"
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/report/phrase"
	"ah/merge"
)

// Open reports whether any of the merge's faults is still there.
func (m Merge) Open() bool {
	return slices.ContainsFunc(m.Faults, func(f Fault) bool { return f.StillThere })
}

// Summary describes the audit's result in one clause.
func (r *Result) Summary() string {
	var faulty, open, unchecked int
	for _, m := range r.Merges {
		switch {
		case m.Verdict == check.Unavailable:
			unchecked++
		case m.Open():
			open++
			fallthrough
		case m.Verdict != merge.Merged:
			faulty++
		}
	}
	if len(r.Merges) == 0 {
		return fmt.Sprintf("of %s, none is a merge of specs, and none brought in a fault", phrase.Count(r.Commits, "commit"))
	}
	text := fmt.Sprintf("%d of %s passed", len(r.Merges)-faulty-unchecked, phrase.Count(len(r.Merges), "merge"))
	if faulty > 0 {
		text += fmt.Sprintf("; %d brought in a fault, and %d left one that is still there", faulty, open)
	}
	if unchecked > 0 {
		text += fmt.Sprintf("; %d could not be checked", unchecked)
	}
	return text
}

// Failure returns nil if every merge passed, and otherwise an error with the next steps.
func (r *Result) Failure() *aherr.Error {
	newest := slices.IndexFunc(r.Merges, func(m Merge) bool { return m.Verdict != merge.Merged })
	if newest < 0 {
		return nil
	}
	failure := aherr.New(aherr.AuditFailed, "%s", r.Summary())
	command := func(words ...string) string {
		if r.ConfigFile != "" {
			words = append(words, "--config", r.ConfigFile)
		}
		return aherr.Command(append([]string{"ah", "merge"}, words...)...)
	}
	if i := slices.IndexFunc(r.Merges, Merge.Open); i >= 0 {
		words := []string{"check", "--commit", git.Short(r.Merges[i].Commit)}
		if m := r.Merges[i]; m.Result != m.Commit {
			words = append(words, "--result", git.Short(m.Result))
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
	specs, _ := today.specs()
	if specs.errors > 0 && !slices.ContainsFunc(res.Merges, Merge.Open) {
		warnings = append(warnings, fmt.Sprintf("the specs have %s today, which could not be traced to a commit in this range; `ah lint --rev %s` lists them",
			phrase.Count(specs.errors, "error"), git.Short(res.Today)))
	}
	if len(res.Merges) == 0 && !load.HasSpecs(specs.graph) {
		warnings = append(warnings, load.NoSpecs(specs.layout))
	}
	return warnings, nil
}
