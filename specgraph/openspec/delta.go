package openspec

import (
	"path"
	"slices"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

func changes(field string, missing specgraph.Severity) *specgraph.LinkType {
	return policy.LinkType(specgraph.LinkType{Field: field, Role: specgraph.Changes, Syntax: syntax{}, Missing: missing})
}

// A delta's target may be missing because another open change adds it.
var (
	operations = map[string]*specgraph.LinkType{
		"ADDED":    changes("adds", specgraph.Silent),
		"MODIFIED": changes("modifies", specgraph.Warning),
		"REMOVED":  changes("removes", specgraph.Warning),
		"RENAMED":  changes("renames", specgraph.Warning),
	}
	renamesTo       = changes("renames_to", specgraph.Silent)
	modifiesRenamed = changes("modifies", specgraph.Silent)
	ofCapability    = policy.LinkType(specgraph.LinkType{Field: "capability", Role: specgraph.Mentions, Syntax: folderSyntax{}})
)

// readDelta adds a node for each requirement that a delta names, such as
// "MODIFIED Refunds", which holds the link to that requirement.
func readDelta(doc *specgraph.Document, md *markdown.Doc, p place) {
	doc.Cites = append(doc.Cites, path.Join(p.folder(), specFile))
	doc.Provides = append(doc.Provides, p.deltasKey())
	operation, next, inBlock := "", 0, false
	for i, line := range md.Lines {
		if next < len(md.Headings) && md.Headings[next].Line == i {
			h := md.Headings[next]
			if h.Level <= 2 {
				operation = operationOf(h.Title.In(md.Text))
			}
			if operation != "" && len(doc.Links) == 0 {
				link(doc, ofCapability, h.Title, 0)
			}
			name, ok := named(md, h, 3, "Requirement:")
			if ok && operation != "" {
				link(doc, operations[operation], name, len(doc.Nodes))
				addBlock(doc, md, next, deltaNode(md, operation, name))
			}
			next, inBlock = next+1, ok || inBlock && h.Level > 3
		} else if !inBlock && (operation == "RENAMED" || operation == "REMOVED") && (line.Kind == markdown.Item || line.Kind == markdown.Prose) {
			readListed(doc, md, operation, line)
		}
	}
	allowNewNames(doc)
}

func operationOf(title string) string {
	words := strings.Fields(strings.ToUpper(strings.Trim(title, "*_")))
	if len(words) < 2 || operations[words[0]] == nil || !strings.HasPrefix(words[1], "REQUIREMENT") {
		return ""
	}
	return words[0]
}

func deltaNode(md *markdown.Doc, operation string, name specgraph.Span) specgraph.Node {
	return specgraph.Node{Type: deltaType, Name: operation + " " + nameIn(md.Text, name), Variant: strings.ToLower(operation), NameAt: name}
}

func link(doc *specgraph.Document, t *specgraph.LinkType, name specgraph.Span, from int) {
	doc.Links = append(doc.Links, specgraph.Link{Type: t, Span: name, From: int32(from)})
}

// readListed reads a line such as "- FROM: `### Requirement: Old`".
func readListed(doc *specgraph.Document, md *markdown.Doc, operation string, line markdown.Line) {
	const keyword = "Requirement:"
	text, at := line.Content.In(md.Text), 0
	for at < len(text) && !prose.HasPrefixFold(text[at:], keyword) {
		at++
	}
	if at == len(text) {
		return
	}
	lead, rest := text[:at], text[at+len(keyword):]
	if strings.Contains(lead, "`") {
		rest = strings.TrimSuffix(rest, "`")
	}
	start := int(line.Content.Start) + at + len(keyword)
	if strings.TrimSpace(rest) == "" {
		return
	}
	name, last := markdown.Trim(md.Text, specgraph.At(start, start+len(rest))), len(doc.Nodes)-1
	switch label := strings.ToUpper(strings.Trim(lead, " \t\u00a0`#*:")); {
	case operation == "REMOVED" && label == "" || operation == "RENAMED" && label == "FROM":
		node := deltaNode(md, operation, name)
		node.Span = line.Span
		link(doc, operations[operation], name, len(doc.Nodes))
		doc.Nodes = append(doc.Nodes, node)
	case label == "TO" && doc.Nodes[last].Variant == "renamed" && len(doc.Nodes[last].Fields) == 0:
		doc.Nodes[last].Span.End = line.Span.End
		doc.Nodes[last].Fields = []specgraph.Field{{Name: "to", Span: name}}
		link(doc, renamesTo, name, last)
	}
}

// allowNewNames lets a delta modify a requirement under the name that it gives it.
func allowNewNames(doc *specgraph.Document) {
	given := map[string]bool{}
	for _, l := range doc.Links {
		if l.Type == renamesTo {
			given[nameIn(doc.Text, l.Span)] = true
		}
	}
	for i, l := range doc.Links {
		if l.Type == operations["MODIFIED"] && given[nameIn(doc.Text, l.Span)] {
			doc.Links[i].Type = modifiesRenamed
		}
	}
}

// syntax is that of a requirement's name in a delta of its capability.
type syntax struct{}

func (syntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	p, name := locate(from.Path), nameIn(from.Doc().Text, l.Span)
	f, ok := p.spec(g)
	if f == nil {
		return specgraph.Target{}
	}
	if !ok {
		return specgraph.Target{Status: specgraph.Placeholder}
	}
	if f.Doc().Dialect != Name {
		name = p.folder() + requirementType.Separator + name
	}
	for _, ref := range prose.Named(nil, f, name) {
		if isRequirement(ref) {
			return specgraph.Target{Ref: ref, Status: specgraph.Resolved}
		}
	}
	return specgraph.Target{}
}

// spec returns the file of a place's capability, if there is one, and whether it
// was read as a capability.
func (p place) spec(g *specgraph.Graph) (f *specgraph.File, ok bool) {
	f = g.File(path.Join(p.folder(), specFile))
	return f, f != nil && slices.Contains(f.Doc().Provides, p.folder())
}

func (syntax) Wants(from *specgraph.Document, l *specgraph.Link) string {
	p := locate(from.Path)
	return p.folder() + requirementType.Separator + nameIn(from.Text, l.Span)
}

func (syntax) Spell(_ *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if p := locate(from.Path); !to.Valid() || !isRequirement(to.Ref) || path.Dir(to.File.Path) != p.folder() {
		return nil
	}
	name := nameOf(to.Ref)
	if text := from.Doc().Text; name == nameIn(text, l.Span) {
		name = l.Span.In(text)
	}
	return []specgraph.Edit{{Span: l.Span, Text: name}}
}

// folderSyntax is that of a delta's capability, which only its folder names. The
// link stands on the delta's first operation.
type folderSyntax struct{}

func (folderSyntax) Resolve(g *specgraph.Graph, from *specgraph.File, _ *specgraph.Link) specgraph.Target {
	f, ok := locate(from.Path).spec(g)
	if !ok {
		return specgraph.Target{Status: specgraph.Placeholder}
	}
	return specgraph.Target{Ref: f.Root(), Status: specgraph.Resolved}
}

func (folderSyntax) Wants(from *specgraph.Document, _ *specgraph.Link) string {
	return locate(from.Path).folder()
}

func (folderSyntax) Spell(*specgraph.Graph, *specgraph.File, *specgraph.Link, specgraph.Target) []specgraph.Edit {
	return nil
}

func (folderSyntax) Place(from *specgraph.File, to specgraph.Target) string {
	p := locate(from.Path)
	return path.Join(p.root, "changes", p.change, "specs", locate(to.File.Path).capability, specFile)
}
