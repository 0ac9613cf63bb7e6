package series_test

import (
	"path"
	"strings"
	"testing"

	"ah/internal/series"
)

func TestLines(t *testing.T) {
	for _, c := range []struct{ pattern, line, want string }{
		{"## D-{n}", "##  D-012: Oars", "D-012"},
		{"## D-{n}", "### D-012", ""},
		{"## D-{n}", "## D-012-AC-1", ""},
		{"## D-{n}", "## D-012a", ""},
		{"## D-{n}", "## D-12345678901", ""},
		{"| BR-{n} |", "|BR-007|Moor.|", "BR-007"},
		{"| BR-{n} |", "| x | BR-007 |", ""},
		{"- **NFR-S{n}**", "  * **NFR-S002**: Fast.", "NFR-S002"},
		{"- [ ] CHK{n}", "+ [X] CHK003 Done", "CHK003"},
		{"## {n}. ", "## 31. Boats", "31"},
		{"## {n}. ", "## 31.2 Boats", ""},
		{"### 5.{n}", "### 5.2 Sails", "5.2"},
		{"### 5.{n}", "### 5.2.1 Sails", ""},
		{"### User Story {n}", "### User Story 2 - Leave", "User Story 2"},
		{":id: REQ_{n}", "   :id: REQ_003", "REQ_003"},
		{`{*}<a name="LOAN-{n}"`, `- a <a name="LOAN-001"> b <a name="LOAN-002">`, "LOAN-001 LOAN-002"},
	} {
		p, err := series.ParseLine(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		var ids []string
		for _, at := range p.Numbers(c.line) {
			ids = append(ids, p.ID.Print(c.line[at[0]:at[1]]))
		}
		if got := strings.Join(ids, " "); got != c.want {
			t.Errorf("%q in %q defines %q, want %q", c.pattern, c.line, got, c.want)
		}
	}
}

func TestPaths(t *testing.T) {
	for _, c := range []struct{ pattern, file, want string }{
		{"rfcs/{n}-*.md", "rfcs/0012-use-2-boats.md", "0012"},
		{"rfcs/{n}-*.md", "rfcs/old/0012-a.md", ""},
		{"rfcs/**/{n}-*.{md,rst}", "rfcs/old/0012-a.rst", "0012"},
		{"v2-{n}.md", "v2-7.md", "7"},
		{"db/{n}_*.up.sql", "db/3_a.down.sql", ""},
		{"db/{n}_*.sql", "db/20260131120000_a.sql", ""},
		{series.Quote("[a]") + "/{n}/", "[a]/12", "12"},
	} {
		p, err := series.ParsePath(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if start, end, ok := p.Match(path.Base(c.file)); ok && p.Covers(path.Dir(c.file)) {
			got = path.Base(c.file)[start:end]
		}
		if got != c.want {
			t.Errorf("%q finds %q in %q, want %q", c.pattern, got, c.file, c.want)
		}
	}
}

// Whatever a pattern prints, it finds again, and whatever it finds is digits.
func FuzzPattern(f *testing.F) {
	for _, pattern := range []string{"RFC-{n}", "Note {n}", "| BR-{n} |", "- [ ] T{n}", `{*}<a id="{n}"`, "a/**/{x,y}{n}-*.md", "{n}/", "{n}{n}", `\{n}`} {
		f.Add(pattern, "| BR-012 | RFC-3a 4-x.md")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		isDigits := func(start, end int) bool { return start < end && strings.Trim(text[start:end], "0123456789") == "" }
		if p, err := series.ParsePattern(pattern); err == nil {
			printed := p.Print("042")
			start, end, ok := p.Find(printed, 0)
			if runsOn := strings.IndexAny(p.After, "0123456789") == 0; !runsOn && (!ok || printed[start:end] != "042") {
				t.Errorf("%q does not find the number in %q", pattern, printed)
			}
			if start, end, ok := p.Match(text, 0); ok && !isDigits(start, end) {
				t.Errorf("%q takes %q for a number", pattern, text[start:end])
			}
		}
		if p, err := series.ParseLine(pattern); err == nil {
			for _, at := range p.Numbers(text) {
				if !isDigits(at[0], at[1]) {
					t.Errorf("the line %q takes %q for a number", pattern, text[at[0]:at[1]])
				}
			}
		}
		if p, err := series.ParsePath(pattern); err == nil {
			if start, end, ok := p.Match(text); ok && !isDigits(start, end) {
				t.Errorf("the path %q takes %q for a number", pattern, text[start:end])
			}
		}
	})
}
