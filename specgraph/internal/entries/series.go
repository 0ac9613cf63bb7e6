// Package entries is the engine that reads, cites and renumbers the entries of a
// numbered series, whether they are files, folders or lines.
//
// A [Set] reads the series that are detected or declared. The built-in formats use
// its parts: [File], [PathNamer], [PathSyntax], [LineNamer] and [Section].
//
// Decision records, Spec Kit and numbered headings keep their own rules for which
// text defines an entry and which may cite one. A version 1 approval digest hashes
// content with each citation replaced by its entry's id, so one span more or less,
// or another id, would make stored approvals stale. Add no spelling to those rules:
// a format gives new ones to the Set, through [format.Reader.Series].
package entries

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ah/internal/format"
	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// Policy is that of the entries and citations that approval digests do not know.
var Policy = func() specgraph.Policy {
	p := specgraph.ProsePolicy()
	p.SeparateReview = true
	return p
}()

// A compiled series is ready for use.
type compiled struct {
	spec          series.Series
	paths         []pathPattern
	files, except []format.Pattern
	filesByBase   map[string][]format.Pattern // a detected series may list thousands
	lines         []series.LinePattern
	spellings     []spelling
	words         []string // what stands before a number, such as "RFC"
	parts         parts
	nodeType      *specgraph.NodeType
	// respelled and inFile are the types of [Set.guesses], if the entries are lines.
	respelled, inFile *specgraph.LinkType
}

type pathPattern struct {
	series.PathPattern
	// reach covers the entries, and the files directly in the folders beside them.
	reach format.Pattern
}

var clashes = map[series.OnClash]specgraph.Clash{
	series.Fail: specgraph.ClashFails, series.Warn: specgraph.ClashWarns, series.Ignore: specgraph.ClashIgnored,
}

func compile(spec series.Series) (*compiled, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	spec.Scope, spec.OnClash = cmp.Or(spec.Scope, series.Repository), cmp.Or(spec.OnClash, series.Renumber)
	s := &compiled{spec: spec, filesByBase: map[string][]format.Pattern{}}
	// Validate has checked each pattern.
	s.files, _ = format.Compile("files", spec.Files)
	for _, p := range s.files {
		s.filesByBase[p.Base] = append(s.filesByBase[p.Base], p)
	}
	s.except, _ = format.Compile("except", spec.Except)
	for _, text := range spec.Path {
		p, _ := series.ParsePath(text)
		reach, _ := format.Compile("path", []string{path.Join(p.Dir, "*")})
		s.paths = append(s.paths, pathPattern{p, reach[0]})
	}
	for _, text := range spec.Line {
		p, _ := series.ParseLine(text)
		s.lines = append(s.lines, p)
	}
	s.words = wordsOf(spec)
	t := specgraph.NodeType{Kind: "entry", Unreviewed: !spec.Review, Namer: PathNamer{s}}
	if len(s.lines) > 0 {
		t.Separator, t.Minor, t.Namer = ":", !spec.Review, &LineNamer{Of: s.Series}
		s.respelled, s.inFile = linkType(specgraph.Doubtful, lineSyntax{series: s}), linkType(specgraph.Doubtful, lineSyntax{series: s, byFile: true})
	}
	s.nodeType = Policy.NodeType(t)
	s.compileSpellings()
	return s, nil
}

// wordsOf returns what stands before a number in the spellings of a series.
func wordsOf(spec series.Series) (words []string) {
	for _, p := range spec.Spellings() {
		if word := strings.Trim(p.Before, "-_ #"); word != "" && !prose.IsOneOf(word, words...) {
			words = append(words, word)
		}
	}
	return words
}

// Series implements [Place].
func (s *compiled) Series(specgraph.Ref) series.Series { return s.spec }

// keys find the series' entries by number.
func (s *compiled) keys() Keys { return Keys(s.spec.Name + " ") }

