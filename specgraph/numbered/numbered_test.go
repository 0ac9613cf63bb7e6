package numbered_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ah/specgraph"
	"ah/specgraph/markdown"
	"ah/specgraph/numbered"
	"ah/specgraph/specodelic"
)

var configured = []numbered.Sequence{
	{Name: "RFC", Files: "rfcs/**/*.md", Heading: "## RFC-{n}", Cite: []string{"RFC-{n}", "RFC {n}"}},
	{Name: "Step", Files: "guides/*.md", Heading: "### {n}.", Cite: []string{"step ({n})"}, PerFile: true, Order: "unsorted"},
}

var reader = func() *numbered.Reader {
	r, err := numbered.New(configured)
	if err != nil {
		panic(err)
	}
	return r
}()

func read(path, text string) *specgraph.Document {
	doc := &specgraph.Document{Path: path, Text: text}
	var md *markdown.Doc
	if strings.HasSuffix(path, ".md") {
		md = markdown.Parse(text)
		specodelic.Read(doc, md)
	}
	reader.Read(doc, md)
	return doc.Seal()
}

type files map[string]string

func (fs files) graph() *specgraph.Graph {
	var all []*specgraph.File
	for path, text := range fs {
		all = append(all, specgraph.NewFile(read(path, text), ""))
	}
	return specgraph.New(all)
}

func spec(id string) string { return "---\nid: " + id + "\nkind: intent\nstatement: x\n---\n\n" }

const (
	entries   = "# Changelog\n\n## #3 — Holds\n\n## #2 (unreleased) — Fines\n\n## docs — no number\n\n## #1\n\n"
	revisions = "## Revision 2\n\n## Revision 3 — 2026-10-04\n\n"
)

func library() files {
	return files{
		"CHANGELOG.md": entries, "shop/Changelog.md": entries, "shop/app/CHANGELOG.md": "## [1.0.0]\n\n",
		"specs/loan.md": spec("loan") + revisions, "specs/fine/spec.md": spec("fine") + "## Revision 2\n\n",
		"rfcs/a.md": "## RFC-007: Cards\n\n", "guides/a.md": "### 1. Open\n\n",
	}
}

// citations describes what the citations in a file mean. A doubtful one ends in "?".
func citations(g *specgraph.Graph, path string) string {
	var all []string
	f := g.File(path)
	for i, target := range g.Targets(f) {
		link, meaning := f.Doc().Links[i], "nothing"
		if link.Type.Field != "citation" {
			continue
		}
		if target.Valid() {
			meaning = target.ID()
		}
		if target.Status == specgraph.Ambiguous {
			meaning += "+"
		}
		if link.Type.Role == specgraph.Doubtful {
			meaning += "?"
		}
		all = append(all, meaning)
	}
	return strings.Join(all, " ")
}

