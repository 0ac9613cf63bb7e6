package entries

import (
	"iter"
	"strings"
	"unicode/utf8"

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
		} else if strings.TrimSpace(content) != "" && !isAdornment(content) && isAdornment(lineBelow(text, line).In(text)) {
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

// isAdornment reports whether a line underlines or overlines a title.
func isAdornment(line string) bool {
	line = strings.TrimRight(line, " \t")
	return len(line) > 2 && strings.IndexByte("=-~#*^\"'+`:._", line[0]) >= 0 && strings.Trim(line, line[:1]) == ""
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

// renumber returns the edits that write a number at each of the spots, which are in
// order. Where a title's length changes, so does an underline or overline that fitted it.
func renumber(text string, spots []specgraph.Span, digits func(old string) string) (edits []specgraph.Edit) {
	growth := 0
	for i, spot := range spots {
		edit := specgraph.Edit{Span: spot, Text: digits(spot.In(text))}
		edits, growth = append(edits, edit), growth+len(edit.Text)-len(spot.In(text))
		title := lineAt(text, int(spot.Start))
		if i+1 < len(spots) && title.Contains(spots[i+1]) {
			continue
		}
		if below := lineBelow(text, title); growth != 0 && isAdornment(below.In(text)) {
			edits = append(edits, refit(text, title, growth, below, lineAbove(text, title))...)
		}
		growth = 0
	}
	return edits
}

// refit changes the length of the rules that go with a title.
func refit(text string, title specgraph.Span, growth int, below, above specgraph.Span) []specgraph.Edit {
	rule := strings.TrimRight(below.In(text), " \t")
	width := utf8.RuneCountInString(strings.TrimRight(title.In(text), " \t"))
	if fitted, outgrown := len(rule) == width, len(rule) > width && len(rule) < width+growth; !fitted && !outgrown {
		return nil
	}
	var edits []specgraph.Edit
	for _, line := range []specgraph.Span{above, below} {
		if strings.TrimRight(line.In(text), " \t") == rule {
			edits = append(edits, specgraph.Edit{Span: specgraph.At(int(line.Start), int(line.Start)+len(rule)), Text: strings.Repeat(rule[:1], width+growth)})
		}
	}
	return edits
}
