package combine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ah/specgraph"
	"ah/specgraph/layout"
)

const (
	specPath = "specs/loan.md"
	intent   = "---\nid: loan\nkind: intent\nstatement: THE library SHALL lend.\n---\n\n"
	columns  = "| id | kind | expr |\n|---|---|---|\n"
	rules    = intent + "## Constraints\n\n" + columns
	laws     = "\n## Properties\n\n" + columns
	a, b     = "| a | invariant | x |\n", "| b | invariant | y |\n"
	c, d     = "| c | effect | z |\n", "| d | advisory | w |\n"
	states   = intent + "## Model\n\n### States\n\n"
	needs    = "# Loans\n\n## Purpose\n\nLending.\n\n## Requirements\n"
)

func marked(o, t string) string { return "<<<<<<< ours\n" + o + "=======\n" + t + ">>>>>>> theirs\n" }

func requirement(name, text string, scenarios ...string) string {
	text = "\n### Requirement: " + name + "\n\n" + text + "\n"
	for _, s := range scenarios {
		text += "\n#### Scenario: " + s + "\n\n- **WHEN** asked\n- **THEN** done\n"
	}
	return text
}

// An example is one merge. Each text is put between head and tail.
type example struct {
	name, path, head, base, ours, theirs, want, tail string
}

