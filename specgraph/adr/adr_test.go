package adr_test

import (
	"strings"
	"testing"

	"ah/specgraph/internal/formattest"
)

const ferry = "doc/adr/0003-ferry.md"

var tree = formattest.Files{
	"doc/adr/0001-harbour.md": "# 1. Harbour\n",
	"doc/adr/0002-tickets.md": "# 2. Tickets\n",
	ferry:                     "# 3. Ferry\n",
}

func TestRecords(t *testing.T) {
	const body = "# Title\n\n## Status\n\nAccepted\n"
	for _, c := range []struct{ file, text, want string }{
		{"0009-a.md", body, "0009-a = 9 of doc/adr"},
		{"ADR-027-a.md", body, "ADR-027-a = 27 of doc/adr"},
		{"DR-027.md", body, "DR-027 = 27 of doc/adr/DR"},
		{"ui/0001-a.md", body, "ui/0001-a = 1 of doc/adr/ui"},
		{"0009-email-template.md", body, "0009-email-template = 9 of doc/adr"},
		{"0000-use-madr.md", body, "0000-use-madr"},
		{"20240131-a.md", body, "20240131-a"},
		{"2024-01-31-a.md", body, "2024-01-31-a"},
		{"0000-template.md", body, ""},
		{"README.md", body, ""},
		{"0003-ferry.fr.md", body, ""},
		{"0003-route.svg", "<svg/>", ""},
		{"0003-ferry/0001-notes.md", body, ""},
		{"0009-a.md", "# Moved\n\nThis moved to [10](0010-a.md).\n", ""},
		{"0009-a.md", "This record was renumbered to ADR-0010.\n", ""},
		{"0009-a.md", "# 9. Van\n\nWe moved to vans, and removed [it](0001-harbour.md).\n", "0009-a = 9 of doc/adr"},
		{"phase-1/0001-a.md", body, "phase-1/0001-a = 1 of doc/adr/phase-1"},
		{"2024-q1/0001-a.md", body, "2024-q1/0001-a = 1 of doc/adr/2024-q1"},
		{"0009-a.md", "# T\n## Status\n~~Accepted~~ Deprecated\n", "0009-a = 9 of doc/adr retired"},
		{"0009-a.md", "# T\n## Status\n~~Deprecated~~ Accepted\n", "0009-a = 9 of doc/adr"},
		{"0009-a.md", "# T\n## Status\nSuperceded by [1](0001-harbour.md)\n", "0009-a = 9 of doc/adr retired"},
		{"0009-a.md", "---\nstatus: superseded by ADR-0001\n---\n", "0009-a = 9 of doc/adr retired"},
		{"0009-a.md", "# T\n* **Status:** Deprecated\n", "0009-a = 9 of doc/adr retired"},
		{"0009-a.md", "# T\n## Status\nPartly superseded\n\nSuperseded by: none\n## Context\nDeprecated tools.\n", "0009-a = 9 of doc/adr"},
		{"0009-a.md", "---\nid: ADR-0009\nkind: decision\n---\n", "0009-a = 9 of doc/adr"},
	} {
		file := "doc/adr/" + c.file
		got := strings.Join(formattest.Read(t, tree.With(file, c.text)).Nodes(file, "record"), "; ")
		formattest.Equal(t, c.file+": "+strings.TrimPrefix(got, "doc/adr/"), c.file+": "+c.want)
	}
}

var citations = map[string]string{
	"ADR-0003, ADR 0003, ADR 3, adr/0003, ADR #3, ADR0003":     "ADR-0007, ADR 0007, ADR 7, adr/0007, ADR #7, ADR0007",
	"ADR-0001/0003 and ADRs 0002, 0003":                        "",
	"doc/adr/0003-ferry.md, nav: 0003-ferry":                   "doc/adr/0007-ferry.md, nav: 0007-ferry",
	"ADR-0003-style, ADR-0003's, ADR-0003.":                    "ADR-0007-style, ADR-0007's, ADR-0007.",
	"https://example.com/blob/main/doc/adr/0003-ferry.md":      "https://example.com/blob/main/doc/adr/0007-ferry.md",
	"const Gates = 3 // 0003, decision 3, ADR-00031":           "",
	"quadr-0003 ADR3 ADR_0003_ON adr 3 ADR 3.5":                "",
	"db/0003-users.sql adr/0003-tides.md 0003-tides 003-ferry": "",
	"https://example.com/adr/0003":                             "",
	"https://example.com/blob/1a2b3c4d/adr/0003-ferry.md":      "",
	"[ADR-0003](https://example.com/doc/adr/0003-ferry.md)":    "[ADR-0007](https://example.com/doc/adr/0007-ferry.md)",
	"[ADR-0003](https://example.com/other/0003-tides.md)":      "",
	"[ADR-0003](https://example.com/adr/0003-ferry.html)":      "",
	"[ADR 3: Ferry](https://example.com/decisions)":            "",
	"\x00 ADR-0003": "",
}

