package markdown

import (
	"slices"
	"strings"

	"ah/specgraph"
)

// readPlainBlocks reads on from a line at which no block is open, for as long as each
// line's first bytes determine its block, as with unindented headings, paragraphs and
// flat bullets. That is several times quicker than goldmark, and must give the same
// answer. It returns the next line to read, at which no block is open either.
func (d *Doc) readPlainBlocks(from int) (next int) {
	next, headings := d.endOfPlainBlocks(from)
	d.Headings = slices.Grow(d.Headings, headings)
	depth := uint8(0)
	for i := from; i < next; i++ {
		line := &d.Lines[i]
		switch text := d.content(i); {
		case line.Kind != Prose:
			depth = 0
		case text[0] == '#':
			depth = 0
			d.addATXHeading(i)
		case bulletLength(text) > 0:
			depth, line.Kind = 1, Item
			line.Content.Start += int32(bulletLength(text))
		}
		line.Depth = depth
	}
	return next
}

// endOfPlainBlocks returns where readPlainBlocks must stop, and how many headings it saw.
func (d *Doc) endOfPlainBlocks(from int) (end, headings int) {
	end = from
	for i := from; i < len(d.Lines); i++ {
		if d.Lines[i].Kind != Prose {
			continue
		}
		line := d.withIndent(i)
		if atxLevel(line) > 0 {
			end, headings = i, headings+1
			continue
		}
		if i > from && d.Lines[i-1].Kind != Prose && !startsWithSpace(line) {
			end = i
		}
		if !opensParagraph(line[bulletLength(line):]) {
			return end, headings
		}
	}
	return len(d.Lines), headings
}

// bulletLength returns the length of a usual bullet and its one space, or 0.
func bulletLength(line string) int {
	if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
		return len("- ")
	}
	return 0
}

// opensParagraph reports whether a line cannot start any other block.
func opensParagraph(line string) bool {
	switch c := line[0]; c {
	case '`':
		return !strings.HasPrefix(line, "```")
	case '*':
		return len(line) > 2 && line[1] == '*' && isLetter(line[2])
	default:
		return isLetter(c) || strings.IndexByte(`|[("`, c) >= 0 || c >= 0x80 && !startsWithSpace(line)
	}
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// atxLevel returns the level of a heading such as `## Title`, or 0.
func atxLevel(line string) int {
	if n := runLength(line, '#'); n <= 6 && (n == len(line) || line[n] == ' ' || line[n] == '\t') {
		return n
	}
	return 0
}

func (d *Doc) addATXHeading(i int) {
	level := runLength(d.content(i), '#')
	title := d.Lines[i].Content
	title.Start += int32(level)
	if open := strings.TrimRight(title.In(d.Text), "#"); strings.HasSuffix(open, " ") || strings.HasSuffix(open, "\t") {
		title = specgraph.At(int(title.Start), int(title.Start)+len(open))
	}
	d.Lines[i].Kind = HeadingLine
	d.Headings = append(d.Headings, Heading{Level: level, Title: Trim(d.Text, title), Line: i})
}
