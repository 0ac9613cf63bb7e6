// Package format renders a check or a lint as a document: Markdown, workflow
// annotations, SARIF or a web page. All are made from one [Report], keep the
// user's text as text, and are bounded in size however large the merge is.
package format

import (
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/apply"
	"ah/internal/feature/check"
	"ah/internal/feature/check/advice"
	"ah/internal/infra/git"
	"ah/internal/report"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/merge"
	"ah/specgraph"
)

// A Report is the content that every format renders. None of its text is escaped yet.
type Report struct {
	verdict, summary string
	exit             int
	failure          *aherr.Error
	// couldNotRun says that the command ended before it had a verdict.
	couldNotRun bool
	// clashes are the renumberings that the summary leaves out, and toDo the gist of the steps.
	clashes []string
	toDo    advice.Action
	// notes qualify the verdict, in whole sentences.
	notes    []string
	warnings []string
	steps    []aherr.Step
	items    []item
	// merge is nil for a lint, and for a command that could not run.
	merge *check.Result
	patch *apply.Patch
}

// Options are what a format needs besides the report.
type Options struct {
	// Version is that of the program.
	Version string
	// All keeps the annotations and SARIF results that GitHub has no room for.
	All bool
	// Home is the web address of ah's own repository, if it is known.
	Home string
}

// A Renderer makes one format. That of a merge may read files, so the repository
// must still be open.
type Renderer func(*Report, Options) ([]byte, error)

// Merge returns the report of a checked merge. It only counts the faults from before
// the merge, unless they decide the verdict or all is set.
func Merge(res *check.Result, all bool) *Report {
	r := newReport(report.Check(res), string(res.Verdict), advice.Summary(res))
	findings, old := advice.SplitFindings(res)
	if all {
		findings, old = res.Findings, nil
	}
	r.merge, r.clashes, r.notes, r.items = res, advice.MoreClashes(res), advice.Settings(res), mergeItems(res, findings)
	if res.Verdict != merge.Merged {
		if r.toDo = advice.ToDo(res); !res.Compared {
			r.notes = append(r.notes, phrase.NotCompared)
		}
	}
	if phrase.RewritesCitations(res.Repairs) {
		r.notes = append(r.notes, sentence(phrase.KeepHint))
	}
	if len(res.Kept) > 0 {
		var places []string
		for _, at := range res.Kept {
			places = append(places, place(at))
		}
		r.notes = append(r.notes, "Left as they are, because of --keep: "+phrase.List(places, maxDetails)+".")
	}
	if len(old) > 0 {
		r.notes = append(r.notes, sentence(phrase.OldFaults(old)))
	}
	for _, setting := range res.Waived {
		r.notes = append(r.notes, "Waived: "+phrase.Waived(setting)+".")
	}
	if res.ConfigFile != "" {
		r.notes = append(r.notes, "The settings come from "+res.ConfigFile+", not from the repository.")
	}
	for _, review := range res.Reviews {
		for _, refusal := range review.Refusals {
			r.warnings = append(r.warnings, "an approval does not count: "+refusal)
		}
	}
	for _, doubt := range res.Doubts {
		r.warnings = append(r.warnings, phrase.Doubt(res.Names, doubt))
	}
	return r
}

// Lint returns the report of a lint, given its outcome and findings.
func Lint(outcome report.Outcome, findings []linter.Finding) *Report {
	r := newReport(outcome, "passed", "")
	if outcome.Failure != nil {
		r.verdict = "failed"
	}
	errors := 0
	for _, f := range findings {
		r.items = append(r.items, findingItem(f))
		if f.Severity == specgraph.Error {
			errors++
		}
	}
	r.summary = "the specs have " + phrase.Count(errors, "error") + " and " + phrase.Count(len(findings)-errors, "warning")
	return r
}

// Failure returns the report of a command that ended without an answer.
func Failure(failure *aherr.Error) *Report {
	r := newReport(report.Outcome{Failure: failure}, "could not run", failure.Message)
	r.couldNotRun, r.notes = true, []string{"Nothing was checked, so nothing is known to be safe."}
	return r
}

func newReport(o report.Outcome, verdict, summary string) *Report {
	o = o.AsInvoked()
	r := &Report{
		verdict: verdict, summary: summary, exit: o.Exit(), failure: o.Failure,
		warnings: append([]string{}, o.Warnings...), steps: o.Hints,
	}
	if o.Failure != nil {
		r.steps = o.Failure.Remediation
	}
	return r
}

// happened returns the summary and the first few of the other renumberings.
func (r *Report) happened() []string {
	const maxClashes = 4
	lines := []string{r.summary}
	for _, clash := range first(r.clashes, maxClashes) {
		lines = append(lines, "also, "+clash)
	}
	if left := len(r.clashes) - maxClashes; left > 0 {
		lines = append(lines, "and "+phrase.Count(left, "more renumbering"))
	}
	return lines
}

// opening returns what happened and what to do, as lines of plain text.
func (r *Report) opening() []string {
	if r.toDo.Text == "" {
		return r.happened()
	}
	return append(r.happened(), r.toDo.String())
}

// tone is "pass", "wait" or "fail".
func (r *Report) tone() string {
	switch {
	case r.failure == nil:
		return "pass"
	case r.failure.Code == aherr.ReviewRequired || r.failure.Code == aherr.ApplyRequired:
		return "wait"
	}
	return "fail"
}

// sections returns the items under their headings, in the order in which to act.
func (r *Report) sections() (sections [][]item) {
	start := 0
	for i, it := range r.items {
		if i+1 == len(r.items) || r.items[i+1].section != it.section {
			sections, start = append(sections, r.items[start:i+1]), i+1
		}
	}
	return sections
}

// commits names what was checked, so that a stale report can be recognised.
func (r *Report) commits() string {
	m := r.merge.Merge
	var parts []string
	if m.Base != "" {
		parts = append(parts, "ancestor "+git.Short(m.Base))
	}
	for _, tip := range m.Tips {
		parts = append(parts, tip.Name+" "+git.Short(tip.Commit))
	}
	return strings.Join(parts, " · ")
}
