package merge

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"ah/merge/overlap"
	"ah/merge/sequence"
	"ah/rename"
	"ah/specgraph"
)

type citations = map[specgraph.LinkRef]rename.Citation

// traceCitations asks the history what the citations of contested numbers mean. The
// three graphs cannot tell, since the same words have meant different entries at
// different times.
func (r *result) traceCitations(shifts []sequence.Shift) citations {
	contested, renumberings := r.contested(shifts), r.history.Renumberings()
	if len(contested)+len(renumberings) == 0 {
		return nil
	}
	paths := r.tips[r.target].To.Changed(r.graph)
	if slices.ContainsFunc(shifts, func(shift sequence.Shift) bool { return r.from[r.target].Back(shift.Node).Valid() }) {
		paths = append(paths, r.tips[r.incoming()].To.Changed(r.graph)...)
	}
	var files []*specgraph.File
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if f := r.graph.File(path); f != nil && !r.conflicts.has(path) && (!f.Guest || !r.tracedLater) {
			files = append(files, f)
		}
	}

	links, before := rename.Citing(r.graph, files, contested), r.beforeRenumberings(files, renumberings)
	for l := range before {
		links = append(links, l)
	}
	links = append(links, slices.DeleteFunc(r.citingOldNames(files), func(l specgraph.LinkRef) bool { return slices.Contains(links, l) })...)
	found := r.history.Citations(CitationQuery{Graph: r.graph, Links: links, Contested: contested, Forward: r.forward})
	r.restoreRebased(found, before, renumberings)
	r.doubtCarriedCitations(found)
	return found
}

// citingOldNames returns the links that lead nowhere, and name a record by a number
// that the incoming side has given up. A pull can bring those in after the repair.
func (r *result) citingOldNames(files []*specgraph.File) (links []specgraph.LinkRef) {
	names := map[string]bool{}
	for _, f := range r.history.Versions(r.incoming(), func(file string, isSpec bool) bool { return isSpec && r.tips[r.incoming()].To.File(file) == nil }) {
		if f.Root().Entry() != nil {
			names[path.Base(f.Root().ID())] = true
		}
	}
	for name := range names {
		for _, f := range files {
			if !strings.Contains(f.Doc().Text, name) {
				continue
			}
			for i, target := range r.graph.Targets(f) {
				if l := (specgraph.LinkRef{File: f, Index: int32(i)}); !target.Valid() && strings.Contains(l.Text(), name) {
					links = append(links, l)
				}
			}
		}
	}
	return links
}

// doubtCarriedCitations finds the lines that a person took from a copy into its
// original. They look new, but may still cite it by the copy's number.
func (r *result) doubtCarriedCitations(found citations) {
	originals := map[string]specgraph.Ref{} // by the copy's number
	for _, cp := range slices.Backward(r.copies) {
		if original, e := r.from[r.target].Forward(cp.original), cp.entry.Entry(); original.Valid() {
			originals[specgraph.NumberKey(e.Sequence, e.Number)] = original
		}
	}
	if len(originals) == 0 {
		return
	}
	for _, from := range slices.Sorted(maps.Keys(r.belongs)) {
		to := r.belongs[from]
		copied, landed, now := r.tips[r.incoming()].To.File(from), r.tips[r.target].To.File(to), r.graph.File(to)
		if copied == nil || landed == nil || now == nil || now.Version == "" {
			continue
		}
		for i := range now.Doc().Links {
			l := specgraph.LinkRef{File: now, Index: int32(i)}
			c := found[l]
			if len(c.Targets) != 1 || c.Targets[0].Entry() == nil {
				continue
			}
			e := c.Targets[0].Entry()
			original, hasOldNumber := originals[specgraph.NumberKey(e.Sequence, e.Number)]
			if hasOldNumber && strings.Contains(copied.Doc().Text, l.Text()) && !strings.Contains(landed.Doc().Text, l.Location().Source) {
				c.Targets = append(c.Targets, specgraph.Target{Ref: original, Status: specgraph.Resolved})
				c.Doubt = "it may have been taken by hand from " + from
				found[l] = c
			}
		}
	}
}

// settledDuplicates returns the duplicates that the target has renumbered, in this
// merge or a prior one. The incoming side may have gone on citing them.
func (c *comparison) settledDuplicates(prior []*Report) (settled []specgraph.Entry) {
	for _, report := range prior {
		for _, e := range report.unfinished.settled {
			if !slices.Contains(settled, e) {
				settled = append(settled, e)
			}
		}
	}
	for _, renamed := range c.tips[c.target].Renames {
		if was := renamed.Old.Entry(); was != nil && len(c.base.Holders(was.Sequence, was.Number)) > 1 {
			settled = append(settled, *was)
		}
	}
	return settled
}

// contested returns the entries of the result whose numbers a citation may mean
// another entry by: one that must move, or one that a branch had under that number.
func (r *result) contested(shifts []sequence.Shift) []specgraph.Ref {
	entries := map[specgraph.Ref]bool{}
	add := func(e *specgraph.Entry) {
		for _, n := range r.graph.Holders(e.Sequence, e.Number) {
			entries[n] = true
		}
	}
	for _, shift := range shifts {
		add(shift.Node.Entry())
	}
	for _, cp := range r.copies {
		add(cp.entry.Entry())
	}
	for _, e := range r.settled {
		add(&e)
	}
	for _, s := range overlap.Sides {
		if s == r.target && r.targetIsDefault {
			continue
		}
		for _, f := range r.specVersions(s) {
			for _, e := range f.Doc().Entries {
				if slices.ContainsFunc(r.tips[s.Other()].To.Holders(e.Sequence, e.Number), func(n specgraph.Ref) bool { return n.Entry().Title != e.Title }) {
					add(&e)
				}
			}
		}
	}
	return slices.Collect(maps.Keys(entries))
}

// beforeRenumberings returns the links that would mean another entry if a side
// had not renumbered it. Written is the time from which they cannot have meant it.
func (r *result) beforeRenumberings(files []*specgraph.File, renumberings []Renumbering) citations {
	found := citations{}
	for _, renumbering := range renumberings {
		digits := strconv.Itoa(renumbering.From)
		if !slices.ContainsFunc(files, func(f *specgraph.File) bool { return strings.Contains(f.Doc().Text, digits) }) {
			continue
		}
		entry := r.from[renumbering.Side].Forward(renumbering.Entry)
		then, err := r.undo(renumbering, entry)
		if err != nil {
			r.doubtOldNumber(renumbering, entry, files, found, err)
			continue
		}
		now := map[string]string{}
		for from, to := range then.Paths {
			now[to] = from
		}
		for _, f := range files {
			for i, target := range then.Graph.Targets(then.After(f.Root()).File) {
				l, c := specgraph.LinkRef{File: f, Index: int32(i)}, rename.Citation{Written: renumbering.When}
				switch {
				case !target.Valid():
					continue
				case target.Status == specgraph.Ambiguous && target.Entry() != nil && target.Entry().Sequence == entry.Entry().Sequence && target.Entry().Number == renumbering.From:
					target.Ref, target.Status = entry, specgraph.Resolved
					c.Doubt = fmt.Sprintf("it was written before %s renumbered that entry, and has been rebased since", r.names[renumbering.Side])
				case target.Ref == then.After(entry):
					target.Ref = entry
				case now[target.File.Path] != "":
					target.File = r.graph.File(now[target.File.Path])
				default:
					continue
				}
				if c.Targets = []specgraph.Target{target}; r.graph.Target(l).Ref != target.Ref {
					offer(found, l, c)
				}
			}
		}
	}
	return found
}
