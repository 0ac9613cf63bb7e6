package rename

import (
	"errors"
	"maps"
	"slices"

	aherr "ah/errors"
	"ah/linter"
	"ah/specgraph"
)

// Prepare plans renaming the id from to the id to: its definition, the file or
// folder named after it, and every link that means it or one of its rows. It
// refuses a rename that would bring an error that g does not have.
func Prepare(g *specgraph.Graph, reader specgraph.Reader, from, to string) (*Result, error) {
	return Request{}.Prepare(g, reader, from, to)
}

// Prepare is the package's [Prepare], with the citations and the declined lines of req.
func (req Request) Prepare(g *specgraph.Graph, reader specgraph.Reader, from, to string) (*Result, error) {
	refuse := func(format string, args ...any) *aherr.Error {
		return aherr.New(aherr.RenameInvalid, "cannot rename %s to %s: "+format, append([]any{from, to}, args...)...)
	}
	nodes := g.Lookup(from)
	if len(nodes) > 1 && nodes[1].Node().Type.Shadowed && !nodes[0].Node().Type.Shadowed {
		nodes = nodes[:1]
	}
	switch {
	case len(nodes) == 0:
		return nil, refuse("no spec defines %s", from).Hint("ah graph", "list the ids")
	case len(nodes) > 1:
		a, b := nodes[0].Location(), nodes[1].Location()
		return nil, refuse("it is defined at both %s:%d and %s:%d, so its links could mean either", a.Path, a.Line, b.Path, b.Line).
			Hint("ah lint", "rename one of the two by hand, or on the branch that added it, then check the links")
	case from == to:
		return &Result{Graph: g}, nil
	case nodes[0].Node().Type.Namer == nil:
		return nil, refuse("a %s has no id of its own to change", nodes[0].Node().Type.Kind).Hint("ah graph", "list the ids")
	}
	again := aherr.Command("ah", "rename", from, "NEW_ID")
	if taken := g.Lookup(to); len(taken) > 0 {
		at := taken[0].Location()
		return nil, refuse("%s is already defined at %s:%d", to, at.Path, at.Line).Hint(again, "choose an id that is free")
	}
	node := nodes[0]
	move, err := node.Node().Type.Namer.Rename(g, node, to)
	if err != nil {
		return nil, refuse("%w", err).Hint(again, "choose another id")
	}
	req.Moves = []Move{WithCompanions(g, Move{node, move})}
	res, err := Rewrite(g, reader, req.ForAll(g))
	if errors.As(err, &shapeError{}) && node.Entry() != nil { // another number would fare no better
		return nil, refuse("%w", err).Hint(aherr.Command("ah", "rename", from, to), "change that file or the series in .ah/config.yaml, then try again")
	}
	if err != nil {
		return nil, refuse("%w", err).Hint(again, "choose another id")
	}
	if got := res.After(node).ID(); got != to {
		return nil, refuse("the new id would be read as %s", got).Hint(again, "choose another id")
	}
	if f := newError(g, res); f != nil {
		return nil, refuse("it would bring an error at %s:%d: %s", f.Path, f.Line, f.Message).Hint(again, "choose another id")
	}
	return res, nil
}

// WithCompanions returns a move with the files that share its entry's number. Where
// two entries have that number, only those go along that this one alone links to.
func WithCompanions(g *specgraph.Graph, m Move) Move {
	e := m.Node.Entry()
	if e == nil || len(m.Companions) == 0 {
		return m
	}
	holders, paths := g.Holders(e.Sequence, e.Number), maps.Clone(m.Companions)
	maps.DeleteFunc(paths, func(path, _ string) bool {
		return len(holders) > 1 && slices.ContainsFunc(holders, func(n specgraph.Ref) bool {
			links := slices.ContainsFunc(g.Targets(n.File), func(t specgraph.Target) bool { return t.Valid() && t.File.Path == path })
			return links != (n == m.Node)
		})
	})
	maps.Copy(paths, m.Paths)
	m.Paths = paths
	return m
}

// ForAll returns req with every link of g keeping what it means now, unless req has
// a citation for it. Text that only might be a link is listed if its target moves.
func (req Request) ForAll(g *specgraph.Graph) Request {
	traced := req.Citations
	req.Meanings, req.Citations = Meanings(g, g.Files()), map[specgraph.LinkRef]Citation{}
	for _, f := range g.Files() {
		for i, target := range g.Targets(f) {
			if l := (specgraph.LinkRef{File: f, Index: int32(i)}); target.Valid() && l.Link().Type.Role == specgraph.Doubtful {
				req.Citations[l] = Citation{Targets: []specgraph.Target{target}}
			}
		}
	}
	maps.Copy(req.Citations, traced)
	return req
}

// Meanings returns what each link of the files means now, where that is certain.
func Meanings(g *specgraph.Graph, files []*specgraph.File) map[specgraph.LinkRef]specgraph.Target {
	meanings := map[specgraph.LinkRef]specgraph.Target{}
	for _, f := range files {
		for i, target := range g.Targets(f) {
			l := specgraph.LinkRef{File: f, Index: int32(i)}
			if target.Valid() && target.Status != specgraph.Ambiguous && l.Link().Type.Role != specgraph.Doubtful {
				meanings[l] = target
			}
		}
	}
	return meanings
}

// newError returns an error that the rewrite brings, or nil.
func newError(g *specgraph.Graph, res *Result) *linter.Finding {
	type fault struct {
		rule string
		at   specgraph.Ref
	}
	had := map[fault]bool{}
	for _, f := range linter.Lint(g, linter.Options{}) {
		for _, n := range f.Nodes {
			had[fault{f.Rule, res.After(n)}] = had[fault{f.Rule, res.After(n)}] || f.Severity == specgraph.Error
		}
	}
	for _, f := range linter.Lint(res.Graph, linter.Options{}) {
		if f.Severity == specgraph.Error && slices.ContainsFunc(f.Nodes, func(n specgraph.Ref) bool { return !had[fault{f.Rule, n}] }) {
			return &f
		}
	}
	return nil
}
