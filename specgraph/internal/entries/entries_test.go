package entries_test

import (
	"fmt"
	"strings"
	"testing"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/formattest"
	"ah/specgraph/layout"
)

type files = formattest.Files

func paths(name string, patterns ...string) series.Series {
	return series.Series{Name: name, Path: patterns, Cite: []string{name + "-{n}", name + " {n}"}}
}

func lines(glob, line string, cite ...string) series.Series {
	return series.Series{Name: "S", Files: []string{glob}, Line: []string{line}, Cite: cite}
}

func read(t *testing.T, s series.Series, tree files) formattest.Tree {
	t.Helper()
	return formattest.ReadWith(t, layout.Options{Series: []layout.Series{s}}, tree)
}

// fill writes a number where a tree has <n>, <nn> or <nnnn>, and a rule as long as
// the title "<n>. Tides" where it has <=>.
func fill(tree files, n int) files {
	numbers := strings.NewReplacer("<n>", fmt.Sprint(n), "<nn>", fmt.Sprintf("%03d", n), "<nnnn>", fmt.Sprintf("%04d", n),
		"<=>", strings.Repeat("=", len(fmt.Sprint(n, ". Tides"))))
	filled := files{}
	for path, text := range tree {
		filled[numbers.Replace(path)] = numbers.Replace(text)
	}
	return filled
}

