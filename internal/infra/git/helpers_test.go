package git_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

type files = gittest.Files

const deleted = gittest.Deleted

// must returns v, for a call whose failure is not what the test is about.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func open(t testing.TB, dir string) *git.Repo {
	t.Helper()
	r, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check(r.Close()) })
	return r
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// wantError checks err's label, and that its message or hint has each of words.
func wantError(t *testing.T, err error, code aherr.Code, words ...string) {
	t.Helper()
	if !aherr.Has(err, code) {
		t.Fatalf("got %v, want an error labelled %s", err, code)
	}
	text := fmt.Sprint(err, aherr.From(err).Remediation)
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from: %s", word, text)
		}
	}
}

// onDisk returns every file under dir, but for those in a .git folder below it.
func onDisk(dir string) files {
	found := files{}
	check(fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		switch name := filepath.Join(dir, path); {
		case err != nil:
			return err
		case d.IsDir() && path == ".git":
			return fs.SkipDir
		case d.Type() == fs.ModeSymlink:
			found[path] = "-> " + must(os.Readlink(name))
		case !d.IsDir() && path != ".git":
			found[path] = string(must(os.ReadFile(name)))
		}
		return nil
	}))
	return found
}

// inTree returns every file of a tree.
func inTree(t *testing.T, r *git.Repo, tree git.OID) files {
	found := files{}
	for _, f := range must(r.Walk(t.Context(), tree, "", nil)) {
		found[f.Path] = must(r.ReadBlob(t.Context(), f.ID, git.NoLimit))
	}
	return found
}

// needReftable skips a test on a git that has no reftable, which came with 2.45.
func needReftable(t *testing.T) {
	t.Helper()
	gittest.Isolate(t)
	if _, err := gittest.At(t, t.TempDir()).Try("init", "--ref-format=reftable"); err != nil {
		t.Skip("this git has no reftable")
	}
}

// lines returns ten numbered lines, enough for git to recognise a file that moved.
func lines(word string) string {
	var text strings.Builder
	for i := range 10 {
		fmt.Fprintf(&text, "%s %d\n", word, i)
	}
	return text.String()
}
