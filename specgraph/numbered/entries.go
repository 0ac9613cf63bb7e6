package numbered

import (
	"path"
	"strconv"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// An entry is a numbered heading, before it has a place among the nodes.
type entry struct {
	series *series
	number int
	title  string
	node   specgraph.Node
}

// entries returns the file's entries, in order. A heading is one entry at most.
func (r *Reader) entries(doc *specgraph.Document, md *markdown.Doc) []entry {
	held := make([]*series, 0, 4)
	for _, s := range r.configured {
		if s.matches(doc.Path) {
			held = append(held, s)
		}
	}
	if isChangelog(doc.Path) {
		held = append(held, changelog)
	}
	if doc.Dialect != "" {
		held = append(held, revisions)
	}
	var entries []entry
	for _, h := range md.Headings {
		for _, s := range held {
			if e, ok := s.entry(md, h); ok {
				entries = append(entries, e)
				break
			}
		}
	}
	return entries
}

func (s *series) entry(md *markdown.Doc, h markdown.Heading) (entry, bool) {
	if h.Level != s.level {
		return entry{}, false
	}
	line := md.Text[:h.Title.End]
	digits, ok := s.heading.match(line, int(h.Title.Start))
	if !ok || s.heading.after == "" && startsWithDashedDigit(line[digits.End:]) {
		return entry{}, false
	}
	title := strings.TrimLeft(line[int(digits.End)+len(s.heading.after):], " \t\u00a0—–-:.")
	number := numberIn(line, digits)
	return entry{series: s, number: number, title: title, node: specgraph.Node{
		Type: s.nodeType, Name: s.stem + strconv.Itoa(number), Span: h.Section, NameAt: digits,
		Fields: []specgraph.Field{
			{Name: "title", Span: specgraph.At(len(line)-len(title), len(line))},
			{Name: "body", Span: specgraph.Span{Start: prose.Body(md, h), End: h.Section.End}},
		},
	}}, true
}

func addEntries(doc *specgraph.Document, entries []entry) {
	if len(entries) == 0 {
		return
	}
	ensureRoot(doc)
	if doc.Scope == "" {
		doc.Scope = doc.Path
	}
	shared := map[*series]specgraph.Entry{}
	for _, e := range entries {
		s := e.series
		next, ok := shared[s]
		if !ok {
			next = specgraph.Entry{Sequence: s.sequence(doc.Path), Together: true, Order: s.orderOf(entries)}
			shared[s] = next
			doc.Provides = append(doc.Provides, s.fileKeys(doc.Path)...)
		}
		next.Node, next.Number, next.Title = int32(len(doc.Nodes)), e.number, e.title
		doc.Nodes, doc.Entries = append(doc.Nodes, e.node), append(doc.Entries, next)
		if s != changelog {
			doc.Provides = append(doc.Provides, s.numberKey(e.number))
		}
	}
	doc.SortNodes()
	for i, l := range doc.Links {
		if in := holder(doc, l.Span); l.From == 0 && isEntryType(doc.Nodes[in].Type) {
			doc.Links[i].From = in
		}
	}
}

// fileKeys returns the keys under which citations find a file with entries.
func (s *series) fileKeys(file string) []string {
	if s == changelog {
		return []string{s.key("")}
	}
	return []string{s.key("/" + path.Base(file)), s.key("/" + tail(file))}
}

// tail returns a path's last folder and name, which tell one spec.md from another.
func tail(file string) string {
	return file[strings.LastIndexByte(file[:max(strings.LastIndexByte(file, '/'), 0)], '/')+1:]
}

// orderOf returns the direction of most steps between the series' entries, since
// a merge that is yet to be repaired has a few that go the other way.
func (s *series) orderOf(entries []entry) specgraph.Order {
	rise, last := 0, -1
	for _, e := range entries {
		if e.series != s {
			continue
		}
		if last >= 0 {
			rise += min(max(e.number-last, -1), 1)
		}
		last = e.number
	}
	switch {
	case s.fixedOrder || rise == 0:
		return s.order
	case rise > 0:
		return specgraph.Ascending
	default:
		return specgraph.Descending
	}
}