var citing = []struct{ path, text, want string }{
	{"a.md", "See CHANGELOG #3, and `CHANGELOG.md` § #1.", "CHANGELOG.md#3 CHANGELOG.md#1"},
	{"a.md", "Changelog #1–#2, changelog entries #2-3", "CHANGELOG.md#1 CHANGELOG.md#2 CHANGELOG.md#2 CHANGELOG.md#3"},
	{"a.md", "**CHANGELOG**\r\n#1 and #2, 3 times", "CHANGELOG.md#1 CHANGELOG.md#2"},
	{"a.md", "| a | CHANGELOG\u00a0#2 | CHANGELOG.md#3 |", "CHANGELOG.md#2 CHANGELOG.md#3"},
	{"a.md", "[the log](shop/Changelog.md) #2", "shop/Changelog.md#2"},
	{"a.md", "CHANGELOG #9", "nothing"},
	{"a.md", "As #3 says. Read the CHANGELOG. #2 is next.", "CHANGELOG.md#3? CHANGELOG.md#2?"},
	{"a.md", "PR #1, #2 and #3; gh#1; `AGENTS.md` #2; issue #3; a/b#1; &#2; #3a; #1.2", ""},
	{"a.md", "[a](#3) [b](CHANGELOG.md#3-holds) [#2](https://example.com/2)", ""},
	{"a.md", "```\nCHANGELOG #3\n```\n", ""},
	{"a.go", "// CHANGELOG #3\n", "CHANGELOG.md#3"},
	{"shop/app/a.go", "// CHANGELOG #3\n", "shop/Changelog.md#3"},
	{"shopping/a.go", "// CHANGELOG #3\n", "CHANGELOG.md#3"},
	{"CHANGELOG.md", "## #4 — Undoes #2\n\nSee #1, PR #3. Fixes #3.", "CHANGELOG.md#2 CHANGELOG.md#1 CHANGELOG.md#3?"},
	{"CHANGELOG.md", "## #3 — Again\n\nSee #3.", "CHANGELOG.md#3+"},
	{"shop/app/CHANGELOG.md", "- Holds (#3)", ""},

	{"specs/loan.md", "Revision 2, Rev 3, _Rev. 2_; revision 3", "loan#revision-2 loan#revision-3 loan#revision-2 loan#revision-3?"},
	{"specs/loan.md", "Revisions 2 and 3. Revision 2, 3 times", "loan#revision-2 loan#revision-3 loan#revision-2"},
	{"specs/loan.md", "Revision 2026-10-04, Revision 2.1, Prev 2, Review 2, Rev2", ""},
	{"specs/loan.md", "[[fine]] Revision 2, `fine/spec.md`'s Revision 2", "fine#revision-2 fine#revision-2"},
	{"specs/loan.md", "other.md Revision 2", "nothing"},
	{"a.md", "loan.md Revision 3; Revision 2 of `specs/loan.md`.", "loan#revision-3 loan#revision-2"},
	{"specs/fine/plan.md", "../loan.md Rev 2, spec.md Rev 2", "loan#revision-2 fine#revision-2"},
	{"a.md", "Revision 3, Revision 2", "loan#revision-3? fine#revision-2+?"},

	{"a.go", "// RFC-007, RFC 7, XRFC-7, RFC-7b", "rfcs/a.md#rfc-7 rfcs/a.md#rfc-7"},
	{"rfcs/a.md", "Only the heading.", ""},
	{"guides/a.md", "step (1), step (1", "guides/a.md#step-1"},
	{"a.md", "step (1)", "guides/a.md#step-1?"},
}

func TestCitations(t *testing.T) {
	for _, c := range citing {
		fs := library()
		fs[c.path] += c.text
		g := fs.graph()
		if got := citations(g, c.path); got != c.want {
			t.Errorf("%s: %q cites %q, want %q", c.path, c.text, got, c.want)
		}
		for _, target := range g.Targets(g.File(c.path)) {
			if target.Valid() && !slices.Contains(g.Citers(target.File.Path, target.File.Keys()), g.File(c.path)) {
				t.Errorf("%s: %q is not among the citers of %s", c.path, c.text, target.File.Path)
			}
		}
	}
}

func TestChangelogsBesideTheCiter(t *testing.T) {
	fs := files{"a.md": "CHANGELOG #1, #3", "x/CHANGELOG.md": entries}
	if got := citations(fs.graph(), "a.md"); got != "x/CHANGELOG.md#1 x/CHANGELOG.md#3" {
		t.Errorf("with one changelog: %s", got)
	}
	fs["y/CHANGELOG.md"] = "## #1\n"
	if got := citations(fs.graph(), "a.md"); got != "x/CHANGELOG.md#1+ x/CHANGELOG.md#3" {
		t.Errorf("with two: %s", got)
	}
}

