package markdown

import (
	"strings"

	"ah/specgraph"
)

// Cells appends the cells of a table row to dst, without padding. The outer
// pipes are optional, and a pipe that is escaped or in a code span splits
// nothing. It returns dst as it was if the line has no pipe that splits.
func Cells(dst []specgraph.Span, text string, line specgraph.Span) []specgraph.Span {
	line = Trim(text, line)
	if strings.IndexByte(line.In(text), '|') < 0 {
		return dst
	}
	text = text[:line.End]
	spans := codeSpans{text: text}
	first := int(line.Start)
	start := first
	for at := first; at < len(text); at++ {
		if !splitsOrHides[text[at]] {
			continue
		}
		switch text[at] {
		case '\\':
			at++
		case '`':
			at = spans.skip(at) - 1
		default:
			if at > first {
				dst = append(dst, Trim(text, specgraph.At(start, at)))
			}
			start = at + 1
		}
	}
	if first < start && start < len(text) {
		dst = append(dst, Trim(text, specgraph.At(start, len(text))))
	}
	return dst
}

var splitsOrHides = [256]bool{'|': true, '\\': true, '`': true}

// IsDelimiter reports whether a line is a table's delimiter row.
func IsDelimiter(line string) bool {
	pipe, dash := false, false
	for _, r := range line {
		switch r {
		case '|':
			pipe = true
		case '-':
			dash = true
		case ':', ' ', '\t', '\r', '\n', '\u00a0':
		default:
			return false
		}
	}
	return pipe && dash
}

// codeSpans finds the code spans of one line, which ends where text does.
type codeSpans struct {
	text string
	// last is where the last run of backticks of each length starts. It is made
	// when a run first proves unmatched, so that later unmatched runs need no search.
	last map[int]int
}

// skip returns the end of the code span that opens at start, or of its run of
// backticks if no run of that length follows.
func (c *codeSpans) skip(start int) int {
	n := runLength(c.text[start:], '`')
	if c.last != nil && c.last[n] <= start {
		return start + n
	}
	for at, length := c.next(start + n); length > 0; at, length = c.next(at + length) {
		if length == n {
			return at + n
		}
	}
	c.last = map[int]int{}
	for at, length := c.next(start + n); length > 0; at, length = c.next(at + length) {
		c.last[length] = at
	}
	return start + n
}

func (c *codeSpans) next(from int) (at, length int) {
	at = indexFrom(c.text, from, "`")
	return at, runLength(c.text[at:], '`')
}
