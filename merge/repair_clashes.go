package merge

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ah/merge/overlap"
	"ah/merge/sequence"
	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A Clash explains one renumbering: which number is taken, and what follows from that.
type Clash struct {
	// Entry gives up its number, and Side is the side that brought it.
	Entry Entry        `json:"entry"`
	Side  overlap.Side `json:"side"`
	// Holder keeps the number. It is nil if Entry only moves to stay behind another.
	Holder    *Entry `json:"holder,omitempty"`
	NewID     string `json:"new_id"`
	NewNumber string `json:"new_number"`
	// Citations counts the links that follow Entry.
	Citations int `json:"citations"`
}

// An Entry is a numbered record or item, as the result has it before any repair.
type Entry struct {
	ID string `json:"id"`
	// Number is padded as it is in the id.
	Number string `json:"number"`
	Title  string `json:"title"`
	// IsRecord says that it is a whole file or folder, and not an item in a file.
	IsRecord bool `json:"-"`
	// Section is what stands before the number of a subsection, such as "5." in 5.4.
	Section string `json:"-"`
	specgraph.Location
}

// clashes describes the shifts that a rewrite has made.
func (r *result) clashes(shifts []sequence.Shift, res *rename.Result) (out []Clash) {
	moves := map[specgraph.Ref]bool{}
	for _, shift := range shifts {
		moves[shift.Node] = true
	}
	citations := countCitations(res.Edits, moves)
	for _, shift := range shifts {
		n, after := shift.Node, res.After(shift.Node)
		c := Clash{Entry: entryOf(n), Side: r.incoming(), NewID: after.ID(), NewNumber: paddedNumber(after, shift.To), Citations: citations[n]}
		if was := r.from[r.target].Back(n); was.Valid() && was.Entry() != nil && was.Entry().Number == n.Entry().Number {
			c.Side = r.target
		}
		holders := r.graph.Holders(n.Entry().Sequence, n.Entry().Number)
		if i := slices.IndexFunc(holders, func(h specgraph.Ref) bool { return !moves[h] }); i >= 0 {
			c.Holder = new(entryOf(holders[i]))
		}
		out = append(out, c)
	}
	return out
}

// countCitations counts the rewritten links to each of the entries, or to a part of one.
func countCitations(edits []rename.Edit, entries map[specgraph.Ref]bool) map[specgraph.Ref]int {
	counts, records := map[specgraph.Ref]int{}, map[string]specgraph.Ref{}
	for n := range entries {
		if n.Index == 0 {
			records[n.File.Path], records[n.ID()] = n, n
		}
	}
	for _, e := range edits {
		if e.Link.File == nil {
			continue
		}
		cited := e.Node
		for within := e.Node.File.Path; !entries[cited] && within != "."; within = path.Dir(within) {
			cited = records[within]
		}
		counts[cited]++
	}
	return counts
}

func entryOf(n specgraph.Ref) Entry {
	e := Entry{ID: n.ID(), Number: paddedNumber(n, n.Entry().Number), Title: n.Entry().Title, IsRecord: n.Index == 0, Location: n.Location()}
	if e.IsRecord {
		e.Title = recordTitle(n)
	} else {
		e.Section = sectionNumber.FindString(n.Node().Name)
	}
	return e
}

var (
	sectionNumber = regexp.MustCompile(`^(?:\d+\.)+\b`)
	// numberPrefix is what stands before the words of a title: "3. ", "[ADR-0003] " or "RFC 3: ".
	numberPrefix = regexp.MustCompile(`^\W*(?:\pL+\W{0,2})?(\d+)[\s\pP]+`)
)

// paddedNumber returns an entry's number as its name spells it.
func paddedNumber(n specgraph.Ref, number int) string {
	for _, run := range digitRun.FindAllString(sectionNumber.ReplaceAllString(path.Base(n.Node().Name), ""), -1) {
		if value, err := strconv.Atoi(run); err == nil && value == number {
			return run
		}
	}
	return strconv.Itoa(number)
}

// recordTitle returns a record's first heading without its number, or else its slug.
func recordTitle(n specgraph.Ref) string {
	if specgraph.IsPage(n.File.Path) {
		if md := markdown.Parse(n.File.Doc().Text); len(md.Headings) > 0 && md.Headings[0].Level == 1 {
			title := md.Headings[0].Title.In(md.Text)
			if found := numberPrefix.FindStringSubmatch(title); found != nil && strings.TrimLeft(found[1], "0") == strconv.Itoa(n.Entry().Number) {
				title = title[len(found[0]):]
			}
			if title != "" {
				return title
			}
		}
	}
	return n.Entry().Title
}
