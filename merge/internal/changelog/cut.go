package changelog

import (
	"slices"
	"strings"
)

// cut returns the text without the bullets, and without each heading that they
// leave empty, unless it is one to keep.
func (c *file) cut(bullets []bullet, keep func(*group) bool) string {
	gone := c.linesOf(bullets)
	// Lines are emptied if some are gone and the rest are blank.
	emptied := func(start, end int) bool {
		for i := start; i < end; i++ {
			if !gone[i] && !c.blank(i) {
				return false
			}
		}
		return slices.Contains(gone[start:end], true)
	}
	for _, s := range c.sections {
		for _, g := range s.groups[1:] {
			if emptied(g.body, g.end) && !keep(g) {
				mark(gone, g.start, g.body)
			}
		}
		if own := s.groups[0]; emptied(own.body, s.end()) && !keep(own) {
			mark(gone, own.start, own.body)
		}
	}
	return c.withoutLines(gone)
}

// linesOf says for each line whether it is part of one of the bullets.
func (c *file) linesOf(bullets []bullet) []bool {
	marks := make([]bool, len(c.Lines))
	for _, b := range bullets {
		mark(marks, b.start, b.end)
	}
	return marks
}

func mark(marks []bool, start, end int) {
	for i := start; i < end; i++ {
		marks[i] = true
	}
}

// survivesIn reports whether a repaired text has every line of c as often as c does,
// apart from blank lines and those that may go. A repair that fails this is not made.
func (c *file) survivesIn(repaired string, mayGo []bool) bool {
	content := func(line string) string { return strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n") }
	left := map[string]int{}
	for line := range strings.Lines(repaired) {
		left[content(line)]++
	}
	for i, line := range c.Lines {
		if mayGo[i] || c.blank(i) {
			continue
		}
		text := content(line.Span.In(c.Text))
		if left[text]--; left[text] < 0 {
			return false
		}
	}
	return true
}

// withoutLines returns the text without some lines, and the blank lines that set them off.
func (c *file) withoutLines(gone []bool) string {
	c.closeGaps(gone)
	var out strings.Builder
	for i, line := range c.Lines {
		if !gone[i] {
			out.WriteString(line.Span.In(c.Text))
		}
	}
	return endLike(c.Text, out.String())
}

// closeGaps drops the blank lines that only set off what is gone.
func (c *file) closeGaps(gone []bool) {
	for start := 0; start < len(gone); start++ {
		if !gone[start] {
			continue
		}
		last, end := start, start
		for ; end < len(gone) && (gone[end] || c.blank(end)); end++ {
			if gone[end] {
				last = end
			}
		}
		switch {
		case end == len(gone):
			for start > 0 && c.blank(start-1) {
				start--
			}
		case start > 0 && c.blank(start-1):
			last = end - 1
		}
		for i := start; i <= last; i++ {
			gone[i] = true
		}
		start = end
	}
}

// endLike drops the last line end of text if the original has none.
func endLike(original, text string) string {
	if trimmed, ok := strings.CutSuffix(text, "\n"); ok && !strings.HasSuffix(original, "\n") {
		return strings.TrimSuffix(trimmed, "\r")
	}
	return text
}
