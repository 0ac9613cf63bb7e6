package adr

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ah/specgraph/internal/entries"
	"ah/specgraph/internal/prose"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// dirFile is the file in which adr-tools keeps the path of the record folder.
const dirFile = ".adr-dir"

// Format returns the format's entry in this module's registry.
func Format() format.Format {
	return format.Format{
		Name: Name, Policy: policy, Prefix: "ADR", Markers: []string{dirFile}, Reader: reader{folders: Folders{}, shared: shared{}, inFolders: folderRecords{}, own: ownFolders{}},
		// A number in a file means the nearest record that has it.
		UsualNearby: []string{
			"adr", "adrs", "decisions", ".decisions", "doc/adr", "docs/adr", "docs/adrs", "doc/decisions", "docs/decisions",
			"doc/architecture/decisions", "docs/architecture/decisions", "docs/architecture/adr",
		},
	}
}

type reader struct {
	format.Base
	folders   Folders
	shared    shared
	inFolders folderRecords
	own       ownFolders
}

func (r reader) State() any                { return []any{r.folders, r.shared, r.inFolders, r.own} }
func (r reader) Folders() []format.Pattern { return format.Dirs(r.own.parents(r.folders)) }

func (r reader) Enter(dir string) bool {
	_, key, _ := parseFolder(dir)
	return r.folders.Covers(dir) || r.inFolders[key] != "" || r.own.has(key)
}

func (r reader) Probe(_ format.Layout, tree fs.FS, dir string, listed []fs.DirEntry) error {
	if slices.ContainsFunc(listed, func(e fs.DirEntry) bool { return e.Name() == dirFile && e.Type().IsRegular() }) {
		text, err := fs.ReadFile(tree, path.Join(dir, dirFile))
		if err != nil {
			return err
		}
		switch named := path.Join(dir, strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))); {
		case named == dir:
			r.folders[dir] = max(r.folders[dir], Numbered)
		case fs.ValidPath(named) && named != ".":
			r.folders[named] = Deep
		}
	}
	if r.folders[dir] >= Numbered || r.folders[dir] == None && r.folders.Covers(dir) {
		return nil
	}
	reach, err := Probe(tree, dir, listed)
	if reach > r.folders[dir] {
		r.folders[dir] = reach
	}
	return err
}

func (r reader) Guess(_ format.Layout, file string) {
	if dir, reach := ByFile(file); reach != None {
		r.folders[dir] = reach
	}
}

func (r reader) Is(trait format.Trait, file string) bool {
	return trait == format.OwnFolder && ByName(file) != None || trait == format.Template && IsTemplate(file) ||
		trait == format.Topic && r.folders.isTopic(file)
}

func (r reader) Finish(trees []fs.FS) error {
	return cmp.Or(r.shared.find(r.folders, trees), r.own.find(r.folders, trees), r.inFolders.find(r.folders, r.own, trees))
}

func (r reader) Claim(l format.Layout, file string) format.Claim {
	switch _, isHead := r.inFolders.holds(file); {
	case len(r.folders) == 0:
		return format.None
	case r.folders.IsRecord(file), r.isMarkupRecord(file), r.own.holds(file):
		return format.ByName // even if its frontmatter looks like another format's
	case isHead && !l.Is(format.InEntry, path.Dir(file)):
		return format.ByFolder
	case r.folders.Holds(file):
		return format.ByFolder.If(!l.Is(format.InEntry, path.Dir(file)))
	}
	_, _, reserves := r.neighbour(file)
	return format.Partial.If(reserves)
}

func (r reader) isMarkupRecord(file string) bool {
	return prose.IsOneOf(path.Ext(file), ".rst", ".adoc", ".asciidoc") && r.folders.IsRecord(entries.Stem(file)+".md")
}

// neighbour returns the sequence and the number that a file beside the records reserves.
func (r reader) neighbour(file string) (sequence string, number int, ok bool) {
	dir, n, ok := entries.Neighbour(file, func(dir string) bool { return r.folders.Covers(dir) || r.own[dir] != nil })
	return r.shared.of(name{n}.sequence(dir)), n.Number(), ok && (n.Prefix == "" || prose.IsRecordPrefix(n.Prefix))
}

func (r reader) Define(doc *specgraph.Document, md *markdown.Doc) {
	switch n, isHead := r.inFolders.holds(doc.Path); {
	case doc.Dialect != "":
		return
	case (r.own.holds(doc.Path) || r.own.holds(doc.MovedFrom) && isOwnPage(doc.Path)) && !entries.IsRedirect(md):
		readRecord(doc, md)
	case isHead:
		if md != nil {
			doc.Dialect = Name
		}
		record(folderType, path.Dir(doc.Path), n).Define(doc, md)
	case r.folders.Holds(doc.Path):
		r.folders.Read(doc, md)
	case r.isMarkupRecord(doc.Path):
		n, _ := parseName(entries.Stem(doc.Path) + ".md")
		record(markupType, doc.Path, n).Define(doc, nil)
	}
	if len(doc.Entries) > 0 {
		e := &doc.Entries[0]
		e.Sequence, e.Detected = r.shared.of(e.Sequence), r.shared[e.Sequence] != "" || doc.Nodes[0].Type != recordType
	} else if sequence, number, ok := r.neighbour(doc.Path); ok {
		entries.Reserve(doc, sequence, number)
	}
}

func (r reader) LinkTo(l format.Layout, target string, asOnSite bool) (*specgraph.LinkType, bool) {
	if r.folders.IsRecord(target) || r.own.holds(target) {
		return Link, true
	}
	// In a published site's path, only the record's name can be followed.
	sitePath := asOnSite && len(r.folders) > 0 && LooksNumbered(target) && !r.folders.Covers(path.Dir(target))
	return nil, sitePath && !l.Is(format.InEntry, target)
}

func (r reader) Cite(doc *specgraph.Document, md *markdown.Doc) func() {
	if len(r.folders) == 0 {
		return nil
	}
	return Cite(doc, md)
}
