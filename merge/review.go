package merge

import (
	"cmp"
	"slices"

	"ah/merge/overlap"
	"ah/specgraph"
)

// A forced overlap is a direct one, whatever the radii say.
type forced struct {
	why  Why
	base specgraph.Ref // the node concerned, unless there is a change
	// side wrote link, or made the change that was lost.
	side   overlap.Side
	link   specgraph.LinkRef
	change *overlap.Change
	// was is the node under its old id, if it was renamed before the fork point.
	was specgraph.Ref
	// demoted marks a link that only approval digests still take for a citation, or for
	// one of a retired node.
	demoted bool
	// name is the id that both sides gave out.
	name string
}

func (f forced) identity() overlap.Identity {
	if f.name != "" {
		return overlap.Identity{ID: f.name}
	}
	if f.change != nil {
		return f.change.Identity
	}
	return overlap.Of(cmp.Or(f.base.Major(), f.base))
}

// needsNoReview reports whether f is only a demoted link, or a link from one non-spec
// file to another.
func (f forced) needsNoReview() bool {
	return f.demoted || f.link.File != nil && f.link.Link().Type.Navigation && !f.link.File.IsSpec() && !f.base.File.IsSpec()
}

// reviews are the overlaps, and the decisions that they need from a person.
type reviews struct {
	overlaps []Overlap
	needed   []Review
	renames  []Rename
	waived   []string
	lost     []loss // not yet among the overlaps
}

// review finds the overlaps, and the digests of those that need a person. With
// findLost, a side's change that the result lacks is an overlap too.
func review(r *result, settings Settings, findLost bool) (out reviews) {
	all := slices.Concat(r.prefork.forced, r.contestedNames())
	for _, s := range overlap.Sides {
		if all = append(all, r.affectedCitations(s)...); findLost {
			all = append(all, r.lostChanges(s)...)
		}
	}
	out.renames = r.renames(all)

	var ids []overlap.Identity
	reasons := map[overlap.Identity][]forced{}
	for _, f := range all {
		if !f.needsNoReview() {
			ids, reasons[f.identity()] = append(ids, f.identity()), append(reasons[f.identity()], f)
		}
	}
	var open []overlap.Overlap
	for _, o := range r.fork.Overlaps(ids) {
		described := r.describeOverlap(o, reasons[o.Identity], settings.SplitAdvice)
		if described.NeedsReview = o.Kind.Compare(settings.Weakest) <= 0; described.NeedsReview {
			open = append(open, o)
		} else {
			out.waived = []string{"review"}
		}
		out.overlaps = append(out.overlaps, described)
	}
	if findLost {
		out.lost = r.lostEntries(out.overlaps)
	}
	for _, subject := range r.subjects(open, all, settings) {
		record := r.draftRecord(subject.overlaps, subject.reasons, out.renames)
		out.needed = append(out.needed, Review{Digest: record.Digest, Record: record})
		covered := identities(subject.overlaps)
		for i, o := range open { // they are the strongest, and so the first
			if covered[o.Identity] {
				out.overlaps[i].Digest = record.Digest
			}
		}
	}
	return out
}

// renames lists each side's renames. A heading's anchor changes with many edits,
// so it is listed only if the other side links to it.
func (c *comparison) renames(all []forced) []Rename {
	renames, cited := slices.Clone(c.prefork.renames), map[specgraph.Ref]bool{}
	for _, f := range all {
		cited[f.base] = true
	}
	for _, s := range overlap.Sides {
		for _, r := range c.tips[s].Renames {
			if cited[r.Old] || !r.Old.File.Guest && (!r.Old.Node().Type.Minor || r.Old.Entry() != nil) {
				renames = append(renames, Rename{s, r.Old.ID(), r.New.ID(), r.Evidence})
			}
		}
	}
	return renames
}

// affectedCitations finds the links that a side wrote to what the other renamed or
// retired. It goes by the tips, so repairing the result changes nothing here.
func (c *comparison) affectedCitations(s overlap.Side) (found []forced) {
	retired, ownRetired, wholly := c.fork.RetiredInPart(s.Other()), c.fork.RetiredInPart(s), c.fork.Retired(s.Other())
	if len(retired) == 0 && !c.renamedOrRemoved(s.Other()) {
		return nil
	}
	for l := range c.changedFilesLinks(s, true) {
		if !c.wrote(s, l) {
			continue
		}
		t, target := l.Link().Type, c.meaning(s, l)
		demoted := t.Digested != nil && (t.Role == specgraph.Doubtful || !target.Valid())
		if demoted {
			t, target = &specgraph.LinkType{Role: specgraph.Cites, Syntax: t.Digested}, t.Digested.Resolve(c.tips[s].To, l.File, l.Link())
		}
		switch base := c.tips[s].Back(target.Ref); {
		case !base.Valid() || t.Role == specgraph.Doubtful:
		case c.replayOf(s, l, t, target) != "":
			found = append(found, forced{why: NeedsReplay, base: base, side: s, link: l, demoted: demoted})
		case retired[base.Major()] && !ownRetired[base.Major()] && !l.Link().Type.Index && c.origin(s, l).Link.File == nil:
			found = append(found, forced{why: CitesRetired, base: base, side: s, link: l, demoted: demoted || !wholly[base.Major()]})
		}
	}
	return found
}
