package overlap

import (
	"path"
	"strings"

	"ah/specgraph"
)

// The names of what is compared besides a node's own fields.
const (
	kindField = "(kind)"
	idField   = "(id)"
)

// A view is how the links and nodes of one graph are named in compared content.
type view struct {
	graph    *specgraph.Graph
	meaning  func(specgraph.LinkRef) specgraph.Target
	identity func(specgraph.Ref) Identity
}

func (f *Fork) tipView(s Side) view {
	return view{
		graph:    f.tips[s].To,
		meaning:  func(l specgraph.LinkRef) specgraph.Target { return f.meaning(s, l) },
		identity: func(n specgraph.Ref) Identity { return f.Identity(s, n) },
	}
}

// Content returns a node's content in the ancestor's names, given the identity
// of each node of its graph.
func (f *Fork) Content(g *specgraph.Graph, n specgraph.Ref, identity func(specgraph.Ref) Identity) []specgraph.Value {
	v := view{g, g.Target, identity}
	return content(n, func(l specgraph.LinkRef) string { return f.linkName(v, n, l) })
}

// MergedContent is [Fork.Content] for a node of a repaired result. origin returns
// the link of a tip that one of the result is, or a link without a File.
//
// Digests were defined when repairs rewrote other citations than they do now. A
// link that is treated differently today is therefore named as its tip has it.
func (f *Fork) MergedContent(g *specgraph.Graph, n specgraph.Ref, identity func(specgraph.Ref) Identity, origin func(specgraph.LinkRef) (Side, specgraph.LinkRef)) []specgraph.Value {
	merged := view{g, g.Target, identity}
	return content(n, func(l specgraph.LinkRef) string {
		if asText := countsAsText(n, l); asText || l.Link().Type.Digested != nil || citesNewer(l, g.Target(l)) {
			s, written := origin(l)
			if written.File != nil && (asText || f.tipView(s).target(written).Valid() || !merged.target(l).Valid()) {
				return f.linkName(f.tipView(s), n, written)
			}
		}
		return f.linkName(merged, n, l)
	})
}

func (f *Fork) tipContent(s Side, n specgraph.Ref) []specgraph.Value {
	v := f.tipView(s)
	return content(n, func(l specgraph.LinkRef) string { return f.linkName(v, n, l) })
}

func content(n specgraph.Ref, name func(specgraph.LinkRef) string) []specgraph.Value {
	if !n.Valid() {
		return nil
	}
	return append(n.Content(name), specgraph.Value{Field: kindField, Text: n.Node().Type.Kind})
}

func countsAsText(holder specgraph.Ref, l specgraph.LinkRef) bool {
	return l.Policy().SeparateReview && !holder.Policy().SeparateReview
}

// citesNewer reports whether a link that digests know names, by its number, an
// entry that they do not.
func citesNewer(l specgraph.LinkRef, target specgraph.Target) bool {
	isNewer := target.Valid() && target.Policy().SeparateReview && !l.Policy().SeparateReview
	return isNewer && !strings.HasPrefix(l.Wants(), target.ID())
}

// target returns what a link means to a digest. See [specgraph.LinkType.Digested].
func (v view) target(l specgraph.LinkRef) specgraph.Target {
	target, digested := v.meaning(l), l.Link().Type.Digested
	if digested != nil && (!target.Valid() || target.Policy().SeparateReview) {
		return digested.Resolve(v.graph, l.File, l.Link())
	}
	return target
}

// linkName returns the text that stands for a link in the content of its holder.
func (f *Fork) linkName(v view, holder specgraph.Ref, l specgraph.LinkRef) string {
	switch target := v.target(l); {
	case countsAsText(holder, l):
		return l.Link().Extent().In(l.File.Doc().Text)
	case !target.Valid() || citesNewer(l, target):
		return l.Wants()
	case target.Status == specgraph.Ambiguous:
		return l.Text()
	default:
		return f.name(v.identity(target.Ref)) + pageOfFolder(l, target) + l.Rest(target)
	}
}

// pageOfFolder returns "/README.md" for a link to that page of an entry that is a
// folder. Digests know only the page, by its path.
func pageOfFolder(l specgraph.LinkRef, target specgraph.Target) string {
	isFolder := target.Index == 0 && target.ID() == path.Dir(target.File.Path)
	if isFolder && target.Policy().SeparateReview && strings.HasPrefix(l.Wants(), target.File.Path) {
		return "/" + path.Base(target.File.Path)
	}
	return ""
}

// name returns the text that stands for a link's target in compared content.
// A new node that took over an id of the ancestor differs from the old one.
func (f *Fork) name(id Identity) string {
	if !id.Base.Valid() && len(f.base.Lookup(id.ID)) > 0 {
		return "+" + id.ID
	}
	return id.ID
}
