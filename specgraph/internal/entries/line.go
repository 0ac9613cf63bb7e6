package entries

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
	"ah/specgraph/page"
)

// A definition is a line that is an entry, before it has a place among the nodes.
type definition struct {
	series  *compiled
	pattern series.LinePattern
	digits  specgraph.Span
	line    specgraph.Span // without its end
	block   specgraph.Span // in whole lines
	// movable says that the block can change places with its neighbours.
	movable bool
}

// definitions returns the lines of a file that are entries, in order.
func (set *Set) definitions(doc *specgraph.Document, md *markdown.Doc) (found []definition) {
	reading := slices.DeleteFunc(slices.Clone(set.series), func(s *compiled) bool {
		wasDetected := doc.MovedFrom != "" && s.spec.Origin == series.Detected && s.readsLines(doc.MovedFrom)
		return !wasDetected && !s.readsLines(doc.Path)
	})
	if len(reading) == 0 {
		return nil
	}
	add := func(line specgraph.Span, block func() (specgraph.Span, bool)) {
		for _, s := range reading {
			for _, p := range s.lines {
				for _, at := range p.Numbers(line.In(doc.Text)) {
					d := definition{series: s, pattern: p, line: line, digits: specgraph.At(int(line.Start)+at[0], int(line.Start)+at[1])}
					if !s.onlyCites(md, d.digits) {
						d.block, d.movable = block()
						found = append(found, d)
					}
				}
			}
		}
	}
	if md == nil {
		for line := range lines(doc.Text, 0) {
			add(line, func() (specgraph.Span, bool) { return indentedBlock(doc.Text, line), false })
		}
	} else {
		for i, line := range md.Lines {
			if line.Kind == markdown.Prose || line.Kind == markdown.Item || line.Kind == markdown.HeadingLine || line.Kind == markdown.Quote {
				start := line.Span.End - int32(len(strings.TrimPrefix(line.Span.In(doc.Text), "\ufeff")))
				add(specgraph.Span{Start: start, End: max(start, line.Content.End)}, func() (specgraph.Span, bool) { return markdownBlock(md, i) })
			}
		}
	}
	slices.SortStableFunc(found, func(a, b definition) int { return cmp.Compare(a.digits.Start, b.digits.Start) })
	return slices.CompactFunc(found, func(a, b definition) bool { return a.digits == b.digits })
}

// onlyCites reports whether a place is below the title of a section that the series excepts.
func (s *compiled) onlyCites(md *markdown.Doc, at specgraph.Span) bool {
	return md != nil && len(s.spec.ExceptUnder) > 0 && slices.ContainsFunc(md.Headings, func(h markdown.Heading) bool {
		return h.Section.Contains(at) && !h.Title.Contains(at) && slices.Contains(s.spec.ExceptUnder, h.Title.In(md.Text))
	})
}

// markdownBlock returns the section, item, row or paragraph that a line starts, or labels.
func markdownBlock(md *markdown.Doc, i int) (block specgraph.Span, movable bool) {
	line := md.Lines[i]
	h, isHeading := slices.BinarySearchFunc(md.Headings, i, func(h markdown.Heading, i int) int { return cmp.Compare(h.Line, i) })
	switch {
	case isHeading || h < len(md.Headings) && withLabel(md.Text, md.Headings[h].Section.Start) < int(line.Span.End):
		return Section(md, md.Headings[h]), true
	case line.Kind == markdown.Item:
		return specgraph.Span{Start: line.Span.Start, End: prose.BlockEnd(md.Lines[i:])}, line.Depth == 1
	}
	return line.Span, prose.IsRow(md, line)
}

