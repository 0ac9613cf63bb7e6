package detect_test

import "testing"

func table(columns string, numbers ...int) string {
	return "| ID | " + columns + " |\n|---|---|\n" + lines("| BR-<nnn> | "+columns+" @ |", numbers...)
}

func TestLinesThatAreIDs(t *testing.T) {
	var tests []test
	for line, pattern := range map[string]string{
		"## D-<nnn>: @":                         "## D-{n}; cite D-{n}",
		"## D<n> — @":                           "## D{n}; cite D{n}",
		"# REQ-p<nnnnn>: @":                     "# REQ-p{n}; cite REQ-p{n}",
		"### Requirement: REQ-<nnn> @":          "### Requirement: REQ-{n}; cite REQ-{n}",
		"## ADR-<nnn> @":                        "## ADR-{n}; cite ADR-{n}, ADR {n}",
		"| BR-<nnn> | @ |":                      "| BR-{n} |; cite BR-{n}",
		"|**BR-<nnn>**|@|":                      "| **BR-{n}** |; cite BR-{n}",
		"* **NFR-S<nnn>**: @":                   "- **NFR-S{n}; cite NFR-S{n}",
		"- FR<n>: @":                            "- FR{n}:; cite FR{n}",
		"- [x] CHK<nnn> @":                      "- [ ] CHK{n}; cite CHK{n}",
		`1. @ (<a name="0012-LOAN-<nnn>"></a>)`: `{*}<a name="0012-LOAN-{n}"; cite 0012-LOAN-{n}`,
	} {
		tests = append(tests, test{name: line, target: files{"a.md": lines(line, 1, 2, 3)}, want: want("renumber a.md; line " + pattern)})
	}
	run(t, append(tests, test{
		name: "sparse", target: files{"a.md": lines("## OPS-<n>: @", 112, 340, 977)}, want: want("warn a.md; line ## OPS-{n}; cite OPS-{n}"),
	}, test{
		name: "a log of plain numbers", target: files{"DECISIONS.md": lines("## <n>. @", 1, 2)}, want: want("renumber DECISIONS.md; line ## {n}.; per file"),
	}))
}

func TestLinesThatAreNoSeries(t *testing.T) {
	const entry = "## D-<nnn>: @"
	var tests []test
	for name, text := range map[string]string{
		"in a fence":       "```\n" + lines(entry, 1, 2) + "```\n",
		"in a comment":     "<!--\n" + lines(entry, 1, 2) + "-->\n",
		"links":            lines("- [D-<nnn>](#d): @", 1, 2) + lines("| [D-<nnn>](#d) | @ |", 1, 2) + lines("## [D-<nnn>](#d)", 1, 2),
		"sentences":        lines("- D-<nnn> is done", 1, 2),
		"sub-ids":          lines("- **FR-<nnn>-AC-1**: @", 1, 2) + lines("## FR-<nnn>.1", 1, 2),
		"priorities":       lines("- **P<n>**: @", 1, 2, 3),
		"standards":        lines("## SHA-<n>", 1, 2, 3) + lines("## CVE-2026-<n>", 1, 2, 3),
		"constants":        lines("| `MAX_SIZE_<n>` | @ |", 1, 2, 3),
		"tickets":          lines("- OPS-<n>: @", 112, 113, 114),
		"plain sections":   lines("## <n>. @", 1, 2, 3) + lines("### Step <n>", 1, 2, 3),
		"lists that start": "## A\n" + lines("- AC-<n>: @", 1, 2, 3, 4, 5) + "## B\n- AC-1: other\n",
		"a coverage table": "## Test coverage\n\n" + table("Test", 1, 2),
		"two like tables":  table("Text", 1, 2, 3, 4, 5) + "\n" + table("Owner", 5),
	} {
		tests = append(tests, test{name: name, target: files{"a.md": text}})
	}
	run(t, append(tests,
		test{name: "a template", target: files{"log-template.md": lines(entry, 1, 2)}},
		test{name: "a changelog", target: files{"CHANGELOG.md": lines("- OPS-<n>: @", 1, 2)}},
	))
}

