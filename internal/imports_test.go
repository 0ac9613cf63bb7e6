package internal_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// importOrder lists every package of the module. Outside its tests, a package may
// import only the packages above it. To add a package, add its line.
var importOrder = strings.Fields(`
	errors
	internal/infra/yamlfile
	internal/trailer
	internal/parallel

	specgraph
	specgraph/markdown
	internal/series
	internal/rst
	specgraph/internal/prose
	specgraph/internal/citation
	internal/format
	specgraph/page
	specgraph/internal/entries
	specgraph/numbered
	specgraph/specodelic
	specgraph/adr
	specgraph/speckit
	specgraph/openspec
	specgraph/internal/detect
	internal/format/registry
	specgraph/layout

	internal/similar
	linter
	rename

	merge/internal/lines
	merge/internal/align
	merge/internal/changelog
	merge/internal/union
	merge/overlap
	merge/sequence
	merge/combine
	merge/approval
	merge

	internal/infra/crash
	internal/infra/memo
	internal/infra/shell
	internal/infra/program
	internal/infra/disk
	internal/infra/git
	internal/infra/config
	internal/infra/load
	internal/infra/trace
	internal/infra/numbers

	fixtures
	internal/report/phrase
	internal/feature/vendoring/manifest
	internal/feature/check/selection
	internal/feature/check
	internal/feature/check/advice
	internal/feature/specs
	internal/feature/resolver
	internal/feature/driver
	internal/feature/hooks
	internal/feature/conflicts
	internal/feature/apply
	internal/feature/update
	internal/feature/probe
	internal/feature/audit
	internal/feature/trail
	internal/feature/vendoring
	internal/feature/demo

	internal/report/diagram
	internal/report
	internal/report/format

	cmd/ah
	cmd/git-ah
	docs

	specgraph/internal/formattest
	internal/testutil/gittest
	internal/testutil/seeded
	internal/testutil/synth
	internal/testutil/bench
`)

func TestImportOrder(t *testing.T) {
	for _, problem := range importProblems(t, os.DirFS(".."), importOrder) {
		t.Errorf("%s (see importOrder in internal/imports_test.go)", problem)
	}
}

func TestImportProblems(t *testing.T) {
	module := fstest.MapFS{
		"low/low.go":               {Data: []byte(`package low; import "ah/high"`)},
		"low/low_test.go":          {Data: []byte(`package low; import "ah/internal/testutil/x"`)},
		"high/high.go":             {Data: []byte(`package high; import ("fmt"; "ah/low")`)},
		"high/high_windows.go":     {Data: []byte(`package high; import "ah/internal/testutil/x"`)},
		"internal/testutil/x/x.go": {Data: []byte(`package x`)},
		"new/new.go":               {Data: []byte(`package new`)},
	}
	got := importProblems(t, module, []string{"internal/testutil/x", "low", "high", "gone"})
	want := []string{
		"high/high_windows.go imports internal/testutil/x, which is only for tests",
		"low/low.go imports high, which is not listed above low",
		"package gone is listed but does not exist",
		"package new is not listed",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// importProblems checks the module's non-test files, for all platforms, against order.
func importProblems(t *testing.T, module fs.FS, order []string) (problems []string) {
	report := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	exists := map[string]bool{}
	for file, imports := range moduleImports(t, module) {
		pkg := path.Dir(file)
		exists[pkg] = true
		place := slices.Index(order, pkg)
		if place < 0 {
			report("package %s is not listed", pkg)
			continue
		}
		for _, imported := range imports {
			if isTestSupport(imported) && !isTestSupport(pkg) {
				report("%s imports %s, which is only for tests", file, imported)
			} else if !slices.Contains(order[:place], imported) {
				report("%s imports %s, which is not listed above %s", file, imported, pkg)
			}
		}
	}
	for _, pkg := range order {
		if !exists[pkg] {
			report("package %s is listed but does not exist", pkg)
		}
	}
	slices.Sort(problems)
	return slices.Compact(problems)
}

func isTestSupport(pkg string) bool { return strings.HasPrefix(pkg+"/", "internal/testutil/") }

// moduleImports maps each non-test Go file to the module's own packages that it imports.
func moduleImports(t *testing.T, module fs.FS) map[string][]string {
	imports := map[string][]string{}
	err := fs.WalkDir(module, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		ignoredByGo := d.Name() == "testdata" || strings.HasPrefix(d.Name(), ".")
		if d.IsDir() && ignoredByGo {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		source, err := fs.ReadFile(module, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports[name] = nil
		for _, spec := range file.Imports {
			if pkg, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "ah/"); ok {
				imports[name] = append(imports[name], pkg)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
