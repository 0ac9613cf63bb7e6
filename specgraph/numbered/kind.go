package numbered

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ah/internal/series"
	"ah/specgraph/internal/entries"
	"ah/specgraph/internal/prose"

	"ah/specgraph"
)

// A kind is a series of numbered headings, ready for use.
type kind struct {
	name    string
	stem    string // a node's name is the stem and then its number
	glob    string
	perFile bool

	level   int
	heading series.Pattern
	cites   []series.Pattern

	order      specgraph.Order
	fixedOrder bool // else order is only for a file whose entries show none

	nodeType  *specgraph.NodeType
	linkTypes sync.Map // spelling -> *specgraph.LinkType
}

var policy = specgraph.ProsePolicy()

var (
	changelog = newKind(&kind{
		name: "CHANGELOG", perFile: true,
		level: 2, heading: builtIn("#{n}"), order: specgraph.Descending,
	})
	revisions = newKind(&kind{
		name: "Revision", stem: "revision-", perFile: true,
		level: 2, heading: builtIn("Revision {n}"), order: specgraph.Ascending,
	})
)

func builtIn(text string) series.Pattern {
	p, _ := series.ParsePattern(text) // it has its {n}
	return p
}

func newKind(s *kind) *kind {
	s.nodeType = policy.NodeType(specgraph.NodeType{Kind: "entry", Separator: "#", Minor: true, Namer: &entries.LineNamer{Of: s.series}})
	return s
}

func isEntryType(t *specgraph.NodeType) bool { return t.Kind == "entry" && t.Separator == "#" }

// series describes the series of an entry.
func (s *kind) series(entry specgraph.Ref) series.Series {
	described := series.Series{
		Name: s.name, Files: []string{cmp.Or(s.glob, series.Quote(entry.File.Path))}, Scope: series.Repository, OnClash: series.Renumber, Consecutive: true,
		Line: []string{strings.Repeat("#", s.level) + " " + s.heading.Print("{n}")},
	}
	for _, p := range append(slices.Clone(s.cites), s.heading) {
		described.Cite = append(described.Cite, p.Print("{n}"))
	}
	if s.perFile {
		described.Scope = series.File
	}
	if s.glob == "" {
		described.Origin = series.BuiltIn
	}
	return described
}

// sequence returns the [specgraph.Entry.Sequence] of the entries in a file.
func (s *kind) sequence(path string) string {
	switch {
	case s == changelog:
		return path
	case s.perFile:
		return s.name + " in " + path
	default:
		return s.name
	}
}

// key returns a key that files with entries of the series provide. what is ""
// for all of them, "#" and a number for its holders, or "/" and the end of a path.
func (s *kind) key(what string) string { return s.name + "\x01" + what + specgraph.Family }

func (s *kind) numberKey(number int) string { return s.key("#" + strconv.Itoa(number)) }

// numberIn returns the value of some digits.
func numberIn(text string, digits specgraph.Span) int { return prose.Number(digits.In(text)) }