var examples = []example{
	{name: "rows appended", path: specPath, head: rules, base: a, ours: a + b, theirs: a + c, want: a + b + c, tail: "\nMore.\n"},
	{name: "the first rows", path: specPath, head: rules, ours: b, theirs: c, want: b + c},
	{name: "one row added alike", path: specPath, head: rules, base: a, ours: a + b + c, theirs: "|b|invariant|y|\n" + a, want: a + b + c},
	{name: "one id added two ways", path: specPath, head: rules, base: a, ours: a + b + c, theirs: "| b | effect | y |\n" + a, want: a + marked(b, "| b | effect | y |\n") + c},
	{name: "different cells", path: specPath, head: rules, base: a, ours: "| a  | effect | x |\n", theirs: "| a | invariant | `p|q` |\n", want: "| a  | effect | `p|q` |\n"},
	{name: "an empty cell filled", path: specPath, head: rules, base: "| a | effect | |\n", ours: "| a | advisory | |\n", theirs: "| a | effect | x |\n", want: "| a | advisory | x |\n"},
	{name: "one cell two ways", path: specPath, head: rules, base: a, ours: "| a | invariant | 1 |\n" + b, theirs: "| a | invariant | 2 |\n" + c, want: marked("| a | invariant | 1 |\n", "| a | invariant | 2 |\n") + b + c},
	{name: "deleted and changed", path: specPath, head: rules, base: a + b, ours: b + c, theirs: "| a | effect | x |\n" + b, want: marked("", "| a | effect | x |\n") + b + c},
	{name: "deleted and re-padded", path: specPath, head: rules, base: a + b, ours: b, theirs: "|a|invariant|x|\n" + b, want: b},
	{name: "one row replaced by two others", path: specPath, head: rules, base: a, ours: b, theirs: c, want: b + c},
	{name: "one row renamed two ways", path: specPath, head: rules, base: a, ours: "| p | invariant | x |\n", theirs: "| q | invariant | x |\n", want: marked("| p | invariant | x |\n", "| q | invariant | x |\n")},
	{name: "reordered and edited", path: specPath, head: rules, base: a + b + c, ours: c + b + a, theirs: "| a | effect | x |\n" + b + c, want: c + b + "| a | effect | x |\n"},
	{name: "rows moved past a heading", path: specPath, head: rules, base: a + b + c + laws, ours: laws + a + b + c, theirs: a + "| b | unit | y |\n" + c + d + laws, want: d + laws + a + "| b | unit | y |\n" + c},
	{name: "one id added to two tables", path: specPath, head: rules, base: a + laws, ours: a + b + laws, theirs: a + laws + b, want: a + marked(b, "") + laws + marked("", b)},
	{name: "a state and a row with one id", path: specPath, head: rules, base: "\n### States\n\n- `s`\n", ours: a + "\n### States\n\n- `s`\n", theirs: "\n### States\n\n- `s`\n- `a`\n", want: a + "\n### States\n\n- `s`\n" + marked("", "- `a`\n")},
	{name: "a column added", path: specPath, head: intent + "## Constraints\n\n", base: columns + a, ours: "| id | why | kind | expr |\n|--|--|--|--|\n| a | law | invariant | x |\n", theirs: columns + "| a | effect | x |\n" + b, want: "| id | why | kind | expr |\n|--|--|--|--|\n| a | law | effect | x |\n| b | | invariant | y |\n"},
	{name: "a column added by each", base: "| n |\n|---|\n| a |\n", ours: "| n | o |\n|---|---|\n| a | 1 |\n", theirs: "| n | t |\n|---|--:|\n| a | 2 |\n", want: "| n | o | t |\n| --- | --- | --: |\n| a | 1 | 2 |\n"},
	{name: "a column renamed", base: columns + a, ours: "| id | kind | rule |\n|---|---|---|\n" + a + b, theirs: columns + a + c, want: "| id | kind | rule |\n|---|---|---|\n" + a + b + c},
	{name: "a column replaced", base: columns, ours: "| id | kind | why |\n|---|---|---|\n", theirs: columns + a, want: "| id | kind | why |\n|---|---|---|\n" + marked("", a)},
	{name: "a dropped column written to", base: columns + a + b, ours: "| id | kind |\n|---|---|\n| a | invariant |\n| b | invariant |\n", theirs: columns + a + "| b | invariant | new |\n", want: "| id | kind |\n|---|---|\n| a | invariant |\n" + marked("| b | invariant |\n", "| b | invariant | new |\n")},
	{name: "a table removed and added to", head: "Text.\n\n", base: columns + a, theirs: columns + a + b, want: marked("", columns+a+b)},
	{name: "a table started by both", head: "## T\n\n", ours: columns + a, theirs: columns + b, want: columns + a + b},
	{name: "one first cell added two ways", head: columns, base: a, ours: a + b, theirs: a + "| b | effect | y |\n", want: a + marked(b, "| b | effect | y |\n")},
	{name: "a first cell changed two ways", head: columns, base: "| a | b | c |\n", ours: "| d | e | f |\n", theirs: "| g | h | i |\n", want: marked("| d | e | f |\n", "| g | h | i |\n")},
	{name: "ordinals are no ids", head: columns, base: "| 1 | wash | todo |\n", ours: "| 1 | soak | todo |\n| 2 | wash | todo |\n", theirs: "| 1 | wash | done |\n", want: marked("| 1 | soak | todo |\n", "| 1 | wash | done |\n") + "| 2 | wash | todo |\n"},
	{name: "states", path: specPath, head: states, base: "- `s`\n", ours: "- `s` (emits: x)\n- `o`\n", theirs: "- `s`\n- `t`\n", want: "- `s` (emits: x)\n- `o`\n- `t`\n"},

	{name: "keys", head: "---\n", base: "a: 1\nb: 1\n", ours: "a: 2\nb: 1\no: 1\n", theirs: "a: 1\nb: 2\nt:\n  - 1\n", want: "a: 2\nb: 2\no: 1\nt:\n  - 1\n", tail: "---\n"},
	{name: "a key changed two ways", head: "---\n", base: "a: 1\n", ours: "a: 2\n", theirs: "a: 3\n", want: marked("a: 2\n", "a: 3\n"), tail: "---\n"},
	{name: "a revision raised twice", head: "---\n", base: "revision: 8\n", ours: "revision: 9\n", theirs: "revision: 10\n", want: "revision: 10\n", tail: "---\n"},
	{name: "a revision lowered", head: "---\n", base: "revision: 8\n", ours: "revision: 9\n", theirs: "revision: 1\n", want: marked("revision: 9\n", "revision: 1\n"), tail: "---\n"},

	{name: "newest entries first", path: "CHANGELOG.md", head: "# Log\n\n", ours: "## #3 — O\n\no\n\n", theirs: "## #4 — U\n\nu\n\n## #3 — T\n\nt\n\n", want: "## #4 — U\n\nu\n\n## #3 — O\n\no\n\n## #3 — T\n\nt\n\n", tail: "## #2 — B\n\nb\n\n## #1 — A\n\na\n"},
	{name: "a revision with a comment", head: "---\n", base: "revision: 8\n", ours: "revision: 9 # why\n", theirs: "revision: 10\n", want: marked("revision: 9 # why\n", "revision: 10\n"), tail: "---\n"},
	{name: "two entries with one title", path: "CHANGELOG.md", head: "# Log\n\n", ours: "## #2 — Fixes\n\no\n\n", theirs: "## #2 — Fixes\n\nt\n\n", want: "## #2 — Fixes\n\no\n\n## #2 — Fixes\n\nt\n\n", tail: "## #1 — A\n"},
	{name: "an entry taken and extended", path: "CHANGELOG.md", head: "# Log\n\n", ours: "## #2 — Fixes\no\n", theirs: "## #2 — Fixes\no\nt\n", want: marked("## #2 — Fixes\no\n", "## #2 — Fixes\no\nt\n"), tail: "## #1 — A\n"},
	{name: "a deleted item under a new one", head: "- a\n", base: "  - x\n", ours: "- o\n  - x\n", want: marked("- o\n  - x\n", "")},
	{name: "a deleted row under a new heading", head: columns + a, base: b, theirs: "## T\n" + b, want: marked("", "## T\n"+b)},
	{name: "one heading put above old text twice", path: specPath, head: intent + "Text.\n", base: "Old.\n", ours: "## Revision 1\nOld.\nOurs.\n", theirs: "## Revision 1\nOld.\n", want: "## Revision 1\nOld.\nOurs.\n"},
	{name: "untitled entries", path: specPath, head: intent + "## Revision 1\n\nFirst.\n", ours: "\n## Revision 2\n\nOurs.\n", theirs: "\n## Revision 2\n\nTheirs.\n", want: "\n## Revision 2\n\nOurs.\n\n## Revision 2\n\nTheirs.\n"},
	{name: "entries between rules, above a footer", path: "CHANGELOG.md", head: "## #1 — A\n\na\n", ours: "\n---\n\n## #2 — O\n\no\n", theirs: "\n---\n\n## #2 — T\n\nt\n", want: "\n---\n\n## #2 — O\n\no\n\n---\n\n## #2 — T\n\nt\n", tail: "\n[home]: /\n"},
	{name: "an entry retitled and edited", path: "CHANGELOG.md", base: "## #1 — A\n\n- a\n", ours: "## #1 — B\n\n- a\n- o\n", theirs: "## #1 — A\n\n- a\n- t\n", want: "## #1 — B\n\n- a\n- o\n- t\n"},

	{name: "items", base: "- a\n", ours: "- a\n- o\n  more\n", theirs: "- a\n- t\n  more\n", want: "- a\n- o\n  more\n- t\n  more\n"},
	{name: "a loose list", base: "- a\n\n- b\n", ours: "- o\n\n- a\n\n- b\n", theirs: "- t\n\n- a\n\n- b\n", want: "- o\n\n- t\n\n- a\n\n- b\n"},
	{name: "an item stays below its parent", base: "- a\n", ours: "- a\n- b\n", theirs: "- a\n  - t\n", want: "- a\n  - t\n- b\n"},
	{name: "an item reworded two ways", base: "- pay by card\n", ours: "- pay by cash\n- o\n", theirs: "- pay by cheque\n- t\n", want: marked("- pay by cash\n", "- pay by cheque\n") + "- o\n- t\n"},
	{name: "an item rewritten two ways", base: "- a\n", ours: "- o\n", theirs: "- t\n", want: marked("- o\n", "- t\n")},
	{name: "an item deleted and rewritten", head: "- z\n", base: "- a\n", theirs: "- t\n", want: marked("", "- t\n")},
	{name: "neighbouring items ticked", base: "- [ ] a\n- [ ] b\n", ours: "- [x] a\n- [ ] b\n", theirs: "- [ ] a\n- [x] b\n", want: "- [x] a\n- [x] b\n"},
	{name: "one item in two new sections", base: "## A\n\na\n", ours: "## O\n\n### S\n\n- x\n\n## A\n\na\n", theirs: "## A\n\na\n\n## T\n\n### S\n\n- x\n", want: "## O\n\n### S\n\n- x\n\n## A\n\na\n\n## T\n\n### S\n\n- x\n"},
	{name: "one item at two spots of a list", base: "- a\n", ours: "- a\n- x\n", theirs: "- x\n- a\n", want: "- a\n- x\n"},
	{name: "an item deleted and moved", head: "## A\n\n- a\n", base: "- x\n\n## B\n", ours: "\n## B\n", theirs: "\n## B\n\n- x\n", want: "\n## B\n\n" + marked("", "- x\n")},
	{name: "steps", head: "1. a\n", ours: "2. o\n", theirs: "2. t\n", want: marked("2. o\n", "2. t\n")},
	{name: "steps that are all numbered 1", head: "## A\n\n1. a\n", base: "\n## B\n\n1. b\n", ours: "1. o\n\n## B\n\n1. b\n", theirs: "\n## B\n\n1. b\n1. t\n", want: "1. o\n\n## B\n\n1. b\n1. t\n"},
	{name: "one number on two sections", head: "## Entry 11\n\n", ours: "## Entry 12: O\n\no\n", theirs: "## Entry 012 T\n\nt\n", want: marked("## Entry 12: O\n\no\n", "## Entry 012 T\n\nt\n")},
	{name: "two numbers on two sections", head: "## Entry 11\n", ours: "\n## Entry 12: O\n", theirs: "\n## Entry 13: T\n", want: "\n## Entry 12: O\n\n## Entry 13: T\n"},
	{name: "one numbered heading above two lists", head: "# T\n\n", ours: "## Entry 12\n- o\n", theirs: "## Entry 12\n- t\n", want: marked("## Entry 12\n- o\n", "## Entry 12\n- t\n")},
	{name: "a numbered section taken and extended", head: "# T\n\n", ours: "## Entry 12\n- o\n", theirs: "## Entry 12\n- o\n- t\n", want: "## Entry 12\n- o\n- t\n"},
	{name: "one version released twice", head: "# Log\n\n", ours: "## [1.1.0] - 2026-02-01\n- o\n", theirs: "## v1.1.0 (2026-02-02)\n- t\n", want: marked("## [1.1.0] - 2026-02-01\n- o\n", "## v1.1.0 (2026-02-02)\n- t\n")},
	{name: "a release and its candidate", head: "# Log\n", ours: "\n## 1.1.0-rc.1\n", theirs: "\n## 1.1.0\n", want: "\n## 1.1.0-rc.1\n\n## 1.1.0\n"},
	{name: "one unreleased version opened twice", head: "# Log\n\n", ours: "## 1.1 (unreleased)\n- o\n", theirs: "## 1.1 (unreleased)\n- t\n", want: "## 1.1 (unreleased)\n- o\n- t\n"},
	{name: "a date is no id", head: "# Log\n", ours: "\n## 2026-02-01: O\n", theirs: "\n## 2026-02-01: T\n", want: "\n## 2026-02-01: O\n\n## 2026-02-01: T\n"},
	{name: "one number after two dates", head: "# Log\n\n", ours: "## 2024-01-02 Entry 12\n", theirs: "## 2024-01-03 Entry 12\n", want: marked("## 2024-01-02 Entry 12\n", "## 2024-01-03 Entry 12\n")},
	{name: "one number after dates in words", head: "# Log\n\n", ours: "## Jan 2, 2024: Entry 12\n", theirs: "## 3 January 2024 - Entry 12\n", want: marked("## Jan 2, 2024: Entry 12\n", "## 3 January 2024 - Entry 12\n")},
	{name: "one version after dates and times", head: "# Log\n\n", ours: "## [2024/01/02 10:30] v1.2.0\n", theirs: "## 2024-01-03T09:00Z 1.2.0\n", want: marked("## [2024/01/02 10:30] v1.2.0\n", "## 2024-01-03T09:00Z 1.2.0\n")},
	{name: "one id on two dated items", head: "- a\n", ours: "- 2024-01-02 INC-12 o\n", theirs: "- 2024-01-03 INC-12 t\n", want: marked("- 2024-01-02 INC-12 o\n", "- 2024-01-03 INC-12 t\n")},
	{name: "two numbers after one date", head: "# Log\n", ours: "\n## 2024-01-02 Entry 12\n", theirs: "\n## 2024-01-02 Entry 13\n", want: "\n## 2024-01-02 Entry 12\n\n## 2024-01-02 Entry 13\n"},
	{name: "a time is no id", head: "# Log\n", ours: "\n## 2024-01-02 10:30 O\n", theirs: "\n## 2024-01-03 10:30 T\n", want: "\n## 2024-01-02 10:30 O\n\n## 2024-01-03 10:30 T\n"},
	{name: "the end of a period is no id", head: "# Log\n", ours: "\n## 2024-01-02 to 2024-01-09 O\n", theirs: "\n## 2024-01-03 to 2024-01-09 T\n", want: "\n## 2024-01-02 to 2024-01-09 O\n\n## 2024-01-03 to 2024-01-09 T\n"},
	{name: "one number within a word", head: "# Log\n\n", ours: "## 第12回 o\n", theirs: "## 2024年1月3日 第１２回 t\n", want: marked("## 第12回 o\n", "## 2024年1月3日 第１２回 t\n")},
	{name: "one number in Chinese numerals", head: "# Log\n\n", ours: "## 第十二章 o\n", theirs: "## 第十二章 t\n", want: marked("## 第十二章 o\n", "## 第十二章 t\n")},
	{name: "one ordinal", head: "# Log\n\n", ours: "## 12th meeting: O\n", theirs: "## 12th meeting: T\n", want: marked("## 12th meeting: O\n", "## 12th meeting: T\n")},
	{name: "two numbers within a word", head: "# Log\n", ours: "\n## 第12回 o\n", theirs: "\n## 第13回 t\n", want: "\n## 第12回 o\n\n## 第13回 t\n"},
	{name: "a Japanese date is no id", head: "# Log\n", ours: "\n## 2024年1月2日 o\n", theirs: "\n## 2024年1月2日 t\n", want: "\n## 2024年1月2日 o\n\n## 2024年1月2日 t\n"},
	{name: "an amount within a word is no id", head: "- a\n", ours: "- 修复12个问题\n", theirs: "- 修复12个测试\n", want: "- 修复12个问题\n- 修复12个测试\n"},
	{name: "one id on two items", head: "- a\n", ours: "- [ ] **NFR-S002**: o\n", theirs: "- NFR-S002 t\n", want: marked("- [ ] **NFR-S002**: o\n", "- NFR-S002 t\n")},
	{name: "one short id on two items", head: "- Q1: a\n", ours: "- Q2: o\n", theirs: "- Q2: t\n", want: marked("- Q2: o\n", "- Q2: t\n")},
	{name: "names and amounts are no ids", head: "- a\n", ours: "- S3: o\n- 3 flags\n- Add 2 oars\n", theirs: "- S3: t\n- 3 fixes\n- Add 2 sails\n", want: "- S3: o\n- 3 flags\n- Add 2 oars\n- S3: t\n- 3 fixes\n- Add 2 sails\n"},
	{name: "one id in two spellings of a cell", head: columns + a, ours: "| `BR-3` | o | o |\n", theirs: "| BR-003 | t | t |\n", want: marked("| `BR-3` | o | o |\n", "| BR-003 | t | t |\n")},
	{name: "one id under two headings", head: "## A\n- R-1 a\n", base: "## B\n", ours: "- R-2 o\n## B\n", theirs: "## B\n- R-2 t\n", want: "- R-2 o\n## B\n" + marked("", "- R-2 t\n")},
	{name: "numbers that start again", head: "## A\n### Step 1\n", ours: "## O\n### Step 1: o\n", theirs: "## T\n### Step 1: t\n", want: "## O\n### Step 1: o\n## T\n### Step 1: t\n"},
	{name: "link definitions", head: "[1]: /1\n", ours: "[o]: /o\n", theirs: "[t]: /t\n", want: "[o]: /o\n[t]: /t\n"},

	{name: "sections", head: "# T\n\nText.\n", ours: "\n## O\n\nSame.\n", theirs: "\n## T\n\nSame.\n", want: "\n## O\n\nSame.\n\n## T\n\nSame.\n"},
	{name: "an item stays in its section", head: "## A\n\n- a\n", ours: "\n## O\n\n- o\n", theirs: "- t\n", want: "- t\n\n## O\n\n- o\n"},
	{name: "one heading added by both", head: "## Unreleased\n\n", ours: "### Added\n\n- o\n\n", theirs: "### Fixed\n\n- f\n\n### Added\n\n- t\n\n", want: "### Fixed\n\n- f\n\n### Added\n\n- o\n- t\n\n", tail: "## 1.0\n\n### Added\n\n- a\n"},
	{name: "two headings above old text", head: "## Unreleased\n\n", ours: "## 1.1\n\n", theirs: "## 2.0\n\n", want: marked("## 1.1\n", "## 2.0\n") + "\n", tail: "- a\n"},
	{name: "a section deleted and added to", head: "## A\n\na\n\n", base: "## B\n\n- b\n\n", theirs: "## B\n\n- b\n- t\n\n", want: marked("", "## B\n\n- b\n- t\n") + "\n", tail: "## C\n"},
	{name: "a section deleted beside a new one", head: "## A\n\na\n\n", base: "## B\n\nb\n\n", theirs: "## T\n\nt\n\n## B\n\nb\n\n", want: "## T\n\nt\n\n", tail: "## C\n"},
	{name: "a heading deleted beside a new section", head: "## A\n\na\n\n", base: "## B\n", theirs: "## T\n\nt\n\n## B\n", want: marked("", "## T\n\nt\n\n## B\n"), tail: "b\n"},
	{name: "paragraphs", head: "Text.\n\n", ours: "Ours.\n", theirs: "Theirs.\n", want: marked("Ours.\n", "Theirs.\n")},
	{name: "neighbouring paragraphs", base: "a\n\nb\n", ours: "o\n\nb\n", theirs: "a\n\nt\n", want: "o\n\nt\n"},
	{name: "neighbouring lines", base: "a\nb\n", ours: "o\nb\n", theirs: "a\nt\n", want: marked("o\nb\n", "a\nt\n")},
	{name: "a paragraph split", base: "a\nb\n", ours: "a\n\nb\n", theirs: "t\nb\n", want: "t\n\nb\n"},
	{name: "a fence is prose", head: "```\n- a\n", ours: "- o\n", theirs: "- t\n", want: marked("- o\n", "- t\n"), tail: "```\n"},
	{name: "a comment is prose", head: "<!--\n" + columns, ours: a, theirs: b, want: marked(a, b), tail: "-->\n"},
	{name: "two files with one path", ours: "# O\n", theirs: "# T\n", want: marked("# O\n", "# T\n")},

	{name: "CRLF, a mark and no final newline", head: "\ufeff- a", ours: "\r\n- o", theirs: "\r\n- t", want: "\r\n- o\r\n- t"},
	{name: "line ends converted", base: "- a\n", ours: "- a\n- o\n", theirs: "\ufeff- a\r\n- t", want: "\ufeff- a\r\n- o\r\n- t"},
	{name: "mixed line ends", head: "- a\r\n- b\n- c\n", ours: "- o\n", theirs: "- t\r\n", want: "- o\n- t\r\n"},
	{name: "a conflict on an unended line", base: "a", ours: "o", theirs: "t", want: marked("o\n", "t\n")},

	{name: "index items", path: "doc/adr/README.md", head: "- [1. A](0001-a.md)\n", ours: "- [2. O](0002-o.md)\n- [3. P](0003-p.md)\n", theirs: "- [2. T](0002-t.md)\n", want: "- [2. O](0002-o.md)\n- [2. T](0002-t.md)\n- [3. P](0003-p.md)\n"},
	{name: "index rows, newest first", path: "doc/adr/README.md", head: "| ADR | Title |\n|---|---|\n", ours: "| 2 | [O](0002-o.md) |\n", theirs: "| 3 | [U](0003-u.md) |\n| 2 | [T](0002-t.md) |\n", want: "| 3 | [U](0003-u.md) |\n| 2 | [O](0002-o.md) |\n| 2 | [T](0002-t.md) |\n", tail: "| 1 | [A](0001-a.md) |\n"},
	{name: "one task number", path: "specs/001-loans/tasks.md", head: "# Tasks\n\n", base: "- [ ] T001 Plan\n", ours: "- [x] T001 Plan\n- [ ] T002 Build\n", theirs: "- [ ] T001 Plan\n- [ ] T002 Test\n", want: "- [x] T001 Plan\n- [ ] T002 Build\n- [ ] T002 Test\n"},
	{name: "scenarios and requirements", path: "openspec/specs/loans/spec.md", head: needs, base: requirement("A", "a", "S"), ours: requirement("A", "a", "S", "O") + requirement("B", "b", "S"), theirs: requirement("C", "c", "S") + requirement("A", "new", "S", "T"), want: requirement("C", "c", "S") + requirement("A", "new", "S", "O", "T") + requirement("B", "b", "S")},
	{name: "one scenario added two ways", path: "openspec/specs/loans/spec.md", head: needs + requirement("A", "a") + "\n", ours: "#### Scenario: S\n- o\n", theirs: "#### Scenario: S\n- t\n", want: "#### Scenario: S\n" + marked("- o\n", "- t\n")},
	{name: "one id on two requirements", path: "openspec/specs/loans/spec.md", head: needs, ours: requirement("R-7 Lend", "o"), theirs: requirement("R-7 Renew", "t"), want: "\n" + marked(requirement("R-7 Lend", "o")[1:], requirement("R-7 Renew", "t")[1:])},
	{name: "a number within a name", head: "- step_1_do\n", ours: "- step_2_do\n", theirs: "- step_2_undo\n", want: "- step_2_do\n- step_2_undo\n"},
	{name: "Latin-1", head: "- caf\xe9\n", ours: "- o\n", theirs: "- t\n", want: "- o\n- t\n"},
	{name: "one requirement added two ways", path: "openspec/specs/loans/spec.md", head: needs, ours: requirement("A", "a", "O"), theirs: requirement("A", "a", "T"), want: "\n" + marked(requirement("A", "a", "O")[1:], requirement("A", "a", "T")[1:])},
}

