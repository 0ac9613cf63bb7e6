package trace

import (
	"fmt"
	"slices"
	"strings"

	"ah/internal/infra/git"
	"ah/internal/series"
	"ah/rename"
	"ah/specgraph"
)

// settle records what a citation means, now that s is known to have written it.
func (t *tracer) settle(s *step, c cursor) {
	t.written[c.link] = place{s, c.at}
	meant := t.meaning(place{s, c.at}, c.deep)
	for _, p := range c.rewrites {
		other := t.meaning(p.place, c.deep)
		if !slices.Equal(other.Targets, meant.Targets) && len(other.Targets) > 0 && other.Targets[0].Status != specgraph.Dangling {
			meant = rename.Citation{
				Targets: slices.Concat(meant.Targets, other.Targets),
				Removed: meant.Removed,
				Doubt:   fmt.Sprintf("%s %s it after the number had come to mean another entry", p.step, p.did),
			}
		}
	}
	if meant.Declined = c.declined; t.Whole || s.isOwn() {
		meant.Written, meant.Rebased = s.Author.When, s.Author.When.Before(s.Committer.When) || t.wasRebased(s)
	}
	t.found[c.link] = meant
}

// String names the step in a message.
func (s *step) String() string {
	switch {
	case !s.isStart():
		return "commit " + git.Short(s.ID)
	case s.isMerged:
		return "an edit in or after the merge"
	}
	return "an edit that is not committed"
}

// doubt returns the answer that a link may mean any contested entry with its number.
func (t *tracer) doubt(l specgraph.LinkRef, cause string) rename.Citation {
	return rename.Citation{Targets: t.candidatesIn(t.Graph, l), Doubt: cause}
}

// meaning returns what a link means if the commit that it is in wrote it.
func (t *tracer) meaning(p place, deep bool) rename.Citation {
	s := p.step
	candidates := t.candidatesAt(s, p.link)
	doubt := ""
	switch {
	case !deep && !s.isOwn():
		if len(candidates) > 1 { // the default branch's own duplicate, which is not this merge's to settle
			return rename.Citation{}
		}
	case len(candidates) == 0:
		s, candidates = t.addedLater(p)
	case len(candidates) > 1:
		if candidates = t.choose(p, candidates); len(candidates) > 1 {
			doubt = fmt.Sprintf("when %s wrote it, %d entries had that number", s, len(candidates))
		}
	case t.wasRebased(s) && !t.addedByBranch(s, candidates[0].Ref):
		// The entry may be one that the writer never saw, and the branch's own may follow.
		if later, own := t.addedLater(p); len(own) > 0 {
			targets := slices.Concat(t.followAll(s, candidates), t.followAll(later, own))
			return rename.Citation{Targets: targets, Doubt: fmt.Sprintf("%s was rebased onto another entry with that number", s)}
		}
	}
	targets := t.followAll(s, candidates)
	if len(targets) == 0 && len(candidates) > 0 {
		return rename.Citation{Removed: candidates[0].ID()}
	}
	return rename.Citation{Targets: targets, Doubt: doubt}
}

func (t *tracer) followAll(s *step, targets []specgraph.Target) (now []specgraph.Target) {
	for _, target := range targets {
		if target.Ref = t.follow(s, target.Ref); target.Valid() && !slices.Contains(now, target) {
			now = append(now, target)
		}
	}
	return now
}

func (t *tracer) candidatesAt(s *step, l specgraph.LinkRef) []specgraph.Target {
	return t.candidatesIn(t.graphOf(s), l)
}

func (t *tracer) candidatesIn(g *specgraph.Graph, l specgraph.LinkRef) (all []specgraph.Target) {
	for _, target := range series.Nearest(l.Link().Type.Syntax, g, l.File, l.Link()) {
		all = append(all, t.candidates(g, target)...)
	}
	return all
}

// candidates returns all that a link with this target may mean in g.
func (t *tracer) candidates(g *specgraph.Graph, target specgraph.Target) []specgraph.Target {
	if !target.Valid() {
		return nil
	}
	e := target.Entry()
	if target.Status != specgraph.Ambiguous || e == nil {
		return []specgraph.Target{target}
	}
	holders := g.Holders(e.Sequence, e.Number)
	// A line may tie with one in another sequence, of which target tells nothing.
	for _, n := range t.Contested {
		if other := n.Entry(); target.Index != 0 && other.Number == e.Number && n.Node().Type == target.Node().Type {
			holders = append(holders, g.Holders(other.Sequence, e.Number)...)
		}
	}
	var all []specgraph.Target
	for _, holder := range holders {
		if one := (specgraph.Target{Ref: holder, Status: specgraph.Resolved, Rest: target.Rest}); !slices.Contains(all, one) {
			all = append(all, one)
		}
	}
	return all
}