func TestOnlySureCitationsFollow(t *testing.T) {
	for text, want := range citations {
		g := formattest.Read(t, tree.With("a.go", "// "+text))
		got, err := g.Renumber(g.Node("doc/adr/0003-ferry"), 7)
		if err != nil {
			t.Fatal(err)
		}
		if want == "" {
			want = text
		}
		formattest.Equal(t, got["a.go"], "// "+want)
	}
}

func TestLinks(t *testing.T) {
	const record, index = "doc/adr/0009-a.md", "doc/adr/README.md"
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "Gates = 3; 0003; decision 3; 003; 1.0003; FR-0003", "0003 -> 0003-ferry [doubtful]; 3 -> 0003-ferry [doubtful]"},
		{"a.go", "ADR-0001–0003, ADR-0002-ADR-0003", "0001 -> 0001-harbour [doubtful]; 0003 -> 0003-ferry [doubtful]; 0002 -> 0002-tickets [doubtful]; 0003 -> 0003-ferry [doubtful]"},
		{"a.go", "ADRs 1 and 3; ADR-0099", "1 -> 0001-harbour [doubtful]; 3 -> 0003-ferry [doubtful]"},
		{record, "# ADR-0009: A\nSupersedes [1. H](0001-harbour.md), ADR 2 (see ADR 3)", "0001-harbour.md -> 0001-harbour [supersedes]; 2 -> 0002-tickets [supersedes]; 3 -> 0003-ferry"},
		{record, "---\nsupersedes:\n  - ADR-0001\n---\nThis record amends ADR 2.", "0001 -> 0001-harbour [supersedes]; 2 -> 0002-tickets [amends]"},
		{record, "ADR 1 supersedes ADR 2.\nThe next one supersedes ADR 3.\nSupersedes ADR 9", "1 -> 0001-harbour; 2 -> 0002-tickets; 3 -> 0003-ferry; 9 -> 0009-a"},
		{record, "- Superseded by ADR 1", "1 -> 0001-harbour"},
		{index, "* [1. H](0001-harbour.md), ADR 2\n\n| 0003 | Ferry |", "0001-harbour.md -> 0001-harbour [row]; 2 -> 0002-tickets; 0003 -> 0003-ferry [row]"},
		{"a.md", "```\n[a](doc/adr/0003-ferry.md) ADR-0002\n```", "0003 -> 0003-ferry [doubtful]; 0002 -> 0002-tickets"},
		{"doc/adr/template.md", "Superseded by [ADR-0005](0005-example.md)", ""},
	} {
		got := strings.Join(formattest.Read(t, tree.With(c.file, c.text)).Links(c.file), "; ")
		formattest.Equal(t, strings.ReplaceAll(got, "doc/adr/", ""), c.want)
	}
}

func TestANumberMeansTheNearestRecord(t *testing.T) {
	g := formattest.Read(t, formattest.Files{
		"a/adr/0001-x.md": "", "b/adr/0001-y.md": "", "b/adr/0002-p.md": "", "b/adr/0002-q.md": "# Q\nADR-0002",
		"a/main.go": "// ADR-0001, b/adr/0001", "main.go": "// ADR-0001; ADR-0002; ADR-0002-q",
	})
	formattest.Equal(t, g.Links("a/main.go"), []string{"0001 -> a/adr/0001-x", "0001 -> b/adr/0001-y"})
	formattest.Equal(t, g.Links("main.go"), []string{"0001 -> a/adr/0001-x [ambiguous]", "0002 -> b/adr/0002-p [ambiguous]", "0002-q -> b/adr/0002-q"})
	formattest.Equal(t, g.Links("b/adr/0002-q.md"), []string{"0002 -> b/adr/0002-q"})
}

