package load_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/testutil/gittest"
	"ah/linter"
	"ah/specgraph/layout"
)

// files are the few paths that generated trees use, so that links often meet
// their targets, lose them, and are taken over by others.
var (
	specIDs = []string{"a", "b", "c", "a.x", "d"}
	records = []string{"0001-one", "0002-two", "0002-too", "0003-three"}
)

func drawFile(t *rapid.T) git.Change {
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "word") }
	var change git.Change
	switch pick("spec", "spec", "spec", "record", "page", "guide") {
	case "spec":
		id := pick(specIDs...)
		link := func() string { return "[[" + pick(specIDs...) + pick("", ".x", ".y") + "]]" }
		change.Path = "specs/" + pick("", "", "", "old/") + strings.ReplaceAll(id, ".", "-") + ".md"
		change.Text = fmt.Sprintf("---\nid: %s\nkind: intent\nstatement: Work.\n---\n\n## Constraints\n\n| id | kind | expr | traces_to | supersedes |\n|---|---|---|---|---|\n", id)
		for _, row := range []string{"x", "y"}[:rapid.IntRange(1, 2).Draw(t, "rows")] {
			change.Text += fmt.Sprintf("| %s | invariant | %s | [[%s]] | %s |\n", row, pick("1", "2", link()), id, pick("", "", "", link()))
		}
	case "record":
		change.Path = "doc/adr/" + pick(records...) + ".md"
		change.Text = fmt.Sprintf("# Choice\n\n## Status\n\nAccepted\n\n## %s\n\nSee [it](%s.md#%s), [the guide](../../guide.md#why) and ADR-000%s.\n",
			pick("Why", "How"), pick(records...), pick("why", "how"), pick("1", "2", "3"))
	case "page":
		change.Path = "doc/adr/" + pick("README", "notes") + ".md"
		change.Text = "# Why\n\nSee [above](#" + pick("why", "how") + ") and [the notes](notes.md#" + pick("why", "how") + ").\n"
	default:
		change.Path, change.Text = "guide.md", "# "+pick("Why", "How")+"\n\nSee ADR-000"+pick("1", "2")+".\n"
	}
	change.Delete = pick("", "", "", "delete") != ""
	return change
}

func judge(t *rapid.T, checker *check.Checker, base, ours, theirs, result git.OID) string {
	m := &selection.Merge{
		Tips: [2]selection.Tip{{Commit: ours, Name: "main"}, {Commit: theirs, Name: "feature"}}, TargetIsDefault: true,
		Base: base, BaseTree: base, Result: git.MergeResult{Tree: result},
	}
	res, err := checker.Judge(check.Request{}, m)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.MarshalIndent(res, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func open(t *testing.T, dir string) *git.Repo {
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = repo.Close() })
	return repo
}

// TestEveryPathGivesTheSameReport checks generated merges three ways: cold, from
// the cache that an earlier merge left on disk, and with a checker that has seen
// all the earlier ones.
func TestEveryPathGivesTheSameReport(t *testing.T) {
	r := gittest.New(t)
	start := r.Commit("Start", gittest.Files{"specs/README.md": "# Specs\n", "doc/adr/0009-nine.md": "# 9. Nine\n\n## Status\n\nAccepted\n"})
	ctx, repo := t.Context(), open(t, r.Dir)
	veteran := check.New(ctx, repo, load.Options{NoCache: true})
	rapid.Check(t, func(t *rapid.T) {
		edit := func(tree git.OID, changes []git.Change) git.OID {
			edited, err := repo.WriteTree(ctx, tree, changes)
			if err != nil {
				t.Fatal(err)
			}
			return edited
		}
		commit := func(parent git.OID, changes []git.Change) git.OID {
			id, err := repo.CommitTree(ctx, git.CommitRequest{Tree: edit(parent, changes), Parents: []git.OID{parent}, Message: "Work"})
			if err != nil {
				t.Fatal(err)
			}
			return id
		}
		some := func(most int) []git.Change { return rapid.SliceOfN(rapid.Custom(drawFile), 1, most).Draw(t, "changes") }
		base := commit(start, rapid.SliceOfN(rapid.Custom(drawFile), 8, 16).Draw(t, "base"))
		ours := commit(base, some(2))
		// The cache is left by a merge that has much in common with the next.
		if err := os.RemoveAll(r.Path(".git/ah")); err != nil {
			t.Fatal(err)
		}
		changes := some(2)
		theirs, result := commit(base, changes), edit(ours, changes)
		earlier := rapid.SampledFrom([]git.OID{start, base, ours, theirs, commit(ours, changes)}).Draw(t, "earlier")
		judge(t, check.New(ctx, repo, load.Options{}), earlier, earlier, earlier, edit(earlier, some(2)))
		cold := judge(t, check.New(ctx, repo, load.Options{NoCache: true}), base, ours, theirs, result)
		for name, checker := range map[string]*check.Checker{"cached": check.New(ctx, repo, load.Options{}), "incremental": veteran} {
			if got := judge(t, checker, base, ours, theirs, result); got != cold {
				t.Fatalf("the %s report is\n%s\nand the cold one\n%s", name, got, cold)
			}
		}
	})
}

