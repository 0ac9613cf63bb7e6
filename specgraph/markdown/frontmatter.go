package markdown

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ah/specgraph"
)

func (d *Doc) readFrontmatter() {
	open, titled := d.findFence()
	if open < 0 {
		return
	}
	end := open + 1
	for end < len(d.Lines) && d.withIndent(end) != "---" && d.withIndent(end) != d.withIndent(open) {
		end++
	}
	closed, keyed := end < len(d.Lines), d.startsWithKey(open+1)
	if (titled || !closed) && !keyed {
		return
	}
	last := end
	if !closed {
		last = d.lastKeyLine(open + 1)
		end = last + 1
	}
	d.Front = &Frontmatter{Span: specgraph.Span{Start: d.Lines[open].Span.Start, End: d.Lines[last].Span.End}}
	d.Front.Keys, d.Front.Problem = d.readKeys(open, end, closed)
	if d.Front.Problem != nil && (titled || !keyed) && d.Key("id") == nil {
		d.Front = nil // more likely text between two rules
		return
	}
	for i := open; i <= last; i++ {
		d.Lines[i].Kind = Front
	}
}

// readKeys reads the lines after the opening fence, up to end.
func (d *Doc) readKeys(open, end int, closed bool) ([]Key, *specgraph.Problem) {
	fence := d.Lines[open]
	body := specgraph.Span{Start: fence.Span.End, End: d.Lines[end-1].Span.End}
	keys, plain := d.keysByLine(open+1, end)
	switch {
	case !closed:
		return keys, badFrontmatter(fence.Content, "is never closed", "end it with a line of ---")
	case body.End-body.Start > MaxFrontmatterBytes:
		return keys, new(pastLimit(fence.Content, "move its text to the body",
			"the frontmatter is larger than the limit of %d MiB", MaxFrontmatterBytes>>20))
	case !plain:
		parsed, problem := parseYAML(d.Text, body)
		if problem != nil {
			return keys, problem
		}
		keys = parsed
	}
	return keys, repeatedKey(d.Text, keys)
}

// findFence returns the line that may open the frontmatter, or -1, and whether
// a title, a comment or a conflict marker stands above it.
func (d *Doc) findFence() (line int, titled bool) {
	inComment := false
	for i := range d.Lines {
		switch text := d.content(i); {
		case text == "":
			continue
		case inComment || strings.HasPrefix(text, commentOpen):
			inComment = !strings.Contains(text, commentClose)
		case text == "---":
			return i, titled
		case text[0] == '#', markerOf(text) == '<', d.isUnderline(i), d.isUnderline(i + 1):
		default:
			return -1, false
		}
		titled = true
	}
	return -1, false
}

func (d *Doc) isUnderline(i int) bool {
	return i < len(d.Lines) && d.Lines[i].Kind != Blank && strings.Trim(d.content(i), "=") == ""
}

// startsWithKey distinguishes frontmatter from a rule by what follows the first fence.
func (d *Doc) startsWithKey(from int) bool {
	for i := from; i < len(d.Lines); i++ {
		if text := d.content(i); text != "" && text[0] != '#' && markerOf(text) == 0 {
			_, _, ok := cutKey(d.withIndent(i))
			return ok
		} else if atxLevel(text) > 1 {
			break
		}
	}
	return false
}

// lastKeyLine returns where frontmatter without a closing fence seems to end.
func (d *Doc) lastKeyLine(from int) int {
	last := from
	for i := from; i < len(d.Lines); i++ {
		text := d.withIndent(i)
		if _, _, ok := cutKey(text); ok || d.Lines[i].Kind != Blank && startsWithSpace(text) {
			last = i
		} else if d.Lines[i].Kind != Blank && d.Lines[i-1].Kind == Blank && last > from {
			break
		}
	}
	return last
}

// cutKey splits a line of the form `name: value`.
func cutKey(line string) (name, rest string, ok bool) {
	name, rest, ok = strings.Cut(line, ":")
	name = strings.Trim(strings.TrimRight(name, " "), `"'`)
	inName := func(r rune) bool {
		return r < utf8.RuneSelf && (isLetter(byte(r)) || unicode.IsDigit(r) || r == '_' || r == '-')
	}
	return name, rest, ok && name != "" && isLetter(name[0]) && strings.TrimLeftFunc(name, inName) == ""
}

// keysByLine reads the keys from the lines alone. If every line is plain, that is
// what parseYAML would give, in a small part of the time.
func (d *Doc) keysByLine(first, end int) (keys []Key, plain bool) {
	const longestName = 128 // YAML allows 1024
	keys, plain = make([]Key, 0, min(end-first, 16)), true
	for i := first; i < end; i++ {
		line := d.Lines[i]
		name, rest, ok := cutKey(d.content(i))
		if !ok || line.Content.Start > line.Span.Start && len(keys) > 0 && name != "id" && name != "kind" {
			plain = false
			continue
		}
		value := Trim(d.Text, specgraph.At(int(line.Content.End)-len(rest), int(line.Content.End)))
		written := value.In(d.Text)
		plain = plain && len(name) <= longestName && isPlainValue(written) &&
			d.Text[line.Span.Start:value.Start] == name+": " &&
			strings.Trim(d.Text[value.End:line.Span.End], " \r\n") == ""
		if n := len(written); n >= 2 && written[0] == written[n-1] && (written[0] == '"' || written[0] == '\'') {
			value = specgraph.Span{Start: value.Start + 1, End: value.End - 1}
		}
		keys = append(keys, Key{Name: name, Lines: line.Span, Span: value, Value: value.In(d.Text)})
	}
	return keys, plain
}

// isPlainValue reports whether a value needs no decoding beyond removing its quotes.
func isPlainValue(value string) bool {
	special := ":#"
	switch {
	case len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"':
		value, special = value[1:len(value)-1], `"\`
	case value == "" || !isLetter(value[0]) && !unicode.IsDigit(rune(value[0])):
		return false
	}
	for _, r := range value {
		if r == rune(special[0]) || r == rune(special[1]) || r == utf8.RuneError || (r < ' ' || r > '~') && !unicode.IsPrint(r) {
			return false
		}
	}
	return true
}

func repeatedKey(text string, keys []Key) *specgraph.Problem {
	names := make([]string, 0, 8)
	for _, key := range keys {
		names = append(names, key.Name)
	}
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if name := names[i]; name == names[i-1] {
			at := slices.IndexFunc(keys, func(k Key) bool { return k.Name == name })
			return badFrontmatter(Trim(text, keys[at].Lines), fmt.Sprintf("has the key %q twice", name), "keep one of them")
		}
	}
	return nil
}

func badFrontmatter(at specgraph.Span, fault, hint string) *specgraph.Problem {
	return &specgraph.Problem{
		Span: at, Rule: specgraph.ParseError, Severity: specgraph.Error,
		Message: "the frontmatter " + fault, Cure: hint,
	}
}
