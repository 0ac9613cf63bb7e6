package specgraph

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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
	var names []string
	for _, field := range r.Node().Fields {
		for link := range doc.namedLinks(field) {
			names = append(names, name(LinkRef{r.File, link}))
		}
	}
	// Each stage of each merge asks again, and nearly always with the same names.
	last, _ := doc.contents.Load(r.Index)
	known, ok := last.(content)
	if !ok || !slices.Equal(known.names, names) {
		known = content{names, doc.content(r.Node(), names)}
		doc.contents.Store(r.Index, known)
	}
	return slices.Clone(known.values)
}

// A content is the values of a node, given the names of its links.
type content struct {
	names  []string
	values []Value
}

func (d *Document) content(node *Node, names []string) []Value {
	values := make([]Value, 0, len(node.Fields))
	for _, field := range node.Fields {
		var b strings.Builder
		b.Grow(int(field.Span.End - field.Span.Start))
		done := field.Span.Start
		for _, extent := range d.namedLinks(field) {
			b.WriteString(d.Text[done:extent.Start])
			b.WriteString(names[0])
			done, names = extent.End, names[1:]
		}
		b.WriteString(d.Text[done:field.Span.End])
		if text := words(strings.TrimPrefix(b.String(), "\ufeff")); text != "" {
			values = append(values, Value{Field: field.Name, Text: text})
		}
	}
	slices.SortStableFunc(values, func(a, b Value) int { return strings.Compare(a.Field, b.Field) })
	return values
}

// namedLinks yields the index of each link of a field that content has by name, and the
// text that the name replaces.
func (d *Document) namedLinks(field Field) iter.Seq2[int32, Span] {
	return func(yield func(int32, Span) bool) {
		done := field.Span.Start
		first, end := d.LinksIn(field.Span)
		for i := first; i < end; i++ {
			extent, t := d.Links[i].Extent(), d.Links[i].Type
			if named := t.Role != Doubtful || t.Digested != nil; !named || extent.Start < done || extent.End > field.Span.End {
				continue
			}
			if !t.Policy().SeparateReview {
				extent = padded(d.Text, extent, Span{done, field.Span.End})
			}
			if done = extent.End; !yield(int32(i), extent) {
				return
			}
		}
	}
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
	for i := range len(line) {
		if (line[i] < ' ' || line[i] > '~') && isSpaceAt(line, i) {
			return strings.Join(strings.Fields(line), " ")
		}
	}
	if strings.Contains(line, "  ") {
		return strings.Join(strings.Fields(line), " ")
	}
	return line
}

func isSpaceAt(text string, i int) bool {
	r, _ := utf8.DecodeRuneInString(text[i:])
	return unicode.IsSpace(r)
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
