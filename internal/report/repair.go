package report

import (
	"path"
	"slices"

	"ah/internal/report/phrase"
	"ah/merge"
)

// pendingRepairs prints what apply would do. Where that is all that stands in
// the way, the repairs are the report, and come with their source lines.
func (p mergePage) pendingRepairs() {
	res := p.res
	if slices.ContainsFunc(res.Repairs, func(r merge.Repair) bool { return r.Kind == merge.Renumber && !r.Citation }) {
		target := res.Merge.Target
		p.Prosef("\n%s %s", Warn("clash:"), phrase.SameNumber(res.Names.Of(target), res.Names.Of(target.Other())))
	}
	p.repairs("Repairs that ah merge apply will make:", res.Verdict == merge.NeedsApply)
}

func (p mergePage) repairs(heading string, withSource bool) {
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
