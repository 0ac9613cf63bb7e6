package report

import (
	"path"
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
		page := newMergePage(p, res)
		page.verdict()
		page.toDo()
		page.reasons()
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

// reasons prints what stands in the way of the merge, most serious first, and then the rest.
func (p mergePage) reasons() {
	p.collisions()
	p.conflicts()
	p.mergeFindings(specgraph.Error)
	p.overlaps()
	// Where they are all that stands in the way, the repairs come with their source lines.
	p.repairs(program.Prose("Repairs that ah merge apply will make:"), p.res.Verdict == merge.NeedsApply)
	p.keepHint()
	p.mergeFindings(specgraph.Warning)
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
	for clash := range Cut(p.Printer, advice.MoreClashes(res), maxItems, "", "renumberings") {
		p.Prosef("%s %s", Warn("also:"), clash)
	}
	isPlainMerge := len(res.Request.Resolutions) == 0 && res.Request.Result == ""
	switch m := res.Merge; {
	case !res.Compared:
		p.Prosef("Checked the merge of %s. %s", p.sides(), phrase.NotCompared)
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

// toDo prints the gist of the steps that end the report.
func (p mergePage) toDo() {
	if p.res.Verdict == merge.Merged {
		return
	}
	if next := advice.ToDo(p.res); next.Command == "" {
		p.Prosef("%s", next.Text)
	} else { // a wrapped command could not be pasted
		p.Linef("%s %s", next.Text, Strong(next.Command))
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
	if _, old := advice.SplitFindings(res); len(old) > 0 && !p.All {
		note(Strong("note:"), phrase.OldFaults(old))
	}
	for _, hint := range advice.Settings(res) {
		note(Strong("note:"), strings.ToLower(hint[:1])+strings.TrimSuffix(hint[1:], "."))
	}
}

// keepHint says how to decline a rewrite, unless the user has just done that.
func (p mergePage) keepHint() {
	if phrase.RewritesCitations(p.res.Repairs) && len(p.res.Kept) == 0 {
		p.Prosef("  hint: %s", phrase.KeepHint)
	}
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
	for r := range Cut(p.Printer, phrase.ByImportance(p.res.Repairs), maxLines, "  ", "repairs") {
		if r.Kind == merge.Record && !p.All { // its name is a line's worth of hex
			r.Path = path.Dir(r.Path)
		}
		if !withSource {
			r.Source = ""
		}
		p.item(r.Location, phrase.Repair(r))
	}
}
