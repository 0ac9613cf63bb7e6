package report

import (
	"slices"

	"ah/internal/feature/update"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
)

// Update is the outcome of `ah merge update`.
func Update(res *update.Result) Outcome {
	failure := res.Failure()
	return Outcome{Data: res, Failure: failure, Warnings: res.Warnings, Hints: res.Steps(), Text: func(p *Printer) {
		p.Prosef("%s %s", headline("update:", failure == nil), res.Summary())
		listed := slices.Concat(res.With(update.Refused), res.With(update.Repaired), res.With(update.WouldRepair))
		if p.All {
			listed = append(listed, res.With(update.Unchanged)...)
		}
		left := res.With(update.NeedsPerson)
		if len(listed)+len(left) > 0 {
			p.Linef("")
		}
		for _, b := range listed {
			p.updated(b, res.Target)
		}
		for b := range Cut(p, left, maxLines, "", "branches") {
			p.updated(b, res.Target)
		}
		if len(res.With(update.Repaired)) > 0 {
			p.Prosef("\n%s", Faint("note: whoever works on a repaired branch must run git pull --no-rebase before they push again"))
		}
		if res.Idle > 0 {
			p.Prosef("\n%s", Faint("note: left out "+phrase.Count(res.Idle, "branch")+" with no recent commit; to check such a branch, name it"))
		}
	}}
}

func (p *Printer) updated(b update.Branch, target string) {
	colour, how := Warn, "one plain commit"
	if b.MergesTarget {
		how = "a merge of " + target
	}
	switch b.Action {
	case update.Repaired:
		colour, how = Good, "pushed "+git.Short(b.Commit)+", "+how
	case update.WouldRepair:
		how = "the repair would be " + how
	case update.Refused:
		colour, how = Bad, ""
	case update.Unchanged:
		colour, how = Good, ""
	case update.NeedsPerson:
		how = ""
	}
	p.Prosef("%s: %s: %s", Strong(b.Name), colour(string(b.Action)), b.Reason)
	if how != "" {
		p.Prosef("  %s", Faint(how))
	}
}
