package report

import (
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/specs"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/merge"
)

// Fixed is the outcome of `ah lint --fix`: the repairs, and then that of a lint of
// what they leave.
func Fixed(fix *specs.Fix, dryRun bool) Outcome {
	o := linted(fix.After, fix.Findings)
	o.Data = fix
	var steps []aherr.Step
	if dryRun && len(fix.Repairs) > 0 {
		steps = append(steps, aherr.Step{Command: fix.Command(), Description: "make these repairs"})
	}
	if !dryRun && fix.Commit == "" {
		steps = append(steps, fix.ToRecord...)
	}
	if len(fix.Undecided) > 0 {
		steps = append(steps, chooseStep(fix.After, fix.Undecided[0]))
	}
	if o.Failure != nil {
		o.Failure.Remediation = append(steps, o.Failure.Remediation...)
	} else {
		o.Hints = steps
	}
	findings := o.Text
	o.Text = func(printer *Printer) {
		p := page{printer, fix.FromHere}
		p.fixed(fix, dryRun)
		p.kept(fix.Kept)
		p.Linef("")
		// Once the numbers differ, no later run can list the doubtful citations.
		printer.All = printer.All || !dryRun && slices.ContainsFunc(fix.Findings, func(f linter.Finding) bool { return f.Rule == merge.RuleDoubtfulCitation })
		findings(printer)
	}
	return o
}

// chooseStep returns the step in which a person says which of some entries moves.
func chooseStep(tree *specs.Tree, u specs.Undecided) aherr.Step {
	var ids []string
	for _, n := range u.Entries {
		ids = append(ids, n.ID())
	}
	return aherr.Step{
		Command:     tree.Command("lint", "--fix", "--number", "ID=N"),
		Description: "ID is the entry that came later (" + strings.Join(slices.Compact(ids), " or ") + "), and N is a free number", Human: true,
	}
}

func (p page) fixed(fix *specs.Fix, dryRun bool) {
	size := phrase.Count(len(fix.Repairs), "repair")
	switch {
	case len(fix.Repairs) == 0 && len(fix.Findings) > 0:
		p.Prosef("%s --fix has no sure repair for what follows", Strong("nothing was repaired:"))
	case len(fix.Repairs) == 0:
		p.Prosef("%s", Strong("nothing to repair"))
	case dryRun:
		p.Diff(fix.Diff)
		p.Prosef("\n%s this would make %s", Strong("dry run:"), size)
		return
	case fix.Commit != "":
		p.Prosef("%s %s, committed as %s", Good("fixed:"), size, git.Short(fix.Commit))
	default:
		p.Prosef("%s %s, not yet committed", Good("fixed:"), size)
	}
	links := slices.IndexFunc(fix.Repairs, func(r merge.Repair) bool { return r.Citation })
	for r := range Cut(p.Printer, fix.Repairs, max(links, 0)+maxLines, "  ", "repairs") {
		p.Prosef("  %s: %s -> %s", p.place(r.Location), r.From, r.To)
	}
}

// fixStep returns the step that repairs findings, if any of them may be repairable.
func fixStep(tree *specs.Tree, findings []linter.Finding) []aherr.Step {
	if tree.Rev() != "" || !slices.ContainsFunc(findings, tree.MayFix) {
		return nil
	}
	return []aherr.Step{{Command: tree.Command("lint", "--fix"), Description: "repair the duplicate numbers and broken links that git's history explains"}}
}
