package citation

import "ah/specgraph"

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

// either is the syntax of a citation that means an entry of a second series if the
// first has none with its number.
type either struct {
	Syntax
	second specgraph.Syntax
}

func (s either) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	target := s.Syntax.Resolve(g, from, l)
	if !target.Valid() {
		if other := s.second.Resolve(g, from, l); other.Valid() {
			return other
		}
	}
	return target
}

func (s either) Spell(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link, to specgraph.Target) []specgraph.Edit {
	if edits := s.Syntax.Spell(g, from, l, to); len(edits) > 0 {
		return edits
	}
	return s.second.Spell(g, from, l, to)
}
