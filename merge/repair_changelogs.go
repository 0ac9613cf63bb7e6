package merge

import (
	"fmt"
	"slices"

	"ah/linter"
	"ah/merge/internal/changelog"
	"ah/specgraph"
)

// A changelogFile is a file whose revision counter or unreleased bullets a merge
// may have got wrong.
type changelogFile struct {
	path  string
	texts changelog.Texts
}

// repairChangelogs fixes, in the files that both sides changed, the faults that
// leave no duplicate to see. A prior merge may have left some, too.
func repairChangelogs(r *result, prior []*Report) (out repaired) {
	var files []changelogFile
	for _, report := range prior {
		files = append(files, report.unfinished.changelogs...)
	}
	for _, base := range r.tips[r.target].Old {
		if base.Guest || !r.tips[r.incoming()].Differs(base) {
			continue
		}
		target, incoming := r.tips[r.target].Forward(base.Root()), r.tips[r.incoming()].Forward(base.Root())
		if merged := r.from[r.target].Forward(target); merged.Valid() && incoming.Valid() {
			texts := changelog.Texts{Base: base.Doc().Text, Target: target.File.Doc().Text, Incoming: incoming.File.Doc().Text}
			files = append(files, changelogFile{merged.File.Path, texts})
		}
	}
	g := r.graph
	for _, file := range files {
		for _, kind := range []RepairKind{Renumber, Unrelease} {
			if f := g.File(file.path); f != nil && !r.conflicts.has(f.Path) {
				g = out.fixChangelog(g, r.reader, file, kind)
			}
		}
	}
	if out.result = r.with(g, nil); r.forkless {
		out.findings = out.shippedBullets()
	}
	return out
}

// fixChangelog returns g with one kind of fault fixed in a file, if it has that fault.
func (out *repaired) fixChangelog(g *specgraph.Graph, reader specgraph.Reader, file changelogFile, kind RepairKind) *specgraph.Graph {
	f, find, texts := g.File(file.path), changelog.Revision, file.texts
	if kind == Unrelease {
		find = changelog.Unreleased
	}
	texts.Result = f.Doc().Text
	fix, ok := find(texts)
	if !ok {
		return g
	}
	text, err := specgraph.Splice(texts.Result, fix.Edits)
	if err != nil {
		out.obstacle = obstacleIn(f.Path, "%s: %w", f.Path, err)
		return g
	}
	out.repairs = append(out.repairs, Repair{Kind: kind, Location: f.Doc().Locate(fix.At), From: fix.From, To: fix.To})
	if !slices.Contains(out.unfinished.changelogs, file) {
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
