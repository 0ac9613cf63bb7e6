package detect_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ah/internal/series"
	"ah/specgraph/internal/detect"
)

// files are texts by path.
type files map[string]string

// numbered returns a file for each number. In its name and text, <nnn> stands for
// the number padded to that many digits, and @ for a word of its own.
func numbered(name, text string, numbers ...int) files {
	all := files{}
	for _, n := range numbers {
		all[fill(name, n)] = fill(text, n)
	}
	return all
}

// lines repeats a text for each number, as numbered does.
func lines(text string, numbers ...int) (all string) {
	for _, n := range numbers {
		all += fill(text, n) + "\n"
	}
	return all
}

func fill(text string, n int) string {
	for width := 5; width > 0; width-- {
		text = strings.ReplaceAll(text, "<"+strings.Repeat("n", width)+">", fmt.Sprintf("%0*d", width, n))
	}
	return strings.ReplaceAll(text, "@", "boat"+string(rune('a'+n%26)))
}

func (f files) and(more ...files) files {
	all := files{}
	for _, m := range append([]files{f}, more...) {
		maps.Copy(all, m)
	}
	return all
}

func (f files) fs() fs.FS {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

// A test is a target, and what each side of a merge writes. With neither, the target is linted.
type test struct {
	name                 string
	target, ours, theirs files
	want                 []string
}

func search(near []string, trees ...fs.FS) series.Search {
	return series.Search{
		Trees: trees, Near: near,
		Skips:   func(file string) bool { return path.Base(file) == "vendor" },
		Claimed: func(string) bool { return false },
		Dialect: func(string) string { return "" },
	}
}

// describe returns a line for each series that a search finds.
func describe(t *testing.T, s series.Search) (all []string) {
	t.Helper()
	found, err := detect.Series(s)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range found {
		parts := []string{string(s.OnClash) + " " + strings.Join(slices.Concat(s.Path, s.Files), ", ")}
		for _, part := range [][2]string{
			{"line", strings.Join(s.Line, ", ")}, {"except", strings.Join(slices.Concat(s.Except, s.ExceptUnder), ", ")}, {"cite", strings.Join(s.Cite, ", ")},
			{"per", strings.TrimPrefix(string(s.Scope), string(series.Repository))},
		} {
			if part[1] != "" {
				parts = append(parts, part[0]+" "+part[1])
			}
		}
		all = append(all, strings.Join(parts, "; "))
	}
	return all
}

func expect(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func run(t *testing.T, tests []test) {
	t.Helper()
	for _, c := range tests {
		t.Run(c.name, func(t *testing.T) {
			if c.ours == nil && c.theirs == nil {
				expect(t, "lint", describe(t, search(nil, c.target.fs())), c.want)
				expect(t, "with CRLF and a BOM", describe(t, search(nil, windows(c.target).fs())), c.want)
				return
			}
			s := search(slices.Sorted(maps.Keys(c.ours.and(c.theirs))), c.target.fs())
			if c.ours != nil {
				s.Trees, s.Target = append(s.Trees, c.target.and(c.ours).fs()), 1
			}
			s.Trees = append(s.Trees, c.target.and(c.theirs).fs(), c.target.and(c.ours, c.theirs).fs())
			expect(t, "merge", describe(t, s), c.want)
		})
	}
}

func windows(f files) files {
	saved := files{}
	for name, text := range f {
		saved[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	return saved
}

func want(descriptions ...string) []string { return descriptions }

func TestASeriesIsTheSameWhicheverFileChanged(t *testing.T) {
	const record, requirement = "# DR-<nnn>: @\n", "## REQ-<nnn>: @"
	for _, tree := range []files{
		numbered("log/<nnn>-@.md", record, 1, 5).and(numbered("log/ports/<nnn>-@.md", record, 2, 4), numbered("log/ports/old/<nnn>-@.md", record, 3)),
		{"spec/a/x.md": lines(requirement, 1, 2), "spec/b/y.md": lines(requirement, 3), "spec/b/z.md": lines(requirement, 4), "spec/list.md": lines("- REQ-<nnn>: @", 1, 2, 3, 4)},
	} {
		whole := describe(t, search(nil, tree.fs()))
		if len(whole) != 1 {
			t.Fatalf("got %q, want one series", whole)
		}
		for file := range tree {
			expect(t, file, describe(t, search([]string{file}, tree.fs(), tree.fs())), whole)
		}
	}
}

// guarded is a tree with a folder that cannot be listed.
type guarded struct {
	fs.FS
	dir string
}

func (g guarded) ReadDir(dir string) ([]fs.DirEntry, error) {
	if dir == g.dir {
		return nil, fs.ErrPermission
	}
	return fs.ReadDir(g.FS, dir)
}

func TestOnlyAFullSearchOpensFarFolders(t *testing.T) {
	tree := guarded{numbered("docs/rfcs/<nnnn>-@.md", "", 1, 2).and(files{"src/app/a.go": ""}).fs(), "src"}
	if got := describe(t, search([]string{"docs/rfcs/0001-boatb.md"}, tree)); len(got) != 1 {
		t.Errorf("got %q, want one series", got)
	}
	if _, err := detect.Series(search(nil, tree)); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want the folder's error", err)
	}
}

func TestWhatIsAlreadyReadIsLeftAlone(t *testing.T) {
	tree := numbered("rfcs/<nnnn>-@.md", "", 1, 2).and(files{"LOG.md": lines("## D-<nnn>: @", 1, 2), "overview.md": lines("## ADR-<nnn>: @", 1, 2)})
	s := search(nil, tree.fs())
	if got := describe(t, s); len(got) != 3 {
		t.Fatalf("got %q, want three series", got)
	}
	s.Claimed = func(file string) bool { return file != "overview.md" }
	s.Cites = []string{"ADR-{n}"}
	expect(t, "claimed", describe(t, s), nil)
}

func TestIDsThatSpecKitDoesNotReadBelongToTheirFeature(t *testing.T) {
	spec := lines("- **FR-<nnn>**: @", 1, 2) + lines("- **NFR-S<nnn>**: @", 1, 2)
	s := search(nil, files{"specs/001-a/spec.md": spec, "specs/002-b/spec.md": lines("- **NFR-S<nnn>**: @", 3, 4)}.fs())
	s.Dialect = func(string) string { return "spec-kit" }
	expect(t, "lint", describe(t, s), want("renumber specs/001-a/spec.md; line - **NFR-S{n}; cite NFR-S{n}; per folder"))
}

func TestASeriesWithNoPrefixIsNamedForItsFolder(t *testing.T) {
	for dir, want := range map[string]string{"log/": "log", "": "root folder"} {
		found, err := detect.Series(search(nil, numbered(dir+"<nnn>-@.md", "## Motivation\n", 1, 2).fs()))
		if err != nil || len(found) != 1 || found[0].Name != want {
			t.Errorf("got %v, %v; want one series named %q", found, err, want)
		}
	}
}
