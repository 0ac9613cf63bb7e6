package merge

import (
	"fmt"
	"iter"
	"slices"

	"ah/linter"
	"ah/merge/internal/changelog"
	"ah/specgraph"
)

// A changelogFile is a changelog, an index or a spec in which a merge may have left a
// fault that no duplicate id shows.
type changelogFile struct {
	path  string
	texts changelog.Texts
	kinds []RepairKind // of the repairs that it may need, in the order in which they are made
}

var changelogRepairs = map[RepairKind]func(changelog.Texts) (changelog.Repair, bool){
	Renumber: changelog.Revision, Unrelease: changelog.Unreleased, Regroup: changelog.Groups, Recount: changelog.Counts,
}

// repairChangelogs fixes, in the files that both sides changed, the faults that
// leave no duplicate to see. A prior merge may have left some, too.
func repairChangelogs(r *result, prior []*Report) (out repaired) {
	g := r.graph
	var files []changelogFile
	undo := func(unions []badUnion) {
		var left []loss
		g, left = out.undoUnions(g, r.reader, slices.DeleteFunc(slices.Clone(unions), func(bad badUnion) bool { return r.conflicts.has(bad.path) }))
		out.unionLosses = append(out.unionLosses, left)
	}
	for _, report := range prior {
		files = append(files, report.unfinished.changelogs...)
		undo(report.unfinished.unions)
	}
	out.unfinished.unions = r.findBadUnions()
	undo(out.unfinished.unions)
	for v, f := range r.changedByBoth() {
		texts := changelog.Texts{Base: v.baseText(), Target: v.tips[r.target].Doc().Text, Incoming: v.tips[r.incoming()].Doc().Text}
		file := changelogFile{f.Path, texts, r.possibleRepairs(v)}
		// A count that is right for now goes wrong once a lost row is put back.
		if slices.Contains(file.kinds, Recount) && changelog.BothRaiseCount(texts) {
			out.unfinished.changelogs = append(out.unfinished.changelogs, file)
		} else {
			file.kinds = slices.DeleteFunc(file.kinds, func(kind RepairKind) bool { return kind == Recount })
		}
		files = append(files, file)
	}
	for _, file := range files {
		for _, kind := range file.kinds {
			if f := g.File(file.path); f != nil && !r.conflicts.has(f.Path) {
				g = out.fixChangelog(g, r.reader, file, kind)
			}
		}
	}
	if out.result = r.with(g, nil); r.forkless && !r.errorsOnly {
		out.findings = out.shippedBullets()
	}
	return out
}

// changedByBoth yields the versions of each spec or page that both sides changed, and its
// file in the result, unless that is left in conflict.
func (r *result) changedByBoth() iter.Seq2[versions, *specgraph.File] {
	return func(yield func(versions, *specgraph.File) bool) {
		for _, f := range r.tips[r.target].New {
			if f.Guest && !specgraph.IsPage(f.Path) {
				continue
			}
			v, ok := r.versionsOf(f.Path)
			if !ok || v.base != nil && !r.tips[r.incoming()].Differs(v.base) {
				continue
			}
			if merged := r.from[r.target].Forward(f.Root()).File; merged != nil && !r.conflicts.has(merged.Path) && !yield(v, merged) {
				return
			}
		}
	}
}

func (v versions) baseText() string {
	if v.base == nil {
		return ""
	}
	return v.base.Doc().Text
}

func (c *comparison) possibleRepairs(v versions) (kinds []RepairKind) {
	if changelog.IsChangelog(v.tips[c.target].Doc()) {
		return []RepairKind{Renumber, Unrelease, Regroup}
	}
	if v.base != nil && !v.base.Guest {
		kinds = []RepairKind{Renumber, Unrelease}
	}
	if !v.holdsReviewedNodes() {
		kinds = append(kinds, Recount)
	}
	return kinds
}

// holdsReviewedNodes reports whether a file's merged text may be part of an approval's
// digest. Version 1 of that is computed without a recount or a union's repair.
func (v versions) holdsReviewedNodes() bool {
	return slices.ContainsFunc(v.tips[:], func(f *specgraph.File) bool {
		return slices.ContainsFunc(f.Doc().Nodes, func(n specgraph.Node) bool {
			return !n.Type.Minor && !n.Type.Unreviewed && !n.Type.Policy().SeparateReview
		})
	})
}

// fixChangelog returns g with one kind of fault fixed in a file, if it has that fault.
func (out *repaired) fixChangelog(g *specgraph.Graph, reader specgraph.Reader, file changelogFile, kind RepairKind) *specgraph.Graph {
	f, texts := g.File(file.path), file.texts
	texts.Result = f.Doc().Text
	fix, ok := changelogRepairs[kind](texts)
	if !ok {
		return g
	}
	text, err := specgraph.Splice(texts.Result, fix.Edits)
	if err != nil {
		out.obstacle = obstacleIn(f.Path, "%s: %w", f.Path, err)
		return g
	}
	out.repairs = append(out.repairs, Repair{Kind: kind, Location: f.Doc().Locate(fix.At), From: fix.From, To: fix.To})
	if !slices.ContainsFunc(out.unfinished.changelogs, func(known changelogFile) bool { return known.path == file.path && known.texts == file.texts }) {
		out.unfinished.changelogs = append(out.unfinished.changelogs, file)
	}
	return g.With([]*specgraph.File{f.Rewritten(reader, f.Path, text)}, nil)
}

// shippedBullets warns of the changelogs in which a rebase or a squash may have put a
// bullet into the newest release.
func (r *result) shippedBullets() (found []Finding) {
	for _, f := range r.from[r.target].New {
		was := r.base.File(f.Path)
		if f.Guest || was == nil || !f.Doc().Changelog {
			continue
		}
		if at, release, ok := changelog.Shipped(was.Doc().Text, f.Doc().Text); ok {
			found = append(found, Finding{Finding: linter.Finding{
				Rule: RuleShippedRelease, Severity: specgraph.Warning, ID: f.Path, Location: f.Doc().Locate(at),
				Message: fmt.Sprintf("this bullet is new, but %s has already released %s", r.names[r.target], release),
				Cure:    "move it under Unreleased, unless that release had it",
			}})
		}
	}
	return found
}