func TestADefinitionIsNotAMention(t *testing.T) {
	rows := files{"spec/a.md": table("Text", 1, 3), "spec/b.md": table("Text", 2, 4)}
	onlyRows := want("renumber spec/a.md, spec/b.md; line | BR-{n} |; cite BR-{n}")
	const entry = "## BR-<nnn>: @"
	headings := files{"spec/a.md": lines(entry, 1, 2, 3, 4)}
	onlyHeadings := want("renumber spec/a.md; line ## BR-{n}; cite BR-{n}")
	aFileEach := files{"a.md": "# BR-001: Harbours\n", "b.md": "# BR-002: Timetables\n", "c.md": "# BR-003: Crossings\n"}
	run(t, []test{
		{name: "named for coverage", target: rows.and(files{"spec/coverage.md": table("Text", 1, 2, 3, 4)}), want: onlyRows},
		{name: "other columns", target: rows.and(files{"spec/owners.md": table("Owner", 1, 2, 3, 4)}), want: onlyRows},
		{name: "a new table", target: rows, theirs: files{"spec/owners.md": table("Owner", 4)}, want: onlyRows},
		{name: "a new table of a new id", target: rows, theirs: files{"spec/b.md": table("Text", 2, 4, 5), "spec/owners.md": table("Owner", 5)}, want: onlyRows},
		{name: "rows of headings", target: headings.and(files{"docs/list.md": table("Text", 1, 2, 3, 4, 5)}), want: onlyHeadings},
		{
			name: "a section of coverage", target: files{"a.md": "## Rules\n" + table("Text", 1, 2) + "## Test coverage\n### Unit\n" + table("Text", 1, 1, 2)},
			want: want("renumber a.md; line | BR-{n} |; except Test coverage; cite BR-{n}"),
		},
		{
			name: "a new section with other columns", target: files{"a.md": "## Rules\n" + table("Text", 1, 2)},
			theirs: files{"a.md": "## Rules\n" + table("Text", 1, 2) + "## Who\n" + table("Owner", 2)},
			want:   want("renumber a.md; line | BR-{n} |; except Who; cite BR-{n}"),
		},
		{
			name: "a summary of ids above", target: files{"a.md": "## Email verification\n" + table("Text", 1, 2) + "## Summary\n" + table("Text", 2)},
			want: want("renumber a.md; line | BR-{n} |; except Summary; cite BR-{n}"),
		},
		{name: "a heading about one row", target: rows.and(files{"spec/notes.md": lines("## BR-<nnn>: why", 2)}), want: onlyRows},
		{name: "headings about a few rows", target: files{"spec/a.md": table("Text", 1, 3, 5, 7), "spec/b.md": table("Text", 2, 4, 6), "spec/notes.md": lines("## BR-<nnn>: why", 1, 4, 7)}, want: onlyRows},
		{
			name: "the first headings of a long index", target: headings.and(files{"spec/plan.md": table("Text", 1, 2, 3, 4, 5, 6, 7, 8, 9)}),
			want: onlyHeadings,
		},
		{
			name: "new ids in another form", target: headings, theirs: files{"spec/b.md": table("Text", 5, 6)},
			want: want("renumber spec/a.md, spec/b.md; line ## BR-{n}, | BR-{n} |; cite BR-{n}"),
		},
		{name: "far-off ids in another form", target: headings, theirs: files{"spec/b.md": table("Text", 50, 60)}, want: onlyHeadings},
		{
			name: "new ids in the form of the contents", target: files{"spec/a.md": table("Text", 1, 2) + "\n" + lines(entry, 1, 2)},
			theirs: files{"spec/b.md": table("Text", 3)}, want: onlyHeadings,
		},
		{name: "a stray example in another form", target: files{"spec/a.md": lines(entry, 1, 2, 4, 5), "spec/b.md": table("Text", 3)}, want: onlyHeadings},
		{
			name: "a duplicate that landed with the next id", target: headings.and(files{"spec/b.md": lines("## BR-<nnn>: other", 4, 5)}),
			want: want("renumber spec/a.md, spec/b.md; line ## BR-{n}; cite BR-{n}"),
		},
		{name: "a note on an old id, and a far one", target: headings.and(files{"spec/b.md": lines("## BR-<nnn>: other", 2, 9)}), want: onlyHeadings},
		{
			name: "a duplicate that landed in a file of its own", target: aFileEach.and(files{"d.md": "# BR-002: Fares\n"}),
			want: want("renumber a.md, b.md, c.md, d.md; line # BR-{n}; cite BR-{n}"),
		},
		{name: "a second file about one id", target: aFileEach.and(files{"d.md": "# BR-002: Tides\n", "b.md": "# BR-002: High tides\n"}), want: want("renumber a.md, b.md, c.md; line # BR-{n}; cite BR-{n}")},
		{name: "contents", target: files{"spec/a.md": table("Text", 1, 2) + "\n" + lines(entry, 1, 2)}, want: onlyHeadings},
		{name: "a copy of a heading", target: headings, theirs: files{"spec/b.md": lines(entry, 4)}, want: onlyHeadings},
		{name: "notes on old entries", target: headings, theirs: files{"spec/b.md": lines("## BR-<nnn>: notes", 2, 3)}, want: onlyHeadings},
		{
			name: "the latest numbers again", target: headings, theirs: files{"spec/b.md": lines("## BR-<nnn>: other", 3, 4)},
			want: want("renumber spec/a.md, spec/b.md; line ## BR-{n}; cite BR-{n}"),
		},
		{
			name: "the index of a series of files", target: numbered("rfcs/<nnn>-@.md", "", 1, 2).and(files{"README.md": lines("| RFC-<nnn> | @ |", 1, 2)}),
			want: want("renumber rfcs/{n}-*.md" + rfcCite),
		},
	})
}

