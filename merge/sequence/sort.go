package sequence

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ah/specgraph"
	"ah/specgraph/page"
)

// A block is text that moves as one when a file is sorted. It leaves out the
// line ends and blank lines after it, which stay where they are.
type block struct {
	span   specgraph.Span
	number int
	moved  bool
	// text is what it is to read, if that differs.
	text string
}

// Sorted returns g, which a rewrite made from before, with the renumbered entries and
// the index rows that point at them back in order. With an error, it returns g itself
// and the path that could not be sorted.
func Sorted(before, g *specgraph.Graph, reader specgraph.Reader, moved map[specgraph.Ref]bool) (*specgraph.Graph, string, error) {
	if len(moved) == 0 {
		return g, "", nil
	}
	var put []*specgraph.File
	for _, path := range before.Changed(g) {
		f := g.File(path)
		if f == nil {
			continue
		}
		if edits := Sort(g, f, moved); len(edits) > 0 {
			text, err := specgraph.Splice(f.Doc().Text, edits)
			if err != nil {
				return g, path, fmt.Errorf("%s cannot be sorted: %w", path, err)
			}
			put = append(put, f.Rewritten(reader, path, text))
		}
	}
	return g.With(put, nil), "", nil
}

// Sort returns the edits that put the renumbered entries of a file, and the
// index rows that point at renumbered entries, back in order. A list that was
// not in order without them is left as it is.
func Sort(g *specgraph.Graph, f *specgraph.File, moved map[specgraph.Ref]bool) []specgraph.Edit {
	edits := sortEntries(f, moved)
	for _, run := range indexRuns(g, f, moved) {
		// Rows within an entry that moves cannot be edited at the same time.
		start, end := run[0].span.Start, run[len(run)-1].span.End
		if !slices.ContainsFunc(edits, func(e specgraph.Edit) bool { return e.Start < end && start < e.End }) {
			edits = append(edits, arrange(f.Doc().Text, recounted(f.Doc().Text, run), specgraph.Ascending)...)
		}
	}
	return edits
}

func sortEntries(f *specgraph.File, moved map[specgraph.Ref]bool) (edits []specgraph.Edit) {
	doc := f.Doc()
	// Entries that move together go above all that stay, so any higher one came
	// with them, even if its own number was free.
	lowest := map[string]int{}
	for _, e := range doc.Entries {
		if least, ok := lowest[e.Sequence]; e.Together && moved[specgraph.Ref{File: f, Index: e.Node}] && (!ok || e.Number < least) {
			lowest[e.Sequence] = e.Number
		}
	}
	lists := map[string][]block{}
	for _, e := range doc.Entries {
		if e.Order == specgraph.Unsorted {
			continue
		}
		b := block{span: trimmed(doc.Text, doc.Nodes[e.Node].Span), number: e.Number, moved: moved[specgraph.Ref{File: f, Index: e.Node}]}
		if least, ok := lowest[e.Sequence]; ok && e.Number > least {
			b.moved = true
		}
		list := lists[e.Sequence]
		// An entry that moves alone stays in its own list, under its own heading.
		if !e.Together && len(list) > 0 && !adjoins(doc.Text, list[len(list)-1], b) {
			edits, list = append(edits, arrange(doc.Text, list, e.Order)...), nil
		}
		lists[e.Sequence] = append(list, b)
	}
	for _, e := range doc.Entries {
		edits = append(edits, arrange(doc.Text, lists[e.Sequence], e.Order)...)
		delete(lists, e.Sequence)
	}
	return edits
}

// adjoins reports whether only blank lines part two blocks.
func adjoins(text string, above, below block) bool {
	return strings.TrimSpace(text[above.span.End:below.span.Start]) == ""
}

func trimmed(text string, s specgraph.Span) specgraph.Span {
	body := s.In(text)
	end := len(strings.TrimRight(body, " \t\r\n"))
	if n := strings.IndexAny(body[end:], "\r\n"); n > 0 {
		end += n // spaces at the end of the last line belong to it
	}
	return specgraph.Span{Start: s.Start, End: s.Start + int32(end)}
}

