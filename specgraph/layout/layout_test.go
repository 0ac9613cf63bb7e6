package layout_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	aherr "ah/errors"
	"ah/specgraph"
	"ah/specgraph/internal/formattest"
	"ah/specgraph/layout"
	"ah/specgraph/numbered"
)

const (
	intent      = "---\nid: loan\nkind: intent\nstatement: Lend.\n---\n# Loan\n"
	record      = "# 1. Title\n\n## Status\n\nAccepted\n\n## Decision\n\nYes.\n"
	feature     = "# Feature Specification: Login\n"
	requirement = "### Requirement: Refunds\n"
	utf16       = "\xff\xfe#\x00#\x00 \x00"
)

func detect(t testing.TB, opts layout.Options, near []string, trees ...fs.FS) *layout.Layout {
	t.Helper()
	l, err := layout.Detect(opts, trees, near)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestEachFileFindsItsDialect(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"specs/loan.md", intent, "specodelic"},
		{"anywhere/loan.md", intent, "specodelic"},
		{"specs/001-loan/spec.md", intent, "specodelic"},
		{"openspec/specs/loan/spec.md", intent + requirement, "specodelic"},
		{"specs/node_modules/loan.md", intent, ""},
		{"doc/adr/0001-a.md", "", "adr"},
		{"a/b/architecture-decision-record/ui/0001-a.md", "", "adr"},
		{".decisions/0001-a.md", "", "adr"},
		{"docs/ADR-001-a.md", "", "adr"},
		{"docs/choices/0001-a.md", record, "adr"},
		{"docs/choices/0001-a.md", "# A\n## Decision Outcome\n", "adr"},
		{"openspec/specs/a/spec.md", "### requirement: Refunds\n", "openspec"},
		{"openspec/specs/a/spec.md", utf16, "openspec"},
		{"db/migrations/0001-a.md", "# Add users\n", ""},
		{"posts/2024-01-31-a.md", record, ""},
		{"book/001-intro.md", "# 1. Intro\n## Status\nDraft\n", ""},
		{"book/04-making-decisions/01-if.md", "# If\n", ""},
		{"x/testdata/adr/0001-a.md", record, ""},
		{"src/decisions/README.md", "", ""},
		{"specs/001-a/spec.md", "", "spec-kit"},
		{"app/ledger/001-a/spec.md", feature, "spec-kit"},
		{"lessons/001-a/spec.md", "# Lesson\n", ""},
		{"app/openspec/specs/a/b/spec.md", requirement, "openspec"},
		{"openspec/changes/c/specs/a/spec.md", requirement, "openspec"},
		{"openspec/changes/archive/c/specs/a/spec.md", requirement, ""},
	} {
		for _, near := range [][]string{nil, {c.file}} {
			l := detect(t, layout.Options{}, near, fstest.MapFS{}, formattest.Files{c.file: c.text}.FS())
			if got := l.Read(c.file, c.text).Dialect; got != c.want || l.Loose() != (got != "" && (got != "specodelic" || strings.Contains(c.text, "### Requirement:"))) {
				t.Errorf("%s, near %q: got %q and loose %t, want %q", c.file, near, got, l.Loose(), c.want)
			}
			for dir := path.Dir(c.file); c.want != "" && dir != "."; dir = path.Dir(dir) {
				if !l.Enter(dir) || l.Class(c.file) != layout.Spec {
					t.Errorf("%s would not be loaded", c.file)
				}
			}
		}
	}
}

func TestWhatHidesADefinitionIsAnError(t *testing.T) {
	l := detect(t, layout.Options{}, nil, mixed.FS())
	for _, c := range []struct {
		file, text string
		want       bool
	}{
		{"log/0001-a.md", utf16, true},
		{"log/README.md", utf16, false},
		{"log/0001-a.md", "# Caf\xe9\n", false},
		{"log/0001-a.md", "---\na: " + strings.Repeat("[", 99) + strings.Repeat("]", 99) + "\n---\n", true},
		{"CHANGELOG.md", utf16 + "#\x001\x00", true},
		{"CHANGELOG.md", utf16 + "1\x00", false},
	} {
		if doc := l.Read(c.file, c.text); len(doc.Problems) != 1 || doc.Unreadable() != c.want {
			t.Errorf("%s with %q: got %+v", c.file, c.text, doc.Problems)
		}
	}
}

