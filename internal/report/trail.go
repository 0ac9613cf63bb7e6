package report

import (
	"strings"

	"ah/internal/feature/trail"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
)

// Trail is the outcome of `ah merge report`.
func Trail(t *trail.Trail) Outcome {
	return Outcome{Data: t, Warnings: t.Warnings, Text: func(p *Printer) {
		about := ""
		if t.ID != "" {
			about = " about " + t.ID
		}
		p.Prosef("%s %s%s on record", Strong("report:"), phrase.Count(len(t.Entries), "decision"), about)
		const maxEntries = 50
		commit := ""
		for e := range Cut(p, t.Entries, maxEntries, "\n", "decisions") {
			if e.Commit != commit {
				commit = e.Commit
				p.Prosef("\n%s %s", Strong(git.Short(commit)), e.Subject)
			}
			p.decision(e)
		}
	}}
}

func (p *Printer) decision(e trail.Entry) {
	by := Faint("(" + e.Who + ", " + day(e.When) + ")")
	switch e.Kind {
	case trail.Approval:
		p.Prosef("  %s %s %s", Good("approved"), p.list(e.IDs), by)
		for line := range strings.Lines(e.Reason) {
			p.Prosef("    | %s", strings.TrimRight(line, "\r\n"))
		}
	case trail.Damaged:
		p.Prosef("  %s %s %s", Bad("damaged:"), e.Detail, by)
	case trail.Landing:
		p.Prosef("  landed with the approval of %s %s", e.Detail, Faint("("+day(e.When)+")"))
	case trail.Rename:
		p.Prosef("  renamed %s to %s %s", e.From, e.To, by)
	case trail.Replay:
		p.Prosef("  updated links from %s to %s %s", e.From, e.To, by)
	case trail.Renumber:
		p.Prosef("  renumbered %s to %s %s", e.From, e.To, by)
	case trail.Resolution:
		p.Prosef("  resolved by %s %s", e.Detail, by)
	case trail.Verification:
		p.Prosef("  checked by %s %s", e.Detail, by)
	}
	if e.Removed {
		p.Prosef("    %s", Warn("this record was later removed or rewritten"))
	}
}
