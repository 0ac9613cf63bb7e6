package speckit

import (
	"io/fs"
	"path"

	"ah/internal/series"
	"ah/specgraph/internal/entries"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Format returns the format's entry in this module's registry.
func Format() format.Format {
	return format.Format{
		Name: Name, Policy: policy, Markers: []string{".specify", "specs"},
		Usual: []string{"specs", ".specify/specs", "docs/specs"}, Reader: &reader{roots: Roots{}},
	}
}

type reader struct {
	format.Base
	roots Roots
	heads Heads
}

func (r *reader) State() any                { return *r }
func (r *reader) Folders() []format.Pattern { return format.Dirs(r.roots) }
func (r *reader) Enter(dir string) bool     { return r.roots.Feature(dir) != "" }

func (r *reader) Probe(l format.Layout, tree fs.FS, dir string, listed []fs.DirEntry) error {
	if r.roots[dir] || l.Is(format.Reserved, dir) {
		return nil
	}
	found, err := Probe(tree, dir, listed, func(text string) bool { return l.Declares(specFile, text) })
	if found {
		r.roots[dir] = true
	}
	return err
}

func (r *reader) ProbeFile(l format.Layout, tree fs.FS, file string) error {
	dir := path.Dir(file)
	if path.Base(file) != specFile || r.roots[path.Dir(dir)] || l.Is(format.Reserved, file) {
		return nil
	}
	found, err := IsFeature(tree, dir, func(text string) bool { return l.Declares(file, text) })
	if found {
		r.roots[path.Dir(dir)] = true
	}
	return err
}

func (r *reader) Finish(trees []fs.FS) (err error) {
	r.heads, err = r.roots.Heads(trees)
	return err
}

func (r *reader) Guess(l format.Layout, file string) {
	if root := ByFile(file); root != "" && !l.Is(format.Reserved, file) {
		r.roots[root] = true
	}
}

func (r *reader) Is(trait format.Trait, file string) bool {
	return trait == format.OwnFolder && prose.IsOneOf(file, ".specify") || trait == format.InEntry && r.Enter(file)
}

func (r *reader) Claim(_ format.Layout, file string) format.Claim {
	_, _, reserves := r.neighbour(file)
	return max(format.Enclosed.If(len(r.roots) > 0 && r.Enter(path.Dir(file))), format.Partial.If(reserves))
}

// neighbour returns the numbered name that a file has beside the features.
func (r *reader) neighbour(file string) (root string, n prose.Name, ok bool) {
	if len(r.roots) == 0 {
		return "", n, false
	}
	root, n, ok = entries.Neighbour(file, func(dir string) bool { return r.roots[dir] })
	return root, n, ok && n.Prefix == "" && len(n.Digits) > 2
}

// Series returns the user stories, which start again in every feature.
func (r *reader) Series() []series.Series {
	stories := series.Series{
		Name: "US", Line: []string{"### User Story {n}"}, Cite: []string{"US{n}", "US-{n}", "User Story {n}"},
		Scope: series.Folder, Origin: series.BuiltIn,
	}
	for _, root := range format.Dirs(r.roots) {
		stories.Files = append(stories.Files, path.Join(series.Quote(root.Base), "[0-9]*", specFile))
	}
	if len(stories.Files) == 0 {
		return nil
	}
	return []series.Series{stories}
}

func (r *reader) Define(doc *specgraph.Document, md *markdown.Doc) {
	if feature := r.roots.Feature(path.Dir(doc.Path)); feature != "" && doc.Dialect == "" && md != nil {
		Read(doc, md, feature, r.heads)
	} else if root, n, ok := r.neighbour(doc.Path); ok {
		entries.Reserve(doc, root, n.Number())
	}
}

func (r *reader) LinkTo(_ format.Layout, target string, _ bool) (*specgraph.LinkType, bool) {
	feature := r.roots.Feature(target)
	return Link, feature != "" && target == feature+"/"+specFile
}

func (r *reader) Cite(doc *specgraph.Document, md *markdown.Doc) func() {
	if len(r.roots) > 0 {
		Cite(doc, md, r.roots.Feature(path.Dir(doc.Path)))
	}
	return nil
}
