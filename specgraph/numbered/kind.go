package numbered

import (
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
	series.Series
	stem string // a node's name is the stem and then its number

	level   int
	heading series.Pattern

	order      specgraph.Order
	fixedOrder bool // else order is only for a file whose entries show none

	nodeType  *specgraph.NodeType
	linkTypes sync.Map // spelling -> *specgraph.LinkType
}

var policy = specgraph.ProsePolicy()

var (
	changelog = newKind(builtIn("CHANGELOG", "#{n}"), "", specgraph.Descending)
	revisions = newKind(builtIn("Revision", "Revision {n}"), "revision-", specgraph.Ascending)
)

// builtIn returns a series that each file may have one of.
func builtIn(name, id string) series.Series {
	return series.Series{
		Name: name, Line: []string{"## " + id}, Cite: []string{id},
		Scope: series.File, OnClash: series.Renumber, Consecutive: true, Origin: series.BuiltIn,
	}
}

// newKind compiles a valid series that has one line, which is a heading.
func newKind(spec series.Series, stem string, order specgraph.Order) *kind {
	marker, title, _ := strings.Cut(spec.Line[0], " ")
	s := &kind{Series: spec, stem: stem, level: len(marker), order: order}
	s.heading, _ = series.ParsePattern(title)
	s.nodeType = policy.NodeType(specgraph.NodeType{Kind: "entry", Separator: "#", Minor: true, Namer: &entries.LineNamer{Of: s.seriesOf}})
	return s
}

// seriesOf returns the series of an entry.
func (s *kind) seriesOf(entry specgraph.Ref) series.Series {
	spec := s.Series
	if spec.Origin == series.BuiltIn {
		spec.Files = []string{series.Quote(entry.File.Path)}
	}
	return spec
}

// sequence returns the [specgraph.Entry.Sequence] of the entries in a file.
func (s *kind) sequence(path string) string {
	switch {
	case s == changelog:
		return path
	case s.Scope == series.File:
		return s.Name + " in " + path
	default:
		return s.Name
	}
}

// key returns a key that files with entries of the series provide. what is ""
// for all of them, "#" and a number for its holders, or "/" and the end of a path.
func (s *kind) key(what string) string { return s.Name + "\x01" + what + specgraph.Family }

func (s *kind) numberKey(number int) string { return s.key("#" + strconv.Itoa(number)) }

// numberIn returns the value of some digits.
func numberIn(text string, digits specgraph.Span) int { return prose.Number(digits.In(text)) }