func TestANumberChangesEverywhere(t *testing.T) {
	sections := lines("manual.md", "## {n}. ")
	sections.Scope, sections.Consecutive = series.File, true
	amendments := lines("doc/adr/*.md", "## Amendment {n}", "Amendment {n}")
	amendments.Scope = series.File
	for name, c := range map[string]struct {
		series series.Series
		id     string
		tree   files
	}{
		"Markdown": {paths("RFC", "rfcs/{n}-*.md"), "rfcs/0009-tides.md", files{
			"rfcs/<nnnn>-tides.md":    "\ufeff---\r\nrfc: <n>\r\nsize: 9\r\n---\r\n# RFC-<nnnn>: Tides in 9 parts\r\n\r\n- **RFC number**: <nnnn>\r\n- Supersedes: 9 rules\r\n",
			"rfcs/<nnnn>-tides.fr.md": "",
			"rfcs/<nnnn>-map.png":     "\x00",
			"a.go":                    "// RFC <n>, rfcs/<nnnn>-tides.md; not 0009, RFC 90, RFC-0009-logging or db/0009-tides.sql",
			"a.md":                    "[RFC <n>](rfcs/<nnnn>-tides.md#rfc-<nnnn>-tides-in-9-parts), [RFC 9](https://example.com/rfc9), RFC 1 to RFC 9",
		}},
		"reStructuredText": {paths("ADR", "decisions/{n}-*.rst"), "decisions/0009-tides.rst", files{
			"decisions/<nnnn>-tides.rst": ".. _adr-<n>:\n\n<=>\n<n>. Tides\n<=>\n\n9. Notes\n--------\n",
			"index.rst":                  ".. toctree::\n\n   decisions/<nnnn>-tides\n\nSee :ref:`adr-<n>` and :doc:`ADR <n> <decisions/<nnnn>-tides>`.\n",
		}},
		"a header field": {paths("PEP", "peps/pep-{n}.rst"), "peps/pep-0009.rst", files{
			"peps/pep-<nnnn>.rst": "PEP: <n>\nTitle: Tides\nRequires: 9\n",
			"a.txt":               "PEP <n> is in peps/pep-<nnnn>.rst",
		}},
		"AsciiDoc": {paths("JEP", "jep/{n}/"), "jep/9", files{
			"jep/<n>/README.adoc": "[[jep-<n>]]\n= JEP-<n>: Tides\n\n== 9. Notes\n",
			"jep/<n>/map.svg":     "<svg/>",
			"index.adoc":          "link:jep/<n>/README.adoc[JEP-<n>], <<jep-<n>>>, other/9/README.adoc",
		}},
		"a folder with a page of its name": {paths("RFC", "rfcs/{n}-*/"), "rfcs/0009-tides", files{
			"rfcs/<nnnn>-tides/<nnnn>-tides.md": "# RFC <n>\n",
			"rfcs/<nnnn>-tides/notes.md":        "Notes on RFC-<nnnn>.\n",
			"a.md":                              "[it](rfcs/<nnnn>-tides/<nnnn>-tides.md) [notes](rfcs/<nnnn>-tides/notes.md)",
		}},
		"a short name": {paths("ADR", "decisions/{n}-*.rst"), "decisions/9-tides.rst", files{
			"decisions/<n>-tides.rst": "",
			"decisions/index.rst":     ".. toctree::\r\n\r\n   <n>-tides\r\n   Tides <<n>-tides>\r\n   9-tides-old\r\n\r\n:doc:`<n>-tides`, a 9-tides week, 2-ADR-<n>\r\n",
			"nav.yaml":                "- <n>-tides\n- \"<n>-tides\"\n",
		}},
		"a short folder": {paths("JEP", "jep/{n}/"), "jep/9", files{
			"jep/<n>/index.rst": "",
			"jep/index.rst":     ".. toctree::\n\n   <n>/index\n\nAbout 9/day.\n",
		}},
		"a folder's other files": {paths("KEP", "keps/{n}-*/"), "keps/0009-tides", files{
			"keps/<nnnn>-tides/README.md":            "# KEP-<nnnn>\n",
			"keps/<nnnn>-tides/kep.yaml":             "\ufeffkep-number: <n>\r\nid: '<nnnn>' # own\r\nsize: 9\r\nsteps:\r\n  id: 9\r\n",
			"keps/<nnnn>-tides/metadata.json":        "{\n  \"kepNumber\": <n>,\n  \"owner\": {\n    \"id\": 9\n  }\n}\n",
			"keps/<nnnn>-tides/info.toml":            "number = <n>\n[owner]\nid = 9\n",
			"keps/<nnnn>-tides/example.yaml":         "id: 9\n",
			"keps/<nnnn>-tides/notes.md":             "---\nkep: <n>\nid: 9\n---\n# 9. Notes\n",
			"keps/<nnnn>-tides/<nnnn>-tides-map.png": "\x00",
			"keps/<nnnn>-tides.pdf":                  "\x00",
		}},
		"subtasks": {paths("task", "tasks/task-{n} - *.md"), "tasks/task-9 - Tides.md", files{
			"tasks/task-<n> - Tides.md":    "---\nid: task-<n>\n---\n",
			"tasks/task-<n>.1 - Neap.md":   "---\nid: task-<n>.1\ntitle: Needs Go 9.1\nparent: task-<n>\n---\n# <n>.1 Neap\n",
			"tasks/task-<n>.1.2 - Moon.md": "---\nid: task-<n>.1.2\n---\n",
			"tasks/task-90.1 - Fog.md":     "",
		}},
		"a pair of scripts": {paths("migration", "db/{n}_*.sql"), "db/009_tides.up.sql", files{
			"db/<nn>_tides.up.sql": "", "db/<nn>_tides.down.sql": "", "db/008_fog.up.sql": "", "db/008_fog.down.sql": "",
		}},
		"an undo script": {paths("migration", "db/V{n}__*.sql"), "db/V9__tides.sql", files{"db/V<n>__tides.sql": "", "db/U<n>__tides.sql": ""}},
		"companions": {paths("RFC", "rfcs/{n}-*.md"), "rfcs/0009-tides.md", files{
			"rfcs/<nnnn>-tides.md":          "# RFC-<nnnn>\n",
			"rfcs/<nnnn>-tides.delta-01.md": "# RFC-<nnnn> delta 1\n",
			"rfcs/<nnnn>-tides-appendix.md": "# <n>. Appendix\n",
			"rfcs/<nnnn>-tides.fr.md":       "# <nnnn> Marées\n",
		}},
		"a row": {lines("*.md", "| BR-{n} |", "BR-{n}"), "needs.md:BR-009", files{
			"needs.md": "| ID | Text |\n|---|---|\n| BR-<nn> | Moor 9 boats. |\n\n```\n| BR-001 | An example. |\n```\n",
			"a.py":     "# BR-<nn>, BR-<nn>-AC-1, BR-<nn>.2; not XBR-009, BR-0099 or BR-009a",
		}},
		"a heading with anchors": {lines("log.md", "## D-{n}", "D-{n}"), "log.md:D-009", files{
			"log.md": "[D-<nn>](#d-<nn>)\n\n<a id=\"d-<nn>\"></a>\n\n## D-<nn>: Tides\n",
		}},
		"a section": {sections, "manual.md:9", files{
			"manual.md": "See [<n>. Tides](#<n>-tides), not section 9.\n\n## <n>. Tides\n\n### <n>.1 Spring\n\n### 9 boats\n",
		}},
		"a line of its owner": {amendments, "doc/adr/0004-van:Amendment 9", files{
			"doc/adr/0004-van.md": "# 4. Van\n\nSee Amendment <n>.\n\n## Amendment <n>\n",
			"doc/adr/0005-bus.md": "# 5. Bus\n\nSee Amendment 9, and ADR 4 Amendment <n>.\n\n## Amendment 9\n",
			"a.go":                "// Amendment 9; ADR 5's Amendment 9; ADR-0004's Amendment <n>",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			g := read(t, c.series, fill(c.tree, 9))
			got, err := g.Renumber(g.Node(c.id), 10)
			if err != nil {
				t.Fatal(err)
			}
			formattest.Equal(t, got, fill(c.tree, 10))
		})
	}
}

