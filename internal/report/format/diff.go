package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"ah/internal/report"
	"ah/merge"
	"ah/merge/overlap"
	"ah/specgraph"
)

// patches returns the repairs as diffs of at most limit files, and how many more there
// are. The files that move come first, since the others only follow them.
func patches(r *merge.Report, limit int) (list []string, more int) {
	if len(r.Repairs) == 0 {
		return nil, 0
	}
	steps := r.Preview()
	writes := slices.Concat(steps.Combined, steps.Repairs)
	moves := func(w merge.Write) bool { return w.Remove || w.From != w.Path }
	stays := func(w merge.Write) bool { return !moves(w) }
	writes = slices.Concat(slices.DeleteFunc(slices.Clone(writes), stays), slices.DeleteFunc(writes, moves))
	for _, w := range first(writes, limit) {
		from, to := "a/"+report.Escape(cmp.Or(w.From, w.Path)), "b/"+report.Escape(w.Path)
		if w.Remove {
			to = "/dev/null"
		}
		list = append(list, "--- "+from+"\n+++ "+to+"\n"+hunks(w.Before, w.Text))
	}
	return list, len(writes) - len(list)
}

// hunks returns a unified diff without its two lines of file names.
func hunks(before, after string) string {
	// It fails only on edits that do not fit the text, and these are made from it.
	diff, _ := udiff.ToUnified("a", "b", before, udiff.Lines(before, after), 1)
	return strings.TrimPrefix(diff, "--- a\n+++ b\n")
}

// changesOf returns the changes of a side that lead to an overlap. The others are no
// concern of this merge: on a busy default branch there are hundreds.
func changesOf(r *merge.Report, s overlap.Side) []merge.Change {
	causesOverlap := map[string]bool{}
	for _, o := range r.Overlaps {
		if cause := o.Causes.Of(s); cause != nil {
			causesOverlap[cause.ID] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c merge.Change) bool { return c.Side != s || !causesOverlap[c.ID] })
}

func changedAt(c merge.Change) specgraph.Location {
	return *cmp.Or(c.After, c.Before, &specgraph.Location{})
}

// changeDiff returns a side's change as the lines before and after it.
func changeDiff(r *merge.Report, c merge.Change) string {
	var before, after string
	if c.Action != merge.Amended && c.Action != merge.Cited {
		node := r.Node(c.ID)
		before, after = node.Base, node.Ours
		if c.Side == overlap.Theirs {
			after = node.Theirs
		}
	}
	if before == after { // the change lies outside the node's own block
		before, after = "", ""
		if c.Before != nil {
			before = c.Before.Source
		}
		if c.After != nil {
			after = c.After.Source
		}
	}
	var b strings.Builder
	for line := range strings.Lines(hunks(wholeLines(before), wholeLines(after))) {
		if !strings.HasPrefix(line, "@@") { // its numbers count from the block, not the file
			b.WriteString(line)
		} else if b.Len() > 0 {
			b.WriteString(" …\n")
		}
	}
	return b.String()
}

func wholeLines(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
}

// A run is a stretch of text, marked if it is new.
type run struct {
	Text string
	New  bool
}

// wordDiff cuts text into the words that base has too, and those that it lacks.
func wordDiff(base, text string) []run {
	words := strings.SplitAfter(text, " ")
	var runs []run
	at := 0
	for _, d := range lcs.DiffLines(strings.SplitAfter(base, " "), words) {
		added := strings.Join(words[d.ReplStart:d.ReplEnd], "")
		trimmed := strings.TrimRight(added, " ")
		runs = append(runs, run{strings.Join(words[at:d.ReplStart], ""), false}, run{trimmed, trimmed != ""}, run{added[len(trimmed):], false})
		at = d.ReplEnd
	}
	return append(runs, run{strings.Join(words[at:], ""), false})
}
