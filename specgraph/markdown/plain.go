package markdown

import (
	"strings"

	"ah/specgraph"
)

// readPlainBlocks reads a file in which each line's first bytes determine its block:
// one of unindented headings, paragraphs and flat bullets. That is several times
// quicker than readBlocks, and must give the same answer. For any other file it
// changes nothing and returns false.
func (d *Doc) readPlainBlocks() bool {
	headings := 0
	for i := range d.Lines {
		if d.Lines[i].Kind != Prose {
			continue
		}
		switch line := d.withIndent(i); {
		case atxLevel(line) > 0:
			headings++
		case !opensParagraph(strings.TrimPrefix(line, "- ")):
			return false
		}
	}
	d.Headings = make([]Heading, 0, headings)
	depth := uint8(0)
	for i := range d.Lines {
		line := &d.Lines[i]
		switch text := d.content(i); {
		case line.Kind != Prose:
			depth = 0
		case text[0] == '#':
			depth = 0
			d.addATXHeading(i)
		case text[0] == '-':
			depth, line.Kind = 1, Item
			line.Content.Start += int32(len("- "))
		}
		line.Depth = depth
	}
	return true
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
