// Package phrase says in plain words what a check found, so that every format
// says it alike. A phrase starts in lower case and has no full stop. It holds
// ids and branch names as they are: escaping is the format's job.
package phrase

import (
	"cmp"
	"fmt"
	"strings"

	"ah/merge"
	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// Names are what the user calls the two sides.
type Names = merge.BySide[string]

// Change says what a side did to an id. Pass a cause's Change for a cause.
func Change(names Names, c merge.Change) string {
	side := names.Of(c.Side)
	switch c.Action {
	case merge.Renamed:
		return fmt.Sprintf("%s renamed %s to %s", side, c.ID, c.To)
	case merge.Amended:
		return fmt.Sprintf("%s wrote a change to %s", side, c.ID)
	case merge.Cited:
		return fmt.Sprintf("%s added a link in %s", side, c.ID)
	}
	return fmt.Sprintf("%s %s %s", side, c.Action, c.ID)
}

// Rename says what a side renamed, and how that is known.
func Rename(names Names, r merge.Rename) string {
	return fmt.Sprintf("%s renamed %s to %s (%s)", names.Of(r.Side), r.From, r.To, Evidence(r.Evidence))
}

// Evidence says how a rename is known.
func Evidence(e rename.Evidence) string {
	return cmp.Or(map[rename.Evidence]string{
		rename.ByTrailer:    "recorded in a commit message",
		rename.ByFlag:       "given with --rename",
		rename.ByContent:    "inferred: the text is the same",
		rename.ByReferences: "inferred: the links moved with it",
		rename.ByBoth:       "inferred: the text is the same, and the links moved with it",
		rename.ByTitle:      "inferred: the title is the same",
		rename.BySimilarity: "inferred: the text is similar",
	}[e], string(e))
}

// Doubt says that an id may have been removed or renamed.
func Doubt(names Names, d merge.Doubt) string {
	return fmt.Sprintf("%s removed %s, or renamed it to %s; say which with --rename",
		names.Of(d.Side), d.ID, strings.Join(d.Candidates, " or "))
}

// Waived says what a relaxed setting let through.
func Waived(setting string) string {
	return cmp.Or(map[string]string{
		"review":           "the setting `review` lets weaker overlaps pass unreviewed",
		"identical_ids":    "`identical_ids: allow` lets both sides add one id with the same text",
		"inherited_errors": "`inherited_errors: warn` lets errors pass that were there before",
	}[setting], "the setting `"+setting+"` is relaxed")
}

// List joins words as prose does, and counts those past the first limit.
func List(words []string, limit int) string {
	switch n := len(words); {
	case n > limit+1:
		return fmt.Sprintf("%s and %d more", strings.Join(words[:limit], ", "), n-limit)
	case n > 1:
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}

// Read says what was read, as in "113 decision records and 1 changelog".
func Read(counts []specgraph.Count) string {
	nouns := map[string]string{"record": "decision record", "intent": "spec", "entry": "numbered entry"}
	parts := make([]string, len(counts))
	for i, c := range counts {
		parts[i] = Count(c.Count, cmp.Or(nouns[c.Kind], c.Kind))
	}
	return List(parts, len(parts))
}

// NoSpecs returns the warning for a graph in which a layout finds none.
func NoSpecs(l *layout.Layout, g *specgraph.Graph) string {
	found := "no specs"
	if read := specgraph.Census(g.Files()); len(read) > 0 {
		found = Read(read) + " but no specs"
	}
	return "found " + found + " in " + l.Describe() + "; if there are some, declare them under series or specs in .ah/config.yaml"
}

// Count returns "1 error" or "2 errors".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
		noun = stem + "ie"
	} else if strings.HasSuffix(noun, "ch") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
