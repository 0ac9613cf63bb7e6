// Package rst keeps the titles and tables of reStructuredText whole when an edit
// changes the width of a line.
package rst

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"ah/specgraph"
)

// Is reports whether a file may be reStructuredText.
func Is(file string) bool {
	return slices.Contains([]string{".rst", ".rest", ".txt"}, strings.ToLower(path.Ext(file)))
}

// IsAdornment reports whether a line underlines or overlines a title.
func IsAdornment(line string) bool {
	line = strings.TrimRight(line, " \t")
	return len(line) > 2 && strings.IndexByte("=-~#*^\"'+`:._", line[0]) >= 0 && strings.Trim(line, line[:1]) == ""
}

// Fit returns the edits of a file, along with those that make an underline follow its
// title and a table cell keep its width. cramped are left out, as their cell has no room.
func Fit(file, text string, edits []specgraph.Edit) (fitted, cramped []specgraph.Edit) {
	edits = slices.Compact(slices.SortedStableFunc(slices.Values(edits), func(a, b specgraph.Edit) int { return cmp.Compare(a.Start, b.Start) }))
	var above line
	var border string // the last one of the table that the line is in
	hasTables := Is(file)
	for l := lineFrom(text, len(text)-len(strings.TrimPrefix(text, "\ufeff"))); len(edits) > 0 && l.start < len(text); {
		below, n := lineFrom(text, l.next), 0
		for n < len(edits) && int(edits[n].Start) < l.next {
			n++
		}
		if hasTables {
			border = borderAt(border, l.text, below.text)
		}
		if border == "" {
			fitted = append(append(fitted, edits[:n]...), fitTitle(above, l, below, growth(text, edits[:n]...))...)
		} else {
			inRow, left := fitRow(text, l, border, edits[:n])
			fitted, cramped = append(fitted, inRow...), append(cramped, left...)
		}
		above, l, edits = l, below, edits[n:]
	}
	return append(fitted, edits...), cramped
}

// A line has no white space at its end. start and next are offsets in its file.
type line struct {
	text        string
	start, next int
}

func lineFrom(text string, start int) line {
	content, _, _ := strings.Cut(text[start:], "\n")
	return line{strings.TrimRight(content, " \t\r"), start, min(len(text), start+len(content)+1)}
}

// width counts columns, whatever the user's locale is.
func width(text string) int {
	return (&runewidth.Condition{StrictEmojiNeutral: true}).StringWidth(text)
}

func growth(text string, edits ...specgraph.Edit) (columns int) {
	for _, e := range edits {
		columns += width(e.Text) - width(e.In(text))
	}
	return columns
}

// fitTitle changes the length of the rules that fitted a title, or that it outgrows.
func fitTitle(above, title, below line, growth int) (edits []specgraph.Edit) {
	if growth == 0 || !IsAdornment(below.text) {
		return nil
	}
	rule, was := below.text, width(title.text)
	if fitted, outgrown := len(rule) == was, len(rule) > was && len(rule) < was+growth; !fitted && !outgrown {
		return nil
	}
	for _, l := range []line{above, below} {
		if l.text == rule {
			edits = append(edits, specgraph.Edit{Span: specgraph.At(l.start, l.start+len(rule)), Text: strings.Repeat(rule[:1], was+growth)})
		}
	}
	return edits
}

// borderAt returns the last border of the table that a line is in, or "", given that of the line above.
func borderAt(last, text, below string) string {
	content := strings.TrimLeft(text, " *-") // a table may open a list item
	switch isGrid := strings.HasSuffix(last, "+"); {
	case len(content) > 2 && content[0] == '+' && strings.HasSuffix(content, "+") && strings.Trim(content, "+-=") == "":
		return text
	case strings.Contains(content, "= ") && strings.Trim(content, "= ") == "":
		if below == "" { // only this ends a simple table
			return ""
		}
		return text
	case isGrid && strings.IndexAny(content, "|+") != 0:
		return ""
	}
	return last
}

// fitRow is [Fit] for one line of a table.
func fitRow(text string, row line, border string, edits []specgraph.Edit) (fitted, cramped []specgraph.Edit) {
	grown := map[int]int{} // by the end of a cell
	for _, e := range edits {
		by := growth(text, e)
		end, room := cellAt(row.text, border, int(e.Start)-row.start)
		if by != 0 && (room < 0 || grown[end]+by > room) {
			cramped = append(cramped, e)
			continue
		}
		fitted, grown[end] = append(fitted, e), grown[end]+by
	}
	for end, by := range grown {
		if at := row.start + end; by != 0 && end < len(row.text) {
			fitted = append(fitted, specgraph.Edit{Span: specgraph.At(at-max(by, 0), at), Text: strings.Repeat(" ", max(-by, 0))})
		}
	}
	return fitted, cramped
}

// cellAt returns the end of the cell that holds an offset of a row, and by how many
// columns its text may grow. That is negative if the cell cannot be made out.
func cellAt(row, border string, at int) (end, room int) {
	const unbounded = 1 << 20
	if at > len(row) || strings.Contains(row, "\t") {
		return 0, -1
	}
	padding := func(end int) int { return end - len(strings.TrimRight(row[:end], " ")) }
	isGrid, start := strings.HasSuffix(border, "+"), width(row[:at])
	if !isGrid && start > strings.LastIndexByte(border, ' ') {
		return len(row), unbounded // the last column of a simple table
	}
	column := start
	for i, r := range row[at:] {
		switch {
		case column >= len(border):
			return 0, -1
		case isGrid && border[column] == '+' && (r == '|' || r == '+'), !isGrid && border[column] == ' ' && r == ' ':
			return at + i, padding(at + i)
		case !isGrid && border[column] == ' ':
			return 0, -1 // it spans columns
		}
		column += width(string(r))
	}
	if isGrid {
		return 0, -1
	}
	return len(row), strings.IndexByte(border[start:], ' ') + start - column
}
