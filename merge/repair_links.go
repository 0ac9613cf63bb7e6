package merge

import (
	"fmt"

	"ah/merge/internal/align"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// traced is what the links that either side wrote must mean in the result.
type traced struct {
	sure meanings
	// citations override sure. They are the text that only might be a link, and what
	// history says of contested numbers.
	citations citations
	orphans   []orphan
	findings  []Finding
}

// An orphan is a link that a side wrote to a node that the result lacks.
type orphan struct {
	side   overlap.Side
	link   specgraph.LinkRef // in the side's tip
	target specgraph.Ref
}

// traceLinks follows each link of the files that a side changed back to its tip.
func (r *result) traceLinks(renumbering bool) traced {
	out := traced{sure: meanings{}, citations: citations{}}
	files := map[*specgraph.File]bool{}
	for _, s := range overlap.Sides {
		nonSpecs := renumbering || r.renamedOrRemoved(s.Other()) || len(r.from[s].Renames) > 0
		for _, f := range r.tips[s].New {
			if !f.Guest || nonSpecs || specgraph.IsPage(f.Path) {
				files[r.forward(s, f.Root()).File] = true
			}
		}
		for l := range r.known[s] {
			files[r.from[s].Forward(l.File.Root()).File] = true
		}
	}
	delete(files, nil)
	for f := range files {
		if r.conflicts.has(f.Path) {
			continue
		}
		origins := r.originsInTips(f)
		byHand := placedByHand(f, origins)
		for i := range f.Doc().Links {
			l := specgraph.LinkRef{File: f, Index: int32(i)}
			if byHand && isSettled(r.graph, l) {
				continue
			}
			meant := out.trace(r, l, [2]align.Origin{origins[0].Origins[i], origins[1].Origins[i]})
			switch {
			case !meant.Valid():
			case l.Link().Type.Role == specgraph.Doubtful:
				out.citations[l] = rename.Citation{Targets: []specgraph.Target{meant}}
			case meant.Status != specgraph.Ambiguous:
				out.sure[l] = meant
			}
		}
		out.followSubjects(f)
	}
	return out
}

// originsInTips aligns a file of the result with each tip.
func (r *result) originsInTips(f *specgraph.File) (origins [2]*align.File) {
	for _, s := range overlap.Sides {
		origins[s] = align.Lines(r.from[s], func(l specgraph.LinkRef) specgraph.Target { return r.meaning(s, l) }, f)
	}
	for _, s := range overlap.Sides {
		origins[s].Leftovers(func(i int32) bool { return origins[s.Other()].Origins[i].SameLine })
	}
	return origins
}

// trace returns what a link of the result must mean, given the link that it is in
// each tip, or the zero Target if it is to be left as it is.
func (out *traced) trace(r *result, l specgraph.LinkRef, origins [2]align.Origin) specgraph.Target {
	var claims, kept []specgraph.Target // by the sides that wrote it, and that had it so already
	for _, s := range overlap.Sides {
		origin := origins[s].Link
		if origin.File == nil || origin.Text() != l.Text() && r.mergedMeaning(s, origin).Ref != r.graph.Target(l).Ref {
			continue // it is not this side's link any more
		}
		meant := r.mergedMeaning(s, origin)
		switch tip := r.meaning(s, origin); {
		case !r.wrote(s, origin):
			kept = append(kept, meant)
		case meant.Valid():
			claims = append(claims, meant)
		case tip.Valid() && tip.Status != specgraph.Dangling:
			out.orphans = append(out.orphans, orphan{s, origin, tip.Ref})
		}
	}
	switch {
	case len(claims) == 2 && claims[0].Ref != claims[1].Ref:
		// Both sides have these very words, whether each wrote them or one took them from
		// the other. They are true of the target's node as they stand.
		if own := claims[r.incoming()].Ref; r.declined == nil || !r.declined(l.File, l.Location()) {
			out.findings = append(out.findings, Finding{Finding: rename.DoubtfulCitation(l, own.ID(), fmt.Sprintf(
				"%s is on both sides, and is left to mean what it does on %s; on %s it may cite %s", l.Text(), r.names[r.target], r.names[r.incoming()], own.ID()))})
		}
		return claims[r.target]
	case len(claims) > 0:
		return claims[0]
	case len(kept) == 1 && kept[0].Valid() && kept[0].Status == specgraph.Resolved && r.graph.Target(l).Status == specgraph.Resolved:
		// A resolution took one side's line, and the other may have reused the name.
		return kept[0]
	}
	return r.traceOld(l, origins)
}

func (r *result) mergedMeaning(s overlap.Side, l specgraph.LinkRef) specgraph.Target {
	target := r.meaning(s, l)
	target.Ref = r.forward(s, target.Ref)
	return target
}

// traceOld returns what a link must mean that neither side wrote as it stands.
// It keeps its target, so that it follows a renumbering or a move of its file.
// If it names what a side renamed, it follows that rename, unless that side
// left it so itself: a conflict resolved by hand can bring an old name back.
func (r *result) traceOld(l specgraph.LinkRef, origins [2]align.Origin) specgraph.Target {
	target := r.graph.Target(l)
	if target.Valid() && target.Status != specgraph.Dangling {
		old := origins[overlap.Ours].Link.File != nil || origins[overlap.Theirs].Link.File != nil
		if old && !r.identity(target.Ref).Base.Valid() {
			return specgraph.Target{} // it was written before its target, and so of something else
		}
		return target
	}
	was := resolveIn(r.base, l)
	for _, s := range overlap.Sides {
		now := r.tips[s].Forward(was.Ref)
		left := origins[s].Link.File != nil && origins[s].Link.Text() == l.Text()
		if now.Valid() && now.ID() != was.ID() && !left {
			was.Ref = r.from[s].Forward(now)
			return was
		}
	}
	return specgraph.Target{}
}
