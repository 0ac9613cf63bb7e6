package resolver

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ah/internal/infra/config"
	"ah/internal/infra/disk"
	"ah/specgraph/layout"
)

const spec = `---
id: fine
kind: intent
statement: "THE library SHALL charge fines."
---

## Constraints

| id | kind | expr |
|---|---|---|
| limitedWriter | invariant | total <= price |
`

func row(id, expr string) string { return "| " + id + " | invariant | " + expr + " |\n" }

func side(text string) *Side {
	return &Side{OID: fmt.Sprintf("%x", sha256.Sum256([]byte(text))), Mode: "100644", Content: []byte(text)}
}

func conflict(path, base, ours, theirs string) File {
	return File{Path: path, Kind: "content", Base: side(base), Ours: side(ours), Theirs: side(theirs)}
}

func bothAppend() File {
	return conflict("specs/fine.md", spec, spec+row("waived", "a"), spec+row("rounded", "b"))
}

func written(path, text string) Resolution {
	return Resolution{Path: path, Action: Write, Mode: "100644", Content: []byte(text), Origin: ByRule}
}

func encode(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}

// spaces is an endless stream of JSON padding.
type spaces struct{}

func (spaces) Read(p []byte) (int, error) {
	const chunk = 64 << 10
	return copy(p, strings.Repeat(" ", min(len(p), chunk))), nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t testing.TB, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); !strings.Contains(text, want) {
		t.Errorf("%q lacks %q", text, want)
	}
}

// gitDir returns a folder that holds a clone's own config.
func gitDir(t *testing.T, settings string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, disk.WriteFile(dir, config.ClonePath, []byte(settings), 0o600))
	return dir
}

func newChain(t *testing.T, dir string) *Chain {
	t.Helper()
	chain, err := LoadChain(dir)
	must(t, err)
	chain.Reader, err = layout.ForFile(layout.Options{}, "specs/fine.md")
	must(t, err)
	return chain
}
