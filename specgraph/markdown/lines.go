package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ah/specgraph"
)

const (
	byteOrderMark = "\ufeff"
	noBreakSpace  = "\u00a0"
)

// Trim returns s without the white space, of any script, at its ends.
func Trim(text string, s specgraph.Span) specgraph.Span {
	for s.Start < s.End && text[s.Start] == ' ' {
		s.Start++
	}
	for s.Start < s.End && (text[s.End-1] == ' ' || text[s.End-1] == '\n') {
		s.End--
	}
	if s.Start == s.End || isGraphic(text[s.Start]) && isGraphic(text[s.End-1]) {
		return s
	}
	rest := strings.TrimLeftFunc(s.In(text), unicode.IsSpace)
	start := int(s.End) - len(rest)
	return specgraph.At(start, start+len(strings.TrimRightFunc(rest, unicode.IsSpace)))
}

func isGraphic(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

// countLines returns the most lines that text can have.
func countLines(text string) int {
	n := strings.Count(text, "\n") + 1
	if returns := strings.Count(text, "\r"); returns > 0 {
		n += returns - strings.Count(text, "\r\n")
	}
	return n
}

// splitLines returns up to limit lines of text, each as Blank or Prose.
func splitLines(text string, limit int) []Line {
	lines := make([]Line, 0, limit)
	lf, cr := -1, -1 // the next of each, or len(text)
	for at := 0; at < len(text) && len(lines) < limit; {
		if lf < at {
			lf = indexFrom(text, at, "\n")
		}
		if cr < at {
			cr = indexFrom(text, at, "\r")
		}
		stop, end := min(lf, cr), min(lf+1, len(text))
		if cr+1 < lf {
			end = cr + 1
		}
		line := Line{Span: specgraph.At(at, end)}
		if at == 0 && strings.HasPrefix(text, byteOrderMark) {
			at = len(byteOrderMark)
		}
		if line.Content = Trim(text, specgraph.At(at, stop)); !isEmpty(line.Content) {
			line.Kind = Prose
		}
		lines, at = append(lines, line), end
	}
	return lines
}

// indexFrom returns where sub next occurs in text, or len(text).
func indexFrom(text string, from int, sub string) int {
	if i := strings.Index(text[from:], sub); i >= 0 {
		return from + i
	}
	return len(text)
}

func isEmpty(s specgraph.Span) bool { return s.Start == s.End }

func (d *Doc) content(i int) string { return d.Lines[i].Content.In(d.Text) }

// margin returns where line i starts, past any byte order mark.
func (d *Doc) margin(i int) int32 {
	if i == 0 && strings.HasPrefix(d.Text, byteOrderMark) {
		return int32(len(byteOrderMark))
	}
	return d.Lines[i].Span.Start
}

// withIndent returns line i with its indent and any list marker, but nothing after
// its content.
func (d *Doc) withIndent(i int) string { return d.Text[d.margin(i):d.Lines[i].Content.End] }

// runLength counts the bytes at the start of s that equal c.
func runLength(s string, c byte) int {
	n := 0
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

// startsWithSpace reports whether s is empty or starts with white space.
func startsWithSpace(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return s == "" || unicode.IsSpace(r)
}
