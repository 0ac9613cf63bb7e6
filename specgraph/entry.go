package specgraph

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Entry says that a node holds a number in a sequence, as a changelog entry
// or a decision record does. The node's Namer is a [Numberer].
type Entry struct {
	Node int32
	// Sequence names the numbers that must differ, for people and as a key:
	// "doc/adr", or "Revision in specs/loan.md".
	Sequence string
	Number   int
	// Title tells the entry from another with its number, and survives
	// renumbering: a record's slug, or a heading without its number.
	Title string
	// Together makes all of a side's new entries move up with one that must.
	// Otherwise it moves alone, to the next free number.
	Together bool
	// Order is how the file lists such entries, if it must stay sorted.
	Order Order
	// Clash is what follows when another entry has the number.
	Clash Clash
	// Detected marks a sequence that was inferred from the files. A repeated number
	// in it that no merge can repair is only a warning.
	Detected bool
}

// A Clash is what follows when two entries of a sequence have one number.
type Clash uint8

// The responses to a clash.
const (
	ClashRenumbers Clash = iota // a merge gives the incoming entry another number
	ClashFails                  // a merge fails with a collision
	ClashWarns
	ClashIgnored
)

// Order is the direction in which a file lists the entries of a sequence.
type Order int8

// The orders. With Unsorted, an entry stays where it was written.
const (
	Unsorted Order = iota
	Ascending
	Descending
)

// NumberKey is the key of the documents that hold a number of a sequence.
func NumberKey(sequence string, number int) string {
	return sequence + "\x00" + strconv.Itoa(number)
}

// ReservedKey is the key of a document that has a number of a sequence in its path,
// and is no entry. See [Graph.Highest].
func ReservedKey(sequence string, number int) string {
	return sequence + "\x00+" + strconv.Itoa(number) + Family
}

// Entry returns the number that the node holds, or nil.
func (r Ref) Entry() *Entry {
	entries := r.File.Doc().Entries
	i, ok := slices.BinarySearchFunc(entries, r.Index, func(e Entry, node int32) int { return cmp.Compare(e.Node, node) })
	if !ok {
		return nil
	}
	return &entries[i]
}

// Holders returns the nodes that hold a number, in the order of paths and lines.
func (g *Graph) Holders(sequence string, number int) []Ref {
	var refs []Ref
	key := NumberKey(sequence, number)
	for _, f := range g.Providers(key) {
		for _, node := range f.Doc().holders[key] {
			refs = append(refs, Ref{f, node})
		}
	}
	return refs
}

// Twins returns the other records of a record's sequence that have its title and
// much of its text, as when a branch still holds a copy of one that main has since
// renumbered. Such a title is part of the path, which spares opening the rest.
// A record that says that it replaces the other was only started from it, and is no twin.
func (g *Graph) Twins(n Ref) (twins []Ref) {
	e := n.Entry()
	if n.Index != 0 || e == nil || e.Title == "" {
		return nil
	}
	title := strings.ToLower(e.Title)
	for _, f := range g.Files() {
		if f == n.File || f.Guest || f.Path != n.File.Path && !strings.Contains(strings.ToLower(f.Path), title) {
			continue
		}
		if other := f.Root().Entry(); other != nil && other.Sequence == e.Sequence && other.Title == e.Title &&
			sharesText(n.File.Doc().Text, f.Doc().Text) {
			if isSuccessor := other.Number != e.Number && (g.saysReplaces(n.File, other) || New([]*File{n.File}).saysReplaces(f, e)); !isSuccessor {
				twins = append(twins, f.Root())
			}
		}
	}
	return twins
}

// sharesText reports whether two files have in common half of the shorter one's
// lines, by their length. Headings do not count, as a template supplies them.
// Unlike a score of similarity, this still holds after one of them has grown.
func sharesText(a, b string) bool {
	var sizes [2]int
	in, shared := map[string]int{}, 0 // by line, a bit for each file that has it
	for i, text := range [2]string{a, b} {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || in[line]&(1<<i) != 0 {
				continue
			}
			sizes[i] += len(line)
			if in[line] |= 1 << i; in[line] == 0b11 {
				shared += len(line)
			}
		}
	}
	return 2*shared >= min(sizes[0], sizes[1])
}

// replacesWord fits the words with which a record says that it replaces another, or was replaced.
var replacesWord = regexp.MustCompile(`(?i)super[sc]ed|replace|obsolete|amend`)

// saysReplaces reports whether a record cites another on a line that says that one
// replaces the other. The graph holds the other.
func (g *Graph) saysReplaces(f *File, other *Entry) bool {
	for i := range f.Doc().Links {
		l := LinkRef{File: f, Index: int32(i)}
		if l.Link().Type.Role != Changes && !replacesWord.MatchString(l.Location().Source) {
			continue
		}
		if to := l.Link().Type.Syntax.Resolve(g, f, l.Link()); to.Valid() {
			if e := to.File.Root().Entry(); e != nil && e.Sequence == other.Sequence && e.Number == other.Number && e.Title == other.Title {
				return true
			}
		}
	}
	return false
}

// maxReservedGap is how far above the others a reserved number may be. One that is
// further, such as that of a 404.html, has nothing to do with the sequence.
const maxReservedGap = 50

// Highest returns the highest number that a sequence holds or reserves, or 0.
func (g *Graph) Highest(sequence string) int {
	highest := 0
	var reserved []int
	for _, f := range g.Files() {
		for _, key := range f.Keys().Provides {
			if len(key) <= len(sequence) || key[len(sequence)] != 0 || !strings.HasPrefix(key, sequence) {
				continue
			}
			digits, isReserved := strings.CutSuffix(key[len(sequence)+1:], Family)
			if n, _ := strconv.Atoi(digits); isReserved {
				reserved = append(reserved, n)
			} else {
				highest = max(highest, n)
			}
		}
	}
	slices.Sort(reserved)
	for _, n := range reserved {
		if n <= highest+maxReservedGap {
			highest = max(highest, n)
		}
	}
	return highest
}