// entry returns what the entries that lie in a file or folder have in common.
func (s *compiled) entry(dir, file string) specgraph.Entry {
	e := specgraph.Entry{Sequence: s.spec.Name, Together: s.spec.Consecutive, Clash: clashes[s.spec.OnClash], Detected: s.spec.Origin != series.Declared}
	switch {
	case s.spec.Scope == series.Folder:
		e.Sequence += " in " + dir
	case s.spec.Scope == series.File && s.spec.Name == file:
		e.Sequence = "sections of " + file
	case s.spec.Scope == series.File:
		e.Sequence += " in " + file
	}
	return e
}

func (s *compiled) excepts(file string) bool {
	return slices.ContainsFunc(s.except, func(p format.Pattern) bool { return p.Covers(file) })
}

// readsLines reports whether a file's lines may be entries.
func (s *compiled) readsLines(file string) bool {
	if len(s.files) == 0 {
		return false
	}
	finds := func(p format.Pattern) bool { return p.Finds(file) }
	for base := file; !slices.ContainsFunc(s.filesByBase[base], finds); base = path.Dir(base) {
		if base == "." || base == "/" {
			return false
		}
	}
	return !s.excepts(file)
}

// covers reports whether entries may lie directly in a folder.
func (s *compiled) covers(dir string) bool {
	return slices.ContainsFunc(s.paths, func(p pathPattern) bool { return p.covers(dir) })
}

func (p pathPattern) covers(dir string) bool { return p.reach.Enter(dir) && p.Covers(dir) }

// match returns the name of a file or folder that is an entry.
func (s *compiled) match(file string, isFolder bool) (prose.Name, bool) {
	n, ok := s.parse(file, isFolder)
	isEntry := ok && HoldsNumber(n) && !IsTranslation(n) && !prose.IsOneOf(Slug(n), "template")
	return n, isEntry && !s.excepts(file) && (len(s.parts) == 0 || !s.parts[partKey(file, n)])
}

// parse returns the name of a file or folder that matches one of the series' paths.
func (s *compiled) parse(file string, isFolder bool) (prose.Name, bool) {
	dir, base := path.Dir(file), path.Base(file)
	for _, p := range s.paths {
		if p.IsFolder != isFolder || !p.covers(dir) {
			continue
		}
		if start, end, ok := p.Match(base); ok {
			n := prose.Name{Prefix: base[:start], Digits: base[start:end], Rest: base[end:]}
			if !isFolder {
				n.Rest = Stem(n.Rest)
			}
			return n, true
		}
	}
	return prose.Name{}, false
}

// neighbour returns the sequence and the number that a file reserves.
func (s *compiled) neighbour(file string) (sequence string, number int, ok bool) {
	if len(s.paths) == 0 {
		return "", 0, false
	}
	dir, n, ok := Neighbour(file, s.covers)
	ok = ok && slices.ContainsFunc(s.paths, func(p pathPattern) bool { return strings.EqualFold(p.Before, n.Prefix) })
	return s.entry(dir, "").Sequence, n.Number(), ok
}

// Locate implements [Place].
func (s *compiled) Locate(_ *specgraph.Graph, entry specgraph.Ref, id string) (prose.Name, string, error) {
	n, ok := s.match(id, isFolder(entry))
	if n.Number() == 0 {
		return n, "", errors.New("0 is the number of a template; give a number from 1 up")
	}
	if !ok || id != path.Clean(id) || !isFolder(entry) && path.Ext(id) != path.Ext(entry.ID()) {
		return n, "", fmt.Errorf("%q is not an id for an entry of %s: give a number, or a path like %q", id, s.spec.Name, entry.ID())
	}
	return n, s.entry(path.Dir(id), "").Sequence, nil
}

func checkNumber(node specgraph.Ref, number int) error {
	if number < 0 || len(strconv.Itoa(number)) > series.MaxDigits {
		return fmt.Errorf("%s cannot take the number %d; give one of at most %d digits, with no sign", node.ID(), number, series.MaxDigits)
	}
	return nil
}
