package numbered

import (
	"path"
	"strings"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// Format returns the entry, in this module's registry, of the built-in sequences
// and the extra ones.
func Format(extra []Sequence) (format.Format, error) {
	r, err := New(extra)
	return format.Format{Policy: policy, Reader: layer{reader: r, extra: extra}}, err
}

type layer struct {
	format.Base
	reader *Reader
	extra  []Sequence
}

func (l layer) State() any                                        { return l.extra }
func (l layer) Overlay(doc *specgraph.Document, md *markdown.Doc) { l.reader.Read(doc, md) }

func (l layer) Loads(dir, name string) bool {
	return isChangelog(name) || len(l.extra) > 0 && l.reader.Holds(path.Join(dir, name))
}

func (l layer) Claim(_ format.Layout, file string) format.Claim {
	return format.Partial.If(l.reader.Holds(file) && !strings.Contains("/"+file, "/node_modules/"))
}

func (l layer) Define(doc *specgraph.Document, md *markdown.Doc) {
	doc.Changelog = isChangelog(doc.Path) // also if it is too large or garbled for Overlay
	if doc.Dialect == "" && md != nil {
		// A changelog of releases has no numbers.
		format.AddProblems(doc, md, func() bool { return strings.Contains(strings.ReplaceAll(doc.Text, "\x00", ""), "## #") })
	}
}
