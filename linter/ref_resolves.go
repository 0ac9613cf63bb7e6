package linter

import (
	"cmp"
	"fmt"

	"github.com/agnivade/levenshtein"

	aherr "ah/errors"
	"ah/specgraph"
)

// RefResolves finds a link to nothing. The link's type gives the severity.
var RefResolves = &Rule{
	Name:    "ref_resolves",
	Summary: "every link names something that exists",
	code:    aherr.LintResolution,
	file:    findDanglingLinks,
}

func findDanglingLinks(p *pass, f *specgraph.File) {
	for i, target := range p.g.Targets(f) {
		l := specgraph.LinkRef{File: f, Index: int32(i)}
		if !p.dangles(l, target.Status) {
			continue
		}
		finding := linkFinding(l, l.Wants())
		finding.Severity = l.Link().Type.Missing
		if !f.IsSpec() && l.Policy().OnDangling == specgraph.FailIfBroken {
			finding.Severity = specgraph.Warning // a site generator may well resolve it
		}
		finding.Message = fmt.Sprintf("%s links to %s, which does not exist", finding.ID, finding.Target)
		finding.Cure = "correct or remove the link, or add what it names"
		if near := nearID(cmp.Or(target.File, f), finding.Target); near != "" {
			finding.Cure = fmt.Sprintf("did you mean %s? If not, %s", near, finding.Cure)
		}
		p.report(finding)
	}
}

func (p *pass) dangles(l specgraph.LinkRef, status specgraph.Status) bool {
	if l.Link().Type.Navigation && p.navigation != nil && !p.navigation(l.File.Path) {
		return false
	}
	switch status {
	case specgraph.Dangling:
		return l.Link().Type.Missing != specgraph.Silent
	case specgraph.Placeholder:
		return p.known != nil && l.Link().Type.Missing == specgraph.Error && p.known(l.Wants())
	default:
		return false
	}
}

// A suggestion is worth a bounded effort only.
const (
	maxCandidates = 200
	maxIDBytes    = 120
	maxTypos      = 2
)

// nearID returns the one id in f that is a typo away from want, or "".
func nearID(f *specgraph.File, want string) string {
	doc := f.Doc()
	if len(doc.Nodes) > maxCandidates || len(want) > maxIDBytes {
		return ""
	}
	near, best := "", maxTypos+1
	for i := range int32(len(doc.Nodes)) {
		id := doc.ID(i)
		// The next number is not a misspelling of this one.
		if max(len(id)-len(want), len(want)-len(id)) > maxTypos || (specgraph.Ref{File: f, Index: i}).Entry() != nil {
			continue
		}
		switch distance := levenshtein.ComputeDistance(want, id); {
		case distance == 0 || 2*distance >= len(doc.Nodes[i].Name):
		case distance < best:
			near, best = id, distance
		case distance == best && id != near:
			near = ""
		}
	}
	return near
}
