package main

import (
	"io/fs"
	"strings"
	"testing"

	"ah/internal/format"
	"ah/internal/format/registry"
	"ah/internal/testutil/gittest"
)

// faulty is a format with a bug.
type faulty struct{ risks }

func (faulty) Probe(format.Layout, fs.FS, string, []fs.DirEntry) error { panic("out of range") }

// The check of a rebased branch asks for the layout from two goroutines.
func TestAPanicWhileSpecsAreFoundIsReported(t *testing.T) {
	builtIn := registry.Formats
	t.Cleanup(func() { registry.Formats = builtIn })
	registry.Formats = func(s registry.Settings) ([]format.Format, error) {
		all, err := builtIn(s)
		return append(all, format.Format{Name: "faulty", Policy: riskPolicy, Reader: faulty{}}), err
	}
	gittest.Isolate(t)
	repo := gittest.New(t)
	t.Chdir(repo.Dir)
	repo.Commit("Start", gittest.Files{"a.md": "a\n"})
	repo.Git("switch", "-c", "rebased")
	repo.Commit("Edit", gittest.Files{"a.md": "b\n"})
	repo.Git("commit", "--amend", "--no-edit", "--date=2001-01-01T00:00:00Z")

	var stdout, stderr strings.Builder
	exit := (&app{stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr}).main(t.Context(), []string{"merge", "check", "--json"})
	if exit != 2 || !strings.Contains(stdout.String(), "out of range") || !strings.Contains(stderr.String(), "faulty.Probe") {
		t.Errorf("exit %d, want 2 with the cause and its trace:\n%s\n%s", exit, &stdout, &stderr)
	}
}
