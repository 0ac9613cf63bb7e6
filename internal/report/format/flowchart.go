package format

import (
	"fmt"
	"slices"
	"strings"

	"ah/internal/report/diagram"
	"ah/internal/report/phrase"
	"ah/merge"
	"ah/merge/overlap"
)

// Mermaid refuses more than 500 edges or 50,000 characters, and a picture is
// unreadable long before. These bounds keep it below both, whatever the labels.
const (
	maxCharted     = 8  // overlaps
	maxChartedPath = 5  // nodes on one path
	maxChartLabel  = 48 // characters of an id or a branch's name
)

// A chart is a Mermaid flowchart. Its nodes are named by their index, as an id
// could be a keyword.
type chart struct {
	nodes []*chartNode
	edges []string
}

type chartNode struct {
	key, id   string
	isOverlap bool
	actions   [2]merge.Action // by side
}

// flowchart draws the paths from each side's changes to some of the overlaps, and
// returns how many of those it holds. Each pair of changes gets its share.
func flowchart(r *merge.Report) (text string, drawn int) {
	shown := r.Overlaps
	if len(shown) > maxCharted {
		groups := first(phrase.Groups(shown), maxCharted)
		shown = nil
		for _, group := range groups {
			shown = append(shown, first(group, maxCharted/len(groups))...)
		}
	}
	var c chart
	for _, o := range shown {
		i := c.node(o.ID, o.ID)
		c.nodes[i].isOverlap = true
		for s, path := range [][]string{o.Ours, o.Theirs} {
			if cause := o.Causes.Of(overlap.Sides[s]); cause != nil && len(path) > 0 {
				c.addPath(cause, path)
			}
		}
	}
	return c.text(r), len(shown)
}

func (c *chart) addPath(cause *merge.Cause, path []string) {
	if len(path) > maxChartedPath {
		path = slices.Concat(path[:2], []string{overlap.Gap}, path[len(path)-2:])
	}
	nodes := make([]int, len(path))
	for i, id := range path {
		key := id
		if id == overlap.Gap { // each gap stands for other ids
			key = strings.Join(path, "\x00")
		}
		nodes[i] = c.node(key, id)
	}
	c.nodes[nodes[0]].actions[cause.Side] = cause.Action
	if cause.Relation == overlap.IsNeededBy {
		slices.Reverse(nodes)
	}
	for i := 1; i < len(nodes); i++ {
		if edge := fmt.Sprintf("n%d --> n%d", nodes[i-1], nodes[i]); !slices.Contains(c.edges, edge) {
			c.edges = append(c.edges, edge)
		}
	}
}

func (c *chart) node(key, id string) int {
	if i := slices.IndexFunc(c.nodes, func(n *chartNode) bool { return n.key == key }); i >= 0 {
		return i
	}
	c.nodes = append(c.nodes, &chartNode{key: key, id: id})
	return len(c.nodes) - 1
}

func (c *chart) text(r *merge.Report) string {
	lines := []string{"flowchart LR"}
	for i, n := range c.nodes {
		text, class := chartText(label(r.Node(n.id), maxChartLabel)), ""
		for _, s := range overlap.Sides {
			if action := n.actions[s]; action != "" {
				if action == merge.Cited {
					action = "link written"
				}
				text += fmt.Sprintf("<br>%s on %s", action, chartText(elideMiddle(plain(r.Names.Of(s)), maxChartLabel)))
				class += s.String()
			}
		}
		line := fmt.Sprintf(`n%d["%s"]`, i, text)
		if class != "" {
			line += ":::" + class
		}
		if lines = append(lines, line); n.isOverlap {
			lines = append(lines, fmt.Sprintf("class n%d meet", i))
		}
	}
	return strings.Join(slices.Concat(lines, c.edges, []string{
		"classDef ours fill:#0b62c4,color:#fff",
		"classDef theirs fill:#8a3fc9,color:#fff",
		"classDef ourstheirs fill:#444c56,color:#fff",
		"classDef meet stroke:#d4a017,stroke-width:4px",
	}), "\n  ")
}

// chartText returns a name as it must stand between the quotes of a label.
func chartText(name string) string {
	return strings.Trim(diagram.MermaidLabel(name), `"`)
}