func TestWhatIsAnEntry(t *testing.T) {
	g := read(t, paths("RFC", "rfcs/{n}-*.md", "rfcs/{n}-*/"), files{
		"rfcs/0000-template.md": "", "rfcs/0001-a.md": "", "rfcs/0001-a.ja.md": "", "rfcs/2026-01-05-news.md": "", "rfcs/99999999999-big.md": "",
		"rfcs/0002-b/README.md": "", "rfcs/0002-b/index.md": "", "rfcs/0003-c/draft.md": "", "rfcs/0003-c/notes.md": "",
		"rfcs/0004-d.md": "This moved to [5](0005-d.md).\n", "rfcs/0005-e.pdf": "\x00", "rfcs/404.html": "",
	})
	sequence := series.List(g.Graph)[0]
	var heads []string
	for _, n := range sequence.Entries {
		heads = append(heads, n.File.Path)
	}
	formattest.Equal(t, heads, []string{"rfcs/0001-a.md", "rfcs/0002-b/README.md", "rfcs/0003-c/draft.md"})
	formattest.Equal(t, sequence.Print(g.Highest(sequence.Name)+1), "RFC-0006")
}

func TestATitleThatCannotBeReadStopsTheRenumbering(t *testing.T) {
	g := read(t, paths("RFC", "rfcs/{n}-*.rst"), files{"rfcs/1-a.rst": "\xff\xfe1\x00.\x00 \x00A\x00"})
	if _, err := g.Renumber(g.Node("rfcs/1-a.rst"), 2); err == nil || !strings.Contains(err.Error(), "UTF-16") {
		t.Errorf("got %v", err)
	}
}

func TestLinesThatCannotBeReadGetAWarning(t *testing.T) {
	g := read(t, lines("*.rst", "D-{n}"), files{"a.rst": "\xff\xfeD\x00-\x001\x00", "b.rst": "D-2 with a stray \x00"})
	formattest.Equal(t, len(g.File("a.rst").Doc().Problems), 1)
	formattest.Equal(t, g.Nodes("b.rst", "entry"), []string{"b.rst:D-2 = 2 of S"})
}

func TestACitationMayBeOfEitherOfTwoSeries(t *testing.T) {
	g := read(t, lines("needs.md", "| BR-{n} |", "BR-{n}"), files{
		"needs.md":                "| BR-001 | Moor. |\n| BR-002 | Sell. |\n",
		"specs/001-login/spec.md": "- **BR-001**: Dock.\n",
		"specs/001-login/plan.md": "BR-001, BR-002",
	})
	formattest.Equal(t, g.Links("specs/001-login/plan.md"), []string{"BR-001 -> specs/001-login:BR-001", "BR-002 -> needs.md:BR-002"})
}

