package linter

import (
	aherr "ah/errors"
	"ah/specgraph"
)

// ChangeApplies finds a pending change that its own tool would refuse to apply.
var ChangeApplies = &Rule{
	Name:    "change_applies",
	Summary: "every open change can still be archived",
	code:    aherr.LintResolution,
	file:    findInapplicableChanges,
}

func findInapplicableChanges(p *pass, f *specgraph.File) {
	for i, link := range f.Doc().Links {
		applier, ok := link.Type.Syntax.(specgraph.Applier)
		if !ok {
			continue
		}
		l := specgraph.LinkRef{File: f, Index: int32(i)}
		if cause, fix := applier.Obstacle(p.g, l); cause != "" {
			finding := linkFinding(l, l.Wants())
			finding.Severity, finding.Message, finding.Cure = specgraph.Warning, cause, fix
			p.report(finding)
		}
	}
}
