package report

import (
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/apply"
	"ah/internal/feature/check/advice"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
	"ah/merge"
	"ah/specgraph"
)

// Applied is the outcome of `ah merge apply`.
func Applied(l *apply.Landing) Outcome {
	o := Outcome{Data: l, Failure: l.Failure, Warnings: l.Warnings, Text: func(p *Printer) {
		newMergePage(p, l.Result).landing(l)
	}}
	switch l.Action {
	case apply.Previewed:
		o.Hints = advice.ApplySteps(l.Result)
	case apply.Staged:
		o.Hints = []aherr.Step{{Command: "git commit", Description: "commit it; the message is ready"}}
		if l.Config.Approval.RequireSignature && len(l.Reviews) > 0 {
			o.Hints[0].Command += " -S" // or the approval would not count
		}
	case apply.Refused, apply.Unchanged, apply.Committed:
	}
	return WithResolutions(o, l.Names, l.Summary)
}

func (p mergePage) landing(l *apply.Landing) {
	switch l.Action {
	case apply.Refused:
		p.verdict()
		p.reasons()
		p.Linef("\n%s", Strong("Nothing was applied."))
		return
	case apply.Unchanged:
		p.Prosef("%s nothing to do: the merge of %s is already done and needs no repair", Good("merged:"), p.sides())
	case apply.Previewed:
		p.Prosef("%s nothing was changed; the merge of %s can be applied", Strong("dry run:"), p.sides())
		p.repairs("Repairs that would be made:", false)
		p.keepHint()
	case apply.Staged:
		p.Prosef("%s the merge of %s is staged but not yet committed", Good("merged:"), p.sides())
		p.repairs("Repairs made:", false)
	case apply.Committed:
		p.Prosef("%s %s: %s", Good("merged:"), p.sides(), committed(l))
		p.repairs("Repairs made:", false)
	}
	if !l.Compared {
		p.Prosef("%s", phrase.NotCompared)
	}
	p.mergeFindings(specgraph.Warning)
	p.notes(len(l.Repairs) > 0 || l.Verdict != merge.Merged)
	if l.Diff != "" {
		p.Linef("")
		p.Diff(l.Diff)
	}
}

func committed(l *apply.Landing) string {
	if len(l.Commits) == 0 {
		return "fast-forwarded"
	}
	ids := make([]string, len(l.Commits))
	for i, id := range l.Commits {
		ids[i] = git.Short(id)
	}
	text := "committed as " + phrase.List(ids, len(ids))
	if branch := l.Merge.Head.Branch; branch != "" {
		text += " on " + branch
	}
	return text
}

// Diff prints a unified diff, line for line and uncut.
func (p *Printer) Diff(diff string) {
	inHunk := false
	for line := range strings.Lines(diff) {
		styled := Styled{text: strings.TrimSuffix(line, "\n")}
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunk, styled.sgr = true, "36"
		case !inHunk || strings.HasPrefix(line, "diff "):
			inHunk, styled.sgr = false, "1"
		case line[0] == '+':
			styled.sgr = "32"
		case line[0] == '-':
			styled.sgr = "31"
		}
		p.Linef("%s", styled)
	}
}
