package combine

import (
	"strings"

	"ah/merge/internal/lines"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A Tally says what somebody's answer to a conflict made of each side's work.
type Tally struct {
	Ours   Share `json:"ours"`
	Theirs Share `json:"theirs"`
	// Invented are the rows and lines of the answer that no version has, nor
	// the merge of the three.
	Invented []Line `json:"invented"`
}

// A Share is the fate of one side's rows, items and lines.
type Share struct {
	// Kept and Dropped divide those that the side added or changed. Dropped
	// also has those that neither side touched and the answer lacks.
	Kept    []Line `json:"kept"`
	Dropped []Line `json:"dropped"`
	// Repeated are those that the answer has more often than the sides call for.
	Repeated []Line `json:"repeated"`
	// Restored are those that the side deleted or replaced and the answer has.
	Restored []Line `json:"restored"`
}

// A Line is a row, or a line of anything else.
type Line struct {
	ID   string `json:"id"`   // of the node or key that holds it, if any
	Text string `json:"text"` // without its end
}

// Account compares an answer with the versions that it is meant to merge. Any
// of the four may be nil, for a file that is absent, and none need be Markdown.
// Blank lines, line ends and the padding of cells count for nothing.
func Account(base, ours, theirs, answer *specgraph.Document) Tally {
	a := accounts{old: newLineList(base), got: newLineList(answer), merged: map[string]bool{}}
	o, t := newLineList(ours), newLineList(theirs)
	if ours != nil && theirs != nil {
		if result, err := Merge(Request{Base: base, Ours: ours, Theirs: theirs}); err == nil {
			for line := range strings.Lines(result.Text) {
				a.merged[essence(line)] = true
			}
		}
	}
	tally := Tally{Ours: a.share(o, t), Theirs: a.share(t, o), Invented: []Line{}}
	for _, e := range a.got.entries {
		if a.old.count[e.essence]+o.count[e.essence]+t.count[e.essence] == 0 && !a.merged[e.essence] {
			tally.Invented = append(tally.Invented, e.Line)
		}
	}
	return tally
}

type accounts struct {
	old, got *lineList
	merged   map[string]bool // the lines that Merge writes
}

func (a accounts) share(own, other *lineList) Share {
	share := Share{Kept: []Line{}, Dropped: []Line{}, Repeated: []Line{}, Restored: []Line{}}
	for _, e := range own.entries {
		had, has, others, got := a.old.count[e.essence], own.count[e.essence], other.count[e.essence], a.got.count[e.essence]
		switch {
		case got >= e.nth-min(max(had-others, 0), e.nth-1), a.combined(e, own, other):
			if e.nth > had {
				share.Kept = append(share.Kept, e.Line)
			}
		case e.nth > had || e.nth <= others:
			share.Dropped = append(share.Dropped, e.Line)
		}
		due := max(has, others)
		if had > 0 || has != others {
			due = max(due, has+others-had)
		}
		if e.nth == 1 && got > due || e.row != "" && len(a.got.rows[e.row]) > max(len(own.rows[e.row]), len(other.rows[e.row])) {
			share.Repeated = append(share.Repeated, e.Line)
		}
	}
	for _, e := range a.old.entries {
		if e.nth > own.count[e.essence] && e.nth+max(other.count[e.essence]-a.old.count[e.essence], 0) <= a.got.count[e.essence] {
			share.Restored = append(share.Restored, e.Line)
		}
	}
	return share
}

// combined reports whether the answer has the row that results from merging
// both sides' cells, or from giving the row the other side's columns.
func (a accounts) combined(e listedLine, own, other *lineList) bool {
	for _, text := range a.got.rows[e.name] {
		if a.merged[text] && own.count[text]+other.count[text]+a.old.count[text] == 0 {
			return true
		}
	}
	return false
}

// A lineList lists the lines of one version.
type lineList struct {
	entries []listedLine
	count   map[string]int      // by essence
	rows    map[string][]string // the essences of the rows that have a name
}

type listedLine struct {
	Line
	essence string
	nth     int    // among those with its essence, from 1
	name    string // a row's id or first cell
	row     string // name, if no other row may have it
}

func newLineList(doc *specgraph.Document) *lineList {
	l := &lineList{count: map[string]int{}, rows: map[string][]string{}}
	if doc != nil {
		l.add(readBlocks(doc, markdown.Parse(doc.Text), base, form{eol: "\n"}), "")
	}
	return l
}

func (l *lineList) add(blocks []*block, holder string) {
	for _, b := range blocks {
		id := holder
		if b.id != "" {
			id = b.id
		}
		if b.parts != nil {
			l.add(b.parts, id)
			continue
		}
		for _, line := range lines.Split(b.text) {
			e := listedLine{Line: Line{ID: id, Text: withoutEnd(line)}, essence: essence(line), row: b.unique, name: b.unique}
			if e.essence == "" {
				continue
			}
			if e.name == "" && b.table != nil {
				e.name = "|" + b.cells[0]
			}
			if e.name != "" {
				l.rows[e.name] = append(l.rows[e.name], e.essence)
			}
			l.count[e.essence]++
			e.nth = l.count[e.essence]
			l.entries = append(l.entries, e)
		}
	}
}

// essence is a line without its end and, if it is a row, its padding.
func essence(line string) string {
	line = strings.TrimRight(strings.TrimPrefix(line, byteOrderMark), " \t\r\n")
	if !strings.HasPrefix(strings.TrimSpace(line), "|") {
		return line
	}
	if markdown.IsDelimiter(line) {
		return "|-|"
	}
	return "|" + strings.TrimRight(strings.Join(cellsOf(line), "|"), "|")
}
