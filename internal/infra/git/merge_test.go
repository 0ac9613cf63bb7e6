package git_test

import (
	"strings"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func kinds(conflicts []git.Conflict) map[string]git.ConflictKind {
	found := map[string]git.ConflictKind{}
	for _, c := range conflicts {
		found[c.Path] = c.Kind
	}
	return found
}

func TestConflictKinds(t *testing.T) {
	g := gittest.New(t)
	_, ours, theirs := g.Diverge(
		files{"text": "0\n", "gone": "gone\n", "bin": "\x000", "moved": lines("moved"), "open/a": lines("a")},
		files{"text": "1\n", "gone": deleted, "bin": "\x001", "moved": deleted, "here": lines("moved"), "both": "1\n", "mode": "#!\n", "open": deleted, "archive/a": lines("a"), "df": "file"},
		files{"text": "2\n", "gone": "kept\n", "bin": "\x002", "moved": deleted, "there": lines("moved"), "both": "2\n", "mode": "plain\n", "open/b": "b\n", "df/x": "x"},
	)
	g.Git("config", "merge.directoryRenames", "true")
	r := open(t, g.Dir)
	result := must(r.Merge(t.Context(), git.MergeRequest{Ours: ours, Theirs: theirs}))
	equal(t, "kinds", kinds(result.Conflicts), map[string]git.ConflictKind{
		"text": git.ConflictContent, "gone": git.ConflictModifyDelete, "bin": git.ConflictBinary, "both": git.ConflictAddAdd,
		"mode": git.ConflictMode, "moved": git.ConflictRename, "here": git.ConflictRename, "there": git.ConflictRename,
		"archive/b": git.ConflictDirectory, "df~" + ours: git.ConflictDirectory,
	})
	for _, c := range result.Conflicts {
		if c.Path == "text" {
			equal(t, "stages", []git.OID{c.Base.ID, c.Ours.ID, c.Theirs.ID}, []git.OID{r.BlobID("0\n"), r.BlobID("1\n"), r.BlobID("2\n")})
			equal(t, "message", c.Message, "CONFLICT (content): Merge conflict in text")
		}
	}
	stock, _ := g.Try("merge-tree", "--write-tree", ours, theirs)
	equal(t, "tree", result.Tree, strings.Fields(stock)[0])

	// Git exits with 1 here too.
	_, err := r.Merge(t.Context(), git.MergeRequest{Ours: ours, Theirs: strings.Repeat("1", 40)})
	wantError(t, err, aherr.GitFailed)
}

func TestASplitFolderIsAConflictWithNoFile(t *testing.T) {
	g := gittest.New(t)
	_, ours, theirs := g.Diverge(files{"d/a": lines("a"), "d/b": lines("b")}, files{"d": deleted, "x/a": lines("a"), "y/b": lines("b")}, files{"d/c": "c"})
	result := must(open(t, g.Dir).Merge(t.Context(), git.MergeRequest{Ours: ours, Theirs: theirs}))
	equal(t, "kinds", kinds(result.Conflicts), map[string]git.ConflictKind{"d": git.ConflictDirectory})
}

func TestOwnDriverNeverRunsAndOthersDo(t *testing.T) {
	g := gittest.New(t)
	each := func(text string) files { return files{"spec": text, "union": text, "custom": text} }
	_, ours, theirs := g.Diverge(each("0\n"), each("1\n"), each("2\n"))
	g.Write(files{".gitattributes": "spec merge=ah\ncustom merge=custom\n", ".git/info/attributes": "union merge=union\n"})
	g.Git("config", "merge.custom.driver", "echo custom >%A")
	g.Git("config", "--global", "merge.ah.driver", "touch ran")
	g.Git("config", "merge.ah.driver", "touch ran")
	g.Git("config", "merge.conflictStyle", "diff3")
	r := open(t, g.Dir)
	result := must(r.Merge(t.Context(), git.MergeRequest{Ours: ours, Theirs: theirs}))
	merged := inTree(t, r, result.Tree)
	equal(t, "other drivers", []string{merged["union"], merged["custom"]}, []string{"1\n2\n", "custom\n"})
	equal(t, "trace of the driver", g.Read("ran"), deleted)

	g.Git("config", "--global", "--unset", "merge.ah.driver")
	g.Git("config", "--unset", "merge.ah.driver")
	stock, _ := g.Try("merge-tree", "--write-tree", ours, theirs)
	equal(t, "tree", result.Tree, strings.Fields(stock)[0])
}

func TestAnExplicitBaseReplacesTheAncestor(t *testing.T) {
	g := gittest.New(t)
	_, ours, theirs := g.Diverge(files{"a": "0\n", "b": "0\n"}, files{"a": "1\n", "b": "1\n"}, files{"a": "2\n", "b": "2\n"})
	ctx, r := t.Context(), open(t, g.Dir)
	base := must(r.WriteTree(ctx, ours, []git.Change{{Path: "b", Text: "other\n"}}))
	result := must(r.Merge(ctx, git.MergeRequest{Ours: ours, Theirs: theirs, Base: base}))
	equal(t, "files", inTree(t, r, result.Tree), files{"a": "2\n", "b": "<<<<<<< ours\n1\n=======\n2\n>>>>>>> theirs\n"})
}

func TestBaseTreeMergesSeveralBases(t *testing.T) {
	g := gittest.New(t)
	_, left, right := g.Diverge(files{"a": "1\n2\n3\n", "gone": "old"}, files{"a": "one\n2\n3\n", "gone": deleted}, files{"a": "1\n2\nthree\n", "gone": "new"})
	ours := g.Git("commit-tree", "-m", "ours", "-p", left, "-p", right, left+"^{tree}")
	theirs := g.Git("commit-tree", "-m", "theirs", "-p", right, "-p", left, right+"^{tree}")
	ctx, r := t.Context(), open(t, g.Dir)
	tree := must(r.BaseTree(ctx, must(r.MergeBases(ctx, ours, theirs))))
	equal(t, "virtual ancestor", inTree(t, r, tree), files{"a": "one\n2\nthree\n", "gone": "old"})
	equal(t, "one base", must(r.BaseTree(ctx, []git.OID{left})), g.Git("rev-parse", left+"^{tree}"))
}

func TestIndexTree(t *testing.T) {
	g := gittest.New(t)
	g.Diverge(files{"text": "0\n", "gone": "gone\n", "old": "old\n"}, files{"text": "1\n", "gone": deleted}, files{"text": "2\n", "gone": "kept\n", "old": deleted, "d/new": "new\n"})
	_, _ = g.Try("merge", "feature")
	g.Write(files{"intended": "x", "d/new": "not staged"})
	g.Git("add", "--intent-to-add", "intended")
	// A hook's index need not be the usual one.
	g.Write(files{".git/next-index": g.Read(".git/index"), ".git/index": deleted})
	t.Setenv("GIT_INDEX_FILE", ".git/next-index")
	before, r := g.Read(".git/next-index"), open(t, g.Path("d"))
	result := must(r.IndexTree(t.Context()))
	equal(t, "files", inTree(t, r, result.Tree), files{"text": "1\n", "gone": "kept\n", "d/new": "new\n"})
	equal(t, "kinds", kinds(result.Conflicts), map[string]git.ConflictKind{"text": git.ConflictContent, "gone": git.ConflictModifyDelete})
	equal(t, "index", g.Read(".git/next-index"), before)
}

func TestMergeTextNeedsNoRepository(t *testing.T) {
	gittest.Isolate(t)
	for _, c := range []struct {
		req       git.TextMergeRequest
		want      string
		conflicts int
	}{
		{git.TextMergeRequest{Base: "1\r\n2\r\n3", Ours: "a\r\n2\r\n3", Theirs: "1\r\n2\r\nc"}, "a\r\n2\r\nc", 0},
		{git.TextMergeRequest{Base: "0\n", Ours: "1\n", Theirs: "2\n", OursLabel: "-h", MarkerSize: 3, Diff3: true}, "<<< -h\n1\n||| base\n0\n===\n2\n>>> theirs\n", 1},
	} {
		text, conflicts, err := git.MergeText(t.Context(), c.req)
		equal(t, "merge", []any{text, conflicts, err}, []any{c.want, c.conflicts, nil})
	}
	_, _, err := git.MergeText(t.Context(), git.TextMergeRequest{Base: "\x000", Ours: "\x001", Theirs: "\x002"})
	wantError(t, err, aherr.GitFailed, "binary")
}
