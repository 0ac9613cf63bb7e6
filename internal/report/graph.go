package report

import (
	"ah/internal/feature/specs"
	"ah/internal/report/diagram"
	"ah/internal/report/phrase"
)

// Graph is the outcome of `ah graph`. The format "dot" or "mermaid" replaces its
// text, which is never cut: the list is what was asked for.
func Graph(tree *specs.Tree, l *specs.Listing, format string) Outcome {
	o := Outcome{Data: l, Warnings: tree.Warnings, Text: func(p *Printer) {
		edges, paths := l.Edges, map[string]string{}
		for _, n := range l.Nodes {
			if paths[n.Path] == "" {
				paths[n.Path] = tree.FromHere(n.Path)
			}
			p.Linef("%s  %s  %s:%d", Strong(n.ID), Faint(n.Kind), paths[n.Path], n.Line)
			for ; len(edges) > 0 && edges[0].From == n.ID; edges = edges[1:] {
				p.Linef("  -> %s  %s", edges[0].To, Faint(edges[0].Field))
			}
		}
		p.Linef("%s and %s", phrase.Count(len(l.Nodes), "node"), phrase.Count(len(l.Edges), "edge"))
	}}
	switch format {
	case "dot":
		o.Document = drawn(l).DOT
	case "mermaid":
		o.Document = drawn(l).Mermaid
	}
	return o
}

func drawn(l *specs.Listing) (d diagram.Diagram) {
	for _, n := range l.Nodes {
		d.Boxes = append(d.Boxes, n.ID)
	}
	for _, e := range l.Edges {
		d.Arrows = append(d.Arrows, diagram.Arrow{From: e.From, To: e.To, Label: e.Field})
	}
	return d
}
