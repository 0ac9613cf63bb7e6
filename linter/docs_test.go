package linter_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ah/linter"
	"ah/specgraph"
	"ah/specgraph/layout"
)

var (
	exampleFile   = regexp.MustCompile("(?s)`([^`\n]+)`:\n\n```markdown\n(.*?)```\n")
	exampleOutput = regexp.MustCompile("(?s)```text\n(.*?)```\n")
)

func TestTheManualListsEveryRule(t *testing.T) {
	page, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range slices.Concat(linter.Rules, linter.AdviceRules) {
		if !strings.Contains(string(page), "\n| `"+rule.Name+"` |") {
			t.Errorf("rules.md has no row for %s", rule.Name)
		}
	}
}

func TestTheExamplesShowRealOutput(t *testing.T) {
	page, err := os.ReadFile("testdata/examples.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range slices.Concat(linter.Rules, linter.AdviceRules) {
		_, section, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n## `"+rule.Name+"`\n")
		section, _, _ = strings.Cut(section, "\n## `")
		example := fstest.MapFS{}
		for _, match := range exampleFile.FindAllStringSubmatch(section, -1) {
			example[match[1]] = &fstest.MapFile{Data: []byte(match[2])}
		}
		var got strings.Builder
		for _, f := range linter.Lint(detected(t, example), linter.Options{Advice: true}) {
			fmt.Fprintf(&got, "%s:%d:%d: %s: %s [%s]\n", f.Path, f.Line, f.Column, f.Severity, f.Message, f.Rule)
		}
		if want := exampleOutput.FindStringSubmatch(section); want == nil || want[1] != got.String() || !strings.Contains(want[1], rule.Name) {
			t.Errorf("the example of %s gives:\n%s", rule.Name, &got)
		}
	}
}

// detected reads some files as a repository without a config is read.
func detected(t *testing.T, tree fstest.MapFS) *specgraph.Graph {
	l, err := layout.Detect(layout.Options{}, []fs.FS{tree}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all []*specgraph.File
	for path, file := range tree {
		all = append(all, specgraph.NewFile(l.Read(path, string(file.Data)), ""))
	}
	return specgraph.New(all)
}
