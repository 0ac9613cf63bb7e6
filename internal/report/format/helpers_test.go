package format

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"ah/internal/feature/check"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/testutil/gittest"
)

// hostile is what could end a fence, a cell, a script, an attribute or a command.
const hostile = "``` ```` \\| </script><script>document.title='pwned'</script><img src=/leak> ::error::x %0A @team #12 \"q' {0} [a](1) \x1b[31m \u202e"

// hostileBranch holds as much of that as git allows in a name.
const hostileBranch = "a`b|<i>\"@team%0A#1,]_$x$"

func hostilePath() string {
	if runtime.GOOS == "windows" {
		return "specs/a,b %0A`#@x.md"
	}
	return "specs/a,b::c %0A`<i>#@x\n::error::y.md"
}

// loanSpec has two constraints, and the given number of transitions that need both.
func loanSpec(stock, card string, transitions int) string {
	var b strings.Builder
	fmt.Fprintf(&b, `---
id: loan
kind: intent
statement: THE library SHALL lend books.
---

## Constraints

| id | kind | expr | traces_to |
|---|---|---|---|
| stock | invariant | %s | [[loan]] |
| apart | invariant | keeps the edits apart | [[loan]] |
| card | invariant | %s | [[loan]] |

## Model

### States

- asked
- lent

### Transitions

| id | from | to | guard |
|---|---|---|---|
`, stock, card)
	for i := range transitions {
		fmt.Fprintf(&b, "| lend_%d | asked | lent | [[loan.stock]] and [[loan.card]] |\n", i)
	}
	return b.String()
}

// overlapping checks a merge with the given number of overlaps, at least one: main
// changes loan.stock, and the branch gives loan.card the text card.
func overlapping(t *testing.T, overlaps int, path, branch, card string) *Report {
	t.Helper()
	spec := func(stock, card string) gittest.Files {
		return gittest.Files{path: loanSpec(stock, card, overlaps-1)}
	}
	r := checked(t, branch, spec("one copy", "valid"), spec("two copies", "valid"), spec("one copy", card))
	if got := len(r.merge.Overlaps); got != overlaps {
		t.Fatalf("the merge has %d overlaps, want %d", got, overlaps)
	}
	return r
}

func checked(t *testing.T, branch string, base, ours, theirs gittest.Files) *Report {
	t.Helper()
	dir := gittest.New(t)
	dir.Diverge(base, ours, theirs)
	dir.Git("branch", "-M", "feature", branch)
	repo, err := git.Open(t.Context(), dir.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = repo.Close() })
	res, err := check.New(t.Context(), repo, load.Options{NoCache: true}).Check(check.Request{Theirs: branch})
	if err != nil {
		t.Fatal(err)
	}
	return Merge(res, false)
}

func render(t *testing.T, as Renderer, r *Report) string {
	t.Helper()
	document, err := as(r, Options{Version: "1.0.0"})
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, clip(text, 6000))
		}
	}
}
