package entries

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ah/internal/format"
	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// A Set is the [format.Reader] of some series. Where two match one entry, the
// one that was added first has it.
type Set struct {
	format.Base
	series []*compiled
	heads  heads
}

// Add adds series to the set, which must not be in use yet. A series whose name
// is taken gets a number after it.
func (set *Set) Add(all []series.Series, trees []fs.FS) error {
	for _, spec := range all {
		name := spec.Name
		for n := 2; slices.ContainsFunc(set.series, func(s *compiled) bool { return s.spec.Name == spec.Name }); n++ {
			spec.Name = fmt.Sprintf("%s (%d)", name, n)
		}
		s, err := compile(spec)
		if err != nil {
			return err
		}
		set.series = append(set.series, s)
		if err := s.findParts(trees); err != nil {
			return err
		}
		if err := set.heads.find(s, trees); err != nil {
			return err
		}
	}
	return nil
}

// Series returns the series, with their defaults filled in.
func (set *Set) Series() (all []series.Series) {
	for _, s := range set.series {
		all = append(all, s.spec)
	}
	return all
}

// State implements [format.Reader].
func (set *Set) State() any {
	state := []any{set.Series(), set.heads}
	for _, s := range set.series {
		state = append(state, s.parts)
	}
	return state
}

// Folders implements [format.Reader].
func (set *Set) Folders() (folders []format.Pattern) {
	for _, s := range set.series {
		for _, p := range s.paths {
			folders = append(folders, format.Pattern{Glob: p.Dir, Base: p.reach.Base})
		}
		for _, p := range s.files {
			if p.Glob == p.Base && path.Ext(p.Glob) != "" {
				p.Base = path.Dir(p.Glob)
			}
			folders = append(folders, p)
		}
	}
	return folders
}

// Enter implements [format.Reader].
func (set *Set) Enter(dir string) bool {
	return slices.ContainsFunc(set.series, func(s *compiled) bool {
		return slices.ContainsFunc(s.files, func(p format.Pattern) bool { return p.Enter(dir) }) ||
			slices.ContainsFunc(s.paths, func(p pathPattern) bool {
				return p.reach.Enter(dir) && (p.Dir != p.reach.Base || dir == p.Dir || isNumberedIn(p.Dir, dir))
			})
	})
}

func isNumberedIn(parent, dir string) bool {
	return path.Dir(dir) == parent && strings.ContainsAny(path.Base(dir), "0123456789")
}

// Claim implements [format.Reader].
func (set *Set) Claim(_ format.Layout, file string) format.Claim {
	return format.Partial.If(set.Holds(file) || slices.ContainsFunc(set.series, func(s *compiled) bool {
		_, _, reserves := s.neighbour(file)
		return reserves
	}))
}

// Holds reports whether a path is an entry, stands for one, or is a file whose lines may be.
func (set *Set) Holds(file string) bool {
	return set.ReadsLines(file) || slices.ContainsFunc(set.series, func(s *compiled) bool {
		_, isFolder := s.match(file, true)
		_, _, isEntry := set.locate(s, file)
		return isFolder || isEntry
	})
}

// ReadsLines reports whether a file's lines may be entries.
func (set *Set) ReadsLines(file string) bool {
	return slices.ContainsFunc(set.series, func(s *compiled) bool { return s.readsLines(file) })
}

// locate returns the entry that a file is, or stands for: its path and its name.
func (set *Set) locate(s *compiled, file string) (id string, n prose.Name, ok bool) {
	if len(s.paths) == 0 {
		return "", n, false
	}
	if n, ok = s.match(path.Dir(file), true); ok {
		return path.Dir(file), n, set.heads.isHead(file, n)
	}
	n, ok = s.match(file, false)
	return file, n, ok
}

// Of returns the series of the set that reads an entry, also if a built-in format defined it.
func (set *Set) Of(entry specgraph.Ref) (series.Series, bool) {
	for _, s := range set.series {
		if entry.Node().Type == s.nodeType || entry.Index == 0 && s.spec.Origin == series.Declared && s.takesOver(entry.File.Doc()) {
			return s.spec, true
		}
	}
	return series.Series{}, false
}

