// Package openspec reads OpenSpec's capabilities and the deltas of its open
// changes. A capability's id is its folder, and a requirement's is like
// "openspec/specs/fares:Refunds".
package openspec

import (
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Name is what the config and documents call the dialect, and its folder's name.
const Name = "openspec"

const specFile = "spec.md"

var policy = func() specgraph.Policy {
	p := specgraph.ProsePolicy()
	p.IgnoreCase = true
	return p
}()

var (
	capabilityType  = policy.NodeType(specgraph.NodeType{Kind: "capability", Unreviewed: true, Namer: capabilityNamer{}})
	requirementType = policy.NodeType(specgraph.NodeType{Kind: "requirement", Separator: ":", Namer: requirementNamer{}})
	scenarioType    = policy.NodeType(specgraph.NodeType{Kind: "scenario", Separator: ":", Minor: true})
	deltaType       = policy.NodeType(specgraph.NodeType{Kind: "delta", Separator: ":"})
)

// A place is a path within the specs or changes of an openspec folder.
type place struct {
	root       string // the openspec folder
	change     string // "" under specs
	capability string // "" unless the file is a capability's spec.md or a delta of one
}

// locate returns the zero place for a path outside them.
func locate(file string) (p place) {
	for at := 0; ; {
		n := strings.Index(file[at:], Name+"/")
		if n < 0 {
			return p
		}
		start := at + n
		at = start + len(Name) + 1
		area, rest, _ := strings.Cut(file[at:], "/")
		if start > 0 && file[start-1] != '/' || area != "specs" && area != "changes" {
			continue
		}
		p.root = file[:at-1]
		if area == "changes" {
			p.change, rest, _ = strings.Cut(rest, "/")
			area, rest, _ = strings.Cut(rest, "/")
		}
		if capability, isSpec := strings.CutSuffix(rest, "/"+specFile); isSpec && area == "specs" {
			p.capability = capability
		}
		return p
	}
}

// folder returns the id of the capability.
func (p place) folder() string { return p.root + "/specs/" + p.capability }

// Root returns the openspec folder whose specs or changes hold a path, or "".
func Root(file string) string {
	p := locate(file)
	return p.root
}

// IsArchived reports whether a path is, or is in, the archive of changes.
func IsArchived(file string) bool {
	p := locate(file)
	return p.change == "archive"
}

// IsSpec reports whether a path is that of a capability's spec or an open delta.
func IsSpec(file string) bool {
	p := locate(file)
	return p.capability != "" && p.change != "archive"
}

// Read begins the document of a Markdown file that has a [Root]. It has only a
// plain file's node unless [IsSpec].
func Read(doc *specgraph.Document, md *markdown.Doc) {
	doc.Dialect = Name
	doc.Nodes = append(doc.Nodes, specgraph.FileNode(doc.Path, doc.Text))
	p := locate(doc.Path)
	if p.capability == "" {
		return
	}
	doc.Scope = path.Dir(doc.Path)
	if p.change != "" {
		readDelta(doc, md, p)
		return
	}
	for i := range md.Headings {
		if name, ok := named(md, md.Headings[i], 3, "Requirement:"); ok {
			addBlock(doc, md, i, specgraph.Node{Type: requirementType, Name: nameIn(md.Text, name), NameAt: name})
		}
	}
	root := &doc.Nodes[0]
	root.Type, root.Name = capabilityType, doc.Scope
	// The title repeats the capability's name, so its content starts below that.
	if len(md.Headings) > 0 && md.Headings[0].Level == 1 {
		root.Fields[0].Span.Start = prose.Body(md, md.Headings[0])
	}
	if len(doc.Nodes) > 1 {
		root.Fields[0].Span.End = doc.Nodes[1].Span.Start
	}
}

// named returns the name in a heading such as "### Requirement: Name".
func named(md *markdown.Doc, h markdown.Heading, level int, label string) (specgraph.Span, bool) {
	if h.Level != level || !prose.HasPrefixFold(h.Title.In(md.Text), label) {
		return specgraph.Span{}, false
	}
	name := md.TrimComments(specgraph.Span{Start: h.Title.Start + int32(len(label)), End: h.Title.End})
	return name, name.Start < name.End
}

// nameIn returns the name in s as it is rendered, with plain single spaces.
func nameIn(text string, s specgraph.Span) string {
	return strings.Join(strings.Fields(s.In(text)), " ")
}

// nameOf returns the name that a node's own line gives it.
func nameOf(n specgraph.Ref) string { return nameIn(n.File.Doc().Text, n.Node().NameAt) }

// Kinds are compared, since a file in two formats has types of its own.
func isRequirement(n specgraph.Ref) bool { return n.Node().Type.Kind == requirementType.Kind }

// MayBeSpec reports whether the text of a spec.md has requirements. One in UTF-16
// is taken to, so that it is reported and not passed over.
func MayBeSpec(text string) bool {
	return markdown.IsUTF16(text) || strings.Contains(strings.ToLower(text), "requirement")
}

// addBlock adds node as the section of heading i, and then its scenarios.
func addBlock(doc *specgraph.Document, md *markdown.Doc, i int, node specgraph.Node) {
	add := func(h markdown.Heading, node specgraph.Node) {
		node.Span = h.Section
		node.Fields = []specgraph.Field{{Name: "text", Span: specgraph.Span{Start: prose.Body(md, h), End: h.Section.End}}}
		doc.Nodes = append(doc.Nodes, node)
	}
	parent := int32(len(doc.Nodes))
	add(md.Headings[i], node)
	for _, h := range md.Headings[i+1:] {
		if h.Level <= md.Headings[i].Level {
			break
		}
		if name, ok := named(md, h, 4, "Scenario:"); ok {
			add(h, specgraph.Node{Type: scenarioType, Name: node.Name + "/" + nameIn(md.Text, name), NameAt: name, Parent: parent})
		}
	}
}
