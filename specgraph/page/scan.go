package page

import (
	"strings"

	"github.com/yuin/goldmark/util"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// written is a link as it stands in the text.
type written struct {
	dest  specgraph.Span // without angle brackets or quotes
	label specgraph.Span // an inline link's text, after any link nested in it
	lead  specgraph.Span // the row or item up to the label, for its first link
}

// maxDest bounds the search for the end of a destination, a title or a tag, in
// bytes, which keeps scanning linear.
const maxDest = 1024

// scanned is what a file's inline text holds.
type scanned struct {
	links   []written
	targets []specgraph.Span // the values of name and id attributes
	labels  map[string]bool  // those of the link definitions, normalized
}

// A scanner finds links within one block of inline text at a time.
type scanner struct {
	md       *markdown.Doc
	comments []specgraph.Span // those that end after the scanner's position
	scanned

	text  string      // the file, cut at the end of the block
	row   int         // where the block starts if it is a row with no link yet, or -1
	open  []int       // the brackets that are not closed yet
	ticks map[int]int // by length, the block's last run of backticks, once all were seen
}

// scan returns the links of a file and its HTML anchors, each in order.
func scan(md *markdown.Doc) scanned {
	if !mayLink(md.Text) && !mayDefine(md.Text) {
		return scanned{}
	}
	s := scanner{md: md, comments: md.Comments}
	for i := 0; i < len(md.Lines); {
		first := md.Lines[i]
		i++
		if first.Kind == markdown.Blank || first.Kind == markdown.Code || first.Kind == markdown.Comment || s.definition(first) {
			continue
		}
		for first.Kind != markdown.HeadingLine && i < len(md.Lines) && s.continues(md.Lines[i]) {
			i++
		}
		s.text, s.row, s.open, s.ticks = md.Text[:md.Lines[i-1].Span.End], -1, s.open[:0], nil
		if prose.IsRow(md, first) {
			s.row = int(first.Content.Start)
		}
		if mayLink(s.text[first.Content.Start:]) {
			s.inline(int(first.Content.Start))
		}
	}
	return s.scanned
}

func (s *scanner) continues(line markdown.Line) bool {
	if line.Kind != markdown.Prose && line.Kind != markdown.Quote || prose.IsRow(s.md, line) {
		return false
	}
	_, defines := s.defined(line)
	return !defines
}

// definition takes a line that is `[label]: destination`.
func (s *scanner) definition(line markdown.Line) bool {
	dest, ok := s.defined(line)
	if ok {
		s.links = append(s.links, written{dest: dest})
		if s.labels == nil {
			s.labels = map[string]bool{}
		}
		label, _, _ := strings.Cut(line.Content.In(s.md.Text)[1:], "]")
		s.labels[util.ToLinkReference([]byte(label))] = true
	}
	return ok
}

func (s *scanner) defined(line markdown.Line) (specgraph.Span, bool) {
	content := line.Content.In(s.md.Text)
	if !strings.HasPrefix(content, "[") || strings.HasPrefix(content, "[^") {
		return specgraph.Span{}, false
	}
	end := strings.IndexByte(content, ']')
	if end < 2 || prose.At(content, end+1) != ':' {
		return specgraph.Span{}, false
	}
	text := s.md.Text[:line.Content.End]
	dest, next := destinationAt(text, int(line.Content.Start)+end+2)
	return dest, dest.End > dest.Start && next == len(text)
}

// mayLink reports whether text has what every inline link or tag has.
func mayLink(text string) bool { return strings.Contains(text, "<") || strings.Contains(text, "](") }

// mayDefine reports whether text has what every link definition has.
func mayDefine(text string) bool { return strings.Contains(text, "]:") }

func (s *scanner) inline(i int) {
	for i < len(s.text) {
		switch s.text[i] {
		case '\\':
			i += 2
		case '`':
			i = s.codeSpan(i)
		case '<':
			i = s.tag(i)
		case '[':
			s.open = append(s.open, i)
			i++
		case ']':
			i = s.closeBracket(i)
		default:
			i++
		}
	}
}

func isTick(c byte) bool { return c == '`' }

// codeSpan returns the end of the code span at i, or of its backticks if nothing
// closes them.
func (s *scanner) codeSpan(i int) int {
	opened := prose.Skip(s.text, i, isTick)
	if s.ticks != nil && s.ticks[opened-i] < opened {
		return opened
	}
	var seen map[int]int
	for at := opened; ; {
		n := strings.IndexByte(s.text[at:], '`')
		if n < 0 {
			break
		}
		start := at + n
		if at = prose.Skip(s.text, start, isTick); at-start == opened-i {
			return at
		}
		if seen == nil {
			seen = map[int]int{}
		}
		seen[at-start] = start
	}
	s.ticks = seen
	return opened
}

func (s *scanner) closeBracket(i int) int {
	if len(s.open) == 0 {
		return i + 1
	}
	open := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	if prose.At(s.text, i+1) != '(' {
		return i + 1
	}
	dest, next := destinationAt(s.text, i+2)
	if prose.At(s.text, next) != ')' {
		return i + 1
	}
	link := written{dest: dest, label: specgraph.At(open+1, i)}
	if n := len(s.links); n > 0 && s.links[n-1].dest.End > link.label.Start {
		link.label.Start = s.links[n-1].dest.End
	} else if s.row >= 0 {
		link.lead = specgraph.At(s.row, open)
	}
	s.links, s.row = append(s.links, link), -1
	return next + 1
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// destinationAt reads a destination and its title, and returns where the text
// after them starts. That is -1 if they are malformed.
func destinationAt(text string, i int) (dest specgraph.Span, next int) {
	text = text[:min(len(text), i+maxDest)]
	i = prose.Skip(text, i, isSpace)
	if prose.At(text, i) == '<' {
		end := prose.Skip(text, i+1, func(c byte) bool { return c != '>' && c != '<' && c != '\n' })
		if prose.At(text, end) != '>' {
			return dest, -1
		}
		dest, next = specgraph.At(i+1, end), end+1
	} else {
		next = bareEnd(text, i)
		dest = specgraph.At(i, next)
	}
	next = prose.Skip(text, next, isSpace)
	if kind := strings.IndexByte(`"'(`, prose.At(text, next)); kind >= 0 {
		n := strings.IndexByte(text[next+1:], `"')`[kind])
		if n < 0 {
			return dest, -1
		}
		next = prose.Skip(text, next+n+2, isSpace)
	}
	return dest, next
}

func bareEnd(text string, i int) int {
	for depth := 0; i < len(text) && text[i] > ' '; i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return min(i, len(text))
}

// tag reads the comment or the HTML tag at i, and returns its end.
func (s *scanner) tag(i int) int {
	for len(s.comments) > 0 && int(s.comments[0].End) <= i {
		s.comments = s.comments[1:]
	}
	if len(s.comments) > 0 && int(s.comments[0].Start) <= i {
		return int(s.comments[0].End)
	}
	text := s.text[:min(len(s.text), i+maxDest)]
	at := prose.Skip(text, i+1, prose.IsAlnum)
	for named := at > i+1; named && isSpace(prose.At(text, at)); {
		start := prose.Skip(text, at, isSpace)
		at = prose.Skip(text, start, func(c byte) bool { return prose.IsAlnum(c) || c == '-' })
		quote := prose.At(text, at+1)
		if prose.At(text, at) != '=' || quote != '"' && quote != '\'' {
			end := prose.Skip(text, at, func(c byte) bool { return c > ' ' && c != '>' && c != '<' && c != '[' })
			if unquoted := strings.TrimSuffix(text[at:end], "/"); len(unquoted) > 1 && unquoted[0] == '=' && prose.IsOneOf(text[start:at], "id", "name") {
				s.targets = append(s.targets, specgraph.At(at+1, at+len(unquoted)))
			}
			at = end
			continue
		}
		n := strings.IndexByte(text[at+2:], quote)
		if n < 0 {
			break
		}
		switch name, value := text[start:at], specgraph.At(at+2, at+2+n); {
		case prose.IsOneOf(name, "href", "src"):
			s.links, s.row = append(s.links, written{dest: value}), -1
		case prose.IsOneOf(name, "id", "name") && n > 0:
			s.targets = append(s.targets, value)
		}
		at += n + 3
		i = at - 1
	}
	return i + 1
}
