package entries

import (
	"fmt"
	"iter"
	"strings"

	"ah/internal/rst"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// lines yields the lines of text from an offset on, without their ends or a byte order mark.
func lines(text string, from int) iter.Seq[specgraph.Span] {
	return func(yield func(specgraph.Span) bool) {
		at := len(text) - len(strings.TrimPrefix(text[from:], "\ufeff"))
		for line := range strings.Lines(text[at:]) {
			if !yield(specgraph.At(at, at+len(strings.TrimRight(line, "\r\n")))) {
				return
			}
			at += len(line)
		}
	}
}

// lineAt returns the line that holds an offset, without its end. It is empty outside the text.
func lineAt(text string, at int) specgraph.Span {
	if at >= 0 && at <= len(text) {
		for line := range lines(text, strings.LastIndexByte(text[:at], '\n')+1) {
			return line
		}
	}
	return specgraph.Span{}
}

func lineAbove(text string, line specgraph.Span) specgraph.Span {
	return lineAt(text, strings.LastIndexByte(text[:line.Start], '\n'))
}

func lineBelow(text string, line specgraph.Span) specgraph.Span {
	if n := strings.IndexByte(text[line.End:], '\n'); n >= 0 {
		return lineAt(text, int(line.End)+n+1)
	}
	return specgraph.Span{}
}

// headerLines is how many lines at the top of a file may give its number.
const headerLines = 40

// markupTitles returns the title of a reStructuredText or AsciiDoc file, and the
// labels above it.
func markupTitles(text string) (places []specgraph.Span) {
	count := 0
	for line := range lines(text, 0) {
		content := line.In(text)
		if marker := prose.Skip(content, 0, func(c byte) bool { return c == '=' || c == '#' }); marker > 0 && prose.At(content, marker) == ' ' {
			return append(places, specgraph.Span{Start: line.Start + int32(marker), End: line.End})
		}
		if label, ok := labelIn(text, line); ok {
			places = append(places, label)
		} else if strings.TrimSpace(content) != "" && !rst.IsAdornment(content) && rst.IsAdornment(lineBelow(text, line).In(text)) {
			return append(places, line)
		}
		if count++; count == headerLines {
			break
		}
	}
	return places
}

// labelIn returns the name on a line that only defines a link target: ".. _name:"
// in reStructuredText, "[[name]]" or "[#name]" in AsciiDoc, "(name)=" in MyST, or
// an HTML anchor.
func labelIn(text string, line specgraph.Span) (specgraph.Span, bool) {
	content := strings.TrimRight(line.In(text), " \t")
	for _, marks := range [][2]string{{".. _", ":"}, {"[[", "]]"}, {"[#", "]"}, {"[id=", "]"}, {"(", ")="}, {"<a name=", ">"}, {"<a id=", ">"}} {
		if strings.HasPrefix(content, marks[0]) && strings.HasSuffix(content[len(marks[0]):], marks[1]) {
			return specgraph.At(int(line.Start)+len(marks[0]), int(line.Start)+len(content)-len(marks[1])), true
		}
	}
	return specgraph.Span{}, false
}

// headerFields returns the values of the lines at the top of a file that give its
// number, such as "PEP: 8", ":Number: 8" or "| RFC | 0008 |", and its labels.
func (f File) headerFields(text string) (places []specgraph.Span) {
	const markup = " \t-*_|:>`"
	count := 0
	for line := range lines(text, 0) {
		content := strings.TrimLeft(line.In(text), markup)
		if count++; count > headerLines || strings.HasPrefix(content, "```") {
			break
		}
		if label, ok := labelIn(text, line); ok {
			places = append(places, label)
		} else if end := strings.IndexAny(content, ":|="); end > 0 && f.namesNumber(content[:end]) {
			value := strings.TrimLeft(content[end+1:], markup)
			places = append(places, specgraph.Span{Start: line.End - int32(len(value)), End: line.End})
		}
	}
	return places
}

// namesNumber reports whether a field's name is one for the entry's own number.
func (f File) namesNumber(field string) bool {
	words := strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(" \t-_*`#.", r) })
	for _, word := range words {
		if !prose.IsOneOf(word, "id", "number", "no", "proposal", "identifier") && !prose.IsOneOf(word, f.Words...) {
			return false
		}
	}
	return len(words) > 0
}

// renumber returns the edits that write a number at each of the spots of a file.
func renumber(doc *specgraph.Document, spots []specgraph.Span, digits func(old string) string) ([]specgraph.Edit, error) {
	var edits []specgraph.Edit
	for _, spot := range spots {
		edits = append(edits, specgraph.Edit{Span: spot, Text: digits(spot.In(doc.Text))})
	}
	edits, cramped := rst.Fit(doc.Path, doc.Text, edits)
	if len(cramped) > 0 {
		return nil, fmt.Errorf("%s:%d: the table has no room for the number %s: widen that column", doc.Path, doc.Locate(cramped[0].Span).Line, cramped[0].Text)
	}
	return edits, nil
}
