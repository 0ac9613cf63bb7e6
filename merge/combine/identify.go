package combine

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"ah/specgraph"
)

var (
	// numberCellPattern fits a cell that is a number, such as 7 or `REQ-007`.
	numberCellPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\W*\pL*[- ]?(\d{1,9})\W*$`) })
	// entryPathPattern fits a path with a name that has both a number and a title.
	entryPathPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|/)\pL*[-_]?(\d{1,9})[-_]\pL`) })
	numberPattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d{1,9})\D*$`) })
)

func numberIn(pattern *regexp.Regexp, text string) (int, bool) {
	found := pattern.FindAllStringSubmatch(text, -1)
	if found == nil {
		return 0, false
	}
	n, err := strconv.Atoi(last(found)[1])
	return n, err == nil
}

// identify gives b the identity of the node that starts on a line, and reports
// whether one does.
func (r *reader) identify(b *block, line int) bool {
	i, ok := r.nodes[line]
	if !ok {
		return false
	}
	b.node, b.id = &r.doc.Nodes[i], r.doc.ID(i)
	if e := r.entries[i]; e != nil {
		b.shares, b.numbered, b.number, b.order = true, true, e.Number, e.Order
		b.keepsNumber = e.Clash == specgraph.ClashWarns || e.Clash == specgraph.ClashFails
		// The sequence's own name has the file's path, which the versions need not share.
		series := strings.TrimRight(b.node.Name, "0123456789")
		b.keys[2] = specgraph.NumberKey(series, e.Number)
		if e.Title != "" {
			b.keys[0], b.keys[1] = b.keys[2]+" "+e.Title, series+" "+e.Title
		}
		// Nothing but its text tells an untitled entry from another with its number.
		b.label = b.keys[0]
		return true
	}
	b.unique, b.yields = b.node.Name, r.yields[line]
	if parent := b.node.Parent; parent != 0 {
		b.unique = r.doc.Nodes[parent].Name + "\x00" + b.unique
	}
	b.label, b.keys[0], b.keys[1] = b.unique, b.node.Type.Kind+"\x00"+b.unique, b.unique
	return true
}

// identifyIndex gives b the number of the entry that its line lists, and
// reports whether the line is a row of an index.
func (r *reader) identifyIndex(b *block, line int) bool {
	first, end := r.doc.LinksIn(r.md.Lines[line].Span)
	for _, link := range r.doc.Links[first:end] {
		if !link.Type.Index {
			continue
		}
		target := link.Span.In(r.doc.Text)
		if n, ok := numberIn(entryPathPattern(), target); ok {
			b.number, b.numbered, b.shares, b.step = n, true, true, false
			b.keys[0] = r.under + "\x00" + target
			b.label = b.keys[0]
			return true
		}
		if n, ok := numberIn(numberPattern(), target); ok && !b.numbered && !specgraph.IsPage(target) {
			b.number, b.numbered, b.shares, b.step, b.label = n, true, true, false, ""
		}
	}
	return b.numbered
}

// identifyContents gives an item the number of the entry whose heading it only links to.
// Its place in a table of contents follows from that number.
func (r *reader) identifyContents(b *block) {
	_, anchor, _ := strings.Cut(b.label, "](#")
	anchor, isLast := strings.CutSuffix(anchor, ")")
	if !isLast || !strings.HasPrefix(b.label, "[") {
		return
	}
	for i := range r.doc.Named(anchor) {
		if line := r.lineAt(r.doc.Nodes[i].Span.Start); r.yields[line] && r.entries[r.nodes[line]] != nil {
			b.number, b.numbered = r.entries[r.nodes[line]].Number, true
		}
	}
}

// itemLabel is the first line of a list item without its checkbox.
func itemLabel(content string) string {
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		content = strings.TrimPrefix(content, box)
	}
	return squeeze(content)
}

// squeeze turns each run of white space into one space.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
