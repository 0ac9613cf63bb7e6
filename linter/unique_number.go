package linter

import (
	"fmt"
	"path"
	"slices"

	"ah/internal/series"

	aherr "ah/errors"
	"ah/specgraph"
)

// UniqueNumber finds a number that several entries of one sequence hold.
var UniqueNumber = &Rule{
	Name:    "unique_number",
	Summary: "no two entries of a sequence have the same number",
	code:    aherr.LintIndex,
	file:    findRepeatedNumbers,
}

func findRepeatedNumbers(p *pass, f *specgraph.File) {
	for _, e := range f.Doc().Entries {
		key := fault{p.rule, specgraph.NumberKey(e.Sequence, e.Number)}
		if p.reported[key] || e.Clash == specgraph.ClashIgnored {
			continue
		}
		holders := p.g.Holders(e.Sequence, e.Number)
		if len(holders) < 2 {
			continue
		}
		p.reported[key] = true
		slices.SortFunc(holders, byID)
		finding := nodesFinding(holders, func(specgraph.Ref) string { return "also used here" })
		finding.Message = fmt.Sprintf("number %d is used %s (%s)", e.Number, times(len(holders)), e.Sequence)
		finding.Cure = "give the newer entry the next free number, and update what cites it"
		if e.Clash == specgraph.ClashWarns || isInferred(holders) {
			finding.Severity = specgraph.Warning
		}
		if member, ok := holders[0].Node().Type.Namer.(series.Member); ok && e.Clash == specgraph.ClashWarns && e.Detected {
			gated := member.Series(holders[0])
			gated.OnClash = series.Fail
			finding.Cure += "; to make this fail a merge, add to .ah/config.yaml: series: [" + gated.Flow() + "]"
		}
		p.report(p.unlessCopy(finding))
	}
}

// isInferred reports whether it is only inferred that the holders' numbers must
// differ. That is certain for the records of a built-in format in one folder.
func isInferred(holders []specgraph.Ref) bool {
	return slices.ContainsFunc(holders, func(n specgraph.Ref) bool {
		return n.Entry().Detected && (n.Policy().SeparateReview || path.Dir(n.File.Path) != path.Dir(holders[0].File.Path))
	})
}

// unlessCopy returns the finding, or a warning if one of its two records is another
// under a second name.
func (p *pass) unlessCopy(f Finding) Finding {
	if len(f.Nodes) != 2 {
		return f
	}
	for i, n := range f.Nodes {
		if twins := p.g.Twins(n); len(twins) > 0 {
			f = nodesFinding([]specgraph.Ref{n, f.Nodes[1-i]}, func(specgraph.Ref) string { return "also used here" })
			f.Severity, f.Cure = specgraph.Warning, "remove the copy that is out of date"
			f.Message = n.ID() + " looks like " + twins[0].ID() + " under a second name, so it keeps its number"
			break
		}
	}
	return f
}
