package linter_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	aherr "ah/errors"
	"ah/fixtures"
	"ah/linter"
	"ah/specgraph"
	"ah/specgraph/markdown"
	"ah/specgraph/numbered"
	"ah/specgraph/openspec"
	"ah/specgraph/specodelic"
)

func read(path, text string) *specgraph.File {
	doc, md := &specgraph.Document{Path: path, Text: text}, markdown.Parse(text)
	if openspec.IsSpec(path) {
		openspec.Read(doc, md)
	} else if !specodelic.Read(doc, md) {
		specodelic.ReadOther(doc, md)
	}
	new(numbered.Reader).Read(doc, md)
	return specgraph.NewFile(doc.Seal(), "")
}

type files map[string]string

func (fs files) graph() *specgraph.Graph {
	var all []*specgraph.File
	for path, text := range fs {
		all = append(all, read(path, text))
	}
	return specgraph.New(all)
}

func spec(id string, sections ...string) string {
	return "---\nid: " + id + "\nkind: intent\nstatement: x\n---\n" + strings.Join(sections, "")
}

func table(heading, columns string, rows []string) string {
	return "\n" + heading + "\n\n| " + columns + " |\n|---|\n| " + strings.Join(rows, " |\n| ") + " |\n"
}

func constraints(rows ...string) string {
	return table("## Constraints", "id | kind | traces_to | supersedes | expr", rows)
}

func properties(rows ...string) string {
	return table("## Properties", "id | kind | derives_from | predicate", rows)
}

func model(rows ...string) string {
	return "\n## Model\n\n### States\n\n- `open`\n" + table("### Transitions", "id | from | to | guard", rows)
}

// brief returns each finding as its severity, its rule and the ids of its nodes.
func brief(findings []linter.Finding) []string {
	var all []string
	for _, f := range findings {
		words := []string{string(f.Severity), f.Rule}
		for _, node := range f.Nodes {
			words = append(words, node.ID())
		}
		all = append(all, strings.Join(words, " "))
	}
	return all
}

const due = "due | invariant | [[a]]"

