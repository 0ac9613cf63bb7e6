package format

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"ah/internal/report"
	"ah/specgraph"
)

// maxLine is the most bytes that a document shows of one sentence or source line.
const maxLine = 2000

// plain returns text as one line of bounded length, without control characters.
// Each format then escapes its own syntax.
func plain(text string) string { return clip(report.Escape(clip(text, maxLine+utf8.UTFMax)), maxLine) }

// plainBlock is plain for text of many lines, of which it keeps about limit bytes.
func plainBlock(text string, limit int) string {
	var lines []string
	for line := range strings.Lines(text) {
		if limit <= 0 {
			lines = append(lines, "…")
			break
		}
		line = plain(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		lines, limit = append(lines, line), limit-len(line)-1
	}
	return strings.Join(lines, "\n")
}

// clip cuts text after limit bytes, between characters, and marks the cut.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// sentence makes one of a phrase that starts with ah's own words.
func sentence(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] + "." }

func place(at specgraph.Location) string {
	if at.Line == 0 {
		return at.Path
	}
	return fmt.Sprintf("%s:%d", at.Path, at.Line)
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
