package citation

import (
	"slices"

	"ah/internal/series"
	"ah/specgraph"
)

// Join returns one link for text that two series may both mean, each of which has
// been classified. A sure second link outweighs a doubtful first one only if it is
// specific to its series, as one with a prefix is.
func Join(first, second specgraph.Link, isSpecific bool) specgraph.Link {
	a, b := classOf(first.Type), classOf(second.Type)
	switch {
	case b > a:
	case a == b || a == doubtful && !isSpecific:
		if a != unrelated {
			first.Type = retyped(first.Type, first.Type.Role, either{first.Type.Syntax.(Syntax), second.Type.Syntax})
		}
	case first.Type.Digested == nil:
		return second
	default:
		first.Type = retyped(first.Type, second.Type.Role, second.Type.Syntax)
	}
	return first
}

func classOf(t *specgraph.LinkType) class {
	if _, ok := t.Syntax.(inert); ok {
		return unrelated
	}
	if t.Role == specgraph.Doubtful {
		return doubtful
	}
	return sure
}

// either is the syntax of a citation that means an entry of one of two series:
// the nearer, if both have its number.
type either struct {
	Syntax
	second specgraph.Syntax
}

func (s either) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	nearest := s.Nearest(g, from, l)
	if len(nearest) == 0 {
		return s.Syntax.Resolve(g, from, l)
	}
	if len(nearest) > 1 {
		nearest[0].Status = specgraph.Ambiguous
	}
	return nearest[0]
}

// Nearest implements [series.Shared].
func (s either) Nearest(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) (nearest []specgraph.Target) {
	before, top := from.Doc().Text[:s.Candidate(from.Doc(), l).Start], -1
	for _, syntax := range []specgraph.Syntax{s.Syntax, s.second} {
		for _, target := range series.Nearest(syntax, g, from, l) {
			switch score := Nearness(from.Path, target.Ref, before); {
			case score > top:
				nearest, top = []specgraph.Target{target}, score
			case score == top && !slices.ContainsFunc(nearest, func(t specgraph.Target) bool { return inOneSequence(t.Ref, target.Ref) }):
				nearest = append(nearest, target)
			}
		}
	}
	return nearest
}

func inOneSequence(a, b specgraph.Ref) bool {
	return a == b || a.Entry() != nil && b.Entry() != nil && a.Entry().Sequence == b.Entry().Sequence
}

func (s either) Spell(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if edits := s.Syntax.Spell(g, from, l, to); len(edits) > 0 {
		return edits
	}
	return s.second.Spell(g, from, l, to)
}
