package probe_test

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"ah/internal/feature/check"
	"ah/internal/feature/probe"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
	"ah/merge"
)

// forked returns a repository whose branches a and topic/b conflict, and whose
// branch c merges with either.
func forked(t *testing.T) *gittest.Repo {
	t.Helper()
	r := gittest.New(t)
	base := r.Commit("Start", gittest.Files{"notes.txt": "one\n"})
	for name, files := range map[string]gittest.Files{"a": {"notes.txt": "two\n"}, "topic/b": {"notes.txt": "three\n"}, "c": {"other.txt": "four\n"}} {
		r.Git("switch", "-q", "-c", name, base)
		r.Commit(name, files)
	}
	r.Git("switch", "-q", "a")
	return r
}

func run(t *testing.T, r *gittest.Repo, req probe.Request) []probe.Pair {
	t.Helper()
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = repo.Close() }()
	res, err := probe.Run(t.Context(), repo, req)
	if err != nil {
		t.Fatal(err)
	}
	return res.Pairs
}

func TestTreeIsStockGits(t *testing.T) {
	r := forked(t)
	r.Git("config", "merge.conflictStyle", "diff3")
	r.Git("switch", "-q", "-c", "both", "c")
	r.Git("merge", "-q", "--no-edit", "a")
	r.Commit("Later", gittest.Files{"later.txt": "five\n"})
	r.Git("switch", "-q", "a")
	compare := func(names ...string) {
		t.Helper()
		for _, pair := range run(t, r, probe.Request{Branches: names}) {
			out, _ := r.Try("merge-tree", "--write-tree", pair.A, pair.B) // it fails on a conflict
			if pair.Tree == "" || !strings.HasPrefix(out, pair.Tree) {
				t.Errorf("%s + %s: the tree is %q (%s), and git says %s", pair.A, pair.B, pair.Tree, pair.Reason, out)
			}
		}
	}
	compare("both", "a", "topic/b~0")
	r.Git("config", "merge.ah.driver", "false")
	compare("HEAD", "refs/heads/topic/b", r.Git("rev-parse", "a"))
	compare("topic/b", r.Git("rev-parse", "--short", "a"))
}

func TestTimeoutSparesOtherPairs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the driver is a POSIX command")
	}
	r := forked(t)
	r.Write(gittest.Files{".git/info/attributes": "notes.txt merge=slow\n"})
	// It ends with the git that started it.
	r.Git("config", "merge.slow.driver", "while kill -0 $PPID 2>/dev/null; do sleep 0.1; done")
	pairs := run(t, r, probe.Request{Branches: []string{"a", "topic/b", "c"}, Timeout: 2 * time.Second})
	if first := pairs[0]; first.Textual != probe.TextUnavailable || !strings.Contains(first.Reason, "--timeout") {
		t.Errorf("the slow pair is %+v", first)
	}
	for _, pair := range pairs[1:] {
		if pair.Verdict != merge.Merged {
			t.Errorf("a later pair is %+v", pair)
		}
	}
}

// With a warm cache a spec is read only on demand, so one that cannot be read
// fails the store that all pairs share.
func TestUnreadableSpecSparesOtherPairs(t *testing.T) {
	spec := func(id, verb string) gittest.Files {
		return gittest.Files{"specs/" + id + ".md": "---\nid: " + id + "\nkind: intent\nstatement: \"THE desk SHALL " + verb + ".\"\n---\n"}
	}
	r := gittest.New(t)
	base := r.Commit("Start", spec("loan", "lend"))
	for name, files := range map[string]gittest.Files{"a": spec("loan", "rent"), "b": spec("fine", "charge"), "c": spec("hold", "wait")} {
		r.Git("switch", "-q", "-c", name, base)
		r.Commit(name, files)
	}
	r.Git("switch", "-q", "a")
	run(t, r, probe.Request{Branches: []string{"b", "c"}})
	blob := r.Git("rev-parse", base+":specs/loan.md")
	if err := os.Remove(r.Path(".git/objects/" + blob[:2] + "/" + blob[2:])); err != nil {
		t.Fatal(err)
	}
	pairs := run(t, r, probe.Request{Branches: []string{"a", "b", "c"}})
	for i, want := range []merge.Verdict{check.Unavailable, check.Unavailable, merge.Merged} {
		if pairs[i].Verdict != want {
			t.Errorf("pair %d should be %s, and is %+v", i, want, pairs[i])
		}
	}
}
