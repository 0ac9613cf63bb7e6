package trace

import (
	"path"
	"slices"

	"ah/internal/infra/git"
	"ah/specgraph"
)

// A Past is an earlier commit, whose nodes and links can be followed to a line's tree.
type Past struct {
	t    *tracer
	step *step
}

// Past returns a commit as the line's tree looks back on it. If it is not on the line,
// landed is the commit of the line that it is compared with, as the next.
func (l *Line) Past(commit, landed git.OID) Past {
	next := l.steps[0]
	for s := range l.all() {
		if s.ID == commit {
			return Past{l.t, s}
		}
		if s.ID == landed {
			next = s
			break
		}
	}
	c, err := l.t.repo.Commit(l.t.ctx, commit)
	l.t.fail(err)
	return Past{l.t, &step{Commit: c, child: next}}
}

// Graph returns the commit's graph.
func (p Past) Graph() *specgraph.Graph { return p.t.graphOf(p.step) }

// Node returns what a node of the commit has become, or the zero Ref if it is gone.
func (p Past) Node(n specgraph.Ref) specgraph.Ref { return p.t.follow(p.step, n) }

// File returns what the file at a path has become, else the one that is at that path
// now, else nil.
func (p Past) File(name string) *specgraph.File {
	if f := p.Graph().File(name); f != nil {
		if now := p.Node(f.Root()); now.Valid() {
			return now.File
		}
	}
	return p.t.Graph.File(name)
}

// Link returns what a link of the commit has become, or the zero LinkRef if it has
// been removed or made to name something else.
func (p Past) Link(l specgraph.LinkRef) specgraph.LinkRef {
	if l.File == nil {
		return l
	}
	for _, f := range []*specgraph.File{p.Node(l.Source()).File, p.File(l.File.Path)} {
		matches := new(matcher).matchLinks(linksOf(f), linksOf(l.File), false)
		for _, later := range linksOf(f) {
			if m, ok := matches[later]; ok && m.link == l && !m.replaced {
				return later
			}
		}
		for _, later := range linksOf(f) { // its file may have moved, and its ../ been adjusted
			if _, taken := matches[later]; !taken && path.Base(later.Text()) == path.Base(l.Text()) && isSameLink(later, l) {
				return later
			}
		}
	}
	for _, f := range p.t.Graph.Files() { // its paragraph may have moved to a new spec
		if f.Guest || p.Graph().File(f.Path) != nil {
			continue
		}
		links := linksOf(f)
		if i := slices.IndexFunc(links, func(later specgraph.LinkRef) bool { return later.Text() == l.Text() && isSameLink(later, l) }); i >= 0 {
			return links[i]
		}
	}
	return specgraph.LinkRef{}
}

// Replacement returns the new link that stands where a link of the commit stood, or the
// zero LinkRef. It is for a link that [Past.Link] no longer finds.
func (p Past) Replacement(l specgraph.LinkRef) specgraph.LinkRef {
	var best match
	was := p.t.wordingOf(l)
	for _, f := range []*specgraph.File{p.Node(l.Source()).File, p.File(l.File.Path)} {
		matches := p.t.matchLinks(linksOf(f), linksOf(l.File), false)
		for _, later := range linksOf(f) {
			if m, ok := matches[later]; ok && m.link != l {
				continue
			}
			if fit := p.t.wordingOf(later).fit(was); fit.isSure() && fit.compare(best.fit) > 0 {
				best = match{link: later, fit: fit}
			}
		}
	}
	return best.link
}

func isSameLink(a, b specgraph.LinkRef) bool {
	var m matcher
	return a.Wants() == b.Wants() && a.Text() != b.Text() || m.wordingOf(a).fit(m.wordingOf(b)).isSure()
}
