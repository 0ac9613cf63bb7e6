package citation

import (
	"net/url"
	"path"
	"strings"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// lineLabel is the syntax of a line's id that is the text of a link within the
// repository. If the linked file defines such ids, it means that file's.
type lineLabel struct {
	Syntax
	dest string
}

func (s lineLabel) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	target, linked := s.Syntax.Resolve(g, from, l), s.file(g, from)
	if linked == nil || linked.Guest || target.File == linked {
		return target
	}
	c := s.Candidate(from.Doc(), l)
	prefix, number := strings.TrimSpace(from.Doc().Text[c.Start:c.Digits.Start]), prose.Number(c.Digits.In(from.Doc().Text))
	var holders []specgraph.Ref
	hasOwnSequence := false
	for _, e := range linked.Doc().Entries {
		n := specgraph.Ref{File: linked, Index: e.Node}
		if e.Node == 0 || !strings.EqualFold(strings.TrimRight(n.Node().Name, "0123456789 "), prefix) {
			continue
		}
		hasOwnSequence = !target.Valid() || target.Entry() == nil || target.Entry().Sequence != e.Sequence
		if e.Number == number {
			holders = append(holders, n)
		}
	}
	if len(holders) == 0 && !hasOwnSequence {
		return target
	}
	return prose.OneOf(holders)
}

// file returns the one that the link leads to, or nil.
func (s lineLabel) file(g *specgraph.Graph, from *specgraph.File) *specgraph.File {
	dest, _, _ := strings.Cut(s.dest, ` "`)
	u, err := url.Parse(strings.Trim(dest, "<> "))
	switch {
	case err != nil || u.Path == "":
		return nil
	case path.IsAbs(u.Path):
		return g.File(u.Path[1:])
	}
	return g.File(path.Join(path.Dir(from.Path), u.Path))
}

// labelling returns the syntax that a citation of a type has as the text of a link to dest.
func labelling(t *specgraph.LinkType, c Candidate, dest string) Syntax {
	syntax := t.Syntax.(Syntax)
	switch {
	case !c.InFile || strings.Contains(dest, "://"):
		return label{syntax, dest}
	case t.Policy().SeparateReview:
		return lineLabel{syntax, dest}
	}
	return syntax // a built-in format has its own rules for the owner of an id
}
