package page_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"ah/specgraph"
	"ah/specgraph/internal/formattest"
)

const (
	ferry = "doc/adr/0003-ferry.md"
	guide = "doc/guide.md"
)

var tree = formattest.Files{
	ferry:                 "# 3. Ferry\n\n## Decision\n\nWe buy one.\n",
	"doc/tide table.md":   "# Tides\n\n## Höhe\n",
	"doc/route.svg":       "<svg/>",
	"specs/002-x/spec.md": "# Feature Specification: x\n",
}

func TestAnchors(t *testing.T) {
	for heading, want := range map[string]string{
		"# Fish &amp; Chips ##":       "fish--chips",
		"# Boats {#fleet}":            "boats-fleet fleet",
		"# Boats {#fleet .wide}":      "boats-fleet-wide fleet",
		"<a name=old></a><a id=new/>": "old new",
		"Boats\n=====":                "boats",
		"# A\n# A\n# A-1\n# A":        "a a-1 a-1-1 a-2",
		`Text <a name="Here"></a>`:    "Here",
		"```\n# No\n```":              "",
	} {
		got := formattest.Read(t, tree.With(guide, heading+"\n")).Nodes(guide, "heading")
		formattest.Equal(t, strings.ReplaceAll(strings.Join(got, " "), guide+"#", ""), want)
	}
}

// The table holds what github-slugger makes of each heading's text, once rendered.
// testdata/slugs.mjs writes it.
func TestAnchorsAreGitHubs(t *testing.T) {
	data, err := os.ReadFile("testdata/slugs.json")
	if err != nil {
		t.Fatal(err)
	}
	var slugs map[string]string
	if err := json.Unmarshal(data, &slugs); err != nil || len(slugs) == 0 {
		t.Fatalf("no headings: %v", err)
	}
	for heading, want := range slugs {
		got := formattest.Read(t, tree.With(guide, "## "+heading+"\n\n[plan]: route.svg\n")).Nodes(guide, "heading")
		if want = guide + "#" + want; got[0] != want {
			t.Errorf("## %s: got %q, want %q", heading, got[0], want)
		}
	}
}

func TestARetitledHeadingKeepsItsContent(t *testing.T) {
	before := formattest.Read(t, tree.With(guide, "Boats\n---\nThey sail.\n### Small\nRow.\n"))
	after := formattest.Read(t, tree.With(guide, "## Ships\nThey sail.\n### Small\nDrift.\n"))
	formattest.Equal(t, before.Content(guide+"#boats"), "They sail.")
	formattest.Equal(t, after.Content(guide+"#ships"), "They sail.")
}

var links = map[string]string{
	`[a](adr/0003-ferry.md "Title")`:                 "adr/0003-ferry.md -> doc/adr/0003-ferry",
	"[a\nb](./adr/0003-ferry.md#Decision)":           "./adr/0003-ferry.md#Decision -> doc/adr/0003-ferry#decision",
	"[a](/doc/adr/0003-ferry.md#L3)":                 "/doc/adr/0003-ferry.md#L3 -> doc/adr/0003-ferry",
	"[a](adr/0003-ferry)":                            "adr/0003-ferry -> doc/adr/0003-ferry",
	"[a](tide%20table.md#h%C3%B6he)":                 "tide%20table.md#h%C3%B6he -> doc/tide table.md#höhe",
	"[a](<tide table.md>)":                           "tide table.md -> doc/tide table.md",
	"[a]: route.svg 'Title'":                         "route.svg -> doc/route.svg",
	`<img alt="a" width=3 src='route.svg'>`:          "route.svg -> doc/route.svg",
	"[![a](route.svg)](#top)":                        "route.svg -> doc/route.svg; #top -> doc/guide.md",
	"[a](../specs/002-x/)":                           "../specs/002-x/ -> specs/002-x",
	"[a](../specs/002-x/contracts/)":                 "../specs/002-x/contracts/ -> specs/002-x",
	"[a](../specs/002-x/plan.md)":                    "../specs/002-x/plan.md -> specs/002-x/plan.md [missing warning]",
	"[a](adr/0009-gone.md)":                          "adr/0009-gone.md -> doc/adr/0009-gone.md [missing error]",
	"[a](adr/0003-ferry.md#gone)":                    "adr/0003-ferry.md#gone -> doc/adr/0003-ferry.md#gone [missing error]",
	"`` ` `` [a](route.svg) `":                       "route.svg -> doc/route.svg",
	"[a](gone.png) [b](https://example.com/a.md)":    "",
	"`[a](route.svg)` \\[a](route.svg)":              "",
	"x <!-- [a](route.svg) -->\n```\n[a](route.svg)": "",
	"[^1]: route.svg\n\n[a](../../route.svg)":        "",
}

