package specgraph

import (
	"slices"
	"strings"
	"unicode"
)

// A Value is a field's text in a form that can be compared.
type Value struct {
	Field string `json:"field" yaml:"field"`
	Text  string `json:"text" yaml:"text"`
}

// Content returns a node's non-empty fields, sorted by name. Runs of white space
// become one space, bullets become alike, and each link becomes what name calls
// it, so that content can be compared across renames.
func (r Ref) Content(name func(LinkRef) string) []Value {
	doc := r.File.Doc()
	values := make([]Value, 0, len(r.Node().Fields))
	for _, field := range r.Node().Fields {
		var b strings.Builder
		done := field.Span.Start
		first, end := doc.LinksIn(field.Span)
		for i := first; i < end; i++ {
			extent, t := doc.Links[i].Extent(), doc.Links[i].Type
			if named := t.Role != Doubtful || t.Digested != nil; named && extent.Start >= done && extent.End <= field.Span.End {
				if !t.Policy().SeparateReview {
					extent = padded(doc.Text, extent, Span{done, field.Span.End})
				}
				b.WriteString(doc.Text[done:extent.Start])
				b.WriteString(name(LinkRef{r.File, int32(i)}))
				done = extent.End
			}
		}
		b.WriteString(doc.Text[done:field.Span.End])
		if text := words(strings.TrimPrefix(b.String(), "\ufeff")); text != "" {
			values = append(values, Value{Field: field.Name, Text: text})
		}
	}
	slices.SortStableFunc(values, func(a, b Value) int { return strings.Compare(a.Field, b.Field) })
	return values
}

// words returns text with single spaces, and with - for the bullet of each line
// after the first, whose start may be that of a cell.
func words(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	isFirst := true
	for line := range strings.Lines(text) {
		if line = singleSpaced(line); line != "" && b.Len() > 0 {
			b.WriteByte(' ')
		}
		if !isFirst && (strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "+ ")) {
			b.WriteByte('-')
			line = line[1:]
		}
		b.WriteString(line)
		isFirst = false
	}
	return b.String()
}

// singleSpaced returns the words of a line with one space between them. Most lines
// are like that already, and are not copied.
func singleSpaced(line string) string {
	line = strings.TrimSpace(line)
	isOtherSpace := func(r rune) bool { return (r < ' ' || r > '~') && unicode.IsSpace(r) }
	for _, r := range line {
		if isOtherSpace(r) {
			return strings.Join(strings.Fields(line), " ")
		}
	}
	if strings.Contains(line, "  ") {
		return strings.Join(strings.Fields(line), " ")
	}
	return line
}

// padded widens a span, within bounds, over the blanks between it and its brackets.
func padded(text string, s, bounds Span) Span {
	before := strings.TrimRightFunc(text[bounds.Start:s.Start], unicode.IsSpace)
	after := strings.TrimLeftFunc(text[s.End:bounds.End], unicode.IsSpace)
	if strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]") {
		return Span{bounds.Start + int32(len(before)), bounds.End - int32(len(after))}
	}
	return s
}

// Rest returns the end of the link that goes beyond its target.
func (r LinkRef) Rest(target Target) string {
	text := r.Text()
	return text[max(len(text)-int(target.Rest), 0):]
}
