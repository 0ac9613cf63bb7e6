package config_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	aherr "ah/errors"
	"ah/internal/infra/config"
	"ah/specgraph/numbered"
)

func TestVersion1KeepsItsMeaning(t *testing.T) {
	want := config.Config{
		Version: 1, Specs: []string{"specs", "teams/*/specs"}, Exclude: []string{"specs/drafts", "**/*.tmpl.md"},
		Dialects: []string{"specodelic", "openspec"}, Review: "dependents", IdenticalIDs: "allow", InheritedErrors: "warn",
		Approval: config.Approval{Approvers: []string{"maintainer@example.com", "reviewer@example.com"}, RequireSignature: true},
		Sequences: []numbered.Sequence{{
			Name: "RFC", Files: "docs/rfcs.md", Heading: "## RFC-{n}", Cite: []string{"RFC-{n}", "RFC {n}"},
			Order: "descending", PerFile: true,
		}},
		SplitAdvice: 5,
	}
	got, err := config.Load("testdata/v1.yaml")
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestWhatIsLeftOutKeepsItsDefault(t *testing.T) {
	for text, change := range map[string]func(*config.Config){
		"":                         func(*config.Config) {},
		"# nothing yet\napproval:": func(*config.Config) {},
		"review: Direct":           func(c *config.Config) { c.Review = "direct" },
		"split_advice: 0":          func(c *config.Config) { c.SplitAdvice = 0 },
		"specs: ./docs/specs/":     func(c *config.Config) { c.Specs = []string{"docs/specs"} },
		`exclude: '\[old\]'`:       func(c *config.Config) { c.Exclude = []string{`\[old\]`} },
		"approval: {approvers: a@example.com}": func(c *config.Config) {
			c.Approval.Approvers = []string{"a@example.com"}
		},
	} {
		want := config.Config{
			Version: 1, Review: "any", IdenticalIDs: "collide", InheritedErrors: "fail",
			Approval: config.Approval{AllowSelf: true}, SplitAdvice: 3,
		}
		change(&want)
		got, err := config.Parse("c", []byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", text, err, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	const sequence = "sequences:\n- {name: RFC, files: a.md, heading: '## RFC-{n}'"
	for _, c := range [][2]string{
		{"revieu: direct", `c:1:1: unknown key "revieu"; did you mean "review"?`},
		{"identical-ids: allow", `did you mean "identical_ids"?`},
		{"allow_self: false", `belongs under "approval"`},
		{"review: dependants", `c:1:9: unknown value "dependants" for review; did you mean "dependents"?`},
		{"identical_ids: allowed", `did you mean "allow"?`},
		{"inherited_errors: warning", `did you mean "warn"?`},
		{"resolvers: [{command: x}]", "the clone's own .git/ah/config.yaml"},
		{"version: 2\nnew: x", "c:1:10: the file has format version 2"},
		{"dialects: [adr, open-spec]", `c:1:17: unknown value "open-spec" for dialects[1]; did you mean "openspec"?`},
		{"sequences: {name: Revision, files: a.md, heading: '## R{n}'}", "has that name"},
		{"version: 0", "no format version 0"},
		{"split_advice: -1", "c:1:15: split_advice is negative"},
		{"specs: [a, a/../../b]", "c:1:12: \"a/../../b\" has a .."},
		{"specs: /specs", "absolute"},
		{`specs: C:\specs`, "absolute"},
		{`specs: docs\specs`, "backslash"},
		{`specs: [""]`, "specs[0] is empty"},
		{`exclude: "!keep"`, "negated"},
		{`exclude: "a/[b"`, "not a valid glob"},
		{`approval: {approvers: [" "]}`, "an approver is empty"},
		{sequence + ", order: ascend}", `did you mean "ascending"?`},
		{sequence + ", cite: RFC}", `c:2:3: sequence "RFC": cite`},
		{"series:\n- name: a\n  path: a/*.md", `c:3:9: path cannot be "a/*.md": it has no {n}`},
		{"series:\n- name: a\n  path: '{n}/a.md'", "{n} is not in its last element"},
		{"series:\n- name: a\n  path: 'a[{n}.md'", "c:3:9: \"a[{n}.md\" is not a valid glob"},
		{"series:\n- name: a\n  line: 'D-{n}'\n  path: '{n}.md'", "c:4:9: series \"a\" has both path and line"},
		{"series:\n- name: a\n  line: 'D-{n}'", "c:2:3: series \"a\" does not say where"},
		{"series:\n- name: a\n  path: '{n}.md'\n  cite: ['A-{n}', '{n}']", "c:4:19: cite cannot be"},
		{"series:\n- name: a\n  path: '{n}.md'\n  on_clash: stop", `c:4:13: unknown on_clash "stop"`},
		{"series: [{name: a, path: '{n}.md'}, {name: a, path: '{n}.rst'}]", "another series is named"},
		{"sequences: {name: RFC}", "c:1:12: sequences[0].files is empty"},
	} {
		if _, err := config.Parse("c", []byte(c[0])); !aherr.Has(err, aherr.BadConfig) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestAMissingFileIsNotTheDefaults(t *testing.T) {
	if _, err := config.Load("testdata/none.yaml"); !aherr.Has(err, aherr.BadConfig) || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