func (e example) file() string {
	if e.path == "" {
		return "notes.md"
	}
	return e.path
}

func read(t fataler, path, text string) *specgraph.Document {
	l, err := layout.ForFile(layout.Options{}, path)
	if err != nil {
		t.Fatal(err)
	}
	return l.Read(path, text)
}

func request(t fataler, path, base, ours, theirs string) Request {
	return Request{Base: read(t, path, base), Ours: read(t, path, ours), Theirs: read(t, path, theirs)}
}

type fataler interface{ Fatal(...any) }

func merge(t fataler, req Request) Result {
	result, err := Merge(req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestMerge(t *testing.T) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			req := request(t, e.file(), e.head+e.base+e.tail, e.head+e.ours+e.tail, e.head+e.theirs+e.tail)
			got := merge(t, req)
			if want := e.head + e.want + e.tail; got.Text != want {
				t.Errorf("got:\n%s\nwant:\n%s", got.Text, want)
			}
			req.Ours, req.Theirs = req.Theirs, req.Ours
			want, swapped := strings.Count(e.want, "<<<<<<<"), merge(t, req)
			if len(got.Conflicts) != want || len(swapped.Conflicts) != want {
				t.Errorf("%d conflicts, and %d with the sides swapped; want %d", len(got.Conflicts), len(swapped.Conflicts), want)
			}
		})
	}
}

