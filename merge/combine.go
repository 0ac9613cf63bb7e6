package merge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ah/merge/combine"
	"ah/merge/internal/changelog"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// combined is the merged tree with its text conflicts settled as far as they can be.
type combined struct {
	graph     *specgraph.Graph
	moved     map[string]string // the new path of each file that git put elsewhere
	conflicts openConflicts
	repairs   []Repair
	findings  []Finding // about what was left as it is
	// replays are the links that combining has already rewritten.
	replays  []Repair
	replayed []rename.Hint
}

// openConflicts are the files that are left to a person, sorted by path.
type openConflicts []Conflict

func (open openConflicts) has(path string) bool {
	_, found := slices.BinarySearchFunc(open, path, func(c Conflict, path string) int { return cmp.Compare(c.Path, path) })
	// A copy that could not be merged is part of its original's conflict, and no entry of its own.
	return found || slices.ContainsFunc(open, func(c Conflict) bool { return c.Kind == ConflictCopy && c.From == path })
}

// combineText settles by rows what the text merge left open, and lists the rest.
func combineText(sides *comparison, merged *specgraph.Graph, conflicts []TextConflict) combined {
	displaced := sides.displaced(merged, conflicts)
	out := combined{graph: merged, moved: map[string]string{}, conflicts: slices.Collect(maps.Values(displaced))}
	conflicts = slices.DeleteFunc(slices.Clone(conflicts), func(open TextConflict) bool { return displaced[open.Path].Path != "" })
	conflicts = out.followMoves(sides, conflicts)
	tried, readable := map[string]versions{}, []versions{}
	for _, open := range conflicts {
		if v, ok := sides.versionsOf(open.Path); ok && open.Textual && v.path() != "" && displaced[v.path()].Path == "" {
			if tried[open.Path] = v; v.combinable() {
				readable = append(readable, v)
			}
		}
	}
	inFinalNames := sides.finalNames(readable)
	var put []*specgraph.File
	for _, open := range conflicts {
		left := Conflict{Path: open.Path, From: open.Path, Kind: open.Kind, Hunks: []Hunk{}}
		v, ok := tried[open.Path]
		if ok {
			left.Hunks, left.Text, ok = sides.settle(v, inFinalNames, 0)
		}
		if ok {
			left.Path, put = v.path(), append(put, v.tips[overlap.Ours].Rewritten(sides.reader, v.path(), left.Text))
			if left.Path != open.Path {
				out.moved[open.Path] = left.Path
			}
		}
		if ok && len(left.Hunks) == 0 {
			out.repairs = append(out.repairs, Repair{Kind: Combine, Location: specgraph.Location{Path: left.Path}})
			if v.combinable() {
				out.addReplays(sides, v)
			}
		} else {
			left.Entry = sides.rivalsAt(open.Path)
			out.conflicts = append(out.conflicts, left)
		}
	}
	slices.SortStableFunc(out.conflicts, func(a, b Conflict) int { return cmp.Compare(a.Path, b.Path) })
	if len(put) > 0 {
		out.graph = out.graph.With(put, slices.Collect(maps.Keys(out.moved)))
	}
	out.dropRepeats(sides)
	return out
}

// settle combines one file, and returns what is left open. It reports false if
// it cannot read the conflict, and git's markers stay.
func (c *comparison) settle(v versions, inFinalNames func(versions) (versions, bool), markerSize int) (open []Hunk, text string, ok bool) {
	open = []Hunk{}
	if c.targetIsDefault && (v.base == nil && v.combinable() || len(c.numbersGivenUp()) > 0) {
		since, renumbered := c.sinceLanding(v)
		if text, clean := since.mergeLines(); clean && (renumbered || v.base == nil && v.combinable()) {
			return open, text, true
		}
		if v.combinable() && (len(c.copies) > 0 && renumbered || v.base == nil && since.base != nil) {
			inFinalNames = func(versions) (versions, bool) { return since, true }
		}
	}
	if !v.combinable() {
		return open, "", false
	}
	named, ok := inFinalNames(v)
	if !ok || c.renamedAndRemoved(v.base) {
		return open, "", false
	}
	if named.base != nil {
		if text, ok := settledBase(named.base.Doc().Text, named.tips[0].Doc().Text, named.tips[1].Doc().Text); ok {
			named.base = named.base.Rewritten(c.reader, named.base.Path, text)
		}
	}
	res, err := c.combineRows(named, markerSize)
	if err != nil || strings.Contains(res.Text, removed) {
		return open, "", false
	}
	for _, h := range res.Conflicts {
		open = append(open, Hunk{h.ID, h.Reason, h.Line, h.Base, h.Ours, h.Theirs})
	}
	return open, res.Text, true
}

// renamedAndRemoved reports whether one side renamed a node of a file that the
// other removed. In final names the rename would not show, and be dropped.
func (c *comparison) renamedAndRemoved(base *specgraph.File) bool {
	return slices.ContainsFunc(overlap.Sides[:], func(s overlap.Side) bool {
		return slices.ContainsFunc(c.tips[s].Renames, func(r rename.Rename) bool {
			return r.Old.File == base && !r.Old.Node().Type.Minor && !c.tips[s.Other()].Forward(r.Old).Valid()
		})
	})
}

// combineRows merges one file. Bullets that came too late for the other side's
// release are held out of that, and put under Unreleased afterwards. A count of
// rows that both sides raised is not a conflict, since a repair corrects it.
func (c *comparison) combineRows(v versions, markerSize int) (combine.Result, error) {
	docs := [2]*specgraph.Document{v.tips[0].Doc(), v.tips[1].Doc()}
	req := combine.Request{Ours: docs[0], Theirs: docs[1], OursLabel: c.names[0], TheirsLabel: c.names[1], MarkerSize: markerSize}
	var late *changelog.Bullets
	if v.base != nil {
		req.Base = v.base.Doc()
		for _, s := range overlap.Sides {
			if text, bullets := changelog.Lift(req.Base.Text, docs[s.Other()].Text, docs[s].Text); late == nil && bullets != nil {
				docs[s], late = c.reader.Read(docs[s].Path, text), bullets
			}
		}
	}
	if v.base != nil && !v.holdsReviewedNodes() {
		for s, text := range changelog.LevelCounts(req.Base.Text, [2]string{docs[0].Text, docs[1].Text}) {
			if text != docs[s].Text {
				docs[s] = c.reader.Read(docs[s].Path, text)
			}
		}
	}
	lifted := req
	lifted.Ours, lifted.Theirs = docs[0], docs[1]
	res, err := combine.Merge(lifted)
	if err != nil || late == nil {
		return res, err
	}
	if len(res.Conflicts) > 0 {
		return combine.Merge(req) // so that the person sees those bullets, too
	}
	if repair, ok := late.Put(res.Text); ok {
		res.Text, err = specgraph.Splice(res.Text, repair.Edits)
	}
	return res, err
}

// addReplays lists the replays that combining a file has already made.
func (out *combined) addReplays(c *comparison, v versions) {
	for _, s := range overlap.Sides {
		for i := range v.tips[s].Doc().Links {
			l := specgraph.LinkRef{File: v.tips[s], Index: int32(i)}
			if to := c.replayedAs(s, l); to != "" && c.wrote(s, l) {
				at := l.Location()
				at.Path = v.path()
				out.replays = append(out.replays, Repair{Kind: Replay, Location: at, From: l.Text(), To: to, Citation: true})
				out.replayed = append(out.replayed, rename.Hint{From: l.Wants(), To: to})
			}
		}
	}
}
