package format

import (
	"html"
	"strings"
	"testing"

	"ah/internal/testutil/gittest"
	"ah/merge"
)

func TestALabelKeepsTheNumber(t *testing.T) {
	for want, n := range map[string]merge.Node{
		"0130 Sign every chart tha…": {ID: "docs/adr/0130-sign", Number: "0130", Title: "Sign every chart that we publish"},
		"0130 Sign":                  {ID: "docs/adr/0130-sign", Number: "0130", Title: "Sign"},
		"002-hold…-queue/spec#FR-1":  {ID: "product/specs/002-holds-and-the-waiting-queue/spec#FR-1"},
		"specs/loan.term":            {ID: "specs/loan.term"},
	} {
		if got := label(n, len([]rune(want))); got != want {
			t.Errorf("the label of %s is %q, want %q", n.ID, got, want)
		}
	}
}

func TestOnlyTheChangesBehindAnOverlapAreShown(t *testing.T) {
	const fines, loans = "doc/adr/0002-fines.md", "doc/adr/0001-loans.md"
	record := func(first, second string) string {
		return "# ADR-0002: Charge late fines\n\n## Context\n\n" + first + "\n\n## Decision\n\nWe charge.\n\n## Consequences\n\n" + second + "\n"
	}
	r := checked(t, "topic",
		gittest.Files{fines: record("Old.", "Old."), loans: "# 1. Loans\n"},
		gittest.Files{fines: record("From main.", "Old."), loans: "# 1. Loans\n\nUnrelated work.\n"},
		gittest.Files{fines: record("Old.", "From the branch.")})
	for _, as := range []Renderer{Markdown, HTML} {
		text := html.UnescapeString(render(t, as, r))
		contains(t, text, "0002 Charge late fines", "+From main.", "+From the branch.")
		if strings.Contains(text, "Unrelated work") || strings.Contains(text, "0001") {
			t.Errorf("it shows main's other change:\n%s", text)
		}
	}
}
