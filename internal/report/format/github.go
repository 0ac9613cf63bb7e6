package format

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ah/internal/report"
	"ah/specgraph"
)

// annotationsPerLevel is how many errors, warnings and notices GitHub keeps of
// one step. It silently drops the rest.
const annotationsPerLevel = 10

var (
	escapeData     = strings.NewReplacer("%", "%25", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace
)

// GitHub renders the report as workflow commands, one annotation a line.
func GitHub(r *Report, opts Options) ([]byte, error) {
	head := item{level: levelNotice, title: r.verdict}
	if r.failure != nil {
		head.level = levelError
	}
	items := slices.Concat(r.items, r.causeNotices())
	for _, warning := range r.warnings {
		items = append(items, item{level: levelWarning, title: "warning", message: warning})
	}
	shown := items
	if !opts.All {
		shown = fairShare(items, head.level)
	}
	lines := append(r.opening(), r.notes...)
	if left := len(items) - len(shown); left > 0 {
		lines = append(lines, fmt.Sprintf("%d more are not annotated: GitHub shows %d of each level.", left, annotationsPerLevel))
	}
	if r.toDo.Command == "" {
		for _, step := range r.steps {
			lines = append(lines, "# "+step.Description, step.Command)
		}
	}
	var b bytes.Buffer
	annotate(&b, head, lines)
	for _, it := range shown {
		lines := append([]string{it.standalone()}, it.details...)
		for _, note := range it.related {
			lines = append(lines, place(note.Location)+": "+note.Message)
		}
		annotate(&b, it, lines)
	}
	return b.Bytes(), nil
}

// fairShare returns the items that fit beside the verdict's own annotation. The
// rules take turns, so that hundreds of overlaps cannot hide the one repair.
func fairShare(items []item, verdict level) []item {
	type group struct {
		rule  string
		level level
	}
	turn, order, seen := make([]int, len(items)), make([]int, len(items)), map[group]int{}
	for i, it := range items {
		g := group{it.rule, it.level}
		order[i], turn[i] = i, seen[g]
		seen[g]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(turn[a], turn[b]) })
	used := map[level]int{verdict: 1}
	var chosen []int
	for _, i := range order {
		if used[items[i].level] < annotationsPerLevel {
			used[items[i].level]++
			chosen = append(chosen, i)
		}
	}
	slices.Sort(chosen)
	shown := make([]item, len(chosen))
	for n, i := range chosen {
		shown[n] = items[i]
	}
	return shown
}

func annotate(b *bytes.Buffer, it item, lines []string) {
	for i, line := range lines {
		lines[i] = plain(line)
	}
	title := "ah: " + it.title
	if it.rule == ruleOverlap || it.rule == ruleRepair {
		title = fmt.Sprintf("ah: %s (%s)", it.rule, it.title)
	}
	fmt.Fprintf(b, "::%s %stitle=%s::%s\n", it.level, position(it.at), escapeProperty(title), escapeData(strings.Join(lines, "\n")))
}

func position(at specgraph.Location) string {
	if at.Path == "" {
		return ""
	}
	text := "file=" + escapeProperty(report.Escape(at.Path)) + ","
	if at.Line > 0 {
		text += fmt.Sprintf("line=%d,col=%d,", at.Line, max(at.Column, 1))
	}
	return text
}
