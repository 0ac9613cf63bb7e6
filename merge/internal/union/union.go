// Package union finds what git's `merge=union` gets wrong. Where both sides changed
// the same lines it keeps the lines of both, so one that a side deleted comes back.
// It also keeps only once what both added alike, such as a closing fence.
package union

import (
	"slices"
	"strings"
	"unicode"

	"ah/merge/internal/lines"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A Fault is a line that a union may wrongly bring back or drop.
type Fault struct {
	// Side is the index of the side that deleted the line, or added it.
	Side int
	// Deleted says that the line comes back. At is then in the ancestor, and otherwise in the side.
	Deleted bool
	At      specgraph.Span
	// Lines are the line, after those that lead up to a dropped one from the side's own text.
	Lines []string
	// due is how often the merged text should have the line.
	due int
}

// Risks returns the faults that a union of the sides may have.
func Risks(base string, sides [2]string) (risks []Fault) {
	old, now := read(base), [2]text{read(sides[0]), read(sides[1])}
	for _, r := range lines.Merge(old.lines, now[0].lines, now[1].lines) {
		if r.Outcome != lines.Conflict {
			continue
		}
		ranges := [2]lines.Range{r.Ours, r.Theirs}
		was, has := count(r.Base.In(old.lines)), [2]map[string]int{count(r.Ours.In(now[0].lines)), count(r.Theirs.In(now[1].lines))}
		due := func(line string) int { return max(now[0].count[line]+now[1].count[line]-old.count[line], 0) }
		for s, own := range now {
			for i := r.Base.Start; i < r.Base.End; i++ {
				if line := old.lines[i]; has[s][line] < was[line] && has[1-s][line] >= was[line] && isWorded(line) {
					risks = append(risks, Fault{Side: s, Deleted: true, At: old.md.Lines[i].Content, Lines: []string{line}, due: due(line)})
				}
			}
			anchor := -1 // the last line that only this side added
			for i := ranges[s].Start; i < ranges[s].End; i++ {
				switch line := own.lines[i]; {
				case line == "" || has[s][line] <= was[line]:
				case has[1-s][line] == 0:
					anchor = i
				case anchor >= 0 && has[1-s][line] > was[line] && own.belongsTo(i, anchor):
					risks = append(risks, Fault{Side: s, At: own.md.Lines[i].Content, Lines: withoutBlanks(own.lines[anchor : i+1]), due: due(line)})
				}
			}
		}
	}
	return risks
}

// Found returns the risks that have come true in the merged text.
func Found(risks []Fault, merged string) []Fault {
	if len(risks) == 0 {
		return nil
	}
	t := read(merged)
	return slices.DeleteFunc(Remaining(risks, merged), func(f Fault) bool { return !f.Deleted && t.count[f.Line()] >= f.due })
}

// Remaining returns the faults that a text still has, however much was added to it since.
func Remaining(faults []Fault, later string) []Fault {
	t := read(later)
	joined := "\n" + strings.Join(withoutBlanks(t.lines), "\n") + "\n"
	return slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool {
		if f.Deleted {
			return t.count[f.Line()] <= f.due
		}
		return t.count[f.Lines[0]] == 0 || strings.Contains(joined, "\n"+strings.Join(f.Lines, "\n")+"\n")
	})
}

// Line returns the line that came back or was dropped.
func (f Fault) Line() string { return f.Lines[len(f.Lines)-1] }

// Unedited reports whether a merged text has the lines of a union and no others, so
// that replacing it loses nobody's work.
func Unedited(base string, sides [2]string, merged string) bool {
	old, a, b, got := read(base), read(sides[0]), read(sides[1]), read(merged)
	isForeign := func(line string) bool { return line != "" && a.count[line]+b.count[line] == 0 }
	isMissing := func(line string) bool {
		return line != "" && got.count[line] == 0 && a.count[line]+b.count[line] > old.count[line]
	}
	return !slices.ContainsFunc(got.lines, isForeign) && !slices.ContainsFunc(slices.Concat(a.lines, b.lines), isMissing)
}

// A text is a file's lines, without the white space that ends them.
type text struct {
	md    *markdown.Doc
	lines []string
	count map[string]int
}

func read(content string) text {
	t := text{md: markdown.Parse(content)}
	for _, line := range t.md.Lines {
		t.lines = append(t.lines, strings.TrimRightFunc(strings.TrimPrefix(line.Span.In(content), "\ufeff"), unicode.IsSpace))
	}
	t.count = count(t.lines)
	return t
}

// belongsTo reports whether line i is part of what an earlier line starts or continues.
// A heading or an item stands alone unless it lies below that line, so one copy will do.
func (t text) belongsTo(i, earlier int) bool {
	line, above := t.md.Lines[i], t.md.Lines[earlier]
	level := func(i int) int { return len(t.lines[i]) - len(strings.TrimLeft(t.lines[i], "#")) }
	switch line.Kind {
	case markdown.HeadingLine:
		return above.Kind == markdown.HeadingLine && level(earlier) < level(i) || level(i) == 0
	case markdown.Item:
		return line.Depth > 1 || above.Kind == markdown.HeadingLine
	case markdown.Prose:
		isRowOrDefinition := strings.HasPrefix(t.lines[i], "|") || strings.HasPrefix(t.lines[i], "[") && strings.Contains(t.lines[i], "]: ")
		return !isRowOrDefinition || above.Kind == markdown.HeadingLine
	default:
		return true
	}
}

func count(list []string) map[string]int {
	counts := make(map[string]int, len(list))
	for _, line := range list {
		counts[line]++
	}
	return counts
}

func withoutBlanks(list []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(line string) bool { return line == "" })
}

func isWorded(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