func TestLinks(t *testing.T) {
	for text, want := range links {
		formattest.Equal(t, text+": "+strings.Join(formattest.Read(t, tree.With(guide, text+"\n")).Links(guide), "; "), text+": "+want)
	}
}

func TestLinksFollowAMove(t *testing.T) {
	for _, c := range []struct{ from, to, text, want string }{
		{ferry, "doc/adr/0004-boat.md", "[3. Ferry](./adr/0003-ferry.md#decision)", "[4. Ferry](./adr/0004-boat.md#decision)"},
		{ferry, "doc/adr/0012-ferry.md", "[ADR-003, 3 May](adr/0003-ferry.md#gone)", "[ADR-012, 3 May](adr/0012-ferry.md#gone)"},
		{ferry, "doc/adr/0004-ferry.md", "[FR-0003](adr/0003-ferry)", "[FR-0003](adr/0004-ferry)"},
		{ferry, "doc/adr/0004-ferry.md", "| 0003 | [Ferry](adr/0003-ferry.md) | 3 |", "| 0004 | [Ferry](adr/0004-ferry.md) | 3 |"},
		{ferry, "doc/adr/old/0003-ferry.md", "[`adr/0003-ferry.md`](./adr/0003-ferry.md)", "[`adr/old/0003-ferry.md`](./adr/old/0003-ferry.md)"},
		{"doc/route.svg", "img/a map.svg", "![route](route.svg) [route.svg](/doc/route.svg?raw)", "![route](../img/a%20map.svg) [a%20map.svg](/img/a%20map.svg?raw)"},
		{"doc/route.svg", "doc/a map.svg", `[a](<route.svg>) <a href="../doc/route.svg">`, `[a](<a map.svg>) <a href="../doc/a map.svg">`},
		{guide, "guide.md", "# T\n[a](./route.svg) [b](#t) [c](/doc/route.svg)", "# T\n[a](./doc/route.svg) [b](#t) [c](/doc/route.svg)"},
	} {
		g := formattest.Read(t, tree.With(guide, c.text))
		got, err := g.Move(g.File(c.from).Root(), specgraph.Move{Paths: map[string]string{c.from: c.to}})
		if err != nil {
			t.Fatal(err)
		}
		formattest.Equal(t, got[guide]+got["guide.md"], c.want)
	}
}

func TestLinksFollowARetitling(t *testing.T) {
	g := formattest.Read(t, tree.With(guide, "[why](adr/0003-ferry.md#decision)"))
	heading := g.Node("doc/adr/0003-ferry#decision")
	got, err := g.Move(heading, specgraph.Move{Edits: []specgraph.Edit{{Span: heading.Node().NameAt, Text: "What we chose"}}})
	if err != nil {
		t.Fatal(err)
	}
	formattest.Equal(t, got[guide], "[why](adr/0003-ferry.md#what-we-chose)")
}

func FuzzPage(f *testing.F) {
	for text := range links {
		f.Add("# A _b_\n" + text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		formattest.RoundTrip(t, tree.With(guide, text), "doc/adr/0003-ferry", "doc/adr/0007-ferry", 7)
	})
}
