package series

import "ah/specgraph"

// Shared is the syntax of a citation whose spelling several series have.
type Shared interface {
	// Nearest returns what the citation names in each of the series that are nearest to it.
	Nearest(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) []specgraph.Target
}

// Nearest returns the valid targets that a link has with a syntax. There are
// several only if it is as near to one series as to another.
func Nearest(syntax specgraph.Syntax, g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) []specgraph.Target {
	if shared, ok := syntax.(Shared); ok {
		return shared.Nearest(g, from, l)
	}
	if target := syntax.Resolve(g, from, l); target.Valid() {
		return []specgraph.Target{target}
	}
	return nil
}