func TestConflictsAreDescribed(t *testing.T) {
	o, th, kept := "| a | invariant | 1 |\n", "| a | invariant | 2 |\n", "| c | effect | 3 |\n"
	req := request(t, specPath, rules+a+b+c, rules+o+b, rules+th+b+kept)
	req.OursLabel, req.TheirsLabel, req.MarkerSize = "main", "topic", 3
	want := Result{
		Text: rules + "<<< main\n" + o + "===\n" + th + ">>> topic\n" + b + "<<< main\n===\n" + kept + ">>> topic\n",
		Conflicts: []Conflict{
			{ID: "loan.a", Reason: `both sides changed the cell in column "expr", in different ways`, Base: a, Ours: o, Theirs: th, Line: 11},
			{ID: "loan.c", Reason: "one side deleted this row, and the other changed it", Base: c, Theirs: kept, Line: 17},
		},
	}
	if diff := cmp.Diff(want, merge(t, req)); diff != "" {
		t.Error(diff)
	}
}

func TestBothAddedTheFile(t *testing.T) {
	got := merge(t, Request{Ours: read(t, specPath, rules+a+b+laws+d), Theirs: read(t, specPath, rules+a+c)})
	if want := rules + a + b + c + laws + d; got.Text != want {
		t.Errorf("got:\n%s\nwant:\n%s", got.Text, want)
	}
}

