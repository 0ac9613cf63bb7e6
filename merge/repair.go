package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ah/merge/sequence"
	"ah/rename"
	"ah/specgraph"
)

// repaired is the result with everything fixed, in memory, that has one right answer.
type repaired struct {
	*result
	moved   map[string]string // the new path of each file that a repair moves
	repairs []Repair
	clashes []Clash
	// replayed and renumbered are the ids that change, for the commit's trailers.
	replayed, renumbered []rename.Hint
	findings             []Finding // about what was left as it is
	orphans              []orphan
	kept                 []specgraph.Location // the links that a person chose to leave
	// unionLosses are what `merge=union` left wrong in each prior merge, and then in this one.
	unionLosses [][]loss
	// obstacle is why a repair could not be planned.
	obstacle   error
	unfinished unfinished
}

// repair plans the repairs of a merged tree, and those that prior merges left undone.
func repair(sides *comparison, text combined, prior []*Report) repaired {
	logs := repairChangelogs(resultOf(sides, text.graph, text.conflicts, nil), prior)
	out := repairLinks(logs.result)
	out.repairs = withCombinedReplays(slices.Concat(text.repairs, logs.repairs, out.repairs), text.replays)
	out.replayed = append(out.replayed, text.replayed...)
	out.findings = slices.Concat(text.findings, logs.findings, out.findings)
	out.orphans = slices.Concat(sides.prefork.orphans, out.orphans)
	out.obstacle = cmp.Or(out.obstacle, logs.obstacle)
	out.unfinished.changelogs, out.unfinished.folders = logs.unfinished.changelogs, sides.folders
	for _, f := range sides.tips[sides.incoming()].New {
		if !f.Guest && len(f.Doc().Entries) > 0 {
			out.unfinished.numbered = append(out.unfinished.numbered, f.Path)
		}
	}
	for _, renamed := range sides.tips[sides.target].Renames {
		if renamed.New.Entry() != nil {
			out.unfinished.numbered = append(out.unfinished.numbered, renamed.New.File.Path)
		}
	}
	out.unfinished.settled = sides.settled
	out.unionLosses, out.unfinished.unions = logs.unionLosses, logs.unfinished.unions
	return out
}

// withCombinedReplays adds the replays that combining made, but not in a line
// where it could not follow a rename, and the rewrite did.
func withCombinedReplays(repairs, replays []Repair) []Repair {
	// A line may hold very many links, so it is looked up once for all of them.
	sameLine := func(repairs []Repair, i int) bool {
		return i > 0 && repairs[i].Path == repairs[i-1].Path && repairs[i].Source == repairs[i-1].Source
	}
	rewritten := map[[2]string]bool{}
	for i, r := range repairs {
		if !sameLine(repairs, i) {
			rewritten[[2]string{r.Path, r.Source}] = true
		}
	}
	var listed bool
	for i, r := range replays {
		if !sameLine(replays, i) {
			listed = rewritten[[2]string{r.Path, r.Source}]
		}
		if !listed {
			repairs = append(repairs, r)
		}
	}
	return repairs
}

// repairLinks renumbers the entries that must move, and rewrites each link that
// would otherwise not mean what its writer meant.
func repairLinks(r *result) repaired {
	out := repaired{result: r}
	shifts := r.settleNumbers()
	moves, err := r.renumberings(shifts)
	if err != nil {
		out.obstacle = err
		return out
	}
	links := r.traceLinks(len(shifts) > 0 && !r.tracedLater)
	if r.tracedLater {
		maps.DeleteFunc(links.sure, func(l specgraph.LinkRef, meant specgraph.Target) bool {
			return l.File.Guest && slices.ContainsFunc(shifts, func(shift sequence.Shift) bool { return shift.Node == meant.Ref || shift.Node == meant.File.Root() })
		})
	}
	out.findings, out.orphans = slices.Concat(links.findings, r.lookalikes(shifts)), links.orphans
	cited := r.traceCitations(shifts)
	repeats := r.setAsideStaleRows(cited)
	maps.Copy(links.citations, cited)
	res, err := rename.Rewrite(r.graph, r.reader, rename.Request{Moves: moves, Meanings: links.sure, Citations: links.citations, Declined: r.declined})
	if err != nil {
		out.obstacle = fmt.Errorf("a repair cannot be planned: %w", err)
		return out
	}

	renumbered := map[specgraph.Ref]bool{}
	for _, shift := range shifts {
		n, after := shift.Node, res.After(shift.Node)
		renumbered[after] = true
		out.repairs = append(out.repairs, Repair{Kind: Renumber, Location: n.Location(), From: n.ID(), To: after.ID()})
		out.renumbered = append(out.renumbered, rename.Hint{From: n.ID(), To: after.ID()})
	}
	out.unfinished = unfinished{graph: r.graph, linked: r.linked, stale: meanings{}}
	for _, e := range res.Edits {
		if e.Link.File != nil {
			if meant, ok := links.sure[e.Link]; ok {
				out.unfinished.stale[e.Link] = meant
			}
			out.addLinkRepair(e, res.After(e.Node))
		}
	}
	if len(out.unfinished.stale) == 0 {
		out.unfinished = unfinished{} // so that a report need not keep the graph
	}
	for _, f := range res.Findings {
		out.findings = append(out.findings, Finding{Finding: f})
	}
	out.kept, out.clashes = res.Declined, r.clashes(shifts, res)
	g, err := out.removeRows(res, repeats)
	out.obstacle = err
	sorted, path, err := sequence.Sorted(r.graph, g, r.reader, renumbered)
	if out.result, out.moved = r.with(sorted, res.Paths), res.Paths; err != nil {
		out.obstacle = obstacleIn(path, "%w", err)
	}
	return out
}

// addLinkRepair lists a rewritten link, which follows either a number that the
// merge changed or the other side's rename.
func (out *repaired) addLinkRepair(e rename.Edit, target specgraph.Ref) {
	kind := Replay
	inNewEntry := !out.identity(e.Node).Base.Valid() && cmp.Or(e.Node.Entry(), e.Node.File.Root().Entry()) != nil
	if e.Node.ID() != target.ID() || inNewEntry {
		kind = Renumber
	}
	out.repairs = append(out.repairs, Repair{Kind: kind, Location: e.Location, From: e.From, To: e.To, Citation: true})
	if from := e.Link.Wants(); kind == Replay && from != target.ID() {
		out.replayed = append(out.replayed, rename.Hint{From: from, To: target.ID()})
	}
}
