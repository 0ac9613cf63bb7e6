package markdown

import (
	"slices"
	"strings"

	"ah/specgraph"
)

// readPlainBlocks reads on from a line at which no block is open, for as long as each
// line's first bytes determine its block, as with unindented headings, paragraphs, fences
// and flat lists. That is several times quicker than goldmark, and must give the same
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
		case strings.HasPrefix(text, fence):
			last, _ := d.closingFence(i)
			for depth = 0; i <= last; i++ {
				d.Lines[i].Kind = Code
			}
			i = last
		case text[0] == '#':
			depth = 0
			d.addATXHeading(i)
		case markerLength(text) > 0:
			depth, line.Kind = 1, Item
			line.Content.Start += int32(markerLength(text))
		}
		line.Depth = depth
	}
	return next
}

// endOfPlainBlocks returns where readPlainBlocks must stop, and how many headings it saw.
func (d *Doc) endOfPlainBlocks(from int) (end, headings int) {
	end = from
	inParagraph, inList := false, false
	for i := from; i < len(d.Lines); i++ {
		if d.Lines[i].Kind != Prose {
			inParagraph, inList = false, false
			continue
		}
		line := d.withIndent(i)
		if atxLevel(line) > 0 {
			end, headings, inParagraph, inList = i, headings+1, false, false
			continue
		}
		if strings.HasPrefix(line, fence) {
			last, ok := d.closingFence(i)
			if !ok {
				return end, headings
			}
			end, i, inParagraph, inList = i, last, false, false
			continue
		}
		if i > from && d.Lines[i-1].Kind != Prose && !startsWithSpace(line) {
			end = i
		}
		switch marker := markerLength(line); {
		case marker == 0 && inParagraph: // a wrapped line may have any indent
			line = strings.TrimLeft(line, " ")
		case marker > len("- ") && inParagraph && !inList: // it may be a wrapped line too
		case marker > 0:
			line, inList = line[marker:], true
		}
		if inParagraph = opensParagraph(line); !inParagraph {
			return end, headings
		}
	}
	return len(d.Lines), headings
}

const fence = "```"

// closingFence returns the line that closes an unindented fence. It is not ok unless both
// are the usual three backticks, with nothing like them in between.
func (d *Doc) closingFence(opening int) (line int, ok bool) {
	if strings.Contains(d.content(opening)[len(fence):], "`") {
		return 0, false
	}
	for i := opening + 1; i < len(d.Lines); i++ {
		if strings.HasPrefix(d.content(i), fence) {
			return i, d.withIndent(i) == fence
		}
	}
	return 0, false
}

// markerLength returns the length of a usual bullet or number and its one space, or 0.
func markerLength(line string) int {
	digits := 0
	for digits < min(2, len(line)) && '0' <= line[digits] && line[digits] <= '9' {
		digits++
	}
	if rest := line[digits:]; digits > 0 && strings.HasPrefix(rest, ". ") || digits == 0 && (strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "* ")) {
		return digits + len("- ")
	}
	return 0
}

// opensParagraph reports whether a line cannot start any other block.
func opensParagraph(line string) bool {
	switch c := line[0]; c {
	case '`':
		return !strings.HasPrefix(line, fence)
	case '*', '_':
		rest := strings.TrimLeft(line, line[:1])
		return rest != "" && isGraphic(rest[0])
	default:
		return isLetter(c) || strings.IndexByte(`|[("!'`, c) >= 0 || c >= 0x80 && !startsWithSpace(line)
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
