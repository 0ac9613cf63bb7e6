package series

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ah/specgraph"
)

// A Member is the [specgraph.Numberer] of entries that can say what series they are of.
type Member interface {
	// Series returns the series of an entry.
	Series(entry specgraph.Ref) Series
	// Digits returns the entry's number as the entry writes it.
	Digits(entry specgraph.Ref) string
}

// A TakenError refuses a rename to a number that another entry holds.
type TakenError struct{ Holder specgraph.Ref }

func (e *TakenError) Error() string {
	return fmt.Sprintf("%s has the number %d", e.Holder.ID(), e.Holder.Entry().Number)
}

// A Sequence is the entries of a series whose numbers must differ. A series has
// one for each place where its numbers start again.
type Sequence struct {
	Series Series
	// Name is the [specgraph.Entry.Sequence] of the entries.
	Name string
	// Where is the file that holds the entries, or else the folder.
	Where string
	// Entries are in the order of their numbers.
	Entries []specgraph.Ref
}

// List returns the sequences of a graph, by the name of their series and their place.
func List(g *specgraph.Graph) []Sequence {
	var all []Sequence
	index := map[string]int{}
	for _, f := range g.Files() {
		if f.Guest {
			continue
		}
		for _, e := range f.Doc().Entries {
			n := specgraph.Ref{File: f, Index: e.Node}
			member, ok := n.Node().Type.Namer.(Member)
			if !ok {
				continue
			}
			i, known := index[e.Sequence]
			if !known {
				i, index[e.Sequence] = len(all), len(all)
				all = append(all, Sequence{Series: member.Series(n), Name: e.Sequence, Where: place(n)})
			}
			all[i].Entries = append(all[i].Entries, n)
			// A built-in format describes its series by one entry, and the others may lie elsewhere.
			if s := &all[i].Series; s.Origin == BuiltIn && e.Detected && e.Node == 0 {
				s.Path = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Path, member.Series(n).Path))))
			}
			for where := &all[i].Where; *where != "." && !strings.HasPrefix(place(n)+"/", *where+"/"); {
				*where = path.Dir(*where)
			}
		}
	}
	for _, s := range all {
		slices.SortStableFunc(s.Entries, func(a, b specgraph.Ref) int { return cmp.Compare(a.Entry().Number, b.Entry().Number) })
	}
	slices.SortStableFunc(all, func(a, b Sequence) int {
		return cmp.Or(cmp.Compare(a.Series.Name, b.Series.Name), cmp.Compare(a.Where, b.Where))
	})
	return all
}

// place returns the file or folder that an entry lies in.
func place(n specgraph.Ref) string {
	if n.Index == 0 {
		return path.Dir(n.ID())
	}
	return n.File.Path
}

// Highest returns the highest number that an entry has.
func (s Sequence) Highest() int { return s.last().Entry().Number }

func (s Sequence) last() specgraph.Ref { return s.Entries[len(s.Entries)-1] }

// Digits returns a number as the sequence pads it, such as "0012".
func (s Sequence) Digits(number int) string {
	return s.Series.Pad(s.last().Node().Type.Namer.(Member).Digits(s.last()), number)
}

// Print returns a number as the series writes it, such as "RFC-0012".
func (s Sequence) Print(number int) string {
	if spellings := s.Series.Spellings(); len(spellings) > 0 {
		return spellings[0].Print(s.Digits(number))
	}
	return s.Digits(number)
}

// Parse reads a number that is written alone or in a spelling of the series, in any
// letter case and with a hyphen, a space or nothing after its prefix.
func (s Sequence) Parse(text string) (number int, isPrefixed, ok bool) {
	prefix := strings.TrimRight(text, "0123456789")
	number, err := strconv.Atoi(text[len(prefix):])
	const separators = "-_ "
	isOwn := slices.ContainsFunc(s.Series.Spellings(), func(p Pattern) bool {
		return strings.EqualFold(strings.TrimRight(p.Before, separators), strings.TrimRight(prefix, separators))
	})
	return number, prefix != "", err == nil && len(text)-len(prefix) <= MaxDigits && (prefix == "" || isOwn && strings.Trim(prefix, separators) != "")
}

// Renumbered returns the id that an entry has with another number.
func Renumbered(entry specgraph.Ref, number int) string {
	member, id := entry.Node().Type.Namer.(Member), entry.ID()
	old := member.Digits(entry)
	dir, name := path.Split(id)
	start := len(dir) + strings.Index(name, old)
	if entry.Index != 0 {
		start = len(strings.TrimRight(id, "0123456789"))
		old = id[start:]
	}
	to := id[:start] + member.Series(entry).Pad(old, number) + id[start+len(old):]
	if entry.Index == 0 && PathOf(id) != id {
		return path.Join(path.Dir(PathOf(id)), path.Base(to), path.Base(to))
	}
	return to
}

// PathOf returns the file or folder that an id stands for. An id such as
// "0002-quay/0002-quay", a page that is named after its folder, stands for the folder.
func PathOf(id string) string {
	if dir := path.Dir(id); path.Base(dir) == path.Base(id) {
		return dir
	}
	return id
}

// Spellings returns the ways in which the series writes an id: as it is cited, and
// then as its entries write it.
func (s Series) Spellings() (spellings []Pattern) {
	for _, text := range s.Cite {
		if p, err := ParsePattern(text); err == nil {
			spellings = append(spellings, p)
		}
	}
	for _, text := range s.Line {
		if p, err := ParseLine(text); err == nil {
			spellings = append(spellings, p.ID)
		}
	}
	for _, text := range s.Path {
		if p, err := ParsePath(text); err == nil && Quote(p.Before) == p.Before {
			spellings = append(spellings, Pattern{Before: p.Before})
		}
	}
	return spellings
}

// Pad is the package's [Pad], except that in a consecutive series, which counts
// from 1 without padding, only zeros show a width.
func (s Series) Pad(like string, number int) string {
	if s.Consecutive && !strings.HasPrefix(like, "0") {
		like = ""
	}
	return Pad(like, number)
}

// Pad writes a number in the manner of the digits that it replaces. Three digits
// are taken for a width even if they have outgrown their zeros.
func Pad(like string, number int) string {
	digits := strconv.Itoa(number)
	if len(digits) >= len(like) || len(like) < 3 && !strings.HasPrefix(like, "0") {
		return digits
	}
	return strings.Repeat("0", len(like)-len(digits)) + digits
}