// choose returns the one of several entries with a number that a citation means,
// or all of them if nothing shows which.
func (t *tracer) choose(p place, candidates []specgraph.Target) []specgraph.Target {
	s, g := p.step, t.graphOf(p.step)
	isOfTwoSeries := slices.ContainsFunc(candidates, func(c specgraph.Target) bool { return !inOneSeries(c.Ref, candidates[0].Ref) })
	for _, shows := range []func(specgraph.Ref) bool{
		func(n specgraph.Ref) bool { return namedBeside(g, p.link, n) },
		func(n specgraph.Ref) bool { return t.addedByCommit(s, n) },
		func(n specgraph.Ref) bool { return t.addedByBranch(s, n) },
		func(n specgraph.Ref) bool { return standsIn(p.link, n) },
	} {
		if shown := slices.DeleteFunc(slices.Clone(candidates), func(c specgraph.Target) bool { return !shows(c.Ref) }); len(shown) == 1 {
			return shown
		}
		if isOfTwoSeries {
			break // a branch that adds to one series may well cite the other
		}
	}
	return candidates
}

// inOneSeries allows for a series with several types of entry, or with lines in several sequences.
func inOneSeries(a, b specgraph.Ref) bool {
	return a.Index != 0 && a.Node().Type == b.Node().Type || a.Entry() != nil && b.Entry() != nil && a.Entry().Sequence == b.Entry().Sequence
}

// namedBeside reports whether another link on the citation's line names an entry
// by more than its number.
func namedBeside(g *specgraph.Graph, l specgraph.LinkRef, entry specgraph.Ref) bool {
	doc, line := l.File.Doc(), l.Location()
	start := l.Link().Span.Start - line.Mark.Start
	first, end := doc.LinksIn(specgraph.Span{Start: start, End: start + int32(len(line.Source))})
	return slices.ContainsFunc(linksOf(l.File)[first:end], func(other specgraph.LinkRef) bool {
		target := other.Link().Type.Syntax.Resolve(g, other.File, other.Link())
		return target.Status == specgraph.Resolved && (target.Ref == entry || target.File.Root() == entry)
	})
}

// standsIn reports whether a link is in an entry's own text, file or folder.
func standsIn(l specgraph.LinkRef, entry specgraph.Ref) bool {
	if entry.Index == 0 {
		return l.File == entry.File || strings.HasPrefix(l.File.Path, entry.ID()+"/")
	}
	return l.File == entry.File && entry.Node().Span.Contains(l.Link().Span)
}

// lacks reports whether a tree has no entry with this one's number and title.
func (t *tracer) lacks(tree git.OID, entry specgraph.Ref) bool {
	e := entry.Entry()
	return e != nil && (tree == "" || !slices.ContainsFunc(t.treeGraph(tree).Holders(e.Sequence, e.Number), func(n specgraph.Ref) bool {
		return n.Entry().Title == e.Title
	}))
}

func (t *tracer) treeGraph(tree git.OID) *specgraph.Graph {
	g, err := t.set.Graph(tree)
	if t.fail(err); err != nil {
		return specgraph.New(nil)
	}
	return g
}

func (t *tracer) addedByCommit(s *step, entry specgraph.Ref) bool {
	parents, _ := t.parents(s)
	return !slices.ContainsFunc(parents, func(e *edge) bool { return !t.lacks(e.Tree, entry) })
}

func (t *tracer) addedByBranch(s *step, entry specgraph.Ref) bool {
	if s.isStart() { // an edit of the work tree continues its branch, but the resolution of a merge has two
		parents, _ := t.parents(s)
		return len(parents) == 1 && parents[0].isOwn() && t.addedByBranch(parents[0].step, entry)
	}
	return t.lacks(t.forkPoint(s.Commit, s.branch).Tree, entry)
}

// wasRebased reports whether a commit of a branch was written before the commit of
// the default branch that it now stands on.
func (t *tracer) wasRebased(s *step) bool {
	return !s.isStart() && s.isOwn() && s.Author.When.Before(t.forkPoint(s.Commit, s.branch).Committer.When)
}

// addedLater returns the entry that a citation's branch goes on to add under its
// number, and the commit that adds it.
func (t *tracer) addedLater(p place) (*step, []specgraph.Target) {
	if p.step.isStart() || !p.step.isOwn() {
		return p.step, nil
	}
	for s := p.step.child; !s.isStart() && p.step.branch[s.ID]; s = s.child {
		if len(s.Parents) > 1 && slices.ContainsFunc(s.Parents, func(id git.OID) bool { return !s.branch[id] }) {
			continue // what a merge of the default branch brings is not the branch's own
		}
		own := slices.DeleteFunc(t.candidatesAt(s, p.link), func(c specgraph.Target) bool { return !t.addedByBranch(s, c.Ref) })
		if len(own) == 1 {
			return s, own
		}
	}
	return p.step, nil
}