// takesOver reports whether the series matches a file or folder that is an entry already.
func (s *compiled) takesOver(doc *specgraph.Document) bool {
	if len(doc.Entries) == 0 || doc.Entries[0].Node != 0 {
		return false
	}
	n, ok := s.match(doc.Path, false)
	if id := doc.ID(0); id == path.Dir(doc.Path) {
		n, ok = s.match(id, true)
	}
	return ok && n.Number() == doc.Entries[0].Number
}

// Define implements [format.Reader]. It defines the entries that are files or folders.
func (set *Set) Define(doc *specgraph.Document, md *markdown.Doc) {
	slices.SortFunc(doc.Entries, func(a, b specgraph.Entry) int { return int(a.Node - b.Node) })
	if doc.Dialect == "" && markdown.IsUTF16(doc.Text) && set.ReadsLines(doc.Path) {
		doc.Problems = append(doc.Problems, specgraph.Problem{
			Rule: specgraph.ParseError, Severity: specgraph.Warning, Message: "the file is UTF-16, so its numbered entries are not read", Cure: "save it as UTF-8",
		})
	}
	defined := false
	for _, s := range set.series {
		id, n, isEntry := set.locate(s, doc.Path)
		isPlainFile := len(doc.Nodes) == 0 || len(doc.Nodes) == 1 && doc.Nodes[0].Type == specgraph.FileType
		entry := File{Type: s.nodeType, ID: id, Name: n, Words: s.words, Entry: s.entry(path.Dir(id), ""), Keys: []Keys{s.keys(), anySeries}}
		switch {
		case !defined && s.spec.Origin == series.Declared && s.takesOver(doc):
			// Its format still knows more about it, such as its status.
			e, declared := &doc.Entries[0], s.entry(path.Dir(doc.ID(0)), "")
			e.Sequence, e.Clash, e.Together, e.Detected = declared.Sequence, declared.Clash, declared.Together, false
			doc.Provides, defined = append(doc.Provides, s.keys().Of(e.Number)), true
		case isEntry && isPlainFile && (md == nil || !IsRedirect(md)):
			entry.Define(doc, md)
			defined = true
		default:
			if sequence, number, ok := s.neighbour(doc.Path); ok {
				Reserve(doc, sequence, number)
			}
		}
	}
}

// Unmatched returns a warning for each path or line of a declared series that
// matches nothing in any of the graphs.
func (set *Set) Unmatched(graphs []*specgraph.Graph) (warnings []string) {
	for _, s := range set.series {
		if s.spec.Origin != series.Declared {
			continue
		}
		for i, text := range slices.Concat(s.spec.Path, s.spec.Line) {
			inGraph := func(g *specgraph.Graph) bool {
				return slices.ContainsFunc(g.Files(), func(f *specgraph.File) bool { return !f.Guest && s.matchesIn(f, i) })
			}
			if !slices.ContainsFunc(graphs, inGraph) {
				warnings = append(warnings, fmt.Sprintf("series %q: %q matches nothing; correct or remove it in .ah/config.yaml", s.spec.Name, text))
			}
		}
	}
	return warnings
}

// matchesIn reports whether the pattern at an index, among the paths or the lines, matches a file.
func (s *compiled) matchesIn(f *specgraph.File, i int) bool {
	if len(s.paths) > 0 {
		p, named := s.paths[i], f.Path
		if p.IsFolder {
			named = path.Dir(named)
		}
		_, _, ok := p.Match(path.Base(named))
		return p.covers(path.Dir(named)) && ok
	}
	if s.readsLines(f.Path) {
		for line := range lines(f.Doc().Text, 0) {
			if len(s.lines[i].Numbers(line.In(f.Doc().Text))) > 0 {
				return true
			}
		}
	}
	return false
}