var mixed = formattest.Files{
	"specs/loan.md": intent, "specs/.old/a.md": "", "specs/a.txt": "", "specs/001-a/spec.md": feature, "specs/001-a/api.yaml": "",
	".adr-dir": "log\n", "log/0001-a.md": "", "log/README.md": "", "log/0001-a.png": "", "openspec/changes/archive/c/a.md": "",
	"README.md": "", "pkg/a/CHANGELOG.md": "", "pkg/a/a.go": "", "pkg/b/CHANGELOG.md": "", "pkg/b/rules/a.md": "",
}

func TestClasses(t *testing.T) {
	const changelogs, loose = "pkg/a/CHANGELOG.md pkg/b/CHANGELOG.md ", "specs/001-a/api.yaml specs/001-a/spec.md"
	for _, c := range []struct {
		opts layout.Options
		near []string
		want string
	}{
		{layout.Options{}, nil, "log/0001-a.md log/0001-a.png log/README.md " + changelogs + loose + " specs/loan.md"},
		{layout.Options{}, []string{"pkg/a/a.go"}, "log/0001-a.md log/0001-a.png log/README.md pkg/a/CHANGELOG.md " + loose + " specs/loan.md"},
		{layout.Options{Specs: []string{"./pkg/*/rules/"}, Exclude: []string{"log", "**/a/*.md"}}, nil, "pkg/b/CHANGELOG.md pkg/b/rules/a.md " + loose},
		{layout.Options{Specs: []string{"specs/.old", "README.md"}, Dialects: []string{"specodelic"}}, []string{}, "README.md specs/.old/a.md"},
		{layout.Options{Dialects: []string{"adr"}, Sequences: []numbered.Sequence{{Name: "R", Files: "README.md", Heading: "## R{n}"}}}, []string{}, "README.md log/0001-a.md log/0001-a.png log/README.md"},
	} {
		l := detect(t, c.opts, c.near, mixed.FS())
		loaded := slices.Clone(l.Extras())
		err := fs.WalkDir(mixed.FS(), ".", func(file string, e fs.DirEntry, err error) error {
			if e.IsDir() && !l.Enter(file) {
				return fs.SkipDir
			}
			if !e.IsDir() && l.Class(file) == layout.Spec {
				loaded = append(loaded, file)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		slices.Sort(loaded)
		formattest.Equal(t, strings.Join(loaded, " "), c.want)
	}
	formattest.Equal(t, detect(t, layout.Options{}, nil, mixed.FS()).Class("openspec/changes/archive/c/a.md"), layout.Ignored)
}

// guarded is a tree with a folder that cannot be listed.
type guarded struct {
	fstest.MapFS
	dir string
}

func (g guarded) ReadDir(dir string) ([]fs.DirEntry, error) {
	if dir == g.dir {
		return nil, fs.ErrPermission
	}
	return g.MapFS.ReadDir(dir)
}

func TestOnlyAFullSearchOpensFarFolders(t *testing.T) {
	tree := guarded{mixed.FS(), "pkg/b"}
	near := detect(t, layout.Options{}, []string{"pkg/a/a.go"}, tree)
	formattest.Equal(t, near.Fingerprint(), detect(t, layout.Options{}, nil, mixed.FS()).Fingerprint())
	if _, err := layout.Detect(layout.Options{}, []fs.FS{tree}, nil); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want the folder's error", err)
	}
	if near.Fingerprint() == detect(t, layout.Options{}, nil, mixed.With("adr/0001-a.md", "").FS()).Fingerprint() {
		t.Error("another record folder left the fingerprint as it was")
	}
}

func TestAChangedFileKeepsItsOwnUntouchedRecords(t *testing.T) {
	l := detect(t, layout.Options{}, []string{"svc/src/a.go"}, mixed.With("svc/docs/adr/0001-b.md", "").With("svc/src/a.go", "").FS())
	formattest.Equal(t, l.Class("svc/docs/adr/0001-b.md"), layout.Spec)
}

func TestSymbolicLinksAreNoEvidence(t *testing.T) {
	link := &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../../a.md")}
	tree := fstest.MapFS{"a.md": {Data: []byte(feature)}, "doc/adr/0001-a.md": link, "specs/001-a/spec.md": link, ".adr-dir": link}
	formattest.Equal(t, detect(t, layout.Options{}, nil, tree).Loose(), false)
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]layout.Options{
		`unknown dialect "madr"; use specodelic, adr`: {Dialects: []string{"madr"}},
		`specs: "../a" is not within`:                 {Specs: []string{"../a"}},
		`exclude: "" is not within`:                   {Exclude: []string{""}},
		`exclude: "a[" is not a valid glob`:           {Exclude: []string{"a["}},
	} {
		if err := opts.Validate(); !aherr.Has(err, aherr.BadConfig) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestProblemsCountOnlyInSpecs(t *testing.T) {
	const markers = "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n"
	l := detect(t, layout.Options{}, nil, mixed.FS())
	for _, c := range []struct {
		file, text string
		want       []specgraph.Severity
	}{
		{"log/0001-a.md", markers, []specgraph.Severity{specgraph.Error}},
		{"CHANGELOG.md", markers, []specgraph.Severity{specgraph.Error}},
		{"log/0001-a.md", "caf\xe9\n", []specgraph.Severity{specgraph.Warning}},
		{"specs/loan.md", intent + "caf\xe9\n", []specgraph.Severity{specgraph.Error}},
		{"README.md", markers + "caf\xe9\n", nil},
	} {
		var got []specgraph.Severity
		for _, p := range l.Read(c.file, c.text).Problems {
			got = append(got, p.Severity)
		}
		formattest.Equal(t, got, c.want)
	}
}

func TestLayersShareAFile(t *testing.T) {
	g := formattest.Read(t, mixed.With("specs/notes.md", "[[loan]] [ADR-0001 [[loan]]](../log/0001-a.md) 001-a 0001-a"))
	formattest.Equal(t, g.Links("specs/notes.md"), []string{"loan -> loan", "../log/0001-a.md -> log/0001-a", "001-a -> specs/001-a", "0001-a -> log/0001-a"})
}

func TestPureSpecodelicHasNoProseCitations(t *testing.T) {
	l := detect(t, layout.Options{}, nil, formattest.Files{"specs/loan.md": intent}.FS())
	doc := l.Read("specs/loan.md", intent+"[a](b.md) ADR-0001\n")
	formattest.Equal(t, len(doc.Links), 1)
	formattest.Equal(t, doc.Links[0].Type.Policy().SeparateReview, true)
	formattest.Equal(t, []bool{l.Claims("old/loan.md", intent), l.Claims("old/loan.md", record)}, []bool{true, false})
	formattest.Equal(t, l.Describe(), "specs, openspec/specs and the usual folders of adr, spec-kit and openspec")
}

func TestForFile(t *testing.T) {
	for file, want := range map[string]string{
		"doc/adr/README.md": "adr", "docs/ADR-001-a.md": "adr", "specs/001-a/plan.md": "spec-kit",
		"x/openspec/specs/a/spec.md": "openspec", "docs/guide.md": "", "/etc/adr/0001-a.md": "",
	} {
		l, err := layout.ForFile(layout.Options{}, file)
		if err != nil {
			t.Fatal(err)
		}
		formattest.Equal(t, file+" "+l.Read(file, "# Title\n").Dialect, file+" "+want)
		formattest.Equal(t, l.Read(file, intent).Dialect == "specodelic", file != "docs/ADR-001-a.md" && fs.ValidPath(file))
	}
}

func BenchmarkRead(b *testing.B) {
	l := detect(b, layout.Options{}, nil, formattest.Files{"doc/adr/0001-a.md": ""}.FS())
	paragraph := "\n## Context\n\n" + strings.Repeat("The harbour serves every route, and tickets are sold on board.\n", 8)
	text := "# 42. Ferry\n\n## Status\n\nAccepted\n\nSupersedes [7. Tides](0007-tides.md)\n" + strings.Repeat(paragraph+"See ADR-0012.\n", 4)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		l.Read("doc/adr/0042-ferry.md", text)
	}
}

// BenchmarkRepetition shows that scanning stays linear on text made to defeat it.
func BenchmarkRepetition(b *testing.B) {
	l := detect(b, layout.Options{}, nil, mixed.FS())
	for _, unit := range []string{"[a](", "[1](0001-a.md) ", "<a b='", "` `` ", "ADR-1-", "001-", "FR-001 ", "# a\n", "1/"} {
		for _, size := range []int{1 << 16, 1 << 18} {
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				text := strings.Repeat(unit, size/len(unit))
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					l.Read("log/0001-a.md", text)
				}
			})
		}
	}
}

func TestTheFoldersBesideATopicAreSearched(t *testing.T) {
	const record = "# Ferry\n\nStatus: Accepted\n\n## Decision\n"
	tree := formattest.Files{"ports/001-a.md": record, "sales/002-b.md": record, "vendor/003-c.md": record, "far/away/004-d.md": record, "guide/005-e.md": "# E\n"}
	l := detect(t, layout.Options{}, []string{"ports/001-a.md"}, tree.FS())
	formattest.Equal(t, l.Folders(), []string{"ports", "sales"})
}
