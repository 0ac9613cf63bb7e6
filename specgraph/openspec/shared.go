package openspec

import (
	"cmp"
	"slices"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// The types for what version 1 approval digests do not cover: the requirements of a
// file that is another format's spec too, and the deltas of a folder of such files.
var (
	sharedPolicy = func() specgraph.Policy {
		p := policy
		p.SeparateReview = true
		return p
	}()
	sharedNodes = func() map[*specgraph.NodeType]*specgraph.NodeType {
		types := map[*specgraph.NodeType]*specgraph.NodeType{}
		for _, t := range []*specgraph.NodeType{requirementType, scenarioType, deltaType} {
			types[t] = sharedPolicy.NodeType(*t)
			types[t].Separator = "" // the file's scope may be the other format's
		}
		return types
	}()
	sharedCapability = sharedPolicy.LinkType(*ofCapability)
)

// readShared adds the requirements or deltas of a file to a document that already
// has its first node. They get the ids that they would have in a file of their own.
func readShared(doc *specgraph.Document, md *markdown.Doc) {
	own := &specgraph.Document{Path: doc.Path, Text: doc.Text}
	Read(own, md)
	offset := int32(len(doc.Nodes) - 1)
	shifted := func(i int32) int32 {
		if i == 0 {
			return 0
		}
		return i + offset
	}
	for i := int32(1); int(i) < len(own.Nodes); i++ {
		n := own.Nodes[i]
		n.Type, n.Name, n.Parent = sharedNodes[n.Type], own.ID(i), shifted(n.Parent)
		doc.Nodes = append(doc.Nodes, n)
	}
	taken := doc.Links
	for _, l := range own.Links {
		if slices.ContainsFunc(taken, func(other specgraph.Link) bool { return other.Span.Start < l.Span.End && l.Span.Start < other.Span.End }) {
			continue
		}
		if l.From = shifted(l.From); l.Type == ofCapability {
			l.Type = sharedCapability
		}
		doc.Links = append(doc.Links, l)
	}
	slices.SortFunc(doc.Links, func(a, b specgraph.Link) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	doc.Provides = slices.Concat(doc.Provides, own.Provides, []string{own.Scope})
	doc.Cites = append(doc.Cites, own.Cites...)
	doc.SortNodes()
}
