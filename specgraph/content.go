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
	first, rest, _ := strings.Cut(text, "\n")
	all := strings.Fields(first)
	for line := range strings.Lines(rest) {
		start := len(all)
		if all = slices.AppendSeq(all, strings.FieldsSeq(line)); len(all) > start+1 && (all[start] == "*" || all[start] == "+") {
			all[start] = "-"
		}
	}
	return strings.Join(all, " ")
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
