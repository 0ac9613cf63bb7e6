package report

import (
	"slices"

	"ah/internal/feature/check/advice"
	"ah/internal/infra/program"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/merge"
	"ah/specgraph"
)

// finding prints a fault as a compiler does, with its related places.
func (p page) finding(f linter.Finding) {
	label := Warn("warning:")
	if f.Severity == specgraph.Error {
		label = Bad("error:")
	}
	p.Prosef("%s: %s %s %s", p.place(f.Location), label, f.Message, Faint("["+f.Rule+"]"))
	p.Source("      ", f.Location)
	for note := range Cut(p.Printer, f.Related, maxNames, "  ", "places") {
		p.item(note.Location, note.Message)
	}
}

func (p page) hint(f linter.Finding) {
	if f.Cure != "" {
		p.Prosef("  hint: %s", program.Prose(f.Cure))
	}
}

// errorsFirst orders findings so that cutting the list hides the least.
func errorsFirst(a, b linter.Finding) int {
	return trueFirst(a.Severity == specgraph.Error, b.Severity == specgraph.Error)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// mergeFindings prints the result's findings of one severity, except those that are
// only counted and the duplicate ids that were already shown as collisions.
func (p mergePage) mergeFindings(severity specgraph.Severity) {
	colliding := p.colliding()
	findings, old := advice.SplitFindings(p.res)
	if p.All {
		findings = append(findings, old...)
	}
	findings = slices.DeleteFunc(findings, func(f merge.Finding) bool {
		repeated := f.Rule == linter.UniqueWithinFile.Name || f.Rule == linter.UniqueAcrossRepo.Name
		return f.Severity != severity || !p.All && repeated && colliding[f.ID]
	})
	slices.SortStableFunc(findings, func(a, b merge.Finding) int { return trueFirst(!a.Inherited, !b.Inherited) })
	for f := range Cut(p.Printer, findings, maxLines, "\n", "findings") {
		p.Linef("")
		p.finding(f.Finding)
		if f.Cause != nil {
			p.change(*f.Cause)
		}
		if f.Inherited {
			p.Prosef("  %s", phrase.Inherited)
		}
		p.hint(f.Finding)
	}
}
