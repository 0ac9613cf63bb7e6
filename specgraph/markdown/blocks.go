package markdown

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"ah/specgraph"
)

// blockParser is goldmark without inline parsers. Its tree lacks the lines that
// hold only markers, so each of its block parsers is watched as it takes lines.
var blockParser = sync.OnceValue(func() parser.Parser {
	parsers := parser.DefaultBlockParsers()
	for i := range parsers {
		p := parsers[i].Value.(parser.BlockParser)
		parsers[i].Value = watched{p, string(p.Trigger()) == "<"}
	}
	return parser.NewParser(parser.WithBlockParsers(parsers...))
})

var blocksKey = parser.NewContextKey()

// sources holds the buffers that goldmark reads from. Nothing refers to one after a parse.
var sources = sync.Pool{New: func() any { return new([]byte) }}

// blocks is the state of one reading of a document by goldmark.
type blocks struct {
	*Doc
	starts    []int32 // where each line starts in goldmark's source
	line      int     // the line being read
	paragraph int     // the first line of the last paragraph
	fence     int     // the first line of a fence that is still open, or -1
	comments  []commentBlock
	tooDeep   bool
}

// readBlocks sets the kind of each line from the first on, finds the headings, and returns
// the comments that start a block. Wherever no block is open, shortcut may read some lines.
func (d *Doc) readBlocks(first int, shortcut func(from int) (next int)) []commentBlock {
	b := &blocks{Doc: d, fence: -1}
	context := parser.NewContext()
	context.Set(blocksKey, b)
	source := sources.Get().(*[]byte)
	defer sources.Put(source)
	*source = b.appendSource((*source)[:0], first)
	blockParser().Parse(&shortcutReader{text.NewReader(*source), b, shortcut}, parser.WithContext(context))
	for i := range d.Lines {
		if b.skips(i) && d.Lines[i].Kind == Blank && d.Lines[i-1].Kind == Code {
			d.Lines[i].Kind = Code
		}
	}
	if b.fence >= 0 && b.reachesEnd(b.fence) {
		d.warnUnclosed(d.Lines[b.fence].Content, "this code block is never closed, so all below it is code", "close it")
	}
	return b.comments
}

// A shortcutReader keeps from goldmark the lines that its shortcut reads.
type shortcutReader struct {
	text.Reader
	blocks   *blocks
	shortcut func(from int) (next int)
}

// SkipBlankLines is what goldmark calls whenever no block is open.
func (r *shortcutReader) SkipBlankLines() (text.Segment, int, bool) {
	at, skipped, more := r.Reader.SkipBlankLines()
	b := r.blocks
	if !more || b.tooDeep {
		return at, skipped, more
	}
	b.follow(r)
	b.fence = -1 // it ended with the list or quote that held it
	next := r.shortcut(b.line)
	if next == len(b.Lines) {
		return at, skipped, false
	}
	for ; at.Start < int(b.starts[next]); _, at = r.Position() {
		r.AdvanceLine()
	}
	return at, skipped, true
}

// appendSource fills an empty buffer with the text, with LF line ends. The frontmatter and
// the lines before the first are blank.
func (b *blocks) appendSource(source []byte, first int) []byte {
	source = slices.Grow(source, len(b.Text)+1)
	b.starts = make([]int32, len(b.Lines))
	for i, line := range b.Lines {
		b.starts[i] = int32(len(source))
		if i >= first && line.Kind == Prose {
			source = append(source, strings.ReplaceAll(b.withIndent(i), noBreakSpace, "  ")...)
		}
		if !b.skips(i) {
			source = append(source, '\n')
		}
	}
	return source
}

// skips reports whether line i follows a blank line and is blank itself. Such
// lines change nothing, but cost goldmark memory for each block that is open.
func (b *blocks) skips(i int) bool {
	return i > 0 && b.isBlankLine(i) && b.isBlankLine(i-1)
}

func (b *blocks) isBlankLine(i int) bool {
	return isEmpty(b.Lines[i].Content) && b.Lines[i].Kind != Item
}

func (b *blocks) reachesEnd(from int) bool {
	for _, line := range b.Lines[from:] {
		if line.Kind != Code && line.Kind != Blank {
			return false
		}
	}
	return true
}

// follow moves on to the line that the reader is at.
func (b *blocks) follow(reader text.Reader) {
	_, at := reader.Position()
	for b.line+1 < len(b.starts) && int(b.starts[b.line+1]) <= at.Start {
		b.line++
	}
}

// hidingHTML opens the HTML blocks whose text is not Markdown. Other tags, such
// as <details>, are left to paragraphs, so that they hide nothing below them.
var hidingHTML = lazily(`(?i)^[ \t]*<(!--|(pre|script|style|textarea)[\s>])`)

// watched is a block parser that reports the lines it takes.
type watched struct {
	parser.BlockParser
	isHTML bool
}

func (w watched) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	b := pc.Get(blocksKey).(*blocks)
	b.follow(reader)
	if w.isHTML {
		if rest, _ := reader.PeekLine(); !hidingHTML().Match(rest) {
			return nil, parser.NoChildren
		}
	}
	if b.tooDeep {
		return nil, parser.NoChildren
	}
	node, state := w.BlockParser.Open(parent, reader, pc)
	if node != nil {
		b.opened(node, parent)
	}
	return node, state
}

func (w watched) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	b := pc.Get(blocksKey).(*blocks)
	b.follow(reader)
	state := w.BlockParser.Continue(node, reader, pc)
	b.continued(node, state&parser.Continue != 0)
	return state
}

