package report

import (
	"cmp"

	"ah/internal/feature/check"
	"ah/internal/feature/conflicts"
	"ah/merge"
	"ah/merge/combine"
)

// Settled is [Check] for a merge whose conflicts may have gone to a resolver or a package.
func Settled(s *conflicts.Settlement) Outcome {
	o, summary := Check(s.Result), s.Summary()
	o.Data = struct {
		*check.Result
		conflicts.Summary
	}{s.Result, summary}
	return WithResolutions(o, s.Result.Names, summary)
}

// WithResolutions adds to an outcome's text what became of each conflict that
// combining left.
func WithResolutions(o Outcome, names merge.BySide[string], summary conflicts.Summary) Outcome {
	text := o.Text
	if len(summary.Resolutions) == 0 || text == nil {
		return o
	}
	o.Text = func(p *Printer) {
		text(p)
		p.Linef("\n%s", Strong("Conflicts that could not be combined automatically:"))
		for status := range Cut(p, summary.Resolutions, 20, "  ", "files") {
			p.Prosef("  %s  %s: %s", Strong(status.Path), status.Outcome, status.Reason)
			for _, attempt := range status.Attempts {
				p.Prosef("    %s %s: %s", attempt.Resolver, attempt.Outcome, attempt.Reason)
			}
			if status.Proposal != nil {
				p.proposal(names, status.Proposal)
			}
		}
		if summary.Dir != "" {
			p.Linef("The conflict package is in %s", summary.Dir)
		}
	}
	return o
}

func (p *Printer) proposal(names merge.BySide[string], proposal *conflicts.Proposal) {
	p.Prosef("    proposed by %s: %s", proposal.Resolver, cmp.Or(proposal.Explanation, "no explanation"))
	list := func(what Styled, whose string, lines []combine.Line) {
		for line := range Cut(p, lines, 5, "      ", "lines") {
			p.Linef("      %s %s: %s", what, whose, line.Text)
		}
	}
	share := func(name string, s combine.Share) {
		list(Good("kept"), "from "+name, s.Kept)
		list(Bad("dropped"), "from "+name, s.Dropped)
		list(Warn("repeated"), "from "+name, s.Repeated)
		list(Warn("restored"), "though removed on "+name, s.Restored)
	}
	share(names.Ours, proposal.Ours)
	share(names.Theirs, proposal.Theirs)
	list(Warn("invented"), "by the resolver", proposal.Invented)
}