func TestUnreadable(t *testing.T) {
	for name, tt := range map[string]struct{ path, theirs, side string }{
		"source code":        {"main.go", rules, "base"},
		"broken frontmatter": {specPath, "---\nid: loan\nkind: [\n---\n", "theirs"},
		"a lone return":      {"notes.md", "- a\r- b\n", "theirs"},
		"committed markers":  {"notes.md", marked("o\n", "t\n"), "theirs"},
	} {
		_, err := Merge(request(t, tt.path, rules, rules+a, tt.theirs))
		if e, ok := errors.AsType[*UnreadableError](err); !ok || e.Side != tt.side {
			t.Errorf("%s: got %v, want an UnreadableError for %s", name, err, tt.side)
		}
	}
}

// BenchmarkTable reports how many times longer 5,000 rows take than 500.
func BenchmarkTable(b *testing.B) {
	perOp := map[int]float64{}
	for _, n := range []int{500, 5000} {
		var texts [3]strings.Builder
		for i := range n {
			fmt.Fprintf(&texts[base], "| r%d | invariant | x < %d |\n", i, i)
			fmt.Fprintf(&texts[ours], "| r%d | %s | x < %d |\n", i, []string{"effect", "invariant"}[min(i%10, 1)], i)
			fmt.Fprintf(&texts[theirs], "| r%-6d | invariant | x < %d |\n", i, i+max(1-i%15, 0))
		}
		req := request(b, specPath, rules+texts[base].String(), rules+texts[ours].String()+c, rules+texts[theirs].String()+d)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if got := merge(b, req); len(got.Conflicts) > 0 {
					b.Fatal(got.Conflicts)
				}
			}
			if perOp[n] = float64(b.Elapsed()) / float64(b.N); n == 5000 && perOp[500] > 0 {
				b.ReportMetric(perOp[n]/perOp[500], "x-500-rows")
			}
		})
	}
}

func TestEntriesThatCannotBeRenumberedConflict(t *testing.T) {
	const first, o, x = "## #1 — A\n", "## #2 — O\n", "## #2 — T\n"
	req := request(t, "CHANGELOG.md", first, first+o, first+x)
	for _, doc := range []*specgraph.Document{req.Base, req.Ours, req.Theirs} {
		for _, e := range doc.Entries {
			fixed := *doc.Nodes[e.Node].Type
			fixed.Namer, doc.Nodes[e.Node].Type = nil, &fixed
		}
	}
	if got, want := merge(t, req).Text, first+marked(o, x); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
