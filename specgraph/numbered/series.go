package numbered

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"ah/specgraph"
)

// A series is a kind of sequence, ready for use. It is the Numberer of its entries.
type series struct {
	name    string
	stem    string // a node's name is the stem and then its number
	glob    string
	perFile bool

	level   int
	heading pattern
	cites   []pattern

	order      specgraph.Order
	fixedOrder bool // else order is only for a file whose entries show none

	nodeType  *specgraph.NodeType
	linkTypes sync.Map // spelling -> *specgraph.LinkType
}

var policy = specgraph.ProsePolicy()

var (
	changelog = newSeries(&series{
		name: "CHANGELOG", perFile: true,
		level: 2, heading: pattern{before: "#"}, order: specgraph.Descending,
	})
	revisions = newSeries(&series{
		name: "Revision", stem: "revision-", perFile: true,
		level: 2, heading: pattern{before: "Revision", spaced: true}, order: specgraph.Ascending,
	})
)

func newSeries(s *series) *series {
	s.nodeType = policy.NodeType(specgraph.NodeType{Kind: "entry", Separator: "#", Minor: true, Namer: s})
	return s
}

func isEntryType(t *specgraph.NodeType) bool {
	_, ok := t.Namer.(*series)
	return ok
}

// sequence returns the [specgraph.Entry.Sequence] of the entries in a file.
func (s *series) sequence(path string) string {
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
func (s *series) key(what string) string { return s.name + "\x01" + what + specgraph.Family }

func (s *series) numberKey(number int) string { return s.key("#" + strconv.Itoa(number)) }

// Rename implements [specgraph.Namer]. Only the number of an id can change.
func (s *series) Rename(g *specgraph.Graph, node specgraph.Ref, id string) (specgraph.Move, error) {
	prefix := node.File.Doc().Scope + s.nodeType.Separator + s.stem
	digits, ok := strings.CutPrefix(id, prefix)
	number, err := strconv.Atoi(digits)
	if !ok || err != nil || strconv.Itoa(number) != digits {
		return specgraph.Move{}, fmt.Errorf("only the number of %s can change; give an id such as %s%d", node.ID(), prefix, node.Entry().Number+1)
	}
	return s.Renumber(g, node, number)
}

// Renumber implements [specgraph.Numberer]. The number may be taken, as its
// holder may be about to move too.
func (s *series) Renumber(_ *specgraph.Graph, node specgraph.Ref, number int) (specgraph.Move, error) {
	if number < 0 || len(strconv.Itoa(number)) > maxDigits {
		return specgraph.Move{}, fmt.Errorf("%s cannot take the number %d; give one of at most %d digits, with no sign", node.ID(), number, maxDigits)
	}
	return specgraph.Move{Edits: respell(node.File.Doc().Text, node.Node().NameAt, number)}, nil
}