// arrange sorts blocks within the places that they take up. The blocks that did
// not move set the direction, and usual does where they are too few.
func arrange(text string, blocks []block, usual specgraph.Order) []specgraph.Edit {
	fixed := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return b.moved })
	up := func(a, b block) int { return cmp.Compare(a.number, b.number) }
	down := func(a, b block) int { return up(b, a) }
	orders := []func(a, b block) int{up, down}
	if usual == specgraph.Descending {
		slices.Reverse(orders)
	}
	i := slices.IndexFunc(orders, func(order func(a, b block) int) bool { return slices.IsSortedFunc(fixed, order) })
	if i < 0 || len(fixed) == len(blocks) {
		return nil
	}
	var edits []specgraph.Edit
	for place, b := range slices.SortedStableFunc(slices.Values(blocks), orders[i]) {
		if b.span != blocks[place].span || b.text != "" {
			edits = append(edits, specgraph.Edit{Span: blocks[place].span, Text: cmp.Or(b.text, b.span.In(text))})
		}
	}
	return edits
}

// indexRuns returns each run of index rows into one sequence that only blank
// lines part.
func indexRuns(g *specgraph.Graph, f *specgraph.File, moved map[specgraph.Ref]bool) [][]block {
	doc := f.Doc()
	var runs [][]block
	var last block
	sequence := ""
	for i, target := range g.Targets(f) {
		link := &doc.Links[i]
		if link.Span.Start < last.span.End {
			continue
		}
		listed := listedBy(f, link, target)
		if !listed.Valid() {
			continue
		}
		e := listed.Entry()
		row := block{span: rowAround(doc.Text, int(link.Span.Start)), number: e.Number, moved: moved[listed]}
		if len(runs) == 0 || e.Sequence != sequence || !adjoins(doc.Text, last, row) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1], last, sequence = append(runs[len(runs)-1], row), row, e.Sequence
	}
	return runs
}

var (
	contentsLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)]) +\[[^\]]*\]\(#[^)]+\)\s*$`) })
	// itemNumber's group is the number of an item of an ordered list.
	itemNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(\d+)[.)] `) })
)

// listedBy returns the entry that a link lists as a row of an index, or as a line of its
// own file's table of contents. Otherwise it returns the zero Ref.
func listedBy(f *specgraph.File, link *specgraph.Link, target specgraph.Target) specgraph.Ref {
	doc := f.Doc()
	if link.Type.Index && target.Major().Valid() && target.Major().Entry() != nil {
		return target.Major()
	}
	if target.File != f || !page.IsAnchor(target.Ref) || !contentsLine().MatchString(doc.Locate(link.Span).Source) {
		return specgraph.Ref{}
	}
	for _, e := range doc.Entries {
		// The first format of digest has the contents of other entries in the order of the merge.
		if n := (specgraph.Ref{File: f, Index: e.Node}); target.Node().Span.Contains(n.Node().NameAt) && n.Policy().SeparateReview {
			return n
		}
	}
	return specgraph.Ref{}
}

// recounted returns the rows of an ordered list with the numbers of their entries, if
// all those that did not move have that.
func recounted(text string, rows []block) []block {
	out := slices.Clone(rows)
	for i, b := range rows {
		row, number := b.span.In(text), strconv.Itoa(b.number)
		switch at := itemNumber().FindStringSubmatchIndex(row); {
		case at == nil || !b.moved && row[at[2]:at[3]] != number:
			return rows
		case row[at[2]:at[3]] == number:
		case len(number) <= at[3]-at[2] || !strings.Contains(row, "\n"): // a wider one would put the lines below it outside the item
			out[i].text = row[:at[2]] + number + row[at[3]:]
		}
	}
	return out
}

// rowAround returns the line that holds a position, with the lines indented below it.
func rowAround(text string, at int) specgraph.Span {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	start := strings.LastIndexByte(text[:at], '\n') + 1
	if start == 0 {
		start = len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	}
	end := start
	for line := range strings.Lines(text[start:]) {
		if end > start && strings.TrimSpace(line) != "" && indent(line) <= indent(text[start:]) {
			break
		}
		end += len(line)
	}
	return trimmed(text, specgraph.At(start, end))
}
