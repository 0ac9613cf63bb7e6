package changelog_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ah/internal/testutil/gittest"
	"ah/merge/internal/changelog"
	"ah/specgraph"
)

// gitMerge returns git's own text merge, and whether it is clean.
func gitMerge(t *testing.T, base, ours, theirs string) (string, bool) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"base": base, "ours": ours, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "git", "merge-file", "-p", "ours", "base", "theirs")
	cmd.Dir, cmd.Env = dir, gittest.Env(dir)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() > 127) {
		t.Fatal(err)
	}
	return string(out), err == nil
}

func spliced(t *testing.T, text string, repair changelog.Repair) string {
	t.Helper()
	out, err := specgraph.Splice(text, repair.Edits)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// mended returns the result after the repair, which must then have nothing to do.
func mended(t *testing.T, mend func(changelog.Texts) (changelog.Repair, bool), texts changelog.Texts) string {
	t.Helper()
	repair, ok := mend(texts)
	out := spliced(t, texts.Result, repair)
	if ok == (out == texts.Result) {
		t.Errorf("reported %v, with the edits %v", ok, repair.Edits)
	}
	texts.Result = out
	if again, ok := mend(texts); ok {
		t.Errorf("a second repair: %+v", again)
	}
	return out
}
