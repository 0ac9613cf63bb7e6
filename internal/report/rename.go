package report

import (
	aherr "ah/errors"
	"ah/internal/feature/specs"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
)

// Renamed is the outcome of `ah rename`.
func Renamed(r *specs.Renaming, dryRun bool) Outcome {
	var hints []aherr.Step
	if !dryRun && r.Commit == "" {
		hints = r.RecordKept()
	}
	return Outcome{Data: r, Warnings: r.Warnings, Hints: hints, Text: func(printer *Printer) {
		p := page{printer, r.FromHere}
		size := phrase.Count(len(r.Edits), "edit")
		if len(r.Moves) > 0 {
			size += " and " + phrase.Count(len(r.Moves), "move")
		}
		switch {
		case len(r.Edits)+len(r.Moves) == 0:
			p.Prosef("%s %s has that id already", Good("nothing to do:"), r.From)
		case dryRun:
			p.Prosef("%s renaming %s to %s would make %s", Strong("dry run:"), r.From, r.To, size)
		case r.Commit != "":
			p.Prosef("%s %s to %s, with %s, committed as %s", Good("renamed:"), r.From, r.To, size, git.Short(r.Commit))
		default:
			p.Prosef("%s %s to %s, with %s, not yet committed", Good("renamed:"), r.From, r.To, size)
		}
		for e := range Cut(printer, r.Edits, maxLines, "  ", "edits") {
			p.Prosef("  %s: %s -> %s", p.place(e.Location), e.From, e.To)
		}
		for m := range Cut(printer, r.Moves, maxLines, "  ", "moves") {
			p.Prosef("  %s: moves to %s", Strong(p.fromHere(m.From)), p.fromHere(m.To))
		}
		p.kept(r.Kept)
		for f := range Cut(printer, r.Findings, maxLintFindings, "\n", "doubtful citations") {
			p.Linef("")
			p.finding(f)
			p.hint(f)
		}
	}}
}
