package linter

import (
	"fmt"
	"hash/maphash"
	"slices"

	aherr "ah/errors"
	"ah/specgraph"
)

// UniqueWithinFile finds an id that one file defines more than once.
var UniqueWithinFile = &Rule{
	Name:    "unique_within_file",
	Summary: "no file defines an id twice",
	code:    aherr.LintIndex,
	file:    findRepeatsInFile,
}

func findRepeatsInFile(p *pass, f *specgraph.File) {
	doc := f.Doc()
	if !p.mayRepeatAName(doc) {
		return
	}
	for i := range doc.Nodes {
		holders := repeatsOf(f, int32(i))
		if len(holders) == 0 || holdOneNumber(holders) {
			continue
		}
		finding := repeatFinding(holders)
		finding.Message = fmt.Sprintf("%s is defined %s in this file", finding.ID, times(len(holders)))
		p.report(finding)
	}
}

var nameSeed = maphash.MakeSeed()

// mayRepeatAName is a quick test that lets most files skip the comparison of all names.
func (p *pass) mayRepeatAName(doc *specgraph.Document) bool {
	p.hashes = p.hashes[:0]
	for i := range doc.Nodes {
		p.hashes = append(p.hashes, maphash.String(nameSeed, doc.Nodes[i].Name))
	}
	slices.Sort(p.hashes)
	return len(slices.Compact(p.hashes)) < len(doc.Nodes)
}

// repeatsOf returns the nodes of f that have node i's id, if i is the first of several.
func repeatsOf(f *specgraph.File, i int32) (holders []specgraph.Ref) {
	doc := f.Doc()
	node := &doc.Nodes[i]
	if node.Type.Minor {
		return nil
	}
	for j := range doc.Named(node.Name) {
		switch t := doc.Nodes[j].Type; {
		case j == i || t.Minor || t.Separator != node.Type.Separator:
		case j < i:
			return nil
		default:
			holders = append(holders, specgraph.Ref{File: f, Index: j})
		}
	}
	if holders == nil {
		return nil
	}
	return slices.Insert(holders, 0, specgraph.Ref{File: f, Index: i})
}

// holdOneNumber reports whether a repeat is one that [UniqueNumber] reports.
func holdOneNumber(holders []specgraph.Ref) bool {
	first := holders[0].Entry()
	return first != nil && !slices.ContainsFunc(holders, func(r specgraph.Ref) bool {
		e := r.Entry()
		return e == nil || e.Number != first.Number || e.Sequence != first.Sequence
	})
}

// repeatFinding returns a finding at the second of the holders of one id, which
// are in the order of paths and lines.
func repeatFinding(holders []specgraph.Ref) Finding {
	holders[0], holders[1] = holders[1], holders[0]
	f := nodesFinding(holders, func(r specgraph.Ref) string { return "also defined here, as " + kindOf(r.Node()) })
	f.Cure = "give one of them another id, or delete it"
	plain := 0
	for _, r := range holders {
		if !r.Node().Type.Shadowed {
			plain++
		}
	}
	if plain < 2 {
		f.Severity = specgraph.Warning
	}
	return f
}
