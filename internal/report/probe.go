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
// each one before that it was paired with. A row ends with its name, so no name
// widens the others.
func (p *Printer) matrix(res *probe.Result) {
	if len(res.Pairs) == 0 {
		return
	}
	pairs := map[[2]string]probe.Pair{}
	for _, pair := range res.Pairs {
		pairs[[2]string{pair.A, pair.B}] = pair
	}
	p.Linef("")
	for row, b := range res.Branches {
		var line []any
		for _, a := range res.Branches[:row] {
			if pair, ok := pairs[[2]string{a, b}]; ok {
				line = append(line, sign(pair))
			}
		}
		p.Linef("  "+strings.Repeat("%s ", len(line))+"%s", append(line, Strong(b))...)
	}
	var legend []string
	for _, c := range cells {
		if slices.ContainsFunc(res.Pairs, func(pair probe.Pair) bool { return pair.Verdict == c.verdict }) {
			legend = append(legend, fmt.Sprint(c.sign, " ", c.verdict))
		}
	}
	if slices.ContainsFunc(res.Pairs, hasClash) {
		legend = append(legend, "! a number taken twice")
	}
	p.Linef("\n  %s", Faint(strings.Join(legend, "   ")))
}

func hasClash(pair probe.Pair) bool { return len(pair.Clashes) > 0 }

// sign returns a pair's two characters in the matrix.
func sign(pair probe.Pair) Styled {
	mark := " "
	if hasClash(pair) {
		mark = "!"
	}
	return inColourOf(pair.Verdict, cells[severity(pair.Verdict)].sign+mark)
}

// reasons lists the pairs with a clash first, or conflicts in source code would bury them.
func (p *Printer) reasons(pairs []probe.Pair) {
	const maxPairs, maxClashes = 20, 3
	failed := slices.DeleteFunc(slices.Clone(pairs), func(pair probe.Pair) bool { return !didNotPass(pair) && !hasClash(pair) })
	slices.SortStableFunc(failed, func(a, b probe.Pair) int {
		return cmp.Or(cmp.Compare(min(len(b.Clashes), 1), min(len(a.Clashes), 1)), cmp.Compare(severity(a.Verdict), severity(b.Verdict)))
	})
	if len(failed) > 0 {
		p.Linef("")
	}
	for pair := range Cut(p, failed, maxPairs, "", "pairs") {
		p.Prosef("%s + %s: %s: %s", Strong(pair.A), Strong(pair.B), inColourOf(pair.Verdict, string(pair.Verdict)), pair.Reason)
		for clash := range Cut(p, pair.Clashes, maxClashes, "  ", "clashes") {
			if clash.A == clash.B {
				p.Prosef("  both added %s", clash.A)
			} else {
				p.Prosef("  %s and %s both have the number %d", clash.A, clash.B, clash.Number)
			}
		}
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