// indentedBlock returns a line with those below it that are indented further.
func indentedBlock(text string, first specgraph.Span) specgraph.Span {
	indent := func(line specgraph.Span) int { return len(line.In(text)) - len(strings.TrimLeft(line.In(text), " \t")) }
	block := first
	for line := range lines(text, int(first.Start)) {
		if isBlank := indent(line) == len(line.In(text)); line == first || isBlank {
			continue
		}
		if indent(line) <= indent(first) {
			break
		}
		block.End = line.End
	}
	block.End += int32(strings.IndexByte(text[block.End:], '\n') + 1)
	return block
}

// labelAbove returns the line above another, across one blank line.
func labelAbove(text string, line specgraph.Span) specgraph.Span {
	above := lineAbove(text, line)
	if above.Start > 0 && strings.TrimSpace(above.In(text)) == "" {
		return lineAbove(text, above)
	}
	return above
}

// Section returns the lines of an entry that is a heading: its section, with the
// label above it and without the next heading's.
func Section(md *markdown.Doc, h markdown.Heading) specgraph.Span {
	end := int(h.Section.End)
	if end < len(md.Text) {
		end = withLabel(md.Text, h.Section.End)
	}
	return specgraph.At(withLabel(md.Text, h.Section.Start), end)
}

// withLabel returns the start of the label above the line that starts at an offset,
// or else that offset. The text is Markdown, in which [[name]] is a link and no label.
func withLabel(text string, start int32) int {
	above := labelAbove(text, specgraph.Span{Start: start})
	if _, ok := labelIn(text, above); ok && !strings.HasPrefix(above.In(text), "[[") {
		return int(above.Start)
	}
	return int(start)
}

// defineLines adds the entries that are lines to doc, whose links are in place.
func (set *Set) defineLines(doc *specgraph.Document, md *markdown.Doc) {
	found := slices.DeleteFunc(set.definitions(doc, md), func(d definition) bool { return d.isDefinedAlready(doc) })
	if len(found) == 0 {
		return
	}
	doc.Scope = cmp.Or(doc.Scope, doc.Path)
	bySeries := map[*compiled][]definition{}
	for _, d := range found {
		bySeries[d.series] = append(bySeries[d.series], d)
	}
	others := doc.Nodes
	for _, s := range set.series {
		s.addLines(doc, others, bySeries[s])
	}
	doc.SortNodes()
}

// isDefinedAlready reports whether a format has made the line an entry. A declared
// series then still says what a clash does.
func (d definition) isDefinedAlready(doc *specgraph.Document) bool {
	for i, e := range doc.Entries {
		if doc.Nodes[e.Node].NameAt.Contains(d.digits) {
			if d.series.spec.Origin == series.Declared {
				doc.Entries[i].Clash = clashes[d.series.spec.OnClash]
			}
			return true
		}
	}
	return false
}

func (s *compiled) addLines(doc *specgraph.Document, others []specgraph.Node, found []definition) {
	if len(found) == 0 {
		return
	}
	entry := s.entry(path.Dir(doc.Path), doc.Path)
	numbers, movable := make([]int, len(found)), true
	for i, d := range found {
		numbers[i] = prose.Number(d.digits.In(doc.Text))
		overlapsNext := i+1 < len(found) && found[i+1].block.Start < d.block.End
		movable = movable && d.movable && !overlapsNext
	}
	if movable {
		entry.Order = OrderOf(numbers, specgraph.Ascending)
	}
	for i, d := range found {
		node := specgraph.Node{
			Type: s.nodeType, Name: d.pattern.ID.Print(d.digits.In(doc.Text)), NameAt: d.digits, Span: d.block, Parent: prose.Holder(others, d.block),
		}
		node.Fields = around(ownNumbersIn(doc.Text, d.digits, d.block), d.block)
		entry.Node, entry.Number, entry.Title = int32(len(doc.Nodes)), numbers[i], title(doc.Text, d, node.Fields)
		doc.Nodes, doc.Entries = append(doc.Nodes, node), append(doc.Entries, entry)
		doc.Provides = append(doc.Provides, s.lineKey(entry.Number))
	}
}

