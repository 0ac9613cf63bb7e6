package combine

import (
	"strings"

	"ah/specgraph"
)

// A kind is a sort of block.
type kind uint8

const (
	edge    kind = iota // the start or the end of a list of blocks; it has no text
	prose               // one line, also of a fence or a comment
	rule                // a thematic break
	heading             // the heading of a section that is not a node
	header              // a table's header and delimiter rows
	front               // the frontmatter, which holds keys

	// The units: things of which a file has any number, side by side.
	row
	item       // a list item, with all that it holds
	definition // a link reference definition
	key        // a key of the frontmatter, with its value
	section    // a node or an entry that starts with a heading, whole
)

// A block is a run of whole lines of one version.
type block struct {
	kind kind
	side side
	text string
	gap  string // the blank lines before it
	// parts are the blocks that text consists of, for a kind that holds others.
	parts      []*block
	prev, next *block // its neighbours as written; nil beyond an edge
	under      string // the label of the heading above it
	// parent is the heading, list item or table header that it belongs to, if any.
	parent *block
	tag    tag

	// label is what a reader would call it: its heading, first cell or first
	// line. Of two additions at one spot that share it, only one may stay.
	label string
	// keys identify it wherever it lies, the surest first. Any may be empty.
	keys [3]string
	node *specgraph.Node // what it defines, if anything
	id   string          // the node's id, or the key's name
	// unique is the name that no other block may have, if there is one.
	unique string

	level    int  // of a heading or a section
	step     bool // an item of an ordered list, whose place is part of its meaning
	names    bool // a heading that names one thing, such as a scenario, and is not a mere rubric
	numbered bool
	number   int
	order    specgraph.Order
	// shares says that it may share its number, and so its id or first cell,
	// with another: an entry or a row of an index.
	shares bool
	// keepsNumber marks an entry of a series in which a clash only warns or fails.
	keepsNumber bool
	// yields marks a node whose name has an entry's id, which is renumbered in a clash.
	yields bool
	scalar string   // a key's value
	table  *table   // of a row or a header
	cells  []string // of a row or a header

	trio *trio
	// contested says that the other side deleted what this block changes.
	contested *block
}

// A trio is the versions of one block, by side. Any may be nil.
type trio struct {
	of    [3]*block
	token string // stands for the trio in a diff; "" while it has one block
}

func (b *block) isUnit() bool { return b.kind >= row }

func (b *block) opensSection() bool { return b.level > 0 }

// isKeyed reports whether the absence of b's id means that b was deleted, and
// cannot mean that it was reworded.
func (b *block) isKeyed() bool { return b.id != "" }

// in returns the version of b that a side has, or nil.
func (b *block) in(s side) *block { return b.trio.of[s] }

// isNew reports whether the ancestor lacks b.
func (b *block) isNew() bool { return b.in(base) == nil }

// family is the same for blocks that belong side by side.
func (b *block) family() kind {
	switch b.kind {
	case header:
		return row
	case section:
		return heading
	default:
		return b.kind
	}
}

// token is equal for blocks that are paired, and for unpaired ones that read alike.
func (b *block) token() string {
	if b.trio.token != "" {
		return b.trio.token
	}
	return b.content()
}

// content is b's text without the padding of its cells.
func (b *block) content() string {
	if b.table == nil {
		return b.text
	}
	return string(rune(b.kind)) + strings.TrimRight(strings.Join(b.cells, "\n"), "\n")
}

// changed reports whether b differs from the ancestor's version in more than
// layout. A column that b's table lost is not a change to the row.
func (b *block) changed() bool {
	old := b.in(base)
	if b.kind != row {
		return b.content() != old.content()
	}
	width := len(b.table.columns) + max(len(old.cells)-len(old.table.columns), 0)
	for i := range max(len(b.cells), width) {
		if column := b.table.column(i); b.cell(column) != old.cell(column) {
			return true
		}
	}
	return false
}

// noun is what to call b in a message.
func (b *block) noun() string {
	return [...]string{
		prose: "line", rule: "line", heading: "heading", header: "table's header", front: "frontmatter",
		row: "row", item: "list item", definition: "link definition", key: "frontmatter key", section: "section",
	}[b.kind]
}

// textOf returns the text of blocks, with the blank lines between them.
func textOf(blocks []*block) string {
	var text strings.Builder
	for i, b := range blocks {
		if i > 0 {
			text.WriteString(b.gap)
		}
		text.WriteString(b.text)
	}
	return text.String()
}

// listOf returns b alone, or nothing if it is nil.
func listOf(b *block) []*block {
	if b == nil {
		return nil
	}
	return []*block{b}
}

func tokens(blocks []*block) []string {
	list := make([]string, len(blocks))
	for i, b := range blocks {
		list[i] = b.token()
	}
	return list
}

// leading counts the blocks at the start of a list that satisfy f.
func leading(blocks []*block, f func(*block) bool) int {
	n := 0
	for n < len(blocks) && f(blocks[n]) {
		n++
	}
	return n
}

// trailing counts the blocks at the end of a list that satisfy f.
func trailing(blocks []*block, f func(*block) bool) int {
	n := 0
	for n < len(blocks) && f(blocks[len(blocks)-1-n]) {
		n++
	}
	return n
}

func all(blocks []*block, f func(*block) bool) bool { return leading(blocks, f) == len(blocks) }

func last[T any](list []T) T { return list[len(list)-1] }
