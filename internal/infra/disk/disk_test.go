//go:build unix

package disk_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	aherr "ah/errors"
	"ah/internal/infra/disk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample returns a root whose files each hold their own name, with a folder
// "outside" beside it.
func sample(t *testing.T) string {
	t.Helper()
	umask := syscall.Umask(0o022)
	t.Cleanup(func() { syscall.Umask(umask) })
	dir := filepath.Join(t.TempDir(), "root")
	for _, name := range []string{"a", "b", "deep/er/c", "../outside/x"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o644))
	}
	must(t, os.Chmod(filepath.Join(dir, "a"), 0o775))
	for name, target := range map[string]string{"link": "a", "in": "deep", "out": "../outside"} {
		must(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	return dir
}

// snapshot describes everything in the root and beside it.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.Walk(filepath.Dir(dir), func(path string, info fs.FileInfo, err error) error {
		name, _ := filepath.Rel(dir, path)
		if target, notLink := os.Readlink(path); notLink == nil {
			files[name] = "-> " + target
		} else if data, notFile := os.ReadFile(path); notFile == nil {
			files[name] = fmt.Sprintf("%o %s", info.Mode(), data)
		} else {
			files[name] = "folder"
		}
		return err
	}))
	return files
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, snapshot(t, dir)); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func TestWriteFileKeepsTheMode(t *testing.T) {
	dir := sample(t)
	want := snapshot(t, dir)
	must(t, disk.WriteFile(dir, "a", []byte("new"), 0o600))
	must(t, disk.WriteFile(dir, "n/file", []byte("new"), 0o666))
	want["a"], want["n"], want["n/file"] = "775 new", "folder", "644 new"
	wantFiles(t, dir, want)
	if data, err := disk.ReadFile(dir, "n/file"); string(data) != "new" {
		t.Errorf("read %q, %v", data, err)
	}
	if _, err := disk.ReadFile(dir, "no/file"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestNoWriteFollowsALinkOrLeavesTheRoot(t *testing.T) {
	dir := sample(t)
	want := snapshot(t, dir)
	for _, name := range []string{
		"link", "in/er/c", "in/new", "out/x", "../outside/x", "deep/../b", filepath.Join(dir, "b"),
		"", ".", "deep", "a/b", ".git/config", "deep/.GIT/config",
	} {
		for _, err := range []error{
			disk.WriteFile(dir, name, nil, 0o644),
			disk.Apply(t.Context(), dir, []disk.Change{disk.Create(name, nil, 0o644)}),
			disk.Apply(t.Context(), dir, []disk.Change{disk.Replace(name, []byte("a"), nil)}),
			disk.Apply(t.Context(), dir, []disk.Change{disk.Move("b", name)}),
		} {
			if !aherr.Has(err, aherr.FileAccess) {
				t.Errorf("%q: got %v", name, err)
			}
		}
	}
	wantFiles(t, dir, want)
}

func everyKindOfChange() []disk.Change {
	return []disk.Change{
		disk.Move("a", "b"), disk.Move("b", "a"), disk.Replace("a", []byte("a"), []byte("new")),
		disk.Move("deep/er", "moved/er"), disk.Replace("deep/er/c", []byte("deep/er/c"), []byte("c")),
		disk.RemoveLink("link", "a"), disk.Create("link", []byte("file"), 0o644), disk.CreateLink("n/link", "../b"),
	}
}

func TestApply(t *testing.T) {
	dir := sample(t)
	want := snapshot(t, dir)
	must(t, disk.Apply(t.Context(), dir, everyKindOfChange()))
	for _, pruned := range []string{"deep", "deep/er", "deep/er/c"} {
		delete(want, pruned)
	}
	want["a"], want["b"], want["link"], want["n"], want["n/link"] = "644 b", "775 new", "644 file", "folder", "-> ../b"
	want["moved"], want["moved/er"], want["moved/er/c"] = "folder", "folder", "644 c"
	wantFiles(t, dir, want)
}

func TestApplyRollsBackWhenAFileIsNotAsExpected(t *testing.T) {
	dir := sample(t)
	want := snapshot(t, dir)
	for name, last := range map[string]disk.Change{
		"edited since":    disk.Replace("b", []byte("older"), nil),
		"rewritten twice": disk.Replace("a", []byte("a"), nil),
		"gone":            disk.Remove("gone", nil),
		"repointed":       disk.RemoveLink("in", "elsewhere"),
		"in the way":      disk.Create("a", nil, 0o644),
		"moved onto":      disk.Move("in", "out"),
	} {
		if err := disk.Apply(t.Context(), dir, append(everyKindOfChange(), last)); !errors.Is(err, disk.ErrUnexpected) {
			t.Errorf("%s: got %v", name, err)
		}
		wantFiles(t, dir, want)
	}
}

// A countdown is a context that is cancelled after it was asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestApplyRollsBackWhenInterruptedAtAnyStep(t *testing.T) {
	dir := sample(t)
	want := snapshot(t, dir)
	for steps := range 3 * len(everyKindOfChange()) {
		if err := disk.Apply(&countdown{t.Context(), steps}, dir, everyKindOfChange()); !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d steps: got %v", steps, err)
		}
		wantFiles(t, dir, want)
	}
}

// A limit on file size fails a write part of the way through, as a full disk does.
func TestAFailedWriteLeavesNothing(t *testing.T) {
	dir := sample(t)
	want := snapshot(t, dir)
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
	big := make([]byte, 2<<20)
	for _, err := range []error{
		disk.WriteFile(dir, "a", big, 0o644),
		disk.WriteFile(dir, "new/folder/file", big, 0o644),
		disk.Apply(t.Context(), dir, append(everyKindOfChange(), disk.Create("big", big, 0o644))),
	} {
		if !errors.Is(err, syscall.EFBIG) || strings.Contains(err.Error(), ".ah-tmp") {
			t.Errorf("got %v", err)
		}
	}
	wantFiles(t, dir, want)
}
