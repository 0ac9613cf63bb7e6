package openspec

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Format returns the format's entry in this module's registry.
func Format() format.Format {
	return format.Format{
		Name: Name, Policy: policy, Markers: []string{Name}, Usual: []string{"openspec/specs"},
		Reader: reader{roots: map[string]bool{}, plain: map[string]bool{}},
	}
}

type reader struct {
	format.Base
	roots map[string]bool
	plain map[string]bool // the roots with a spec or delta that is in no other format
}

func (r reader) State() any                { return r }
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
		case opened == samples || r.plain[root]:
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
	if !IsSpec(file) || r.plain[Root(file)] {
		return nil
	}
	text, err := prose.ReadRegular(tree, file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	switch {
	case err != nil || !MayBeSpec(text):
	case !l.Declares(file, text):
		r.Guess(l, file)
	case strings.Contains(strings.ToLower(text), "### requirement:"):
		r.roots[Root(file)] = true
	}
	return err
}

func (r reader) Guess(_ format.Layout, file string) {
	if root := Root(file); root != "" {
		r.roots[root], r.plain[root] = true, true
	}
}

func (r reader) Is(trait format.Trait, file string) bool {
	if trait == format.Shared {
		return r.roots[file] && !r.plain[file]
	}
	return trait == format.Reserved && Root(file) != "" || trait == format.Ignored && IsArchived(file)
}

func (r reader) Claim(_ format.Layout, file string) format.Claim {
	return format.ByFolder.If(r.Enter(file) && specgraph.IsPage(file))
}

func (r reader) Define(doc *specgraph.Document, md *markdown.Doc) {
	switch {
	case doc.Dialect != "":
		if IsSpec(doc.Path) {
			readShared(doc, md)
		}
	case locate(doc.Path).change != "" && IsSpec(doc.Path) && !r.plain[Root(doc.Path)]:
		doc.Dialect, doc.Nodes = Name, append(doc.Nodes, specgraph.FileNode(doc.Path, doc.Text))
		readShared(doc, md)
	default:
		Read(doc, md)
	}
}