func TestRules(t *testing.T) {
	type want = []string
	for name, c := range map[string]struct {
		files files
		want  want
	}{
		"a repeated row": {files{"a.md": spec("a", constraints(due, due, due))},
			want{"error unique_within_file a.due a.due a.due"}},
		"a transition named as a row": {files{"a.md": spec("a", constraints(due), model("due | open | open | [[a.due]]"))},
			want{"warning unique_within_file a.due a.due"}},
		"one local id in two files": {files{"a.md": spec("a", constraints(due)), "b.md": spec("b", constraints("due | invariant | [[b]]"))}, nil},

		"a copied file": {files{"a.md": spec("a", constraints(due)), "b.md": spec("a", constraints(due)), "c.md": spec("a")},
			want{"error unique_across_repo a a a"}},
		"an intent named as a row": {files{"a.md": spec("a", constraints(due)), "b.md": spec("a.due")},
			want{"error unique_across_repo a.due a.due"}},
		"a row with a dot": {files{"a.md": spec("a", constraints("b.due | invariant | [[a]]")), "b.md": spec("a.b", constraints("due | invariant | [[a.b]]"))},
			want{"error unique_across_repo a.b.due a.b.due"}},
		"an intent below another": {files{"a.md": spec("a", constraints(due)), "b.md": spec("a.dues")}, nil},

		"a repeated number": {files{"CHANGELOG.md": "## #2 — A\n## #2 — B\n## #1\n", "a.md": spec("a", "## Revision 1\n## Revision 01\n")},
			want{"error unique_number CHANGELOG.md#2 CHANGELOG.md#2", "error unique_number a#revision-1 a#revision-1"}},
		"one number in two sequences": {files{"CHANGELOG.md": "## #1\n", "x/CHANGELOG.md": "## #1\n", "a.md": spec("a", "## Revision 1\n")}, nil},

		"links to nothing": {files{"a.md": spec("a", "See [[a.gone]].\n", constraints(due+" | | [[b.gone]]"))},
			want{"warning ref_resolves a", "error ref_resolves a.due"}},
		"links that need no target": {files{"a.md": spec("a", constraints(due+" | | [[word]] [[a.due.member]] [[model.state]] Rev 9")), "b.md": "[[a.gone]]"}, nil},

		"a guard on an effect": {files{"a.md": spec("a", constraints("due | effect | [[a]]"), model("go | open | open | [[a.due]]"))},
			want{"error ref_kind_compatible a.go"}},
		"a guard on an invariant": {files{"a.md": spec("a", constraints(due), model("go | open | open | [[a.due]]"))}, nil},

		"derived from itself": {files{"a.md": spec("a", properties("p | law | [[a.p]] | [[a]]"))}, want{"error no_self_ref a.p"}},
		"naming itself":       {files{"a.md": spec("a", constraints(due+" | | [[a.due]]"))}, nil},

		"a cycle over two files": {files{"z.md": spec("a", properties("p | law | [[b.p]] | [[a]]")), "b.md": spec("b", properties("p | law | [[a.p]] | [[b]]"))},
			want{"error acyclic a.p b.p"}},
		"two cycles through one row": {files{"a.md": spec("a", properties("p | law | [[a.q]] | [[a]]", "q | law | [[a.r]] [[a.s]]", "r | law | [[a.p]]", "s | law | [[a.p]]"))},
			want{"error acyclic a.p a.q a.r", "error acyclic a.p a.q a.s"}},
		"a diamond, and a way back that is untyped": {files{"a.md": spec("a", properties("p | law | [[a.q]] [[a.r]] | [[a]]", "q | law | [[a.s]]", "r | law | [[a.s]]", "s | law | | [[a.p]]"))}, nil},

		"superseding each other and itself": {files{"a.md": spec("a", constraints(due+" | [[a.x]]", "x | invariant | | [[a.due]]", "y | invariant | [[a]] | [[a.y]]"))},
			want{"error supersedes_dag a.due a.x", "error supersedes_dag a.y"}},
		"superseding in turn": {files{"a.md": spec("a", constraints(due+" | [[a.x]]", "x | invariant | | [[a.y]]", "y | invariant"))}, nil},

		"a model on its own": {files{"a.md": spec("a", constraints(due), model("go | open | open | prose"))},
			want{"error single_root_reachable a.open a.go"}},
		"connected through other files": {files{
			"a.md": spec("a", constraints("x | invariant | [[b]]", "y | invariant", "z | invariant")),
			"b.md": spec("b", constraints("due | invariant | [[b]] | | [[a.y]]")),
		}, want{"warning single_root_reachable a.x a.y", "error single_root_reachable a.z"}},

		"a file that does not parse": {files{"a.md": spec("a", "<<<<<<< ours\n=======\n>>>>>>> theirs\n")}, want{"error conflict_markers a"}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, brief(linter.Lint(c.files.graph(), linter.Options{}))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTheSampleIsClean(t *testing.T) {
	repo, err := fixtures.Repo("library")
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := fs.Glob(repo, "specs/*.md")
	sample := files{}
	for _, path := range paths {
		text, _ := fs.ReadFile(repo, path)
		sample[path] = string(text)
	}
	if got := brief(linter.Lint(sample.graph(), linter.Options{})); len(sample) == 0 || got != nil {
		t.Errorf("%d files have the findings %v", len(sample), got)
	}
}

func TestKnownPlaceholderDangles(t *testing.T) {
	g := files{"a.md": spec("a", "Prose: [[b]].\n", constraints(due+" | | [[b]] [[c]]"))}.graph()
	got := linter.Lint(g, linter.Options{Known: func(id string) bool { return id == "b" }})
	if len(got) != 1 || got[0].Severity != specgraph.Error || got[0].ID != "a.due" || got[0].Target != "b" || got[0].Link.Text() != "b" || got[0].Loose {
		t.Errorf("got %+v", got)
	}
}

func TestSuggestions(t *testing.T) {
	for target, suggested := range map[string]bool{"a.card_vaild": true, "a.rule_c": false, "a.other": false} {
		g := files{
			"a.md": spec("a", constraints("card_valid | invariant | [[a]]", "rule_a | invariant | [[a]]", "rule_b | invariant | [[a]]")),
			"b.md": spec("b", "[["+target+"]]"),
		}.graph()
		if cure := linter.Lint(g, linter.Options{})[0].Cure; strings.HasPrefix(cure, "did you mean") != suggested || suggested && !strings.Contains(cure, "a.card_valid") {
			t.Errorf("%s: %s", target, cure)
		}
	}
}

func TestRecordsWithOneID(t *testing.T) {
	kind := &specgraph.NodeType{Kind: "record", Loose: true}
	record := func(path, sequence string) *specgraph.File {
		doc := &specgraph.Document{Path: path, Nodes: []specgraph.Node{{Type: kind, Name: "ADR-1"}}, Entries: []specgraph.Entry{{Sequence: sequence, Number: 1}}}
		return specgraph.NewFile(doc.Seal(), "")
	}
	for sequence, rule := range map[string]string{"adr": "unique_number", "other": "unique_across_repo"} {
		got := linter.Lint(specgraph.New([]*specgraph.File{record("a.md", "adr"), record("b.md", sequence)}), linter.Options{})
		if len(got) != 1 || got[0].Rule != rule || !got[0].Loose {
			t.Errorf("got %+v, want one loose %s", got, rule)
		}
	}
}

func TestCode(t *testing.T) {
	findings := []linter.Finding{{Rule: specgraph.ParseError, Severity: specgraph.Warning}}
	var got []aherr.Code
	for _, rule := range []string{"acyclic", "ref_resolves", "unique_number", specgraph.ConflictMarkers} {
		got = append(got, linter.Code(findings))
		findings = append(findings, linter.Finding{Rule: rule, Severity: specgraph.Error})
	}
	want := []aherr.Code{"", aherr.LintShape, aherr.LintResolution, aherr.LintIndex, aherr.LintRead}
	if got = append(got, linter.Code(findings)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
