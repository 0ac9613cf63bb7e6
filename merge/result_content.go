package merge

import (
	"strings"

	"ah/merge/overlap"
	"ah/specgraph"
)

// content returns a node's content in the ancestor's names. A link that counts there
// as text has the words of the side that wrote it, so that repairing it is no change.
func (r *result) content(n specgraph.Ref) []specgraph.Value {
	values := r.fork.Content(r.graph, n, r.identity)
	if pairs := r.respeltText(n); len(pairs) > 0 {
		undo := strings.NewReplacer(pairs...)
		for i := range values {
			values[i].Text = undo.Replace(values[i].Text)
		}
	}
	return values
}

// respeltText returns the new and the old words of each link in a node that counts
// as text, and that follows a rename which its writer had not seen.
func (r *result) respeltText(n specgraph.Ref) (pairs []string) {
	textLinks := func(n specgraph.Ref) (links []specgraph.LinkRef) {
		if !n.Valid() || n.Policy().SeparateReview {
			return nil
		}
		first, end := n.File.Doc().LinksIn(n.Node().Span)
		for i := first; i < end; i++ {
			if l := (specgraph.LinkRef{File: n.File, Index: int32(i)}); l.Policy().SeparateReview {
				links = append(links, l)
			}
		}
		return links
	}
	words := func(l specgraph.LinkRef) string {
		return strings.Join(strings.Fields(l.Link().Extent().In(l.File.Doc().Text)), " ")
	}
	now := map[specgraph.Ref]specgraph.LinkRef{}
	for _, l := range textLinks(n) {
		now[r.graph.Target(l).Ref] = l
	}
	if delete(now, specgraph.Ref{}); len(now) == 0 {
		return nil
	}
	for _, s := range overlap.Sides {
		for _, was := range textLinks(r.from[s].Back(n)) {
			if l, ok := now[r.mergedMeaning(s, was).Ref]; ok && words(l) != words(was) && r.origin(s, was).Link.File == nil {
				pairs = append(pairs, words(l), words(was))
			}
		}
	}
	return pairs
}