// A check looks at the links between pages only in the files that its merge changed.
func TestLinksThatAnEarlierRunSkippedAreChecked(t *testing.T) {
	r := gittest.New(t)
	head := r.Commit("Start", gittest.Files{
		"docs/rfcs/0001-one.md": "# One\n", "docs/rfcs/0002-two.md": "# Two\n", "docs/rfcs/0003-three.md": "# Three\n\nSee [below](#gone).\n",
	})
	repo := open(t, r.Dir)
	skipped := linter.Options{Navigation: func(string) bool { return false }}
	for name, opts := range map[string]linter.Options{"all": {}, "some": {Navigation: func(string) bool { return true }}} {
		first := load.NewStore(t.Context(), repo, load.Options{})
		lint := func(store *load.Store, opts linter.Options) int {
			set, err := store.Whole(layout.Options{}, head)
			if err != nil {
				t.Fatal(err)
			}
			g, err := set.Graph(head)
			if err != nil {
				t.Fatal(err)
			}
			return len(set.Lint(g, opts))
		}
		if before, after, cached := lint(first, skipped), lint(first, opts), lint(load.NewStore(t.Context(), repo, load.Options{}), opts); before != 0 || after != 1 || cached != 1 {
			t.Errorf("checking %s files gave %d findings, and %d from the cache, after %d; want 1 and 1 after 0", name, after, cached, before)
		}
	}
}

func TestTheCacheSparesParsingAndIsNeverNeeded(t *testing.T) {
	r := gittest.New(t)
	base := gittest.Files{}
	for n := range 20 {
		base[fmt.Sprintf("specs/s%d.md", n)] = fmt.Sprintf("---\nid: s%d\nkind: intent\nstatement: After [[s0]].\n---\n", n)
	}
	base["specs/s7.md"] = strings.Replace(base["specs/s7.md"], "s0", "s0.gone", 1)
	r.Diverge(base, gittest.Files{"specs/s1.md": base["specs/s1.md"] + "\nOurs.\n"}, gittest.Files{"specs/s2.md": base["specs/s2.md"] + "\nTheirs.\n"})
	repo := open(t, r.Dir)
	run := func(noCache bool) int32 {
		t.Helper()
		var parsed atomic.Int32
		opts := load.Options{NoCache: noCache, Progress: func(int, int) { parsed.Add(1) }}
		res, err := check.New(t.Context(), repo, opts).Check(check.Request{Theirs: "feature"})
		if err != nil || len(res.Errors()) != 1 || res.Errors()[0].Path != "specs/s7.md" {
			t.Fatalf("the old error was not found: %v", err)
		}
		return parsed.Load()
	}
	if parsed := run(true); parsed != 22 {
		t.Errorf("a cold check parsed %d blobs, and there are 22", parsed)
	}
	if _, err := os.Stat(r.Path(".git/ah")); err == nil {
		t.Error("a check without the cache wrote one")
	}
	run(false)
	if parsed := run(false); parsed != 0 {
		t.Errorf("a warm check parsed %d blobs up front, and the cache lacks none", parsed)
	}
	names, _ := filepath.Glob(r.Path(".git/ah/cache/*"))
	whole, err := os.ReadFile(names[0])
	if err != nil {
		t.Fatal(err)
	}
	for name, damaged := range map[string]string{
		"empty":         "",
		"truncated":     string(whole[:len(whole)/2]),
		"altered":       strings.Replace(string(whole), "specs/s7.md", "specs/s6.md", 1),
		"of a stranger": "ah cache 0" + string(whole[10:]),
	} {
		if err := os.WriteFile(names[0], []byte(damaged), 0o644); err != nil {
			t.Fatal(err)
		}
		if first, second := run(false), run(false); first != 22 || second != 0 {
			t.Errorf("with a cache that is %s, two checks parsed %d and %d blobs", name, first, second)
		}
	}
	if err := errors.Join(os.RemoveAll(r.Path(".git/ah")), os.WriteFile(r.Path(".git/ah"), nil, 0o444)); err != nil {
		t.Fatal(err)
	}
	run(false) // where no cache can be written
}

func TestACacheOutlivesItsTree(t *testing.T) {
	r := gittest.New(t)
	head := r.Commit("Start", gittest.Files{"specs/a.md": "---\nid: a\nkind: intent\nstatement: After [[a.gone]].\n---\n"})
	lint := func(changes ...git.Change) int {
		t.Helper()
		repo := open(t, r.Dir)
		defer func() { _ = repo.Close() }() // which removes the trees that it wrote
		tree, err := repo.WriteTree(t.Context(), head, changes)
		if err != nil {
			t.Fatal(err)
		}
		set, err := load.NewStore(t.Context(), repo, load.Options{}).Whole(layout.Options{}, tree)
		if err != nil {
			t.Fatal(err)
		}
		g, err := set.Graph(tree)
		if err != nil {
			t.Fatal(err)
		}
		return len(set.Lint(g, linter.Options{}))
	}
	other := git.Change{Path: "specs/b.md", Text: "---\nid: b\nkind: intent\nstatement: After [[a.gone]].\n---\n"}
	if with, without := lint(other), lint(); with != 2 || without != 1 {
		t.Errorf("got %d findings and then %d, want 2 and 1", with, without)
	}
}
