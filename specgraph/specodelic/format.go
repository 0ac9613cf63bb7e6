package specodelic

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

var usualRoots = []string{"specs", "openspec/specs"}

// layers are the files in which an open OpenSpec change keeps its specodelic specs.
var layers = format.Pattern{Glob: "openspec/changes/*/specs/**/layer.md", Base: "openspec/changes"}

// Format returns the format's entry in this module's registry. Specs are looked
// for in more, and in roots or, if there are none, in the usual places.
func Format(roots, more []format.Pattern) format.Format {
	return format.Format{
		Name: Dialect, Policy: policy, Markers: []string{"specs"}, Usual: usualRoots,
		Reader: &finder{roots: slices.Concat(roots, more), configured: len(roots) > 0},
	}
}

type finder struct {
	format.Base
	roots      []format.Pattern
	configured bool
	hasUsual   []bool // for each tree, whether it has one of the usual roots
}

func (f *finder) State() any                { return []any{f.roots, f.configured} }
func (f *finder) Folders() []format.Pattern { return f.roots }

func (f *finder) Probe(_ format.Layout, _ fs.FS, dir string, entries []fs.DirEntry) error {
	if dir == "." {
		f.hasUsual = append(f.hasUsual, false)
	}
	if slices.Contains(usualRoots, path.Join(dir, "specs")) && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() && e.Name() == "specs" }) {
		f.hasUsual[len(f.hasUsual)-1] = true
	}
	return nil
}

func (f *finder) Finish([]fs.FS) error {
	switch {
	case f.configured:
	case slices.Contains(f.hasUsual, false): // a branch that adds the first usual root must not hide the specs elsewhere
		f.roots = append(f.roots, format.Dir("."))
	default:
		f.roots = append(f.roots, format.Dir(usualRoots[0]), format.Dir(usualRoots[1]))
	}
	return nil
}

func (f *finder) Guess(_ format.Layout, file string) {
	if !f.configured {
		f.roots = []format.Pattern{format.Dir(path.Dir(file))}
	}
}

func (f *finder) Enter(dir string) bool {
	return slices.ContainsFunc(f.roots, func(p format.Pattern) bool { return p.Enter(dir) }) || !f.configured && layers.Enter(dir)
}

func (f *finder) Claim(_ format.Layout, file string) format.Claim {
	return format.ByContent.If(strings.HasSuffix(file, ".md") && (f.inRoots(file) || !f.configured && layers.Finds(file)))
}

func (f *finder) inRoots(file string) bool {
	return slices.ContainsFunc(f.roots, func(p format.Pattern) bool { return p.Finds(file) })
}

func (f *finder) Declares(file, text string) bool {
	return strings.HasSuffix(file, ".md") && MayBeSpec(text)
}

func (f *finder) Define(doc *specgraph.Document, md *markdown.Doc) {
	if doc.Dialect == "" && Read(doc, md) {
		doc.SeparateReview = !f.inRoots(doc.Path)
	}
}

// Overlay adds to any other Markdown file the mentions that overlap no other link.
func (f *finder) Overlay(doc *specgraph.Document, md *markdown.Doc) {
	if md == nil || doc.Dialect == Dialect || len(f.roots) == 0 {
		return
	}
	earlier := doc.Links
	doc.Links = nil
	ReadOther(doc, md)
	if len(earlier) == 0 {
		return
	}
	found := make([]prose.Found, len(doc.Links))
	for i, link := range doc.Links {
		found[i].Link = link
	}
	slices.SortFunc(found, func(a, b prose.Found) int { return int(a.Span.Start - b.Span.Start) })
	doc.Links = earlier
	prose.Add(doc, found)
}

// IDOf implements [format.FileNamer].
func (intentNamer) IDOf(name string) string { return strings.ReplaceAll(name, "-", ".") }
