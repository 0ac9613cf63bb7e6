package specgraph

import (
	"cmp"
	"iter"
	"slices"
	"sync"
)

// A Document is what one file defines and cites. Readers fill it in and call
// [Document.Seal]; after that it never changes.
type Document struct {
	Path string // slash-separated, from the root of the tree
	Text string // the whole file
	// MovedFrom is where the file is in its tree, if it has been moved in memory since.
	MovedFrom string

	// Dialect names the reader that took the file for a spec. It is empty for
	// any other file, such as a changelog, a guide or source code.
	Dialect string
	// Changelog marks a file that lists changes by entry or by release.
	Changelog bool
	// SeparateReview is [Policy.SeparateReview] for all nodes of this one file.
	SeparateReview bool
	// Scope is the start of the ids of the nodes whose type has a separator.
	Scope string
	// Nodes are in the order of the file, a parent before its children. The
	// first stands for the file as a whole; Seal adds one if a reader did not.
	Nodes    []Node
	Links    []Link // Seal sorts them by position; they must not overlap
	Entries  []Entry
	Problems []Problem
	Keys

	named     map[string][]int32 // only where there are many nodes
	holders   map[string][]int32 // by NumberKey
	contents  sync.Map           // the last content of each node that was asked for one
	linesOnce sync.Once
	lines     []int32 // where each line starts
	chars     []int32 // the characters before each multiple of stride
}

// Keys index a document without opening it. A link may only resolve by looking
// up, with [Graph.Providers] or [Graph.File], keys or paths that its document
// Cites or that it Provides itself. That tells which files a change can reach.
type Keys struct {
	// Provides are the keys under which the document is found. Seal adds its
	// scope, its first node's id, and the [NumberKey] of each entry.
	Provides []string
	// Cites are the keys and paths of other files that decide what its links
	// mean. A file of the same scope counts without being listed.
	Cites []string
	// Counts are for a [Census]. Seal sets them.
	Counts []Count
}

// A Problem is a fault that a reader found in a file.
type Problem struct {
	Span     Span
	Rule     string // such as [ParseError]
	Severity Severity
	Message  string // the cause
	Cure     string
}

// The rules of problems that keep a file from being read in full.
const (
	ParseError      = "parse_error"
	ConflictMarkers = "conflict_markers"
	LimitExceeded   = "limit_exceeded"
)

// Severity says whether a fault fails a check.
type Severity string

// The severities. Silent, the zero value, is no finding at all.
const (
	Silent  Severity = ""
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Unreadable reports whether an error kept the file from being read in full.
func (d *Document) Unreadable() bool {
	return slices.ContainsFunc(d.Problems, func(p Problem) bool { return p.Severity == Error })
}

// manyNodes is the count above which a map is quicker than a scan.
const manyNodes = 64

// Seal ends the reading of d, and returns it.
func (d *Document) Seal() *Document {
	if len(d.Nodes) == 0 {
		d.Nodes = []Node{FileNode(d.Path, d.Text)}
	}
	byPosition := func(a, b Link) int { return cmp.Compare(a.Span.Start, b.Span.Start) }
	if !slices.IsSortedFunc(d.Links, byPosition) {
		slices.SortStableFunc(d.Links, byPosition)
	}
	d.Provides = append(d.Provides, d.ID(0))
	if d.Scope != "" {
		d.Provides = append(d.Provides, d.Scope)
	}
	slices.SortFunc(d.Entries, func(a, b Entry) int { return cmp.Compare(a.Node, b.Node) })
	if len(d.Entries) > 0 {
		d.holders = make(map[string][]int32, len(d.Entries))
	}
	for _, e := range d.Entries {
		key := NumberKey(e.Sequence, e.Number)
		d.Provides = append(d.Provides, key)
		d.holders[key] = append(d.holders[key], e.Node)
	}
	d.Counts = d.counts()
	slices.Sort(d.Provides)
	slices.Sort(d.Cites)
	d.Provides, d.Cites = slices.Compact(d.Provides), slices.Clone(slices.Compact(d.Cites))
	if len(d.Nodes) > manyNodes {
		d.named = make(map[string][]int32, len(d.Nodes))
		for i := range d.Nodes {
			d.named[d.Nodes[i].Name] = append(d.named[d.Nodes[i].Name], int32(i))
		}
	}
	return d
}

// SortNodes puts the nodes after the first in the order of the file, and fixes
// every index. A reader that appends to another's nodes calls it before it looks
// for one by position.
func (d *Document) SortNodes() {
	byStart := func(a, b Node) int { return cmp.Compare(a.Span.Start, b.Span.Start) }
	if slices.IsSortedFunc(d.Nodes[1:], byStart) {
		return
	}
	// Nodes are much of a graph's memory. With few, they are sorted without allocating.
	unsorted := append(make([]Node, 0, manyNodes), d.Nodes...)
	moved := slices.Grow(make([]int32, 0, manyNodes), len(unsorted))[:len(unsorted)]
	order := make([]int64, 0, manyNodes) // each node's start, and then its index
	for i := 1; i < len(unsorted); i++ {
		order = append(order, int64(unsorted[i].Span.Start)<<32|int64(i))
	}
	slices.Sort(order)
	for i, key := range order {
		from, to := int32(key), int32(i+1)
		moved[from], d.Nodes[to] = to, unsorted[from]
		d.Nodes[to].Parent = moved[d.Nodes[to].Parent]
	}
	for i := range d.Links {
		d.Links[i].From = moved[d.Links[i].From]
	}
	for i := range d.Entries {
		d.Entries[i].Node = moved[d.Entries[i].Node]
	}
}

// ID returns the id of the node at index i.
func (d *Document) ID(i int32) string {
	n := &d.Nodes[i]
	if n.Type.Separator == "" {
		return n.Name
	}
	return d.Scope + n.Type.Separator + n.Name
}

// Named yields the index of each node that has the name, in order.
func (d *Document) Named(name string) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if d.named != nil {
			for _, i := range d.named[name] {
				if !yield(i) {
					return
				}
			}
			return
		}
		for i := range d.Nodes {
			if d.Nodes[i].Name == name && !yield(int32(i)) {
				return
			}
		}
	}
}

// LinksIn returns the range of indexes of the links that start within s.
func (d *Document) LinksIn(s Span) (first, end int) {
	find := func(at int32) int {
		i, _ := slices.BinarySearchFunc(d.Links, at, func(l Link, at int32) int { return cmp.Compare(l.Span.Start, at) })
		return i
	}
	return find(s.Start), find(s.End)
}
