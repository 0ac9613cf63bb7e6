package git_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func TestReaderContract(t *testing.T) {
	g := gittest.New(t)
	big := strings.Repeat("many bytes\n", 20000)
	g.Commit("packed", files{"big": big, "similar": big + "more\n", "empty": ""})
	g.Git("gc", "--quiet")
	g.Commit("loose", files{"binary": "\x00\xff\r\n"})
	for name, read := range open(t, g.Dir).Readers() {
		t.Run(name, func(t *testing.T) {
			for _, path := range []string{"big", "similar", "empty", "binary"} {
				id, want := g.Git("rev-parse", "HEAD:"+path), g.Read(path)
				_, _, err := read(t.Context(), id, int64(len(want))-1)
				if e, ok := errors.AsType[*git.TooLargeError](err); !ok || e.Size != int64(len(want)) {
					t.Errorf("%s over the limit: %v", path, err)
				}
				if kind, data, err := read(t.Context(), id, int64(len(want))); err != nil || kind != "blob" || data != want {
					t.Errorf("%s: a %s of %d bytes, %v", path, kind, len(data), err)
				}
			}
			kind, data, err := read(t.Context(), g.Git("rev-parse", "HEAD"), git.NoLimit)
			equal(t, "commit", []any{kind, data, err}, []any{"commit", g.Git("cat-file", "commit", "HEAD") + "\n", nil})
			if _, _, err := read(t.Context(), strings.Repeat("1", 40), git.NoLimit); !errors.Is(err, git.ErrMissing) {
				t.Errorf("an unknown id: %v", err)
			}
		})
	}
}

func TestReadsSurviveRepackingAndFollowReplaceRefs(t *testing.T) {
	g := gittest.New(t)
	first := g.Commit("first", files{"a": "a"})
	r := open(t, g.Dir)
	equal(t, "before", inTree(t, r, first), files{"a": "a"})
	second := g.Commit("second", files{"b": "b"})
	g.Git("gc", "--quiet", "--prune=now")
	equal(t, "after gc", inTree(t, r, second), files{"a": "a", "b": "b"})

	third := g.Commit("third", nil)
	g.Git("replace", "--graft", third, first)
	equal(t, "replaced parents", must(open(t, g.Dir).Commit(t.Context(), third)).Parents, []git.OID{first})
}

func manyBlobs(t *testing.T) (g *gittest.Repo, ids []git.OID) {
	g = gittest.New(t)
	all := files{}
	for i := range 40 {
		all[fmt.Sprintf("%02d", i)] = strings.Repeat("x", i)
	}
	g.Commit("many", all)
	return g, strings.Fields(g.Git("ls-tree", "--object-only", "HEAD"))
}

func TestReadBlobsReportsEachBlobInOrder(t *testing.T) {
	g, ids := manyBlobs(t)
	ids[3], ids[4] = strings.Repeat("1", 40), g.Git("rev-parse", "HEAD^{tree}")
	r := open(t, g.Dir)
	var wg sync.WaitGroup
	for _, n := range []int{0, 25, 25, 40, 40} {
		wg.Go(func() {
			next := 0
			check(r.ReadBlobs(t.Context(), ids[:n], 20, func(i int, text string, err error) {
				if bad := i == 3 || i == 4 || i > 20; i != next || bad != (err != nil) || !bad && len(text) != i {
					t.Errorf("blob %d of %d, call %d: %q, %v", i, n, next, text, err)
				}
				next++
			}))
			equal(t, "calls", next, n)
		})
	}
	wg.Wait()

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := r.ReadBlobs(ctx, ids, 20, func(int, string, error) {}); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancellation: %v", err)
	}
}

func TestPartialCloneFetchesOnce(t *testing.T) {
	origin, ids := manyBlobs(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	g := origin.Clone("--filter=blob:none", "--no-checkout")
	r := open(t, g.Dir)
	read := func() error {
		return r.ReadBlobs(t.Context(), ids, 99, func(_ int, _ string, err error) { check(err) })
	}

	check(os.Rename(origin.Path(".git"), origin.Path("away")))
	wantError(t, read(), aherr.GitFailed, "partial clone lacks", "--refetch")
	check(os.Rename(origin.Path("away"), origin.Path(".git")))
	check(read())
	check(read())
	if counts := g.Git("count-objects", "-v"); !strings.Contains(counts, "packs: 2\n") {
		t.Errorf("want one pack from the clone and one from the fetch:\n%s", counts)
	}
}
