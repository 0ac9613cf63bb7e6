package linter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ah/specgraph"
)

// maxListed is how many nodes a message names or a finding's notes show.
const maxListed = 8

// nodesFinding returns an error at the first of the nodes, with a note at others.
func nodesFinding(nodes []specgraph.Ref, note func(specgraph.Ref) string) Finding {
	f := Finding{
		Severity: specgraph.Error, ID: nodes[0].ID(), Location: nodes[0].Location(), Nodes: nodes,
		Loose: !slices.ContainsFunc(nodes, func(r specgraph.Ref) bool { return !r.Policy().Prose }),
	}
	for _, other := range nodes[1:min(len(nodes), maxListed)] {
		f.Related = append(f.Related, Note{Location: other.Location(), Message: note(other)})
	}
	return f
}

// linkFinding returns an error at a link.
func linkFinding(l specgraph.LinkRef, target string) Finding {
	from := owner(l.Source())
	return Finding{
		Severity: specgraph.Error, ID: from.ID(), Target: target, Location: l.Location(),
		Nodes: []specgraph.Ref{from}, Link: l, Loose: l.Policy().Prose,
	}
}

// owner returns the node that a finding about r names: its major node, if it has one.
func owner(r specgraph.Ref) specgraph.Ref {
	if major := r.Major(); major.Valid() {
		return major
	}
	return r
}

// ends returns the ends of the edge that a link of f makes, if it makes one.
// Unlike [specgraph.Graph.Edge], it looks nothing up.
func ends(f *specgraph.File, l *specgraph.Link, target specgraph.Target) (from, to specgraph.Ref, ok bool) {
	if target.Status != specgraph.Resolved || !l.Type.Role.IsEdge() {
		return from, to, false
	}
	from, to = specgraph.Ref{File: f, Index: l.From}.Major(), target.Major()
	return from, to, from.Valid() && to.Valid()
}

func byPlace(a, b specgraph.Ref) int {
	return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Index, b.Index))
}

func byID(a, b specgraph.Ref) int { return cmp.Or(strings.Compare(a.ID(), b.ID()), byPlace(a, b)) }

// listed returns what name calls the first few nodes, and a count of the rest.
func listed(nodes []specgraph.Ref, name func(specgraph.Ref) string) []string {
	var names []string
	for _, r := range nodes[:min(len(nodes), maxListed)] {
		names = append(names, name(r))
	}
	if rest := len(nodes) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("%d more", rest))
	}
	return names
}

// and joins words as a sentence does.
func and(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func times(n int) string {
	if n == 2 {
		return "twice"
	}
	return fmt.Sprintf("%d times", n)
}

// kindOf describes a node, as in "an effect constraint".
func kindOf(n *specgraph.Node) string {
	kind := n.Type.Kind
	if n.Variant != "" && n.Variant != kind {
		kind = n.Variant + " " + kind
	}
	if strings.IndexAny(kind, "aeiou") == 0 && !strings.HasPrefix(kind, "uni") {
		return "an " + kind
	}
	return "a " + kind
}
