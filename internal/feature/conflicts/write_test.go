package conflicts

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestPruneSparesWorkAndWhatIsRecent(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home, old := t.TempDir(), time.Now().Add(-2*retention)
	stays := map[string]bool{"stale": false, "recent": true, "edited": true}
	for name := range stays {
		dir := filepath.Join(home, name)
		must(contents{"result/a.md": []byte("a\n")}.write(t.Context(), dir))
		if name != "recent" {
			must(os.Chtimes(filepath.Join(dir, digestFileName), old, old))
		}
	}
	must(os.WriteFile(filepath.Join(home, "edited", "result", "a.md"), []byte("mine\n"), 0o600))
	prune(home, time.Now().Add(-retention))
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(home, name)); (err == nil) != want {
			t.Errorf("the %s package should stay: %t; got %v", name, want, err)
		}
	}
}