func TestTopicFoldersShareASequenceUnlessTheyStartAgain(t *testing.T) {
	for _, c := range []struct{ records, want string }{
		{"a/001 b/002 a/003", "adr"},
		{"a/001 a/002 b/001", "adr/a adr/b"},
		{"a/001 b/002 b/003 old/001", "adr adr/old"},
		{"a/101 a/102 b/201", "adr/a adr/b"},
	} {
		tree := files{}
		for record := range strings.FieldsSeq(c.records) {
			tree["adr/"+record+"-x.md"] = ""
		}
		var names []string
		for _, s := range series.List(formattest.Read(t, tree).Graph) {
			names = append(names, s.Name)
		}
		formattest.Equal(t, strings.Join(names, " "), c.want)
	}
}

func TestACitationMeansTheNearestSeries(t *testing.T) {
	const cites = "RFC-0001, RFC-0002"
	g := formattest.ReadWith(t, layout.Options{Series: []layout.Series{paths("RFC", "rfcs/a/{n}-*.md"), paths("RFC", "rfcs/b/{n}-*.md")}}, files{
		"rfcs/a/0001-x.md": "", "rfcs/a/0002-y.md": "", "rfcs/b/0001-z.md": "",
		"rfcs/a/notes.md": cites, "rfcs/b/notes.md": cites, "rfcs/b/src/main.go": "// " + cites, "notes.md": cites,
	})
	for file, want := range map[string]string{
		"rfcs/a/notes.md": "rfcs/a/0001-x.md", "rfcs/b/notes.md": "rfcs/b/0001-z.md", "rfcs/b/src/main.go": "rfcs/b/0001-z.md", "notes.md": "rfcs/a/0001-x.md [ambiguous]",
	} {
		formattest.Equal(t, g.Links(file), []string{"0001 -> " + want, "0002 -> rfcs/a/0002-y.md"})
	}
}

func TestFoldersOfRecordsSideBySideShareASequence(t *testing.T) {
	for _, c := range []struct {
		records string
		want    []string
	}{
		{"a/001 b/002 c/003 a/004", []string{"a/{n}*.md b/{n}*.md c/{n}*.md"}},
		{"docs/a/001 docs/b/002", []string{"docs/a/{n}*.md docs/b/{n}*.md"}},
		{"a/001 a/002 b/001", []string{"a/{n}*.md", "b/{n}*.md"}},
		{"a/101 a/102 b/201", []string{"a/{n}*.md", "b/{n}*.md"}},
		{"002-a/002 003-b/003", []string{"002-a/{n}*.md", "003-b/{n}*.md"}},
		{"a/001 docs/b/002", []string{"a/{n}*.md", "docs/b/{n}*.md"}},
	} {
		tree := files{}
		for record := range strings.FieldsSeq(c.records) {
			tree[record+"-x.md"] = "# X\n\n## Decision Outcome\n"
		}
		var got []string
		for _, s := range series.List(formattest.Read(t, tree).Graph) {
			got = append(got, strings.Join(s.Series.Path, " "))
		}
		formattest.Equal(t, got, c.want)
	}
}

func TestATitleHasNoMarkup(t *testing.T) {
	for _, c := range []struct{ file, pattern, text, want string }{
		{"a.md", "| D-{n} |", "| D-1 | Moor |\n", "Moor"},
		{"a.md", "| D-{n} |", "| D-1 | **Moor** | | high |\n", "Moor, high"},
		{"a.md", "## D-{n}", "## D-1: Use [the `max_size` flag](b.md) ##\n", "Use the max_size flag"},
		{"a.md", "## D-{n}", "## D-1: Use C# and std::map\n", "Use C# and std::map"},
		{"a.rst", ":id: D-{n}", ".. req:: Moor\n   :id: D-1\n", "Moor"},
	} {
		g := read(t, lines(c.file, c.pattern), files{c.file: c.text})
		formattest.Equal(t, g.File(c.file).Doc().Entries[0].Title, c.want)
	}
}