func TestScopeOfLines(t *testing.T) {
	list := func(topic string, numbers ...int) string { return lines("- **FR-<nnn>**: @ "+topic, numbers...) }
	const shape = "; line - **FR-{n}; cite FR-{n}"
	run(t, []test{
		{name: "files go on", target: files{"a.md": list("a", 1, 2), "b.md": list("b", 3)}, want: want("renumber a.md, b.md" + shape)},
		{name: "files start again", target: files{"a.md": list("a", 1, 2), "b.md": list("b", 1, 2)}, want: want("renumber a.md, b.md" + shape + "; per file")},
		{name: "folders start again", target: files{"a/x.md": list("a", 1, 2), "b/x.md": list("b", 1, 2)}, want: want("renumber a/x.md, b/x.md" + shape + "; per folder")},
		{name: "a new file starts at 1", target: files{"a.md": list("a", 1, 2)}, theirs: files{"b.md": list("b", 1, 2)}, want: want("renumber a.md, b.md" + shape + "; per file")},
		{
			name: "files that began alike", target: files{"a.md": list("a", 1, 2), "b.md": list("a", 1, 2)},
			theirs: files{"a.md": list("a", 1, 2, 3), "b.md": list("a", 1, 2) + "- **FR-003**: fares\n"}, want: want("renumber a.md, b.md" + shape + "; per file"),
		},
		{
			name: "a copy that keeps up", target: files{"a.md": list("a", 1, 2), "b.md": list("a", 1, 2)},
			theirs: files{"a.md": list("a", 1, 2, 3), "b.md": list("a", 1, 2) + list("", 3)}, want: want("renumber a.md" + shape),
		},
		{name: "in a numbered document", target: files{"docs/0007-a.md": list("a", 1, 2)}, want: want("renumber docs/0007-a.md" + shape + "; per file")},
	})
}

func TestSectionsAreASeriesOnceBothSidesAddOne(t *testing.T) {
	both := func(name, old, added string, want ...string) test {
		side := func(title string) files { return files{"a.md": old + added + " " + title + "\n"} }
		return test{name, files{"a.md": old}, side("ferry"), side("tides"), want}
	}
	steps := lines("## Step <n> @", 1, 2)
	run(t, []test{
		both("sections", lines("## <n>. @", 1, 2), "## 3.", "renumber a.md; line ## {n}.; per file"),
		both("subsections", "## 5. Boats\n### 5.1 Hull\n", "### 5.2", "renumber a.md; line ### 5.{n}; per file"),
		both("a first amendment", "# Boats\n", "## Amendment 1", "renumber a.md; line ## Amendment {n}; cite Amendment {n}; per file"),
		both("no title", "## Amendment 1\n", "## Amendment 2\n\nOn the", "renumber a.md; line ## Amendment {n}; cite Amendment {n}; per file"),
		both("labels", "## Risks\n"+lines("| R<n> | @ |", 1, 2), "| R3 |", "renumber a.md; line | R{n} |; cite R{n}; per file"),
		both("resistors", "## Parts\n"+lines("| R<n> | @ |", 1, 2), "| R3 |"),
		both("questions", "# Open questions\n"+lines("## Q<n> @", 1, 2), "## Q3", "renumber a.md; line ## Q{n}; cite Q{n}; per file"),
		both("quarters", "# Goals\n"+lines("## Q<n>: @", 1, 2), "## Q3:"),
		both("products", lines("## Python <n> @", 1, 2), "## Python 3"),
		both("parts of a chapter", "# Chapter 1: Boats\n"+lines("## 1.<n> @", 1, 2), "## 1.3", "renumber a.md; line ## 1.{n}; per file"),
		both("versions with titles", "# Upgrading\n"+lines("## 1.<n> @", 1, 2), "## 1.3"),
		both("minor versions", "# Version 1\n"+lines("## 1.<n> @", 1, 2), "## 1.3"),
		both("patch versions", "## 1.x\n### 1.1 Oars\n"+lines("#### 1.1.<n> @", 1, 2), "#### 1.1.3"),
		both("steps that start again", steps+steps, "## Step 3"),
		both("weeks", lines("## Week <n>", 1, 2), "## Week 3"),
		both("versions", "## 1.1\n", "## 1.2"),
		both("dates", "# News\n", "## 2026-01-05"),
		both("counts", "## 1 way\n", "## 2"),
		{name: "the same text", target: files{"a.md": steps}, ours: files{"a.md": steps + "## Step 3 x\n"}, theirs: files{"a.md": steps + "## Step 3 x\n\ny\n"}},
		{name: "one side repeats an old step", target: files{"a.md": steps}, theirs: files{"a.md": steps + "## Step 1 again\n"}},
		{
			name: "one side repeats the last step", target: files{"a.md": steps}, theirs: files{"a.md": steps + "## Step 2 again\n"},
			want: want("warn a.md; line ## Step {n}; cite Step {n}; per file"),
		},
	})
}

