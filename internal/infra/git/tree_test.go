package git_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func TestWalkGoesByMode(t *testing.T) {
	g := gittest.New(t)
	first := g.Commit("first", files{"d/a.md": "a", "d/run": "#!", "d/skip/x": "x", "d.md": "d"})
	check(os.Symlink("a.md", g.Path("d/link.md")))
	g.Git("add", "d")
	g.Git("update-index", "--add", "--cacheinfo", "160000,"+first+",d/module.md")
	ctx, r, tree := t.Context(), open(t, g.Dir), g.Git("write-tree")
	var got []string
	for _, f := range must(r.Walk(ctx, tree, "d/", func(f git.File) bool { return f.Path == "d/skip" })) {
		got = append(got, f.Mode.String()+" "+f.Path)
	}
	equal(t, "files", got, []string{"100644 d/a.md", "120000 d/link.md", "160000 d/module.md", "100755 d/run"})
	for _, path := range []string{"nope", "d.md/x", "d/module.md/d"} {
		equal(t, path, must(r.Entry(ctx, tree, path)), git.Entry{})
	}
}

func TestDiffAndWriteTreeAgreeWithGit(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		g := gittest.New(t, "--object-format="+format)
		from := g.Commit("from", files{"a": "file", "a.b": "same", "b/x": "folder", "gone/deep/y": "y", "run": "#!1", "é\n\"": "odd"})
		edits := files{"a": deleted, "a/x": "now a folder", "b/x": deleted, "gone": deleted, "run": "#!2", "é\n\"": "odder", "a-": ""}
		g.Write(edits)
		g.Write(files{"b": deleted})
		to := g.Commit("to", files{"b": "now a file"})
		ctx, r := t.Context(), open(t, g.Dir)

		var paths strings.Builder
		for _, d := range must(r.Diff(ctx, from, to)) {
			paths.WriteString(d.Path + "\x00")
		}
		equal(t, "paths", paths.String(), g.Git("diff-tree", "-r", "-z", "--name-only", from, to))

		changes := []git.Change{{Path: "b", Text: "now a file"}}
		for path, text := range edits {
			changes = append(changes, git.Change{Path: path, Text: text, Delete: text == deleted})
		}
		equal(t, "tree", must(r.WriteTree(ctx, from, changes)), g.Git("rev-parse", "HEAD^{tree}"))
	}
}

func TestDiffsOfGeneratedTreesAgreeWithGit(t *testing.T) {
	g, random := gittest.New(t), rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	g.Commit("blobs", files{"1": "1", "2": "2"})
	blobs := strings.Fields(g.Git("ls-tree", "--object-only", "HEAD"))
	var trees []git.OID
	for range 12 {
		// A name is a file in one tree and a folder in another, and "a.b" sorts between the two.
		args := []string{"update-index", "--add", "--replace"}
		for range 4 {
			name := pick("", "a/", "a/a/", "a/b/", "b/", "b/a/a/") + pick("a", "a.b", "b")
			args = append(args, "--cacheinfo", pick("100644", "100755", "120000", "160000")+","+pick(blobs...)+","+name)
		}
		g.Git(args...)
		trees = append(trees, g.Git("write-tree"))
	}
	ctx, r := t.Context(), open(t, g.Dir)
	paths := func(diff []git.Difference) (all []string) {
		for _, d := range diff {
			all = append(all, d.Path)
		}
		clear(diff) // the caller owns the result
		return all
	}
	for range 30 {
		from, to, skipped := pick(trees...), pick(trees...), pick("a", "a/a", "b/a")
		var want, wantWithin []string
		for _, path := range slices.Sorted(strings.FieldsSeq(g.Git("diff-tree", "-r", "--name-only", from, to))) {
			if want = append(want, path); !strings.HasPrefix(path, skipped+"/") {
				wantWithin = append(wantWithin, path)
			}
		}
		r.ForgetTrees()
		equal(t, "paths within", paths(must(r.DiffWithin(ctx, from, to, func(dir string) bool { return dir != skipped }))), wantWithin)
		for range 3 { // the first is memoised
			equal(t, "paths", paths(must(r.Diff(ctx, from, to))), want)
		}
	}
}

func TestWriteTree(t *testing.T) {
	g := gittest.New(t)
	base := g.Commit("base", files{"d/a": "a\n", "f": "f\n", ".gitattributes": "* diff=loud\n"})
	g.Git("config", "diff.loud.textconv", "echo converted")
	ctx, r := t.Context(), open(t, g.Dir)
	for _, path := range []string{"", "/a", "a/", "../a", "d/./a", ".GIT/config"} {
		_, err := r.WriteTree(ctx, base, []git.Change{{Path: path}})
		wantError(t, err, aherr.Usage, "not a path")
	}
	for _, path := range []string{"d", "f/x"} {
		_, err := r.WriteTree(ctx, base, []git.Change{{Path: path}})
		wantError(t, err, aherr.MergeAborted, "both a file and a folder")
	}
	d := must(r.Entry(ctx, base, "d"))
	tree := must(r.WriteTree(ctx, "", []git.Change{
		{Path: "v/copy", Mode: git.ModeTree, ID: d.ID}, {Path: "v/copy/b", Text: "b\r\n"}, {Path: "none", Mode: git.ModeTree, ID: r.EmptyTree()},
	}))
	equal(t, "a grafted folder", inTree(t, r, tree), files{"v/copy/a": "a\n", "v/copy/b": "b\r\n"})
	equal(t, "emptied", must(r.WriteTree(ctx, tree, []git.Change{{Path: "v", Delete: true}})), r.EmptyTree())
	if patch := must(r.Patch(ctx, base, tree)); !strings.Contains(patch, "rename to v/copy/a\n") || !strings.Contains(patch, "\n+b\r\n") {
		t.Errorf("patch:\n%s", patch)
	}
}
