package speckit

import (
	"path"
	"slices"

	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/entries"
	"ah/specgraph/internal/prose"
	"ah/specgraph/page"
)

// Link is the type of a Markdown link to a feature's spec.md.
var Link = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: page.Syntax{}, Missing: specgraph.Warning})

// Much text only looks like a feature's name or an id, so one that names nothing
// is a placeholder.
var (
	byName    = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Mentions, Syntax: nameSyntax{}})
	byNumber  = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Doubtful, Syntax: entries.NumberSyntax{PathSyntax: entries.PathSyntax{Keys: keys}}})
	local     = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: idSyntax{inFeature}, Missing: specgraph.Error})
	qualified = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: idSyntax{inNamed}, Missing: specgraph.Error})
	unsure    = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Doubtful, Syntax: idSyntax{inFeature}})
	stray     = policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Doubtful, Syntax: idSyntax{anywhere}})

	rows = map[*specgraph.LinkType]*specgraph.LinkType{
		Link:   policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Cites, Syntax: page.Syntax{}, Missing: specgraph.Warning, Index: true}),
		byName: policy.LinkType(specgraph.LinkType{Field: "cites", Role: specgraph.Mentions, Syntax: nameSyntax{}, Index: true}),
	}
)

// keys find the features that have a number.
const keys entries.Keys = "feature "

// The keys of a feature's spec.md or tasks.md: by the folder's name, and by an id that it defines.
func fileKey(feature, file string) string { return "feature " + feature + " " + file }
func idKey(id string) string              { return "feature " + id + specgraph.Family }

func written(from *specgraph.Document, l *specgraph.Link) string { return l.Span.In(from.Text) }

// nameSyntax is that of a feature's name, as a branch or a path has it.
type nameSyntax struct{}

func (nameSyntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	files := g.Providers(fileKey(written(from.Doc(), l), specFile))
	if i := slices.IndexFunc(files, func(f *specgraph.File) bool { return path.Dir(f.Path) == featureOf(from.Path) }); i >= 0 {
		files = files[i : i+1]
	}
	refs := make([]specgraph.Ref, len(files))
	for i, f := range files {
		refs[i] = f.Root()
	}
	return prose.OneOf(refs)
}

func (nameSyntax) Wants(from *specgraph.Document, l *specgraph.Link) string { return written(from, l) }

func (nameSyntax) Spell(_ *specgraph.Graph, _ *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if !to.Valid() || to.Node().Type != featureType {
		return nil
	}
	return []specgraph.Edit{{Span: l.Span, Text: path.Base(to.ID())}}
}

// idSyntax is that of a requirement's or a task's id.
type idSyntax struct{ where uint8 }

// Where an id is looked for.
const (
	inFeature = iota // the feature that holds the citing file
	inNamed          // the feature named before it
	anywhere
)

func (s idSyntax) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	name := usualID(written(from.Doc(), l))
	i, _ := parseID(name)
	var files []*specgraph.File
	switch s.where {
	case inFeature:
		files = append(files, g.File(path.Join(featureOf(from.Path), i.file())))
	case inNamed:
		feature, _ := qualifier(from.Doc().Text, int(l.Span.Start))
		files = g.Providers(fileKey(feature, i.file()))
	case anywhere:
		// The newest feature is the likeliest, and a second shows the doubt.
		files = g.Providers(idKey(name))
		files = slices.Clone(files[max(0, len(files)-2):])
		slices.Reverse(files)
	}
	var refs []specgraph.Ref
	for _, f := range files {
		refs = prose.Named(refs, f, name)
	}
	return prose.OneOf(refs)
}

func (s idSyntax) Wants(from *specgraph.Document, l *specgraph.Link) string {
	name := written(from, l)
	switch i, _ := parseID(name); {
	case s.where != inFeature:
		feature, _ := qualifier(from.Text, int(l.Span.Start))
		return path.Join(feature, name)
	case i.file() == tasksFile:
		return featureOf(from.Path) + "/" + tasksFile + ":" + name
	}
	return featureOf(from.Path) + ":" + name
}

func (s idSyntax) Spell(_ *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if !to.Valid() || to.Node().Type != requirementType && to.Node().Type != taskType ||
		s.where == inFeature && path.Dir(to.File.Path) != featureOf(from.Path) {
		return nil
	}
	return []specgraph.Edit{{Span: l.Span, Text: to.Node().Name}}
}

func (nameSyntax) Candidate(doc *specgraph.Document, l *specgraph.Link) citation.Candidate {
	name, start := written(doc, l), int(l.Span.Start)
	c := citation.Candidate{
		Form: citation.Folder, Start: start, Digits: specgraph.At(start, prose.Skip(doc.Text, start, prose.IsDigit)),
		Own: path.Base(featureOf(doc.Path)) == name,
	}
	if l.Type.Role == specgraph.Doubtful {
		c.Form = citation.Bare
	} else if qualifiesAnID(doc, l) {
		c.Form = citation.Fixed
	}
	return c
}

// qualifiesAnID reports whether the link after a feature's name is an id of that feature.
func qualifiesAnID(doc *specgraph.Document, name *specgraph.Link) bool {
	next, _ := doc.LinksIn(specgraph.Span{Start: name.Span.End, End: name.Span.End})
	return next < len(doc.Links) && doc.Links[next].Type == qualified
}

func (s idSyntax) Candidate(doc *specgraph.Document, l *specgraph.Link) citation.Candidate {
	i, _ := parseID(usualID(written(doc, l)))
	digits := int(l.Span.Start) + len(i.series)
	return citation.Candidate{Start: int(l.Span.Start), Digits: specgraph.At(digits, digits+len(i.digits)), InFile: true}
}
