package merge

import (
	"iter"
	"slices"

	"ah/rename"
	"ah/specgraph"
)

// byHistory is the evidence for a rename that was made before the fork point.
const byHistory rename.Evidence = "history"

// preforkRenames are the renames from before the fork point that the incoming
// side's links missed, and what follows from them.
type preforkRenames struct {
	meanings meanings
	renames  []Rename
	forced   []forced
	orphans  []orphan // the links whose target was removed instead
}

// findPreforkRenames looks for the targets of the incoming side's dangling new
// links in the states before the ancestor. A rebase moves the fork point past a
// rename, but the link still means the node that was renamed.
//
// A mention in prose may name an old id on purpose, so it is looked for only as
// far back as a real link shows that the side was written.
func (c *comparison) findPreforkRenames(history iter.Seq[Past], nonSpecs bool) preforkRenames {
	found := preforkRenames{meanings: meanings{}}
	links, mentions := c.danglingNewLinks(nonSpecs)
	if len(links) == 0 || history == nil {
		return found
	}
	states := []Past{{Graph: c.base}}
	var steps []*rename.Match // steps[i] leads from states[i+1] to states[i]
	follow := func(l specgraph.LinkRef) bool { return found.follow(c, l, steps) }
	for past := range history {
		states = append(states, past)
		if !slices.ContainsFunc(links, func(l specgraph.LinkRef) bool { return resolveIn(past.Graph, l).Valid() }) {
			continue
		}
		for i := len(steps); i < len(states)-1; i++ {
			steps = append(steps, rename.Infer(states[i+1].Graph, states[i].Graph, rename.Options{Hints: states[i+1].Hints}))
			mentions = slices.DeleteFunc(mentions, follow)
		}
		if links = slices.DeleteFunc(links, follow); len(links) == 0 {
			break
		}
	}
	return found
}

// follow reports whether a link had a target before the last of the steps, which
// are newest first. If so, it notes what became of that target.
func (p *preforkRenames) follow(c *comparison, l specgraph.LinkRef, steps []*rename.Match) bool {
	s, target := c.incoming(), resolveIn(steps[len(steps)-1].From, l)
	if !target.Valid() {
		return false
	}
	was, base := target.Ref, target.Ref
	for _, step := range slices.Backward(steps) {
		base = step.Forward(base)
	}
	if !base.Valid() {
		p.orphans = append(p.orphans, orphan{side: s, link: l, target: was})
	} else if target.Ref = c.tips[s].Forward(base); target.Valid() {
		p.meanings[l] = target
		p.renames = append(p.renames, Rename{c.target, was.ID(), base.ID(), byHistory})
		p.forced = append(p.forced, forced{why: NeedsReplay, base: base, side: s, link: l, was: was})
	}
	return true
}

// danglingNewLinks returns the links that the incoming side wrote and that mean
// nothing: the real ones and, if there are any, the mentions in prose.
func (c *comparison) danglingNewLinks(nonSpecs bool) (links, mentions []specgraph.LinkRef) {
	s := c.incoming()
	for l := range c.changedFilesLinks(s, nonSpecs) {
		t, target := l.Link().Type, c.meaning(s, l)
		isFault := t.Missing == specgraph.Error
		if t.Policy().OnDangling == specgraph.FailIfBroken {
			isFault = t.Missing != specgraph.Silent && target.Status == specgraph.Dangling
		}
		switch {
		case t.Navigation: // it did not work on its own side
		case target.Status != specgraph.Dangling && target.Status != specgraph.Placeholder:
		case !isFault && t.Role == specgraph.Doubtful:
		case isFault:
			links = append(links, l)
		default:
			mentions = append(mentions, l)
		}
	}
	isOld := func(l specgraph.LinkRef) bool {
		return resolveIn(c.base, l).Valid() || !c.wrote(s, l) || c.origin(s, l).Link.File != nil
	}
	if links = slices.DeleteFunc(links, isOld); len(links) == 0 {
		return nil, nil
	}
	return links, slices.DeleteFunc(mentions, isOld)
}

// resolveIn returns what a link would mean in a graph that does not hold its
// file, or the zero Target.
func resolveIn(g *specgraph.Graph, l specgraph.LinkRef) specgraph.Target {
	target := l.Link().Type.Syntax.Resolve(g, l.File, l.Link())
	if (target.Status == specgraph.Resolved || target.Status == specgraph.Section) && g.File(target.File.Path) == target.File {
		return target
	}
	if nodes := g.Lookup(l.Wants()); len(nodes) == 1 {
		return specgraph.Target{Ref: nodes[0], Status: specgraph.Resolved}
	}
	return specgraph.Target{}
}
