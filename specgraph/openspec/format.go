package openspec

import (
	"errors"
	"io/fs"
	"path"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Format returns the format's entry in this module's registry.
func Format() format.Format {
	return format.Format{
		Name: Name, Policy: policy, Markers: []string{Name}, Usual: []string{"openspec/specs"}, Reader: reader{roots: map[string]bool{}},
	}
}

type reader struct {
	format.Base
	roots map[string]bool
}

func (r reader) State() any                { return r.roots }
func (r reader) Folders() []format.Pattern { return format.Dirs(r.roots) }
func (r reader) Enter(dir string) bool     { return len(r.roots) > 0 && r.roots[Root(dir)] }

// samples is how many specs are opened to tell these from another format's.
const samples = 16

// Probe samples the specs and deltas of an openspec folder.
func (r reader) Probe(l format.Layout, tree fs.FS, dir string, _ []fs.DirEntry) error {
	if path.Base(dir) != Name {
		return nil
	}
	opened := 0
	return fs.WalkDir(tree, dir, func(file string, e fs.DirEntry, err error) error {
		switch root := Root(file); {
		case err != nil || file == dir:
			return err
		case opened == samples || r.roots[root]:
			return fs.SkipAll
		case root == "" || l.Is(format.Ignored, file):
			if e.IsDir() {
				return fs.SkipDir
			}
		case !e.IsDir() && IsSpec(file):
			opened++
			return r.ProbeFile(l, tree, file)
		}
		return nil
	})
}

func (r reader) ProbeFile(l format.Layout, tree fs.FS, file string) error {
	if !IsSpec(file) || r.Enter(file) {
		return nil
	}
	text, err := prose.ReadRegular(tree, file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && MayBeSpec(text) && !l.Declares(file, text) {
		r.Guess(l, file)
	}
	return err
}

func (r reader) Guess(_ format.Layout, file string) {
	if root := Root(file); root != "" {
		r.roots[root] = true
	}
}

func (r reader) Is(trait format.Trait, file string) bool {
	return trait == format.Reserved && Root(file) != "" || trait == format.Ignored && IsArchived(file)
}

func (r reader) Claim(_ format.Layout, file string) format.Claim {
	return format.ByFolder.If(r.Enter(file) && specgraph.IsPage(file))
}

func (r reader) Define(doc *specgraph.Document, md *markdown.Doc) {
	if doc.Dialect == "" {
		Read(doc, md)
	}
}