func TestEntries(t *testing.T) {
	fs := library()
	fs["old/changelog.md"] = "## #1\n## #2: Two\n## #3\n## #2\n### #4\n```\n## #5\n```\n"
	fs["notes.md"] = "## #1\n## Revision 1\n## RFC-1\n"
	fs["specs/fine/spec.md"] += "## Revision 2026-10-04\n## Revision history\n"
	delete(fs, "shop/Changelog.md")
	var got []string
	for _, f := range fs.graph().Files() {
		for _, e := range f.Doc().Entries {
			got = append(got, fmt.Sprintf("%s|%s|%d|%s|%d", f.Doc().ID(e.Node), e.Sequence, e.Number, e.Title, e.Order))
		}
	}
	want := []string{
		"CHANGELOG.md#3|CHANGELOG.md|3|Holds|2", "CHANGELOG.md#2|CHANGELOG.md|2|(unreleased) — Fines|2", "CHANGELOG.md#1|CHANGELOG.md|1||2",
		"guides/a.md#step-1|Step in guides/a.md|1|Open|0",
		"old/changelog.md#1|old/changelog.md|1||1", "old/changelog.md#2|old/changelog.md|2|Two|1",
		"old/changelog.md#3|old/changelog.md|3||1", "old/changelog.md#2|old/changelog.md|2||1",
		"rfcs/a.md#rfc-7|RFC|7|Cards|1",
		"fine#revision-2|Revision in specs/fine/spec.md|2||1",
		"loan#revision-2|Revision in specs/loan.md|2||1", "loan#revision-3|Revision in specs/loan.md|3|2026-10-04|1",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEntriesTakeTheirPlaceAmongRows(t *testing.T) {
	g := files{"loan.md": spec("loan") + "## Revision 1 — First\n\nOf [[loan]].\n\n## Constraints\n\n" +
		"| id | kind | expr | traces_to |\n|---|---|---|---|\n| due | invariant | Rev 1 | [[loan]] |\n"}.graph()
	doc := g.File("loan.md").Doc()
	var got []string
	for _, l := range doc.Links {
		got = append(got, doc.ID(l.From))
	}
	if diff := cmp.Diff([]string{"loan#revision-1", "loan.due", "loan.due"}, got); diff != "" || doc.ID(1) != "loan#revision-1" {
		t.Errorf("the second node is %s; the holders of links:\n%s", doc.ID(1), diff)
	}
	content := g.Lookup("loan#revision-1")[0].Content(specgraph.LinkRef.Text)
	if diff := cmp.Diff([]specgraph.Value{{Field: "body", Text: "Of [[loan]]."}, {Field: "title", Text: "First"}}, content); diff != "" {
		t.Error(diff)
	}
}

func TestLastLineOfAnEntry(t *testing.T) {
	for line, isLabel := range map[string]bool{"[[loan]]": false, "[[loan]] needs [[fine]]": false, `<a id="one"></a>`: true, "(one)=": true} {
		second := "## #2\n\n" + line + "\n\n"
		doc := files{"CHANGELOG.md": second + "## #1\n"}.graph().File("CHANGELOG.md").Doc()
		if isLabel {
			second = "## #2\n\n"
		}
		if got := doc.Nodes[doc.Entries[0].Node].Span.In(doc.Text); got != second {
			t.Errorf("the entry is %q, want %q", got, second)
		}
	}
}

func TestRenumberKeepsPadding(t *testing.T) {
	fs := files{"rfcs/a.md": "## RFC-009: Cards\r\n", "a.go": "// RFC-009, RFC 9, CHANGELOG #9"}
	g := fs.graph()
	node := g.Lookup("rfcs/a.md#rfc-9")[0]
	for _, id := range []string{"rfcs/b.md#rfc-10", "rfcs/a.md#rfc--1", "rfcs/a.md#rfc-x", "rfcs/a.md#rfc-1234567890"} {
		if _, err := node.Node().Type.Namer.Rename(g, node, id); err == nil {
			t.Errorf("took the id %s", id)
		}
	}
	move, err := node.Node().Type.Namer.Rename(g, node, "rfcs/a.md#rfc-10")
	if err != nil {
		t.Fatal(err)
	}
	fs["rfcs/a.md"], _ = specgraph.Splice(fs["rfcs/a.md"], move.Edits)
	g = fs.graph()
	from, to := g.File("a.go"), specgraph.Target{Ref: g.Lookup("rfcs/a.md#rfc-10")[0], Status: specgraph.Resolved}
	var edits []specgraph.Edit
	for _, l := range from.Doc().Links {
		edits = append(edits, l.Type.Syntax.Spell(g, from, &l, to)...)
	}
	fs["a.go"], _ = specgraph.Splice(fs["a.go"], edits)
	if diff := cmp.Diff(files{"rfcs/a.md": "## RFC-010: Cards\r\n", "a.go": "// RFC-010, RFC 10, CHANGELOG #9"}, fs); diff != "" {
		t.Error(diff)
	}
}

func TestCitationsYieldToOtherLinks(t *testing.T) {
	text := "[CHANGELOG #3](x.md), CHANGELOG #4"
	doc := &specgraph.Document{Path: "a.txt", Text: text, Links: []specgraph.Link{{Span: specgraph.At(15, 19), Whole: specgraph.At(0, 20)}}}
	reader.Read(doc, nil)
	if len(doc.Links) != 2 || doc.Links[1].Span.In(text) != "4" {
		t.Errorf("got %+v", doc.Links)
	}
}

func TestHolds(t *testing.T) {
	for path, want := range map[string]bool{
		"a/b/ChangeLog.MD": true, "rfcs/x/a.md": true, "guides/a.md": true,
		"OLD-CHANGELOG.md": false, "guides/x/a.md": false,
	} {
		if reader.Holds(path) != want {
			t.Errorf("Holds(%q) is not %v", path, want)
		}
	}
}

func TestInvalidSequences(t *testing.T) {
	for want, spoil := range map[string]func(*numbered.Sequence){
		"has no name":    func(s *numbered.Sequence) { s.Name = "" },
		"only letters":   func(s *numbered.Sequence) { s.Name = "a#b" },
		"has that name":  func(s *numbered.Sequence) { s.Name = "revision" },
		`"step": anoth`:  func(s *numbered.Sequence) { s.Name = "step" },
		"not a path or":  func(s *numbered.Sequence) { s.Files = "a[" },
		`heading is ""`:  func(s *numbered.Sequence) { s.Heading = "" },
		`is "RFC {n}"`:   func(s *numbered.Sequence) { s.Heading = "RFC {n}" },
		`is "## {n}{n}"`: func(s *numbered.Sequence) { s.Heading = "## {n}{n}" },
		`cite has "{n}"`: func(s *numbered.Sequence) { s.Cite = []string{"{n}"} },
		"write ascend":   func(s *numbered.Sequence) { s.Order = "up" },
	} {
		s := configured[0]
		spoil(&s)
		if _, err := numbered.New([]numbered.Sequence{configured[1], s}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzRead holds that links are whole numbers that do not overlap, and that
// renumbering an entry and back restores the bytes.
func FuzzRead(f *testing.F) {
	for _, c := range citing {
		f.Add(c.path, library()[c.path]+c.text)
	}
	f.Add("CHANGELOG.md", "## #1\n--\n-\n") // the second line is a title, and no underline
	f.Fuzz(func(t *testing.T, path, text string) {
		g := files{path: text}.graph()
		file := g.File(path)
		doc, done := file.Doc(), int32(0)
		for i := range g.Targets(file) {
			l := doc.Links[i]
			if l.Span.Start < done || int(l.From) >= len(doc.Nodes) ||
				l.Type.Field == "citation" && strings.Trim(l.Span.In(text), "0123456789") != "" {
				t.Fatalf("link %+v", l)
			}
			done = l.Span.End
		}
		for _, e := range doc.Entries[:min(len(doc.Entries), 3)] {
			for _, field := range doc.Nodes[e.Node].Fields {
				if rest := specgraph.At(int(doc.Nodes[e.Node].Span.Start), len(text)); !rest.Contains(field.Span) || field.Span.Start > field.Span.End {
					t.Fatalf("field %+v", field)
				}
			}
			// The last digit changes, and so the width does not.
			if strings.Contains(text, fmt.Sprint(e.Number^1, ".")) { // such a subsection would follow it back
				continue
			}
			if back := renumbered(t, path, renumbered(t, path, text, e.Node, e.Number^1), e.Node, e.Number); back != text {
				t.Fatalf("came back as %q", back)
			}
		}
	})
}

func renumbered(t *testing.T, path, text string, index int32, number int) string {
	t.Helper()
	g := files{path: text}.graph()
	node := specgraph.Ref{File: g.File(path), Index: index}
	move, err := node.Node().Type.Namer.(specgraph.Numberer).Renumber(g, node, number)
	if err != nil {
		t.Fatal(err)
	}
	if text, err = specgraph.Splice(text, move.Edits); err != nil {
		t.Fatal(err)
	}
	return text
}

func BenchmarkReadWithoutCitations(b *testing.B) {
	text := spec("loan") + strings.Repeat("## Rules\n\n| card_valid | invariant | `every member has a valid card` | [[loan]] |\n"+
		strings.Repeat("A book leaves the shelf only against a loan, and comes back in time.\n", 8), 10)
	md, builtin := markdown.Parse(text), new(numbered.Reader)
	doc := &specgraph.Document{Path: "specs/loan.md", Text: text, Dialect: specodelic.Dialect}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		builtin.Read(doc, md)
	}
}
