package report

import (
	"path"
	"slices"
	"strings"

	"ah/internal/feature/check"
	"ah/internal/feature/check/advice"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/program"
	"ah/internal/report/phrase"
	"ah/merge"
	"ah/specgraph"
)

// Check is the outcome of `ah merge check`.
func Check(res *check.Result) Outcome {
	return Outcome{Data: res, Failure: advice.Failure(res), Warnings: res.Warnings, Text: func(p *Printer) {
		newMergePage(p, res).check()
	}}
}

// A mergePage is a page about one checked merge.
type mergePage struct {
	page
	res *check.Result
}

func newMergePage(p *Printer, res *check.Result) mergePage {
	return mergePage{page{p, res.FromHere}, res}
}

// check prints the verdict, and then the reasons for it, most serious first.
func (p mergePage) check() {
	p.verdict()
	p.collisions()
	p.conflicts()
	p.mergeFindings()
	p.overlaps()
	p.pendingRepairs()
	p.vendorNotes()
	p.notes(p.res.Verdict != merge.Merged)
}

func (p mergePage) verdict() {
	res := p.res
	if res.Verdict == merge.Merged {
		p.Prosef("%s %s (%s)", Good("merged:"), advice.Summary(res), p.sides())
		return
	}
	p.Prosef("%s %s", inColourOf(res.Verdict, string(res.Verdict)+":"), Strong(advice.Summary(res)))
	isPlainMerge := len(res.Request.Resolutions) == 0 && res.Request.Result == ""
	switch m := res.Merge; {
	case !res.Compared:
		p.Prosef("Checked the merge of %s. The branches have not diverged, so there is nothing to compare.", p.sides())
	case m.Rewritten:
		p.Prosef("Checked commit %s, the result of rebasing or squashing %s onto %s.", git.Short(m.Commit), res.Names.Theirs, res.Names.Ours)
	case m.Stage == selection.Committed:
		p.Prosef("Checked the merge of %s, committed as %s.", p.sides(), git.Short(m.Commit))
	case m.Stage == selection.InProgress:
		p.Prosef("Checked the merge of %s, which is in progress.", p.sides())
	case len(m.Result.Conflicts) == 0 && isPlainMerge:
		p.Prosef("Git would merge %s without a conflict.", p.sides())
	default:
		p.Prosef("Checked the merge of %s.", p.sides())
	}
}

func (p mergePage) sides() string { return p.res.Names.Theirs + " into " + p.res.Names.Ours }

// notes prints what is on record and what the settings did or could do, after a
// blank line if they are to stand apart.
func (p mergePage) notes(apart bool) {
	res := p.res
	note := func(label Styled, text string) {
		if apart {
			p.Linef("")
		}
		apart = false
		p.Prosef("%s %s", label, text)
	}
	for _, review := range res.Reviews {
		if review.ApprovedBy != "" {
			note(Good("approved:"), "by "+review.ApprovedBy+", for the changes that affect "+p.list(idsOf(p.covered(review))))
			continue
		}
		for _, refusal := range review.Refusals {
			note(Warn("not approved:"), "a record exists, but does not count: "+refusal)
		}
	}
	if res.Verdict != merge.Merged {
		for doubt := range Cut(p.Printer, res.Doubts, maxItems, "", "possible renames") {
			note(Strong("note:"), phrase.Doubt(res.Names, doubt))
		}
	}
	for _, setting := range res.Waived {
		text := phrase.Waived(setting)
		if setting == "review" {
			text += ", here for " + p.list(idsOf(p.covered(merge.Review{})))
		}
		note(Warn("waived:"), text)
	}
	if old := len(slices.DeleteFunc(slices.Clone(res.Findings), func(f merge.Finding) bool { return !isOldWarning(f) })); old > 0 && !p.All {
		note(Strong("note:"), phrase.Count(old, "warning")+" from before this merge, hidden without --all")
	}
	for _, hint := range advice.Settings(res) {
		note(Strong("note:"), strings.ToLower(hint[:1])+strings.TrimSuffix(hint[1:], "."))
	}
}

func isOldWarning(f merge.Finding) bool { return f.Inherited && f.Severity != specgraph.Error }

// pendingRepairs prints what apply would do. Where that is all that stands in
// the way, the repairs are the report, and come with their source lines.
func (p mergePage) pendingRepairs() {
	res := p.res
	if slices.ContainsFunc(res.Repairs, func(r merge.Repair) bool { return r.Kind == merge.Renumber && !r.Citation }) {
		target := res.Merge.Target
		p.Prosef("\n%s %s", Warn("clash:"), phrase.SameNumber(res.Names.Of(target), res.Names.Of(target.Other())))
	}
	p.repairs(program.Prose("Repairs that ah merge apply will make:"), res.Verdict == merge.NeedsApply)
}

// kept lists the rewrites that a person has declined.
func (p page) kept(places []specgraph.Location) {
	if len(places) > 0 {
		p.Linef("\nLeft as they are, because of --keep:")
	}
	for at := range Cut(p.Printer, places, maxLines, "  ", "places") {
		p.Prosef("  %s", p.place(at))
	}
}

func (p mergePage) repairs(heading string, withSource bool) {
	defer p.kept(p.res.Kept)
	if len(p.res.Repairs) == 0 {
		return
	}
	p.Linef("\n%s", heading)
	recordsLast := func(a, b merge.Repair) int { return trueFirst(a.Kind != merge.Record, b.Kind != merge.Record) }
	for r := range Cut(p.Printer, slices.SortedStableFunc(slices.Values(p.res.Repairs), recordsLast), maxLines, "  ", "repairs") {
		if r.Kind == merge.Record && !p.All { // its name is a line's worth of hex
			r.Path = path.Dir(r.Path)
		}
		if !withSource {
			r.Source = ""
		}
		p.item(r.Location, phrase.Repair(r))
	}
}
