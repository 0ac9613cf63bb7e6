package openspec_test

import (
	"strings"
	"testing"

	"ah/linter"
	"ah/specgraph"
	"ah/specgraph/internal/formattest"
)

const (
	fares = "openspec/specs/fares/spec.md"
	delta = "openspec/changes/c/specs/fares/spec.md"
)

var tree = formattest.Files{fares: "# fares Specification\n## Purpose\nFares.\n## Requirements\n" +
	"### Requirement: Refunds\nRepay.\n#### Scenario: In time\nAsked.\n```\n### Requirement: Example\n```\n### Requirement: Day passes \nSell.\n"}

func TestNodes(t *testing.T) {
	g := formattest.Read(t, tree)
	formattest.Equal(t, strings.Join(g.Nodes(fares, "capability", "requirement", "scenario"), "; "),
		"openspec/specs/fares; openspec/specs/fares:Refunds; openspec/specs/fares:Refunds/In time; openspec/specs/fares:Day passes")
	formattest.Equal(t, g.Content("openspec/specs/fares:Day passes"), "Sell.")
	formattest.Equal(t, g.Node("openspec/specs/fares:Refunds/In time").Major().ID(), "openspec/specs/fares:Refunds")
}

func TestTheKindOfBulletIsNoContent(t *testing.T) {
	content := func(steps string) []specgraph.Value {
		return formattest.Read(t, tree.With(fares, tree[fares]+steps)).Node("openspec/specs/fares:Day passes").Content(specgraph.LinkRef.Text)
	}
	formattest.Equal(t, content("* a * b\n  + c\n"), []specgraph.Value{{Field: "text", Text: "Sell. - a * b - c"}})
}

var deltas = map[string]string{
	"## MODIFIED Requirements\n### Requirement: Refunds\n#### Scenario: A": "Refunds -> Refunds [modifies]",
	"## MODIFIED Requirements\n### Requirement: Gone":                      "Gone -> Gone [missing warning, modifies]",
	"## Added requirements\n### Requirement: New":                          "New -> New [adds, missing]",
	"## REMOVED Requirements\n- `### Requirement: Refunds`":                "Refunds -> Refunds [removes]",
	"## REMOVED Requirements\n### Requirement: Refunds\nRequirement: x":    "Refunds -> Refunds [removes]",
	"## MODIFIED\u00a0Requirements\n### REQUIREMENT: Day\u00a0passes":      "Day\u00a0passes -> Day passes [modifies]",
	"## REMOVED Requirements\n- `### requirement: Refunds`":                "Refunds -> Refunds [removes]",
	"## Notes\n### Requirement: Refunds":                                   "",
	"## RENAMED Requirements\n- FROM: `### Requirement: Refunds`\n- TO: `### Requirement: New`\n## MODIFIED Requirements\n### Requirement: New": "" +
		"Refunds -> Refunds [renames]; New -> New [missing, renames_to]; New -> New [missing, modifies]",
}

func TestDeltas(t *testing.T) {
	for text, want := range deltas {
		g := formattest.Read(t, tree.With(delta, text))
		if want != "" {
			want = strings.TrimPrefix(strings.Split(text, "\n")[0], "## ") + " -> openspec/specs/fares; " + want
		}
		formattest.Equal(t, strings.ReplaceAll(strings.Join(g.Links(delta), "; "), "openspec/specs/fares:", ""), want)
		for _, e := range g.Edges(g.File(delta)) {
			formattest.Equal(t, e.From.Node().Type.Kind, "delta")
		}
	}
}

func TestRenameReachesOpenChangesOnly(t *testing.T) {
	const (
		text     = "## MODIFIED Requirements\r\n### Requirement: Refunds\r\n## RENAMED Requirements\r\n- FROM: `### Requirement: Refunds`\r\n"
		archived = "openspec/changes/archive/2024-01-31-c/specs/fares/spec.md"
	)
	files := tree.With(delta, text).With(archived, text)
	g := formattest.Read(t, files)
	got, err := g.Rename("openspec/specs/fares:Refunds", "openspec/specs/fares:Returns")
	if err != nil {
		t.Fatal(err)
	}
	renamed := strings.NewReplacer("Refunds", "Returns").Replace
	formattest.Equal(t, got, files.With(fares, renamed(tree[fares])).With(delta, renamed(text)))

	if got, err = g.Rename("openspec/specs/fares", "openspec/specs/prices"); err != nil {
		t.Fatal(err)
	}
	formattest.Equal(t, got, formattest.Files{
		"openspec/specs/prices/spec.md": tree[fares], "openspec/changes/c/specs/prices/spec.md": text, archived: text,
	})
	for from, to := range map[string]string{"openspec/specs/fares": "prices", "openspec/specs/fares:Refunds": "Returns"} {
		if _, err := g.Rename(from, to); err == nil || !strings.Contains(err.Error(), "is not an id for") {
			t.Errorf("rename to %s: got %v", to, err)
		}
	}
}

func FuzzDelta(f *testing.F) {
	for text := range deltas {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		files := tree.With(delta, text).With("openspec/specs/other/spec.md", text)
		there, err := formattest.Read(t, files).Rename("openspec/specs/fares:Refunds", "openspec/specs/fares:Q")
		if err != nil || strings.Contains(text, "Q") {
			return
		}
		back, err := formattest.Read(t, there).Rename("openspec/specs/fares:Q", "openspec/specs/fares:Refunds")
		if err != nil {
			t.Fatal(err)
		}
		formattest.Equal(t, back, files)
	})
}

func TestWhatWouldNotArchive(t *testing.T) {
	const (
		added    = "## ADDED Requirements\n### Requirement: "
		modified = "## MODIFIED Requirements\n### Requirement: "
		removed  = "## REMOVED Requirements\n### Requirement: "
	)
	renamed := func(from, to string) string {
		return "## RENAMED Requirements\n- FROM: `### Requirement: " + from + "`\n- TO: `### Requirement: " + to + "`\n"
	}
	for text, want := range map[string]string{
		added + "Gifts\n":                                           "",
		added + "Day passes\nSell.\n":                               "",
		added + "Day passes\nGive.\n":                               `fares already has the requirement "Day passes"`,
		added + "day  Passes\nSell.\n":                              `fares already has the requirement "Day passes"`,
		renamed("Refunds", "REFUNDS"):                               "",
		renamed("Gone", "Refunds"):                                  "",
		renamed("Refunds", "Day Passes"):                            `fares already has the requirement "Day passes"`,
		renamed("Refunds", "Returns") + added + "Refunds\n":         "",
		renamed("Refunds", "Returns") + added + "returns\n":         `it also names "Returns" on line 3`,
		renamed("Refunds", "Returns") + modified + "Returns\n":      `it would drop the scenario "In time" of Returns`,
		renamed("Day passes", "Passes") + modified + "Day passes\n": `it also names "Day passes" on line 2`,
		modified + "Refunds\n#### Scenario: In time\n":              "",
		modified + "Refunds\n#### Scenario: Late\n":                 `it would drop the scenario "In time" of Refunds`,
		modified + "Day  passes\n":                                  `the spec writes "Day passes", with other spacing`,
		modified + "Day passes\n" + removed + "Day passes\n":        `it also names "Day passes" on line 2`,
	} {
		var got []string
		for _, f := range linter.Lint(formattest.Read(t, tree.With(delta, text)).Graph, linter.Options{}) {
			if f.Rule == linter.ChangeApplies.Name {
				got = append(got, strings.TrimPrefix(f.Message, "the change c would not archive: "))
			}
		}
		formattest.Equal(t, text+strings.Join(got, "; "), text+want)
	}
}
