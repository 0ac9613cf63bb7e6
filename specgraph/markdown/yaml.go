package markdown

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"ah/specgraph"
)

// A yamlSource is the text between the frontmatter's fences.
type yamlSource struct {
	text   string // of the same length as in the file
	offset int    // where it starts in the file
	// The last position that was looked up, as yaml.v3 counts and in bytes.
	line, column, at int
}

// parseYAML returns the top-level keys of the mapping in body.
func parseYAML(text string, body specgraph.Span) ([]Key, *specgraph.Problem) {
	s := &yamlSource{text: forParser(body.In(text)), offset: int(body.Start), line: 1, column: 1}
	var root, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(s.text))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, s.syntaxError(err)
	}
	mapping := root.Content[0]
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) || mapping.Kind != yaml.MappingNode {
		return nil, badFrontmatter(s.lineSpan(1), "is not one YAML mapping", "write each line as `key: value`")
	}
	if problem := s.checkLimits(mapping); problem != nil {
		return nil, problem
	}
	return s.keys(mapping), nil
}

var yamlError = lazily(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func (s *yamlSource) syntaxError(err error) *specgraph.Problem {
	parts := yamlError().FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // yaml.v3 leaves out the first line's number
	if strings.Contains(parts[2], "exceeded max depth") {
		return s.tooDeep()
	}
	return badFrontmatter(s.lineSpan(max(line, 1)), "is not valid YAML: "+parts[2],
		"fix it; a value that holds `: ` needs quotes, and each quote must be closed")
}

func (s *yamlSource) tooDeep() *specgraph.Problem {
	return new(pastLimit(s.lineSpan(1), "flatten it", "the frontmatter is nested deeper than the limit of %d", MaxYAMLNesting))
}

func (s *yamlSource) checkLimits(root *yaml.Node) *specgraph.Problem {
	deepest, within := 0, map[*yaml.Node]int{} // the aliases within each anchor
	var aliases func(n *yaml.Node, depth int) int
	aliases = func(n *yaml.Node, depth int) (count int) {
		if n.Kind == yaml.AliasNode {
			return 1 + within[n.Alias]
		}
		deepest = max(deepest, depth)
		for _, child := range n.Content {
			count = min(count+aliases(child, depth+1), MaxAliases+1)
		}
		if n.Anchor != "" {
			within[n] = count
		}
		return count
	}
	switch count := aliases(root, 0); {
	case deepest > MaxYAMLNesting:
		return s.tooDeep()
	case count > MaxAliases:
		return new(pastLimit(s.lineSpan(1), "write the values out",
			"the frontmatter expands to more than the limit of %d aliases", MaxAliases))
	}
	return nil
}

// yamlBreaks are the characters at which yaml.v3 counts a new line.
const yamlBreaks = "\n\r\u0085\u2028\u2029"

// seek returns the byte at a line and column. It is quick if they only rise.
func (s *yamlSource) seek(line, column int) int {
	if line < s.line || line == s.line && column < s.column {
		s.line, s.column, s.at = 1, 1, 0
	}
	for s.at < len(s.text) && (s.line < line || s.line == line && s.column < column) {
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		s.at, s.column = s.at+size, s.column+1
		if strings.ContainsRune(yamlBreaks, r) && !strings.HasPrefix(s.text[s.at-size:], "\r\n") {
			s.line, s.column = s.line+1, 1
		}
	}
	return s.at
}

func (s *yamlSource) lineSpan(line int) specgraph.Span {
	return s.inFile(Trim(s.text, specgraph.At(s.seek(line, 1), s.seek(line+1, 1))))
}

func (s *yamlSource) inFile(span specgraph.Span) specgraph.Span {
	return specgraph.At(s.offset+int(span.Start), s.offset+int(span.End))
}

func (s *yamlSource) keys(mapping *yaml.Node) []Key {
	starts := make([]int, 0, len(mapping.Content)+1)
	for _, n := range mapping.Content {
		starts = append(starts, s.seek(n.Line, n.Column))
	}
	starts = append(starts, len(s.text))
	keys := make([]Key, 0, len(mapping.Content)/2)
	var lines specgraph.Span
	for i := 0; i < len(mapping.Content); i += 2 {
		name, value := mapping.Content[i], mapping.Content[i+1]
		span := s.valueSpan(value, min(starts[i+1], starts[i+2]), starts[i+2])
		if int(span.End) > int(lines.End) || starts[i] >= int(lines.End) { // else it shares a line, in {braces}
			lines = s.wholeLines(min(starts[i], int(span.Start)), int(span.End))
		}
		if value.Alias != nil {
			value = value.Alias
		}
		keys = append(keys, Key{Name: name.Value, Lines: s.inFile(lines), Span: s.inFile(span), Value: value.Value})
	}
	return keys
}

func (s *yamlSource) wholeLines(start, end int) specgraph.Span {
	start = strings.LastIndexAny(s.text[:start], "\r\n") + 1
	if n := strings.IndexAny(s.text[end:], "\r\n"); n < 0 {
		end = len(s.text)
	} else if end += n + 1; strings.HasPrefix(s.text[end-1:], "\r\n") {
		end++
	}
	return specgraph.At(start, end)
}

var (
	yamlProperties = lazily(`^(?:[&!]\S*\s*)*`)
	yamlComment    = lazily(`\s#`)
	// yamlNotes are the unindented comments between a value and the next key.
	yamlNotes = lazily(`(?:[\r\n]+#[^\r\n]*)+\s*$`)
)

// valueSpan finds a value that starts at start and ends by limit.
func (s *yamlSource) valueSpan(n *yaml.Node, start, limit int) specgraph.Span {
	if n.Kind != yaml.MappingNode {
		start += len(yamlProperties().FindString(s.text[start:limit]))
	}
	text := s.text[start:limit]
	switch {
	case n.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 && text != "":
		return specgraph.At(start+1, start+closingQuote(text))
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		header := max(strings.IndexAny(text, "\r\n"), 0)
		start, text = start+header, text[header:]
	case n.Kind == yaml.ScalarNode && strings.HasPrefix(text, n.Value):
		return specgraph.At(start, start+len(n.Value))
	case n.Kind == yaml.ScalarNode, n.Kind == yaml.AliasNode:
		text = cutAt(text, yamlComment())
	case n.Style&yaml.FlowStyle != 0:
		text = text[:strings.LastIndexAny(cutAt(text, yamlNotes()), "]}")+1]
	}
	return Trim(s.text, specgraph.At(start, start+len(cutAt(text, yamlNotes()))))
}

func cutAt(text string, pattern *regexp.Regexp) string {
	if at := pattern.FindStringIndex(text); at != nil {
		return text[:at[0]]
	}
	return text
}

// closingQuote returns the index of the quote that closes the one text starts with.
func closingQuote(text string) int {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i
		}
	}
	return len(text)
}