// readings returns the entries that a file may cite, each after a "?" if that is doubtful.
func readings(g formattest.Tree, file string) string {
	var found []string
	for i, target := range g.Targets(g.File(file)) {
		if !target.Valid() || target.Entry() == nil {
			continue
		}
		if found = append(found, target.ID()); g.File(file).Doc().Links[i].Type.Role == specgraph.Doubtful {
			found[len(found)-1] = "?" + target.ID()
		}
	}
	return strings.Join(found, " ")
}

func TestALineInAnotherSpellingIsDoubtful(t *testing.T) {
	all := []layout.Series{
		lines("a.md", "- REQ-{n}", "REQ-{n}"), lines("a.md", "- NFR-S{n}", "NFR-S{n}"), lines("a.md", "- Q{n}", "Q{n}"), paths("RFC", "rfcs/{n}-*.md"),
	}
	tree := files{"a.md": "- REQ-002\n- REQ-104\n- NFR-S002\n- Q2\n", "doc/adr/0002-van.md": "# 2. Van\n", "rfcs/0002-bus.md": ""}
	for want, texts := range map[string][]string{
		"?a.md:REQ-104":    {"test_req_104", "test_req_104_mfa", "TestREQ_104", "TestReq104Mfa", "REQ_104 = 1", "# REQ 104", "# REQ104", "# Req-104"},
		"?a.md:REQ-002":    {"test_req_002", "test_req_002_mfa", "test_req_2", "# REQ 2"},
		"?a.md:NFR-S002":   {"test_nfr_s002", "TestNFRS002"},
		"?a.md:Q2":         {"test_q_2"},
		"a.md:REQ-104":     {"# REQ-104"},
		"doc/adr/0002-van": {"# REQ 0002-van.md"},
		"":                 {"104", "freq_104", "PREREQ_104", "# SEC-REQ-104", "# SEC-REQ 104", "req_1040", "req104a", "req2 = 104", "q2 = q-2", "# Q 2", "req - 104"},
	} {
		for _, text := range texts {
			g := formattest.ReadWith(t, layout.Options{Series: all}, tree.With("a.py", text))
			if got := readings(g, "a.py"); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestANumberBesideItsFileIsDoubtful(t *testing.T) {
	all := []layout.Series{
		lines("doc/LOG.md", "## {n}. "), lines("doc/LOG.md", "### 1.{n} "), lines("guide.md", "## {n}. "), lines("rules.md", "## Rule {n}", "Rule {n}"),
	}
	for i := range all {
		all[i].Name, all[i].Scope = fmt.Sprint("S", i), series.File
	}
	tree := files{"doc/LOG.md": "## 2. Van\n\n### 1.3 Bus\n\n## 3. Tram\n", "guide.md": "## 3. Ferry\n", "rules.md": "## Rule 3\n", "doc/adr/0003-van.md": "# 3. Van\n"}
	for _, c := range []struct{ file, want, texts string }{
		{"a.py", "?doc/LOG.md:3", "LOG.md §3|LOG.md #3|doc/LOG.md, section 3|`LOG.md` (§ 3.1)|LOG #3|LOG.md decision 3|section 3 of doc/LOG.md."},
		{"a.py", "?doc/LOG.md:1.3", "LOG.md §1.3"},
		{"a.py", "?rules.md:Rule 3", "rules.md #3"},
		{"a.py", "", "§3|#3|LOG.md:3|LOG.md 3|LOG.md has 3|other/LOG.md §3|BLOG.md §3|log #3|LOG.md, see #3|LOG.md §30|LOG.md\n# 3|https://example.com/LOG.md#3"},
		{"guide.md", "?doc/LOG.md:3", "LOG.md §3"},
		{"b.md", "rules.md:Rule 3", "[rules](rules.md) Rule 3|[rules](rules.md) Rule 3 in rules.md"},
	} {
		for text := range strings.SplitSeq(c.texts, "|") {
			g := formattest.ReadWith(t, layout.Options{Series: all}, tree.With(c.file, tree[c.file]+"\n# "+text))
			if got := readings(g, c.file); got != c.want {
				t.Errorf("%q: got %q, want %q", text, got, c.want)
			}
		}
	}
}
