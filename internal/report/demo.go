package report

import (
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check/advice"
	"ah/internal/feature/demo"
	"ah/internal/infra/program"
)

// Demo is the outcome of `ah demo`.
func Demo(t *demo.Tour) Outcome {
	checked, applied := Check(t.Check), Applied(t.Apply)
	checkCommand := aherr.Command("ah", "merge", "check", demo.Feature)
	hints := slices.Concat(t.Setup, []aherr.Step{{Command: checkCommand, Description: "check the merge"}})
	if checked.Failure != nil {
		for _, step := range checked.Failure.Remediation { // with a reason, so that they can be pasted
			step.Command = strings.Replace(step.Command, advice.ReasonPlaceholder, demo.Reason, 1)
			hints = append(hints, step)
		}
	}
	return Outcome{Data: t, Hints: hints, Text: func(printer *Printer) {
		p := newMergePage(printer, t.Check)
		p.Prosef("%s", heading("1. Two branches change the specs, and each is valid by itself."))
		for _, b := range t.Branches {
			p.Prosef("\n  %s: %s", Strong(b.Name), b.Subject)
			for _, path := range b.Paths {
				p.Linef("    %s", Faint(path))
			}
		}

		p.Prosef("\n%s\n", heading("2. Git merges them without a conflict, and the result is broken."))
		for _, f := range t.GitFindings {
			p.finding(f)
		}

		p.Prosef("\n%s", heading("3. ah finds that before the merge is made."))
		p.typed(checkCommand)
		checked.Text(printer)

		if len(t.Records) > 0 {
			p.Prosef("\n%s", heading("4. A person approves, here the demo's maintainer, and ah makes the merge."))
			p.typed(aherr.Command("ah", "merge", "approve", demo.Feature, "--reason", demo.Reason), aherr.Command("ah", "merge", "apply", demo.Feature))
		} else {
			p.Prosef("\n%s", heading("4. The repairs have one right answer, so ah makes the merge."))
			p.typed(aherr.Command("ah", "merge", "apply", demo.Feature))
		}
		applied.Text(printer)

		p.Prosef("\n%s\n", heading("5. This is how the specs differ from git's merge."))
		p.Diff(withoutBlobIDs(t.Diff))

		p.Prosef("\n%s", heading("Your turn."))
		p.Prosef("The repository is in the folder %s", Strong(t.Dir))
		p.Prosef("That merge is kept on the branch %s, and %s is back where it was.", Strong(demo.Landed), Strong(demo.Main))
	}}
}

func heading(text string) Styled { return Styled{"1;34", text} }

// typed prints commands as if at a prompt.
func (p *Printer) typed(commands ...string) {
	p.Linef("")
	for _, command := range commands {
		p.Linef("%s %s", Faint("$"), Strong(program.Command(command)))
	}
}

// withoutBlobIDs drops the header lines of a diff that tell a reader nothing.
func withoutBlobIDs(diff string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(diff)), func(line string) bool {
		return strings.HasPrefix(line, "index ") || strings.HasPrefix(line, "similarity index ")
	}), "")
}
