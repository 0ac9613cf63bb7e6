package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ah/internal/feature/check"
	"ah/internal/feature/probe"
	"ah/internal/infra/git"
	"ah/merge"
)

// Probe is the outcome of `ah merge probe`.
func Probe(res *probe.Result) Outcome {
	failure := res.Failure()
	return Outcome{Data: res, Failure: failure, Warnings: res.Warnings, Text: func(p *Printer) {
		p.Prosef("%s %s", headline("probe:", !slices.ContainsFunc(res.Pairs, didNotPass)), res.Summary())
		p.matrix(res)
		p.reasons(res.Pairs)
		if res.Recheck != nil {
			p.recheck(res)
		}
	}}
}

func didNotPass(pair probe.Pair) bool { return pair.Verdict != merge.Merged }

// A cell is how the matrix shows a verdict.
type cell struct {
	verdict merge.Verdict
	sign    string
}

// cells are most serious first.
var cells = []cell{
	{merge.Failed, "F"},
	{merge.Conflicted, "C"},
	{merge.NeedsReview, "R"},
	{merge.NeedsApply, "A"},
	{check.Unavailable, "?"},
	{merge.Merged, "."},
}

func severity(v merge.Verdict) int {
	return slices.IndexFunc(cells, func(c cell) bool { return c.verdict == v })
}

// matrix prints the lower triangle: a row for each branch, and in it a sign for
// each one before. A row ends with its name, so no name widens the others.
func (p *Printer) matrix(res *probe.Result) {
	if len(res.Pairs) == 0 {
		return
	}
	verdicts := map[[2]string]merge.Verdict{}
	for _, pair := range res.Pairs {
		verdicts[[2]string{pair.A, pair.B}] = pair.Verdict
	}
	p.Linef("")
	for row, b := range res.Branches {
		var line []any
		for _, a := range res.Branches[:row] {
			sign := Faint(" ")
			if v, ok := verdicts[[2]string{a, b}]; ok {
				sign = inColourOf(v, cells[severity(v)].sign)
			}
			line = append(line, sign)
		}
		p.Linef("  "+strings.Repeat("%s  ", row)+"%s", append(line, Strong(b))...)
	}
	var legend []string
	for _, c := range cells {
		if slices.ContainsFunc(res.Pairs, func(pair probe.Pair) bool { return pair.Verdict == c.verdict }) {
			legend = append(legend, fmt.Sprint(c.sign, " ", c.verdict))
		}
	}
	p.Linef("\n  %s", Faint(strings.Join(legend, "   ")))
}

func (p *Printer) reasons(pairs []probe.Pair) {
	const maxPairs = 20
	failed := slices.DeleteFunc(slices.Clone(pairs), func(pair probe.Pair) bool { return !didNotPass(pair) })
	slices.SortStableFunc(failed, func(a, b probe.Pair) int { return cmp.Compare(severity(a.Verdict), severity(b.Verdict)) })
	if len(failed) > 0 {
		p.Linef("")
	}
	for pair := range Cut(p, failed, maxPairs, "", "pairs") {
		p.Prosef("%s + %s: %s: %s", Strong(pair.A), Strong(pair.B), inColourOf(pair.Verdict, string(pair.Verdict)), pair.Reason)
	}
}

func (p *Printer) recheck(res *probe.Result) {
	p.Prosef("\n%s %s", headline("recheck:", res.Recheck.Status == probe.Reproduced), res.RecheckSummary())
	var lines []string
	for i, was := range res.Recheck.Pairs {
		switch now := res.Pairs[i]; was.Status {
		case probe.TreeDiffers, probe.ConfigChanged:
			lines = append(lines, fmt.Sprintf("%s + %s: the tree was %s, and is %s", was.A, was.B, git.Short(was.SavedTree), git.Short(now.Tree)))
		case probe.VerdictDiffers, probe.NotCompared:
			lines = append(lines, fmt.Sprintf("%s + %s: the verdict was %s, and is %s", was.A, was.B, was.SavedVerdict, now.Verdict))
		case probe.Reproduced:
		}
	}
	for line := range Cut(p, lines, maxLines, "  ", "pairs") {
		p.Prosef("  %s", line)
	}
}
