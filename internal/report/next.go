package report

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"ah/internal/feature/specs"
)

// Next is the outcome of `ah next`.
func Next(next *specs.Next) Outcome {
	return Outcome{Data: next, Warnings: next.Warnings, Text: func(p *Printer) {
		p.Linef("%s", next.Text)
		if p.All {
			p.claims(next)
			p.reserved(next)
		}
	}}
}

func (p *Printer) claims(next *specs.Next) {
	if len(next.Claims) == 0 {
		p.Linef("\n%s", Faint("No branch has taken a number."))
		return
	}
	rows := [][4]string{{"number", "branch", "path"}}
	for _, c := range next.Claims {
		// A branch and its pushed copy are one claim to a reader.
		if slices.ContainsFunc(next.Claims, func(local specs.Claim) bool {
			return c.Branch == "origin/"+local.Branch && c.Path == local.Path && c.Number == local.Number && local.Worktree == ""
		}) {
			continue
		}
		row := [4]string{c.Text, c.Branch, next.FromHere(c.Path)}
		if c.Worktree != "" {
			row[1] += " (uncommitted)"
		}
		if c.Clash {
			row[3] = "clash"
		}
		rows = append(rows, row)
	}
	cells := func(text string) int { return runewidth.StringWidth(Escape(text)) }
	var widths [3]int
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], cells(row[i]))
		}
	}
	p.Linef("")
	for n, row := range rows {
		var line strings.Builder
		for i, width := range widths {
			line.WriteString(row[i] + strings.Repeat(" ", width-cells(row[i])+2))
		}
		switch text := line.String(); {
		case n == 0:
			p.Linef("%s", Faint(strings.TrimRight(text, " ")))
		case row[3] == "":
			p.Linef("%s", strings.TrimRight(text, " "))
		default:
			p.Linef("%s%s", text, Bad(row[3]))
		}
	}
}

func (p *Printer) reserved(next *specs.Next) {
	for i, r := range next.Reserved {
		if i == 0 {
			p.Linef("")
		}
		p.Linef("%s is reserved by %s:%d", r.Text, next.FromHere(r.Path), r.Line)
	}
}
