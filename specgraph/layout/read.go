package layout

import (
	"strings"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/markdown"
	"ah/specgraph/page"
)

// Read returns the sealed document of a file, which depends on the arguments and
// the [Layout.Fingerprint] alone.
func (l *Layout) Read(file, text string) *specgraph.Document { return l.ReadMoved("", file, text) }

// ReadMoved is [Layout.Read] for a file that was at another path when the layout was
// detected. It keeps the series of ids that were found in it there.
func (l *Layout) ReadMoved(from, file, text string) *specgraph.Document {
	doc := &specgraph.Document{Path: file, Text: text, MovedFrom: from}
	class, isMarkdown := l.Class(file), specgraph.IsPage(file)
	// A spec that cannot be read is parsed all the same, to say why.
	opaque := len(text) > markdown.MaxBytes || l.isBinary(file, text)
	if class == Ignored || opaque && class == Guest {
		return doc.Seal()
	}
	var md *markdown.Doc
	if isMarkdown {
		md = markdown.Parse(text)
	}
	isTemplate := l.define(doc, md)
	if opaque {
		return doc.Seal()
	}
	if len(doc.Nodes) == 0 {
		doc.Nodes = append(doc.Nodes, specgraph.FileNode(file, text))
	}
	if !isTemplate {
		l.cite(doc, md)
	}
	for _, f := range l.formats.on {
		f.Overlay(doc, md)
	}
	l.classify(doc, md)
	return doc.Seal()
}

// isBinary reports whether a file has NUL bytes. One whose lines are entries may
// have a few, as text does after its emoji were garbled.
func (l *Layout) isBinary(file, text string) bool {
	maxStray := 16 + len(text)/100
	return strings.IndexByte(text, 0) >= 0 && (!l.series.ReadsLines(file) || markdown.IsUTF16(text) || strings.Count(text, "\x00") > maxStray)
}

// Claims reports whether a file says that it is a spec, wherever it is.
func (l *Layout) Claims(file, text string) bool { return l.formats.Declares(file, text) }

// define gives the file to each format that claims it, the strongest claim first.
func (l *Layout) define(doc *specgraph.Document, md *markdown.Doc) (isTemplate bool) {
	var byClaim [format.ByName + 1][]*format.Format
	for i, f := range l.formats.on {
		if claim := f.Claim(&l.formats, doc.Path); claim != format.None {
			byClaim[claim] = append(byClaim[claim], &l.formats.on[i])
		}
	}
	for claim := format.ByName; claim > format.None; claim-- {
		for _, f := range byClaim[claim] {
			f.Define(doc, md)
			took := f.Name != "" && f.Name == doc.Dialect
			if took && f.Policy.Prose && md != nil {
				format.AddProblems(doc, md, func() bool { return doc.Scope != "" })
			}
			isTemplate = isTemplate || took && f.Is(format.Template, doc.Path)
		}
	}
	return isTemplate
}

// cite adds Markdown's links and the formats' citations, the surest first.
func (l *Layout) cite(doc *specgraph.Document, md *markdown.Doc) {
	if md != nil {
		page.Read(doc, md, func(target string, asOnSite bool) *specgraph.LinkType { return l.linkType(doc, target, asOnSite) })
	}
	for _, f := range l.formats.on {
		if later := f.Cite(doc, md); later != nil {
			defer later()
		}
	}
}