func TestAShortPrefixNeedsEvidence(t *testing.T) {
	rows := func(column, id string) files {
		return files{"a.md": "| " + column + " | Use |\n|-|-|\n" + lines("| "+id+" | @ |", 1, 2, 3)}
	}
	run(t, []test{
		{name: "pins", target: rows("Pin", "GPIO<n>")},
		{name: "padded pins", target: rows("Pin", "PA<nn>")},
		{name: "ports", target: rows("ID", "USB-<n>")},
		{name: "names", target: rows("Name", "XY<n>")},
		{name: "a column of ids", target: rows("ID", "XY<n>"), want: want("renumber a.md; line | XY{n} |; cite XY{n}")},
		{name: "a usual prefix", target: rows("Name", "NFR<n>"), want: want("renumber a.md; line | NFR{n} |; cite NFR{n}")},
		{name: "consoles", target: files{"a.md": lines("## PS<n>: @", 1, 2, 3)}},
		{name: "keys", target: files{"a.md": lines("## F<n>: @", 1, 2, 3)}},
		{name: "findings", target: files{"findings.md": lines("## F<n>: @", 1, 2, 3)}, want: want("renumber findings.md; line ## F{n}; cite F{n}")},
	})
}

func TestAFollowUpIsNoEntry(t *testing.T) {
	log, bare := lines("## D-<nnn>: @", 1, 2, 3), lines("## D-<nnn> @", 1, 2, 3)
	added := func(name, old, heading, onClash, pattern string) test {
		return test{name: name, target: files{"a.md": old}, theirs: files{"a.md": old + heading + "\n"}, want: want(onClash + " a.md; line " + pattern + "; cite D-{n}")}
	}
	whole := want("renumber a.md; line ## D-{n}; cite D-{n}")
	run(t, []test{
		{name: "a subheading", target: files{"a.md": log + "### D-003 rationale\n"}, want: whole},
		{name: "a subheading each", target: files{"a.md": lines("## D-<nnn>: @\n### D-<nnn>: costs", 1, 2)}, want: whole},
		added("a new subheading", log, "### D-001: costs", "renumber", "## D-{n}"),
		added("no colon", log, "## D-001 costs", "renumber", "## D-{n}:"),
		added("a dash", log, "## D-002 — follow-up", "renumber", "## D-{n}:"),
		added("written as an entry", log, "## D-001: follow-up", "warn", "## D-{n}"),
		added("no entry has a colon", bare, "## D-003 revisited", "warn", "## D-{n}"),
		{name: "one that lint may not move", target: files{"a.md": bare + "## D-002 revisited\n"}, want: want("warn a.md; line ## D-{n}; cite D-{n}")},
		added("an old follow-up", bare+"## D-001 revisited\n", "## D-004 tides", "renumber", "## D-{n}"),
		added("a rival", log, "## D-003: update the fares", "renumber", "## D-{n}"),
		added("a rival with a dash", log, "## D-003 — tides", "renumber", "## D-{n}"),
		added("a new entry with no colon", log, "## D-004 tides", "renumber", "## D-{n}"),
		{name: "in a new file", target: files{"a.md": log}, theirs: files{"b.md": "## D-003: follow-up\n"}, want: whole},
		{
			name: "a rival with such a title", target: files{"a.md": log}, ours: files{"a.md": log + "## D-004: tides\n"},
			theirs: files{"a.md": log + "## D-004: error correction\n"}, want: whole,
		},
	})
}