// ownNumbersIn returns where an entry writes its number within its block.
func ownNumbersIn(text string, digits, block specgraph.Span) []specgraph.Span {
	return slices.DeleteFunc(ownNumbersInLine(text, digits), func(spot specgraph.Span) bool { return !block.Contains(spot) })
}

// shareContent gives the content of each entry that is a line to the HTML anchors that
// have its number. That tells them from another entry's, and survives a renumbering.
func shareContent(doc *specgraph.Document) {
	if !slices.ContainsFunc(doc.Nodes, func(n specgraph.Node) bool { return page.IsHTMLAnchor(&n) }) {
		return
	}
	for _, e := range doc.Entries {
		entry := &doc.Nodes[e.Node]
		if e.Node == 0 {
			continue
		}
		digits, _ := Parts(doc, &specgraph.Link{Span: entry.NameAt})
		for _, spot := range ownNumbersIn(doc.Text, digits, entry.Span) {
			i := sort.Search(len(doc.Nodes), func(i int) bool { return doc.Nodes[i].Span.Start > spot.Start }) - 1
			if n := &doc.Nodes[i]; page.IsHTMLAnchor(n) && n.Span.Contains(spot) {
				n.Fields = entry.Fields
			}
		}
	}
}

// anchorMarkup matches what defines an anchor, and shows no text.
var anchorMarkup = regexp.MustCompile(`</?a\b[^>]*>|\{#[^}]*\}`)

// title returns the words of a definition's line after its number, or around it if
// that is in an anchor. Where the line has only an id, they are those of the nearest
// line that has more.
func title(text string, d definition, fields []specgraph.Field) string {
	var b strings.Builder
	for _, f := range fields {
		if start, end := max(f.Span.Start, d.digits.End), min(f.Span.End, d.line.End); start < end {
			b.WriteString(text[start:end])
		}
	}
	words, below := anchorMarkup.ReplaceAllString(b.String(), ""), lineBelow(text, d.line)
	nearest := []specgraph.Span{lineAbove(text, d.line), below, lineBelow(text, below)}
	if before := text[d.line.Start:d.digits.Start]; strings.LastIndex(before, "<a ") > strings.LastIndex(before, ">") {
		words, nearest = "", []specgraph.Span{d.line, below, nearest[2]}
	}
	for _, line := range nearest {
		if !strings.ContainsFunc(words, unicode.IsLetter) {
			words = anchorMarkup.ReplaceAllString(line.In(text), "")
			words = strings.NewReplacer(d.pattern.ID.Print(d.digits.In(text)), "", d.digits.In(text), "").Replace(words)
		}
	}
	return plainText(strings.TrimSuffix(words, "()"))
}

// titleMarkup matches a directive's name, emphasis, the closing marks of a heading, and all of a link but its text.
var titleMarkup = regexp.MustCompile(`^\s*\.\. [\w:-]+::|\*\*| #+\s*$|!?\[([^\]]*)\]\([^)]*\)`)

// plainText returns a title without its markup, and with commas between the cells of a row.
func plainText(title string) string {
	title = strings.ReplaceAll(titleMarkup.ReplaceAllString(title, "$1"), "`", "")
	var cells []string
	for cell := range strings.SplitSeq(strings.TrimLeft(title, " \t\u00a0—–-:.*_|#"), "|") {
		if words := strings.Fields(cell); len(words) > 0 {
			cells = append(cells, strings.Join(words, " "))
		}
	}
	return strings.Join(cells, ", ")
}

// OrderOf returns the direction of most steps between numbers, since a merge that
// is yet to be repaired has a few that go the other way.
func OrderOf(numbers []int, usual specgraph.Order) specgraph.Order {
	rise := 0
	for i := 1; i < len(numbers); i++ {
		rise += cmp.Compare(numbers[i], numbers[i-1])
	}
	switch {
	case rise > 0:
		return specgraph.Ascending
	case rise < 0:
		return specgraph.Descending
	}
	return usual
}
