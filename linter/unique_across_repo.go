package linter

import (
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/specgraph"
)

// UniqueAcrossRepo finds an id that more than one file defines. Files that share
// their own id get one finding, and none for the ids within them.
var UniqueAcrossRepo = &Rule{
	Name:    "unique_across_repo",
	Summary: "no two files define the same id",
	code:    aherr.LintIndex,
	file:    findRepeatsAcrossFiles,
}

func findRepeatsAcrossFiles(p *pass, f *specgraph.File) {
	doc := f.Doc()
	p.checkID(f.Root())
	if len(doc.Nodes) == 1 || p.sharesFileID(f) {
		return
	}
	// Of two scoped ids that are equal, one has a scope that starts with the
	// other's. A whole run need only look from that one, which skips most files.
	scoped := !p.whole || p.withinAnotherScope(f)
	for i := 1; i < len(doc.Nodes); i++ {
		if scoped || doc.Nodes[i].Type.Separator == "" {
			p.checkID(specgraph.Ref{File: f, Index: int32(i)})
		}
	}
}

func (p *pass) withinAnotherScope(f *specgraph.File) bool {
	scope := f.Doc().Scope
	for cut := range specgraph.Cuts(scope) {
		if slices.ContainsFunc(p.g.Providers(scope[:cut]), func(other *specgraph.File) bool { return other != f }) {
			return true
		}
	}
	return false
}

// sharesFileID reports whether the id that stands for f stands for another file too.
func (p *pass) sharesFileID(f *specgraph.File) bool {
	id := f.Root().ID()
	if p.sharedIDs[id] || len(p.g.Providers(id)) < 2 {
		return p.sharedIDs[id]
	}
	roots := slices.DeleteFunc(p.definitions(id), func(r specgraph.Ref) bool { return r.Index != 0 })
	if len(roots) > 1 {
		p.sharedIDs[id] = true
	}
	return len(roots) > 1
}

func (p *pass) definitions(id string) []specgraph.Ref {
	return slices.DeleteFunc(p.g.Lookup(id), func(r specgraph.Ref) bool { return r.File.Guest || r.Node().Type.Minor })
}

func (p *pass) checkID(node specgraph.Ref) {
	if node.Node().Type.Minor {
		return
	}
	id := node.ID()
	if p.reported[fault{p.rule, id}] {
		return
	}
	holders := p.definitions(id)
	if len(holders) < 2 {
		return
	}
	p.reported[fault{p.rule, id}] = true
	holders = slices.DeleteFunc(holders, func(r specgraph.Ref) bool { return r.Index != 0 && p.sharesFileID(r.File) })
	slices.SortFunc(holders, byPlace)
	files := slices.CompactFunc(slices.Clone(holders), func(a, b specgraph.Ref) bool { return a.File == b.File })
	if len(files) < 2 || holdOneNumber(holders) {
		return
	}
	finding := repeatFinding(holders)
	others := slices.DeleteFunc(files, func(r specgraph.Ref) bool { return r.File.Path == finding.Path })
	finding.Message = fmt.Sprintf("%s is also defined in %s", id, and(listed(others, func(r specgraph.Ref) string { return r.File.Path })))
	p.report(finding)
}
