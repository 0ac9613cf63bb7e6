package merge

import (
	"regexp"
	"slices"
	"strings"

	"ah/merge/internal/lines"
	"ah/specgraph"
)

var digitRun = regexp.MustCompile(`\d+`)

// A citingLine is a line of the target that holds a link or an entry's number.
type citingLine struct {
	text    string
	numbers []string
	cites   []bool // by number: it is part of a link or of a name
}

// repairedLines returns a function that gives each line of a text as the target
// has it, if the two differ only in citations of entries that were renumbered.
// The newest of the target's versions that has the line decides. numbers holds each
// old number with its new one.
func repairedLines(target []*specgraph.File, numbers map[[2]int]bool) func(text string) string {
	if len(numbers) == 0 {
		return func(text string) string { return text }
	}
	byShape := make([]map[string][]citingLine, len(target))
	for i, f := range target {
		byShape[i] = map[string][]citingLine{}
		for _, line := range citingLines(f.Doc()) {
			shape := digitRun.ReplaceAllString(line.text, "0")
			byShape[i][shape] = append(byShape[i][shape], line)
		}
	}
	// repaired also returns the version that has the line in that form, if it differs.
	repaired := func(line string) (now string, version int) {
		shape := digitRun.ReplaceAllString(line, "0")
		for i, shapes := range slices.Backward(byShape) {
			if slices.ContainsFunc(shapes[shape], func(c citingLine) bool { return c.text == line }) {
				break
			}
			if j := slices.IndexFunc(shapes[shape], func(c citingLine) bool { return c.repairs(line, numbers) }); j >= 0 {
				return shapes[shape][j].text, i
			}
		}
		return line, -1
	}
	return func(text string) string {
		was := lines.Split(text)
		now, byVersion := slices.Clone(was), map[int][]int{}
		for i, whole := range was {
			line := strings.TrimRight(whole, "\r\n")
			if to, version := repaired(line); version >= 0 {
				now[i], byVersion[version] = to+whole[len(line):], append(byVersion[version], i)
			}
		}
		// A new line that only repeats a repaired one is a citation of its own, to be traced.
		out := slices.Clone(now)
		for version, changed := range byVersion {
			theirs := lines.Split(target[version].Doc().Text)
			partners, spare := lines.Match(now, theirs), map[string]int{}
			for _, line := range theirs {
				spare[strings.TrimRight(line, "\r\n")]++
			}
			for _, i := range changed {
				spare[strings.TrimRight(now[i], "\r\n")]--
			}
			for _, i := range changed {
				if partners[i] < 0 && spare[strings.TrimRight(now[i], "\r\n")] < 0 {
					out[i] = was[i]
				}
			}
		}
		return strings.Join(out, "")
	}
}

// repairs reports whether c is a line of the same shape after a renumbering.
func (c citingLine) repairs(line string, numbers map[[2]int]bool) bool {
	for i, digits := range digitRun.FindAllString(line, -1) {
		if digits != c.numbers[i] && (!c.cites[i] || !became(numbers, digits, c.numbers[i])) {
			return false
		}
	}
	return true
}

func citingLines(doc *specgraph.Document) (found []citingLine) {
	var spans []specgraph.Span
	for i := range doc.Links {
		spans = append(spans, doc.Links[i].Extent())
	}
	for _, e := range doc.Entries {
		spans = append(spans, doc.Nodes[e.Node].NameAt)
	}
	slices.SortFunc(spans, func(a, b specgraph.Span) int { return int(a.Start - b.Start) })
	start := 0
	for whole := range strings.Lines(doc.Text) {
		line := citingLine{text: strings.TrimRight(whole, "\r\n")}
		for _, at := range digitRun.FindAllStringIndex(line.text, -1) {
			digits := specgraph.At(start+at[0], start+at[1])
			for len(spans) > 0 && spans[0].End <= digits.Start {
				spans = spans[1:]
			}
			line.numbers, line.cites = append(line.numbers, line.text[at[0]:at[1]]), append(line.cites, len(spans) > 0 && spans[0].Contains(digits))
		}
		if start += len(whole); slices.Contains(line.cites, true) {
			found = append(found, line)
		}
	}
	return found
}
