package report

import (
	"fmt"
	"slices"
	"time"

	"ah/internal/feature/audit"
	"ah/internal/feature/check"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
	"ah/merge"
)

// Audit is the outcome of `ah merge audit`.
func Audit(res *audit.Result) Outcome {
	failure := res.Failure()
	return Outcome{Data: res, Failure: failure, Warnings: res.Warnings, Text: func(p *Printer) {
		p.Prosef("%s %s", headline("audit:", failure == nil), res.Summary())
		p.auditedMerges(res.Merges)
		if n := res.BeforeAdoption(); n > 0 && !p.All {
			p.Prosef("\n%s", Faint("In "+phrase.Count(n, "merge")+" from before this repository used ah, both sides' changes overlapped; --all shows them."))
		}
	}}
}

// auditedMerges puts first the merges whose faults are still there. Those that
// passed are shown only on request.
func (p *Printer) auditedMerges(merges []audit.Merge) {
	const maxMerges = 20
	for _, group := range []struct {
		title string
		holds func(audit.Merge) bool
	}{
		{"With a problem that is still there", audit.Merge.Open},
		{"Could not be checked", func(m audit.Merge) bool { return m.Verdict == check.Unavailable }},
		{"Fixed since", func(m audit.Merge) bool { return m.Faulty() && !m.Open() }},
		{"With an overlap from before this repository used ah", func(m audit.Merge) bool { return len(m.Faults) > 0 && !m.Faulty() && p.All }},
		{"Passed", func(m audit.Merge) bool { return m.Verdict == merge.Merged && p.All }},
	} {
		held := slices.DeleteFunc(slices.Clone(merges), func(m audit.Merge) bool { return !group.holds(m) })
		if len(held) > 0 {
			p.Linef("\n%s", Strong(group.title+":"))
		}
		for m := range Cut(p, held, maxMerges, "  ", "merges") {
			p.auditedMerge(m)
		}
	}
}

func (p *Printer) auditedMerge(m audit.Merge) {
	p.Linef("  %s %s %s  %s", Strong(git.Short(m.Commit)), day(m.Date), inColourOf(m.Verdict, string(m.Verdict)), m.Subject)
	if m.Reason != "" {
		p.Prosef("      %s", m.Reason)
	}
	faults := slices.DeleteFunc(slices.Clone(m.Faults), func(f audit.Fault) bool { return f.BeforeAdoption && !p.All })
	slices.SortStableFunc(faults, func(a, b audit.Fault) int { return trueFirst(a.IsOpen(), b.IsOpen()) })
	for f := range Cut(p, faults, maxItems, "      ", "problems") {
		place, state := f.Path, Faint("[gone]")
		if f.Line > 0 {
			place += fmt.Sprint(":", f.Line)
		}
		if place != "" {
			place += ": "
		}
		if f.BeforeAdoption {
			state = Faint("[before ah]")
		} else if f.StillThere {
			state = Warn("[still there]")
		}
		p.Prosef("      %s%s %s", place, f.Message, state)
	}
}

// headline colours a command's name by whether it passed.
func headline(name string, passed bool) Styled {
	if passed {
		return Good(name)
	}
	return Bad(name)
}

func inColourOf(v merge.Verdict, text string) Styled {
	switch v {
	case merge.Merged:
		return Good(text)
	case merge.Failed, merge.Conflicted:
		return Bad(text)
	default:
		return Warn(text)
	}
}

// day returns the date of a time in RFC 3339, or the text as it is.
func day(text string) string {
	when, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return when.Format(time.DateOnly)
}
