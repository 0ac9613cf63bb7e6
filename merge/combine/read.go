package combine

import (
	"regexp"
	"sort"
	"strings"
	"sync"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A reader divides one version into blocks.
type reader struct {
	doc  *specgraph.Document
	md   *markdown.Doc
	side side

	text   string // the version's lines in the form that they are merged in
	starts []int  // where each line starts in text, and where the last ends

	// By the index of the line on which each starts.
	nodes    map[int]int32
	minor    map[int]bool // a named part of another node starts there
	headings map[int]*markdown.Heading
	keys     map[int]*markdown.Key
	yields   map[int]bool               // an entry starts there that takes another number if it must
	entries  map[int32]*specgraph.Entry // by node

	table *table // the latest
	open  bool   // no heading has come since that table's header
	under string
}

var (
	rulePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ {0,3}(?:(?:- *){3,}|(?:\* *){3,}|(?:_ *){3,})\s*$`)
	})
	definitionPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ {0,3}(\[[^\]^][^\]]*\]):\s*\S+(?:\s+["'(].*["')])?\s*$`)
	})
)

// readBlocks returns the blocks of a version between two edges. Their gaps and
// texts make up the whole version.
func readBlocks(doc *specgraph.Document, md *markdown.Doc, s side, f form) []*block {
	r := &reader{
		doc: doc, md: md, side: s, nodes: make(map[int]int32, len(doc.Nodes)),
		minor: map[int]bool{}, yields: map[int]bool{},
		headings: map[int]*markdown.Heading{}, keys: map[int]*markdown.Key{}, entries: map[int32]*specgraph.Entry{},
	}
	var text strings.Builder
	text.Grow(len(doc.Text) + len(f.eol))
	for i, l := range md.Lines {
		r.starts = append(r.starts, text.Len())
		line := l.Span.In(md.Text)
		if i == 0 {
			line = strings.TrimPrefix(line, byteOrderMark)
		}
		if line != "" {
			text.WriteString(f.line(s, line))
		}
	}
	r.text, r.starts = text.String(), append(r.starts, text.Len())
	r.index()
	return r.blocks(0, len(md.Lines), nil)
}

func (r *reader) index() {
	for i, e := range r.doc.Entries {
		r.entries[e.Node] = &r.doc.Entries[i]
		if e.Node != 0 && e.Clash == specgraph.ClashRenumbers {
			r.yields[r.lineAt(r.doc.Nodes[e.Node].Span.Start)] = true
		}
	}
	for i := int32(len(r.doc.Nodes)) - 1; i > 0; i-- {
		if n := &r.doc.Nodes[i]; !n.Type.Minor || r.entries[i] != nil {
			r.nodes[r.lineAt(n.Span.Start)] = i
		} else if n.Parent > 0 {
			r.minor[r.lineAt(n.Span.Start)] = true
		}
	}
	for i := range r.md.Headings {
		r.headings[r.md.Headings[i].Line] = &r.md.Headings[i]
	}
	if r.md.Front != nil {
		for i := range r.md.Front.Keys {
			r.keys[r.lineAt(r.md.Front.Keys[i].Lines.Start)] = &r.md.Front.Keys[i]
		}
	}
}

// lineAt returns the index of the line that holds a byte of the stored file.
func (r *reader) lineAt(offset int32) int {
	return sort.Search(len(r.md.Lines), func(i int) bool { return r.md.Lines[i].Span.End > offset })
}

func (r *reader) lines(start, end int) string { return r.text[r.starts[start]:r.starts[end]] }

func (r *reader) isBlank(i int) bool { return r.md.Lines[i].Kind == markdown.Blank }

// blocks reads a range of lines, which are those of holder if it is not nil.
func (r *reader) blocks(start, end int, holder *block) []*block {
	// A table's rows are in one list with its header.
	defer func(t *table, open bool) { r.table, r.open = t, open }(r.table, r.open)
	r.table = nil
	list := []*block{r.newBlock(edge)}
	add := func(b *block, gap string) {
		b.gap, b.prev, last(list).next = gap, last(list), b
		list = append(list, b)
	}
	done, above := start, []*block{holder}
	for i := start; i < end; i = max(i+1, done) {
		if r.isBlank(i) {
			continue
		}
		b, next := r.newBlock(prose), i+1
		switch {
		case holder != nil && (i == start || i == r.labelled(start) || holder.kind == key):
		case holder != nil && holder.kind == front:
			next = r.readKey(b, i, end)
		default:
			next = r.read(b, i, end)
		}
		b.text = r.lines(i, next)
		for len(above) > 1 && b.opensSection() && last(above).level >= b.level {
			above = above[:len(above)-1]
		}
		if b.parent = last(above); b.kind == row {
			b.parent = b.table.header
		} else if b.kind == heading {
			above = append(above, b)
		}
		tagBlock(b)
		if b.kind == front || b.kind == section || b.isUnit() && next > i+1 {
			b.parts = r.blocks(i, next, b)
		}
		add(b, r.lines(done, i))
		done = next
	}
	add(r.newBlock(edge), r.lines(done, end))
	return list
}

func (r *reader) newBlock(k kind) *block {
	b := &block{kind: k, side: r.side, under: r.under, trio: &trio{}}
	b.trio.of[r.side] = b
	return b
}

