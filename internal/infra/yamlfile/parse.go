package yamlfile

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// parse returns the root of the file's one document, or nil if it has none.
func (f *File) parse(data []byte) (*yaml.Node, error) {
	if err := f.readText(data); err != nil {
		return nil, err
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(f.text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			if root == nil {
				return nil, nil
			}
			return root, (&shapeCheck{File: f}).walk(root, 0, false)
		case err != nil:
			return nil, f.syntaxError(err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, f.fail(document.Line, document.Column, "remove the --- line and keep one set of keys",
				"a second YAML document starts here")
		default:
			root = document.Content[0]
		}
	}
}

var syntaxMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// syntaxError looks for an invisible cause first. The parser often names the
// line where the enclosing value starts, so the search is not confined to it.
func (f *File) syntaxError(err error) error {
	match := syntaxMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1])
	line, message := max(1, line), match[2]
	hint := "fix the YAML on or just after that line"
	switch {
	case strings.Contains(message, "exceeded max depth"):
		return f.tooDeep(line, 1)
	case strings.Contains(message, "alphabetic or numeric"), strings.Contains(message, "unknown anchor"):
		hint = "put quotes around a value that starts with * or &"
	case strings.Contains(message, "unknown escape"):
		hint = "put single quotes around a value that has backslashes"
	}
	return cmp.Or(f.findTab(line, math.MaxInt), f.findOddSpace(line-1, line+1),
		f.fail(line, 1, hint, "not valid YAML: %s", message))
}

func (f *File) tooDeep(line, column int) error {
	return f.fail(line, column, "flatten the value", "values nest deeper than the limit of %d levels", maxDepth)
}

// A shapeCheck enforces the rules that apply to every file: the size limits, and
// that no key appears twice.
type shapeCheck struct {
	*File
	aliased int
}

func (s *shapeCheck) walk(node *yaml.Node, depth int, inAlias bool) error {
	if inAlias {
		s.aliased++
	}
	switch {
	case depth > maxDepth:
		return s.tooDeep(node.Line, node.Column)
	case s.aliased > maxAliased:
		return s.fail(node.Line, node.Column, "write the values out", "aliases expand to more than the limit of %d values", maxAliased)
	case node.Kind == yaml.AliasNode:
		return s.walk(node.Alias, depth, true)
	case node.Kind == yaml.MappingNode:
		if err := s.checkKeys(node); err != nil {
			return err
		}
	}
	for _, child := range node.Content {
		if err := s.walk(child, depth+1, inAlias); err != nil {
			return err
		}
	}
	return nil
}

func (s *shapeCheck) checkKeys(mapping *yaml.Node) error {
	lines := make(map[string]int, len(mapping.Content)/2)
	for key := range pairs(mapping) {
		switch first, seen := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return s.errorAt(key, "write key: value, with quotes around a value that starts with { or [", "a key must be a word")
		case key.ShortTag() == "!!merge":
			return s.errorAt(key, "write the keys out", "the merge key << is not supported")
		case seen:
			return s.errorAt(key, "keep one of the two", "the key %s is already set on line %d", quote(key.Value), first)
		case key.Style == 0 && strings.TrimFunc(key.Value, oddSpace) != key.Value:
			return s.errorAt(key, "retype the line", "the key %s has a special space in it", quote(key.Value))
		}
		lines[key.Value] = key.Line
	}
	return nil
}

// pairs yields a mapping's keys and values, with aliases resolved.
func pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			if !yield(resolve(mapping.Content[i]), resolve(mapping.Content[i+1])) {
				return
			}
		}
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}
