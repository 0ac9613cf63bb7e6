package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// groupSize is the number of specs that depend on one shared spec.
const groupSize = 20

var vocabulary = strings.Fields(`shelf volume reader branch notice period charge return
	copy author title renewal desk card letter archive stack binding index reserve parcel fee`)

// prose returns a generator of filler text, which is deterministic for a given seed.
func prose(seed int) func(words int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	return func(words int) string {
		picked := make([]string, words)
		for i := range picked {
			picked[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(picked, " ")
	}
}

func specID(n int) string { return fmt.Sprintf("wing%d.room%d", n/100, n) }

// spec returns a specodelic spec of about 6 KB, with 32 nodes. Editions differ in one cell.
func spec(n, edition int) (path, text string) {
	words, id := prose(n), specID(n)
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("---\nid: %s\nkind: intent\nstatement: \"THE room SHALL %s.\"\n---\n\n# Room %d\n\n%s\n", id, words(15), n, words(100))
	line("## Constraints\n\n| id | kind | expr | traces_to |\n|---|---|---|---|")
	for i := range 10 {
		line("| limit%d | invariant | `%s < %d` | [[%s]] |", i, words(15), edition*(i/9), id)
	}
	line("\n## Model\n\n### States\n")
	for i := range 6 {
		line("- `phase%d`", i)
	}
	line("\n### Transitions\n\n| id | from | to | guard |\n|---|---|---|---|")
	for i := range 5 {
		guard := fmt.Sprintf("[[%s.limit%d]]", id, i)
		if i < 2 && n%groupSize != 0 {
			guard += fmt.Sprintf(" and [[%s.limit%d]]", specID(n-n%groupSize), 3+i)
		}
		line("| move%d | phase%d | phase%d | %s |", i, i, i+1, guard)
	}
	line("\n## Properties\n\n| id | kind | derives_from | generator | predicate |\n|---|---|---|---|---|")
	for i := range 10 {
		line("| holds%d | unit | [[%s.limit%d]] | `%s` | `%s` |", i, id, i, words(5), words(10))
	}
	line("\n## Notes\n\n%s\n\n%s", words(140), words(140))
	return "specs/wing" + fmt.Sprint(n/100) + "/" + strings.ReplaceAll(id, ".", "-") + ".md", b.String()
}

func recordName(n, variant int) string { return fmt.Sprintf("%04d-choice-%d-%d.md", n+1, n, variant) }

// record returns a decision record of about 6 KB that cites an earlier one twice.
// Variants share a number, and editions differ in one line.
func record(n, variant, edition int) (path, text string) {
	words, earlier := prose(n*3+variant), n-n%groupSize
	var b strings.Builder
	fmt.Fprintf(&b, "# %d. Choice of %s\n\n## Status\n\nAccepted\n\n## Context\n\n%s\n\n", n+1, words(3), words(300))
	if earlier < n {
		fmt.Fprintf(&b, "This builds on [an earlier choice](%s#decision), ADR-%04d.\n\n", recordName(earlier, 0), earlier+1)
	}
	fmt.Fprintf(&b, "## Decision\n\n%s\n\nWe keep %d of them.\n\n## Consequences\n\n", words(300), edition)
	for range 10 {
		fmt.Fprintf(&b, "- %s\n", words(30))
	}
	return "doc/adr/" + recordName(n, variant), b.String()
}
