package series

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// MarshalYAML writes a single pattern without a list, and each in quotes.
func (p Patterns) MarshalYAML() (any, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, text := range p {
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text})
	}
	if len(p) == 1 {
		return list.Content[0], nil
	}
	return list, nil
}

// Config returns the part of a config that declares some series.
func Config(all []Series) string {
	return encode(map[string][]Series{"series": all}, 0)
}

// Flow returns the settings of a series on one line.
func (s Series) Flow() string { return strings.TrimSpace(encode(s, yaml.FlowStyle)) }

func encode(value any, style yaml.Style) string {
	var node yaml.Node
	var b strings.Builder
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	// Strings and booleans always encode, and a Builder takes every write.
	_ = node.Encode(value)
	node.Style = style
	_ = encoder.Encode(&node)
	return b.String()
}
