package report

import (
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"ah/specgraph"
)

const (
	// pipeWidth is the width of a source line where there is no terminal, and
	// minWidth the least where there is one, in cells.
	pipeWidth = 100
	minWidth  = 40
	// bytesPerCell bounds how much of a long line is looked at.
	bytesPerCell = 8
	ellipsis     = "…"
)

// Source prints a line of a file after a margin, and underlines what is meant.
func (p *Printer) Source(margin string, at specgraph.Location) {
	if strings.TrimSpace(at.Source) == "" {
		return
	}
	before, mark, after := excerpt(at.Source, at.Mark, p.room(margin))
	p.Linef("%s%s%s%s", Faint(margin), before, Strong(mark), after)
	gap := strings.Repeat(" ", runewidth.StringWidth(margin+before))
	p.Linef("%s%s", gap, Styled{"1;36", strings.Repeat("^", max(runewidth.StringWidth(mark), 1))})
}

// room returns the cells that a margin leaves of a line.
func (p *Printer) room(margin string) int {
	width := p.Width
	if width == 0 {
		width = pipeWidth
	}
	return max(width-runewidth.StringWidth(margin), minWidth)
}

// Excerpt returns a location's source line as [Printer.Source] shows it in width cells.
func Excerpt(at specgraph.Location, width int) (before, mark, after string) {
	return excerpt(at.Source, at.Mark, width)
}

// excerpt returns the parts of a line before, in and after a mark, escaped, and
// cut to width cells in all. The mark is kept first, and then the line's start,
// which names a row.
func excerpt(line string, at specgraph.Span, width int) (before, mark, after string) {
	start := min(max(int(at.Start), 0), len(line))
	end := min(max(int(at.End), start), len(line))
	limit := width * bytesPerCell
	before, mark, after = visible(tail(line[:start], limit)), visible(head(line[start:end], limit)), visible(head(line[end:], limit))

	cells := runewidth.StringWidth
	context := width / 8 // what the mark leaves to each side
	mark = runewidth.Truncate(mark, width-min(cells(before), context)-min(cells(after), context), ellipsis)
	room := width - cells(mark)
	if cells(before) > room-min(cells(after), context) {
		before = tailCells(before, max(room/2, room-cells(after)))
	}
	return before, mark, runewidth.Truncate(after, room-cells(before), ellipsis)
}

// tailCells returns the end of text, in at most width cells.
func tailCells(text string, width int) string {
	if over := runewidth.StringWidth(text) - width; over > 0 {
		return runewidth.TruncateLeft(text, over+runewidth.StringWidth(ellipsis), ellipsis)
	}
	return text
}

// visible returns text as it is shown. Tabs become spaces, since the terminal's
// tab stops would move them away from the underline.
func visible(text string) string { return strings.ReplaceAll(Escape(text), "\t", "    ") }

// head returns the characters in the first n bytes of text, and tail in the last.
func head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return text[:runeStart(text, n)] + ellipsis
}

func tail(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return ellipsis + text[runeStart(text, len(text)-n):]
}

func runeStart(text string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}
