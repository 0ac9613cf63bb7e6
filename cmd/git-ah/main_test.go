package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ah/internal/testutil/gittest"
)

func TestGoInstallGivesAWorkingGitAh(t *testing.T) {
	bin := t.TempDir()
	install := exec.CommandContext(t.Context(), "go", "install", "-buildvcs=false", "-ldflags=-s -w", "../...")
	install.Env = append(os.Environ(), "GOBIN="+bin)
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	repo := gittest.New(t) // after the build, as it replaces HOME and with it Go's caches
	run := func(wantCode int, wantText string, words ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir = repo.Dir
		cmd.Env = append(gittest.Env(t.TempDir()), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != wantCode || !strings.Contains(string(out), wantText) {
			t.Fatalf("%q: %v, want exit code %d and %q in:\n%s", words, err, wantCode, wantText, out)
		}
	}
	ah, err := exec.LookPath(filepath.Join(bin, "ah"))
	if err != nil {
		t.Fatal(err)
	}

	run(1, "git ah merge install", "git", "ah", "merge", "doctor")
	run(0, "installed", "git", "ah", "merge", "install")
	run(0, "git-ah", "git", "config", "ah.binary")
	run(0, "ready", ah, "merge", "doctor")

	if err := os.WriteFile(ah, []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	run(2, "is another program", "git", "ah", "lint")
}