func TestRenumberMovesTheRecordAndItsAssets(t *testing.T) {
	files := func(n string) formattest.Files {
		return formattest.Files{
			"adr/ADR-" + n + "-ferry.md": "---\r\nid: ADR-" + n + "\r\ndate: 099\r\n---\r\n# " + n + ". Ferry for 99\r\n" +
				"[top](#" + n + "-ferry-for-99) ![](../img/" + n + "-map.png) ![](" + n + "/a.png)\r\n",
			"adr/README.md":                 "| " + n + " | [Ferry](ADR-" + n + "-ferry.md) |\n",
			"adr/" + n + "/a.png":           "\x00",
			"img/" + n + "-map.png":         "\x00",
			"adr/ADR-" + n + "-ferry.fr.md": "",
			"adr/ADR-099-tides.md":          "# 099. Tides\n",
			"adr/099-tides.png":             "\x00",
			"adr/ui/099-menu.md":            "",
			"img/099-other.png":             "\x00",
		}
	}
	g := formattest.Read(t, files("099"))
	got, err := g.Renumber(g.Node("adr/ADR-099-ferry"), 100)
	if err != nil {
		t.Fatal(err)
	}
	formattest.Equal(t, got, files("100"))
}

func TestRenumberChangesOnlyItsOwnNumber(t *testing.T) {
	for text, want := range map[string]string{
		"# 3. Ferry\n\n---\nid: ADR-0003\n---\n": "# 7. Ferry\n\n---\nid: ADR-0007\n---\n",
		"\ufeff3. Ferry\n====\n\n## 3. Part\n":   "\ufeff7. Ferry\n====\n\n## 3. Part\n",
		"# 3 ferry\n":                            "# 7 ferry\n",
		"# 3 boats are enough\n":                 "# 3 boats are enough\n",
	} {
		g := formattest.Read(t, tree.With(ferry, text))
		got, err := g.Renumber(g.Node("doc/adr/0003-ferry"), 7)
		if err != nil {
			t.Fatal(err)
		}
		formattest.Equal(t, got["doc/adr/0007-ferry.md"], want)
	}
}

func TestAFileNameMayHoldPunctuation(t *testing.T) {
	for _, name := range []string{"0004-use-next.js-for-pages", "0004-use-c++", "0004-what's-next"} {
		g := formattest.Read(t, tree.With("doc/adr/"+name+".md", "").With("a.go", "// See doc/adr/"+name+".md."))
		formattest.Equal(t, g.Links("a.go"), []string{name + " -> doc/adr/" + name})
	}
}

func TestItsOwnNumberIsNoContent(t *testing.T) {
	a := formattest.Read(t, tree.With(ferry, "---\nid: 3\n---\n# ADR 3: Ferry\nText\n"))
	b := formattest.Read(t, tree.With("doc/adr/0010-ferry.md", "---\nid: 10\n---\n# ADR 10: Ferry\nText\n"))
	formattest.Equal(t, a.Content("doc/adr/0003-ferry"), b.Content("doc/adr/0010-ferry"))
}

func TestRename(t *testing.T) {
	g := formattest.Read(t, tree.With("a.go", "// ADR 3 in 0003-ferry.md"))
	got, err := g.Rename("doc/adr/0003-ferry", "doc/adr/0005-boat")
	if err != nil {
		t.Fatal(err)
	}
	formattest.Equal(t, got["doc/adr/0005-boat.md"]+got["a.go"], "# 5. Ferry\n// ADR 5 in 0005-boat.md")
	for id, want := range map[string]string{
		"doc/adr/0002-boat": "has the number 2", "doc/adr/boat": "not an id for a record", "doc/adr/0005-boat.md": "not an id for a record",
		"0005-boat": "has no records", "../0005-boat": "not an id for a record",
	} {
		if _, err := g.Rename("doc/adr/0003-ferry", id); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("rename to %s: got %v, want %q", id, err, want)
		}
	}
}

func FuzzRecord(f *testing.F) {
	for text := range citations {
		f.Add(text)
	}
	f.Add("#\x00 \x003\x00")
	f.Add("---\nid: ADR-0003\n---\n# 3. Ferry\n## Status\nSupersedes [1. H](0001-harbour.md) and ADR 2\n| 0003 | [x](#3-ferry) |\n")
	f.Fuzz(func(t *testing.T, text string) {
		formattest.RoundTrip(t, tree.With(ferry, text).With("doc/adr/README.md", text), "doc/adr/0003-ferry", "doc/adr/0007-ferry", 7)
	})
}
