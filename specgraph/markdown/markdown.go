// Package markdown finds the structure that every dialect builds on, as a
// person sees it rendered, with byte spans into the file as it is stored.
package markdown

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"ah/specgraph"
)

// The limits on one file. Past one, [Parse] reports [specgraph.LimitExceeded].
const (
	MaxBytes            = 16 << 20
	MaxLines            = 1_000_000
	MaxNesting          = 64 // list items and block quotes within each other
	MaxFrontmatterBytes = 2 << 20
	MaxYAMLNesting      = 64
	MaxAliases          = 1000 // in the frontmatter, counted as if expanded
)

// The rules of warnings that every dialect shares.
const (
	// Unclosed is about a fence or comment that never ends.
	Unclosed = "unclosed_block"
	// UnreadRows is about what looks like a definition, and defines nothing.
	UnreadRows = "unread_rows"
)

// A Doc is the block structure of one Markdown file.
type Doc struct {
	Text string
	// Front is nil if the file has no frontmatter.
	Front *Frontmatter
	// Lines are all lines, in order; their spans cover Text. What cannot be
	// read, being UTF-16 or past a limit on size, is one line of Code.
	Lines    []Line
	Headings []Heading
	// Comments are the HTML comments, in order, also those within a line.
	Comments []specgraph.Span
	// Problems are faults of any file: conflict markers, an encoding that is
	// not UTF-8, a limit passed, a block never closed. They count only if the
	// file is a spec. The frontmatter's own problem is not among them.
	Problems []specgraph.Problem
}

// A Line is one line of the file. It ends with LF, CRLF or a lone CR.
type Line struct {
	Span specgraph.Span // with its line end
	// Content leaves out a byte order mark, the indent, a list item's marker,
	// comments at its start, trailing white space and the line end.
	Content specgraph.Span
	Kind    LineKind
	// Depth is how many list items hold the line, its own included.
	Depth uint8
	// Indented marks a line that CommonMark calls indented code, and a bullet
	// that is indented too far to be one. Its Kind is what it would be without
	// the indent, Prose or Item, since tables and lists get indented by mistake.
	Indented bool
}

// LineKind says what block a line belongs to.
type LineKind uint8

// The kinds of line.
const (
	Blank       LineKind = iota
	Prose                // a paragraph's line, a table's row, a rule or HTML
	Item                 // the first line of a list item
	Quote                // within a block quote
	HeadingLine          // a heading, or a setext heading's underline
	Code                 // a fence or <pre> and what it holds
	Comment              // wholly within an HTML comment
	Front                // the frontmatter and its fences
	Marker               // a conflict marker
)

// A Heading opens a section.
type Heading struct {
	Level int
	Title specgraph.Span // without markers or padding
	Line  int            // the index in Lines of its first line
	// Section runs from the heading to the next of its level or a higher one.
	Section specgraph.Span
}

// Frontmatter is the YAML between two `---` lines at the top of a file.
type Frontmatter struct {
	Span specgraph.Span // with the fences
	// Keys are the top-level keys, in order.
	Keys []Key
	// Problem is why it does not parse, if it does not. Keys then holds those
	// that can be read from the lines alone.
	Problem *specgraph.Problem
}

// A Key is one top-level key of the frontmatter.
type Key struct {
	Name  string
	Lines specgraph.Span // the key and its value, in whole lines
	Span  specgraph.Span // the value as written, without quotes or a comment
	Value string         // a scalar, decoded; "" for a list or a mapping
}

// Key returns the frontmatter key of that name in any letter case, or nil. One
// that is spelt exactly so comes first.
func (d *Doc) Key(name string) *Key {
	if d.Front == nil {
		return nil
	}
	var found *Key
	for i := range d.Front.Keys {
		switch key := &d.Front.Keys[i]; {
		case key.Name == name:
			return key
		case found == nil && strings.EqualFold(key.Name, name):
			found = key
		}
	}
	return found
}

// Visible yields the non-empty parts of s that are outside comments.
func (d *Doc) Visible(s specgraph.Span) iter.Seq[specgraph.Span] {
	return func(yield func(specgraph.Span) bool) {
		at := s.Start
		first := sort.Search(len(d.Comments), func(i int) bool { return d.Comments[i].End > s.Start })
		for _, comment := range d.Comments[first:] {
			if comment.Start >= s.End {
				break
			}
			if at < comment.Start && !yield(specgraph.Span{Start: at, End: comment.Start}) {
				return
			}
			at = comment.End
		}
		if at < s.End {
			yield(specgraph.Span{Start: at, End: s.End})
		}
	}
}

// InCode reports whether a position is within a fence. d may be nil.
func (d *Doc) InCode(at int32) bool {
	if d == nil {
		return false
	}
	i := sort.Search(len(d.Lines), func(i int) bool { return d.Lines[i].Span.End > at })
	return i < len(d.Lines) && d.Lines[i].Kind == Code
}

// Parse reads the structure of text. It never fails.
func Parse(text string) *Doc {
	d := &Doc{Text: text}
	if d.refuseUTF16() || d.refuseOversize() {
		return d
	}
	d.checkUTF8()
	d.readFrontmatter()
	var comments []commentBlock
	if next := d.readPlainBlocks(0); next < len(d.Lines) {
		comments = d.readBlocks(next, d.readPlainBlocks)
	}
	d.readConflicts()
	d.readComments(comments)
	d.closeSections()
	return d
}

// ParseFrontmatter returns a Doc that has only the Text and Front that [Parse]
// would give, in a small part of the time.
func ParseFrontmatter(text string) *Doc {
	d := &Doc{Text: text}
	if !d.refuseUTF16() && !d.refuseOversize() {
		d.readFrontmatter()
	}
	return &Doc{Text: text, Front: d.Front}
}

func (d *Doc) closeSections() {
	var end [7]int32 // by level, where the next heading that closes it starts
	for level := range end {
		end[level] = int32(len(d.Text))
	}
	for i := range slices.Backward(d.Headings) {
		h := &d.Headings[i]
		h.Section = specgraph.Span{Start: d.Lines[h.Line].Span.Start, End: end[h.Level]}
		for level := h.Level; level < len(end); level++ {
			end[level] = h.Section.Start
		}
	}
}

func pastLimit(at specgraph.Span, hint, format string, limit int) specgraph.Problem {
	return specgraph.Problem{
		Span: at, Rule: specgraph.LimitExceeded, Severity: specgraph.Error,
		Message: fmt.Sprintf(format, limit), Cure: hint,
	}
}

// lazily compiles a pattern on its first use, which most runs never reach.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
