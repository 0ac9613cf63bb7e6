package numbered

import (
	"path"
	"strconv"
	"strings"

	"ah/internal/series"
	"ah/specgraph/internal/entries"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// An entry is a numbered heading, before it has a place among the nodes.
type entry struct {
	kind   *kind
	number int
	title  string
	node   specgraph.Node
}

// entries returns the file's entries, in order. A heading is one entry at most.
func (r *Reader) entries(doc *specgraph.Document, md *markdown.Doc) []entry {
	held := make([]*kind, 0, 4)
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

func (s *kind) entry(md *markdown.Doc, h markdown.Heading) (entry, bool) {
	if h.Level != s.level {
		return entry{}, false
	}
	line := md.Text[:h.Title.End]
	start, end, ok := s.heading.Match(line, int(h.Title.Start))
	digits := specgraph.At(start, end)
	if !ok || s.heading.After == "" && series.StartsWithDashedDigit(line[digits.End:]) {
		return entry{}, false
	}
	title := strings.TrimLeft(line[int(digits.End)+len(s.heading.After):], " \t\u00a0—–-:.")
	number := numberIn(line, digits)
	return entry{kind: s, number: number, title: title, node: specgraph.Node{
		Type: s.nodeType, Name: s.stem + strconv.Itoa(number), Span: entries.Section(md, h), NameAt: digits,
		Fields: []specgraph.Field{
			{Name: "title", Span: specgraph.At(len(line)-len(title), len(line))},
			// This includes any label of the next heading, as stored digests do.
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
	shared := map[*kind]specgraph.Entry{}
	for _, e := range entries {
		s := e.kind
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
		if in := prose.Innermost(doc.Nodes, l.Span); l.From == 0 && isEntry(&doc.Nodes[in]) {
			doc.Links[i].From = in
		}
	}
}

func isEntry(n *specgraph.Node) bool { return n.Type.Kind == "entry" && n.Type.Separator == "#" }

// fileKeys returns the keys under which citations find a file with entries.
func (s *kind) fileKeys(file string) []string {
	if s == changelog {
		return []string{s.key("")}
	}
	return []string{s.key("/" + path.Base(file)), s.key("/" + tail(file))}
}

// tail returns a path's last folder and name, which tell one spec.md from another.
func tail(file string) string {
	return file[strings.LastIndexByte(file[:max(strings.LastIndexByte(file, '/'), 0)], '/')+1:]
}

// orderOf returns the direction in which a file lists the entries of this kind.
func (s *kind) orderOf(found []entry) specgraph.Order {
	if s.fixedOrder {
		return s.order
	}
	var numbers []int
	for _, e := range found {
		if e.kind == s {
			numbers = append(numbers, e.number)
		}
	}
	return entries.OrderOf(numbers, s.order)
}
