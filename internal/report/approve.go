package report

import (
	"ah/internal/feature/check"
	"ah/internal/feature/check/advice"
	"ah/internal/report/phrase"
	"ah/merge"
)

// Approved is the outcome of `ah merge approve`, given the merge before and after.
func Approved(before, after *check.Result, records []string) Outcome {
	data := struct {
		*check.Result
		Records []string `json:"records"`
	}{after, append([]string{}, records...)}
	o := Outcome{Data: data, Warnings: after.Warnings}
	if len(records) > 0 || after.Verdict != merge.Merged {
		o.Hints = advice.ApplySteps(after)
	}
	o.Text = func(printer *Printer) {
		p := newMergePage(printer, before)
		if len(records) == 0 {
			p.Prosef("%s the merge of %s needs no new approval", Good("nothing to approve:"), p.sides())
			p.notes(false)
			return
		}
		p.Prosef("You are approving these changes in the merge of %s:", p.sides())
		for _, group := range phrase.Groups(before.Unapproved()) { // never cut: none is approved unseen
			p.group(group)
		}
		newMergePage(printer, after).notes(true)
		for _, path := range records {
			p.Linef("%s %s", Good("recorded:"), p.fromHere(path))
		}
	}
	return o
}