// Close empties each paragraph, or goldmark would scan it for inlines although
// it has no parser for any. One line must stay, for an underline to find.
func (w watched) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	w.BlockParser.Close(node, reader, pc)
	if ast.IsParagraph(node) && node.Lines().Len() > 0 {
		start := node.Lines().At(0).Start
		node.Lines().SetSliced(0, 1)
		node.Lines().Set(0, text.NewSegment(start, start))
	}
}

// place records the list items and quotes that hold the current line.
func (b *blocks) place(node, parent ast.Node) {
	items, quotes := 0, 0
	for ; parent != nil; node, parent = parent, parent.Parent() {
		switch node.(type) {
		case *ast.ListItem:
			items++
		case *ast.Blockquote:
			quotes++
		}
	}
	line := &b.Lines[b.line]
	if line.Kind == Blank {
		return
	}
	line.Depth = uint8(items)
	if quotes > 0 && line.Kind == Prose {
		line.Kind = Quote
	}
	if items+quotes > MaxNesting && !b.tooDeep {
		b.tooDeep = true
		b.Problems = append(b.Problems, pastLimit(line.Content, "flatten them",
			"lists and quotes are nested deeper than the limit of %d", MaxNesting))
	}
}

func (b *blocks) opened(node, parent ast.Node) {
	b.place(node, parent)
	line := &b.Lines[b.line]
	switch node := node.(type) {
	case *ast.ListItem:
		if line.Kind != Quote {
			b.cutMarker()
		}
	case *ast.Paragraph:
		b.paragraph = b.line
	case *ast.Heading:
		b.heading(node.Level)
	case *ast.CodeBlock:
		b.indented()
	case *ast.FencedCodeBlock:
		line.Kind, b.fence = Code, b.line
	case *ast.HTMLBlock:
		if node.HTMLBlockType == ast.HTMLBlockType2 {
			b.comments = append(b.comments, commentBlock{b.line, b.line})
		} else if line.Kind = Code; !closesHTML().MatchString(b.content(b.line)) {
			b.fence = b.line
		}
	}
}

var closesHTML = lazily(`(?i)</(pre|script|style|textarea)>`)

// continued records a line that an open block took, or with more unset, the
// line at which it ended.
func (b *blocks) continued(node ast.Node, more bool) {
	line := &b.Lines[b.line]
	switch node := node.(type) {
	case *ast.Blockquote:
		if more {
			b.place(node, node.Parent())
		}
	case *ast.Paragraph:
		if more {
			b.place(node, node.Parent())
			line.Indented = b.overIndentedBullet()
		}
	case *ast.CodeBlock:
		if more {
			b.place(node, node.Parent())
			b.indented()
		}
	case *ast.FencedCodeBlock:
		b.code(node, more)
	case *ast.HTMLBlock:
		switch {
		case !more && !node.HasClosure(): // it ended on the line before
		case node.HTMLBlockType == ast.HTMLBlockType2:
			b.place(node, node.Parent())
			b.comments[len(b.comments)-1].last = b.line
		default:
			b.code(node, more)
		}
	}
}

func (b *blocks) code(node ast.Node, more bool) {
	b.place(node, node.Parent())
	if b.Lines[b.line].Kind = Code; !more {
		b.fence = -1
	}
}

func (b *blocks) indented() {
	if line := &b.Lines[b.line]; line.Kind == Prose {
		line.Indented = true
		b.overIndentedBullet()
	}
}

// overIndentedBullet makes an item of a line that only its indent keeps from being one.
func (b *blocks) overIndentedBullet() bool {
	line, text := &b.Lines[b.line], b.content(b.line)
	if line.Kind != Prose || len(text) < 3 || strings.IndexByte("-*+", text[0]) < 0 || !startsWithSpace(text[1:]) {
		return false
	}
	line.Depth++
	b.cutMarker()
	return true
}

func (b *blocks) cutMarker() {
	line := &b.Lines[b.line]
	rest := strings.TrimLeft(b.content(b.line), "0123456789")
	line.Kind = Item
	line.Content = Trim(b.Text, specgraph.At(int(line.Content.End)-max(len(rest)-1, 0), int(line.Content.End)))
}

func (b *blocks) heading(level int) {
	line := &b.Lines[b.line]
	switch {
	case line.Kind != Prose:
	case b.content(b.line)[0] == '#':
		b.addATXHeading(b.line)
	case line.Depth == 0 && b.isTitle(level):
		title := specgraph.Span{Start: b.Lines[b.paragraph].Content.Start, End: b.Lines[b.line-1].Content.End}
		b.Headings = append(b.Headings, Heading{Level: level, Title: title, Line: b.paragraph})
		for i := b.paragraph; i <= b.line; i++ {
			b.Lines[i].Kind = HeadingLine
		}
	}
}

// isTitle reports whether the paragraph above an underline is a heading. Below
// a table or HTML, which goldmark does not parse here, the underline is a rule.
func (b *blocks) isTitle(level int) bool {
	for i := b.paragraph; i < b.line; i++ {
		text := b.content(i)
		if strings.HasPrefix(text, "<") || strings.HasPrefix(text, "|") ||
			level == 2 && Cells(nil, b.Text, b.Lines[i].Content) != nil {
			return false
		}
	}
	return true
}

func (d *Doc) warnUnclosed(at specgraph.Span, message, hint string) {
	d.Problems = append(d.Problems, specgraph.Problem{
		Span: at, Rule: Unclosed, Severity: specgraph.Warning, Message: message, Cure: hint,
	})
}