// read fills in the block that starts on line i, and returns the line after it.
func (r *reader) read(b *block, i, end int) int {
	line, text := r.md.Lines[i], r.lines(i, i+1)
	switch {
	case line.Kind == markdown.Front:
		b.kind, b.keys[0] = front, "front"
		return max(i+1, r.lineAt(r.md.Front.Span.End))
	case r.headings[i] != nil && line.Depth == 0:
		return r.readHeading(b, i, i, end)
	case r.labelled(i) > i:
		return r.readHeading(b, i, r.labelled(i), end)
	case line.Kind == markdown.Item:
		return r.readItem(b, i, end)
	case line.Kind != markdown.Prose:
	case r.isRule(i):
		b.kind = rule
	case r.isDefinition(i):
		b.kind, b.id = definition, strings.ToLower(definitionPattern().FindStringSubmatch(text)[1])
		b.label, b.keys[0] = b.id, b.id
	case strings.Contains(text, "|"):
		return r.readRow(b, i, end)
	}
	return i + 1
}

func (r *reader) isRule(i int) bool {
	text := r.lines(i, i+1)
	return r.md.Lines[i].Kind == markdown.Prose && strings.IndexAny(text, "-*_") < 4 && rulePattern().MatchString(text)
}

func (r *reader) isDefinition(i int) bool {
	text := r.lines(i, i+1)
	return r.md.Lines[i].Kind == markdown.Prose && strings.Contains(text, "]:") && definitionPattern().MatchString(text)
}

func (r *reader) readKey(b *block, i, end int) int {
	k := r.keys[i]
	if k == nil {
		return i + 1
	}
	b.kind, b.id, b.label, b.keys[0], b.scalar = key, k.Name, k.Name, k.Name, k.Value
	return r.trim(i, min(r.lineAt(k.Lines.End), end), r.isBlank)
}

// trim returns the end of a range of lines without those that satisfy drop. It
// keeps the first.
func (r *reader) trim(start, end int, drop func(int) bool) int {
	for end > start+1 && drop(end-1) {
		end--
	}
	return max(end, start+1)
}

// labelled returns the line of the heading whose entry starts with a label on line i, or else i.
func (r *reader) labelled(i int) int {
	if node, ok := r.nodes[i]; ok && r.entries[node] != nil {
		for below := i + 1; below <= i+2 && below < r.lineAt(r.doc.Nodes[node].Span.End); below++ {
			if r.headings[below] != nil && r.md.Lines[below].Depth == 0 {
				return below
			}
		}
	}
	return i
}

// readHeading reads the block that starts on line i, and has its heading on line at.
func (r *reader) readHeading(b *block, i, at, end int) int {
	h := r.headings[at]
	b.kind, b.level, b.label = heading, h.Level, squeeze(h.Title.In(r.md.Text))
	r.under, r.open, b.names = b.label, false, r.minor[at]
	next := at + 1
	if !r.identify(b, i) {
		for next < end && r.md.Lines[next].Kind == markdown.HeadingLine && r.headings[next] == nil {
			next++
		}
		return next
	}
	// What closes a section, or the file, stays put when a section is appended.
	b.kind, end = section, min(end, r.lineAt(h.Section.End))
	if b.numbered { // the next entry's label is no part of this one
		end = min(end, r.lineAt(b.node.Span.End))
	}
	for next < end && !r.isRule(next) {
		next++
	}
	return r.trim(i, next, func(i int) bool { return r.isBlank(i) || r.isDefinition(i) })
}

func (r *reader) readItem(b *block, i, end int) int {
	line, next := r.md.Lines[i], i+1
	for ; next < end; next++ {
		l := r.md.Lines[next]
		if !r.isBlank(next) && (l.Depth < line.Depth || l.Depth == line.Depth && l.Kind == markdown.Item) {
			break
		}
	}
	b.kind, b.label = item, itemLabel(line.Content.In(r.md.Text))
	if !r.identify(b, i) {
		b.step = strings.IndexAny(strings.TrimSpace(r.lines(i, i+1)), "0123456789") == 0
		if !r.identifyIndex(b, i) && b.step {
			r.identifyContents(b)
		}
	}
	return r.trim(i, next, r.isBlank)
}

// readRow takes a line with a pipe for a header, a row or else prose. As in the
// specs themselves, a table needs no delimiter and outlasts blank lines.
func (r *reader) readRow(b *block, i, end int) int {
	text := r.lines(i, i+1)
	cells := cellsOf(text)
	if len(cells) == 0 || markdown.IsDelimiter(withoutEnd(text)) {
		return i + 1
	}
	_, defines := r.nodes[i]
	piped := strings.HasPrefix(strings.TrimSpace(text), "|")
	delimited := i+1 < end && r.md.Lines[i+1].Kind == markdown.Prose && markdown.IsDelimiter(withoutEnd(r.lines(i+1, i+2)))
	switch {
	case r.table != nil && (defines || !delimited && r.open && (piped || r.table.end == i)):
		b.kind, b.table, b.cells, b.label = row, r.table, cells, cells[0]
		r.table.rows, r.table.end, r.open = append(r.table.rows, b), i+1, true
		if !r.identify(b, i) && !r.identifyIndex(b, i) {
			b.number, b.numbered = numberIn(numberCellPattern(), b.label)
		}
		return i + 1
	case delimited || piped:
		b.kind, b.cells = header, cells
		b.table = newTable(b)
		if r.table, r.open, b.table.end = b.table, true, i+1; delimited {
			b.table.end++
		}
		return b.table.end
	}
	return i + 1
}
