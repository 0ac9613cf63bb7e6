package markdown

import (
	"strings"

	"ah/specgraph"
)

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)

// A commentBlock is the lines of a comment that starts a block. Unlike one
// within a paragraph, it runs on over blank lines.
type commentBlock struct{ first, last int }

// readComments finds every comment, and takes it out of the lines it starts or fills.
func (d *Doc) readComments(blocks []commentBlock) {
	s := commentScanner{Doc: d, blocks: blocks, open: indexFrom(d.Text, 0, commentOpen)}
	for i := 0; i < len(d.Lines) && s.open < len(d.Text); i++ {
		if s.open < int(d.Lines[i].Span.End) {
			s.scanLine(i)
			s.open = indexFrom(d.Text, max(int(d.Lines[i].Span.End), s.done), commentOpen)
		}
	}
	if len(d.Comments) == 0 {
		return
	}
	d.hideComments()
	for i := range d.Headings {
		d.Headings[i].Title = d.TrimComments(d.Headings[i].Title)
	}
}

// A commentScanner remembers how far it has looked, so that many comments that
// never close cost linear time.
type commentScanner struct {
	*Doc
	blocks    []commentBlock
	open      int // the next <!--
	closer    int // the next -->
	done      int // the end of the last comment
	paragraph int // the last line of the paragraph last looked at
}

func (s *commentScanner) scanLine(i int) {
	line := s.Lines[i]
	if line.Kind == Code || line.Kind == Front {
		return
	}
	for len(s.blocks) > 0 && s.blocks[0].first < i {
		s.blocks = s.blocks[1:]
	}
	at := max(int(line.Content.Start), s.done)
	if len(s.blocks) > 0 && s.blocks[0].first == i {
		end := s.Lines[s.blocks[0].last].Span.End
		if !s.take(s.open, end) {
			s.add(s.open, int(end))
			s.warnUnclosed(specgraph.At(s.open, s.open+len(commentOpen)),
				"this comment is never closed, so it hides what is below it", "close it with -->")
		}
		at = s.done
	}
	spans := codeSpans{text: s.Text[:line.Content.End]}
	for at < len(spans.text) {
		switch {
		case s.Text[at] == '\\':
			at += 2
		case s.Text[at] == '`':
			at = spans.skip(at)
		case strings.HasPrefix(spans.text[at:], commentOpen) && s.take(at, s.inlineEnd(i)):
			at = s.done
		default:
			at++
		}
	}
}

// take adds the comment that opens at start, if it closes by limit.
func (s *commentScanner) take(start int, limit int32) bool {
	if from := start + len("<!"); s.closer < from { // <!--> is a whole comment
		s.closer = indexFrom(s.Text, from, commentClose)
	}
	end := s.closer + len(commentClose)
	if end <= int(limit) {
		s.add(start, end)
	}
	return end <= int(limit)
}

func (s *commentScanner) add(start, end int) {
	s.Comments, s.done = append(s.Comments, specgraph.At(start, end)), end
}

// inlineEnd returns where a comment that opens within line i must have closed:
// by the end of its row, heading or paragraph.
func (s *commentScanner) inlineEnd(i int) int32 {
	if s.Lines[i].Kind == HeadingLine || s.content(i)[0] == '|' {
		return s.Lines[i].Span.End
	}
	continuation := Prose
	if s.Lines[i].Kind == Quote {
		continuation = Quote
	}
	s.paragraph = max(s.paragraph, i)
	for s.paragraph+1 < len(s.Lines) && s.Lines[s.paragraph+1].Kind == continuation {
		s.paragraph++
	}
	return s.Lines[s.paragraph].Span.End
}

func (d *Doc) hideComments() {
	comments := d.Comments
	for i := range d.Lines {
		line := &d.Lines[i]
		for len(comments) > 0 && comments[0].End <= line.Content.Start {
			comments = comments[1:]
		}
		if len(comments) == 0 || comments[0].Start > line.Content.Start || line.Kind == Marker {
			continue
		}
		if shown := d.TrimComments(line.Content); !isEmpty(shown) {
			line.Content.Start = shown.Start
		} else if line.Kind != HeadingLine {
			line.Kind = Comment
		}
	}
}

// TrimComments returns s without the comments and white space at its ends.
func (d *Doc) TrimComments(s specgraph.Span) specgraph.Span {
	if len(d.Comments) == 0 {
		return Trim(d.Text, s)
	}
	shown := specgraph.Span{Start: s.Start, End: s.Start}
	for part := range d.Visible(s) {
		switch part = Trim(d.Text, part); {
		case isEmpty(part):
		case isEmpty(shown):
			shown = part
		default:
			shown.End = part.End
		}
	}
	return shown
}
