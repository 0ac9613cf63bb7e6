package merge

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ah/specgraph"
)

var digitRun = regexp.MustCompile(`\d+`)

// A citingLine is a line of the target that holds a link or an entry's number.
type citingLine struct {
	text    string
	numbers []string
	cites   []bool // by number: it is part of a link or of a name
}

// repairedLines returns a function that gives each line of a text as one of the
// target's files has it, if the two differ only in citations of entries that were
// renumbered. numbers holds each old number with its new one.
func repairedLines(target []*specgraph.File, numbers map[[2]int]bool) func(text string) string {
	if len(numbers) == 0 {
		return func(text string) string { return text }
	}
	byShape := map[string][]citingLine{}
	for _, f := range target {
		for _, line := range citingLines(f.Doc()) {
			shape := digitRun.ReplaceAllString(line.text, "0")
			byShape[shape] = append(byShape[shape], line)
		}
	}
	return func(text string) string {
		var b strings.Builder
		for whole := range strings.Lines(text) {
			line := strings.TrimRight(whole, "\r\n")
			candidates, now := byShape[digitRun.ReplaceAllString(line, "0")], line
			if !slices.ContainsFunc(candidates, func(c citingLine) bool { return c.text == line }) {
				if i := slices.IndexFunc(candidates, func(c citingLine) bool { return c.repairs(line, numbers) }); i >= 0 {
					now = candidates[i].text
				}
			}
			b.WriteString(now + whole[len(line):])
		}
		return b.String()
	}
}

// repairs reports whether c is a line of the same shape after a renumbering.
func (c citingLine) repairs(line string, numbers map[[2]int]bool) bool {
	for i, digits := range digitRun.FindAllString(line, -1) {
		was, _ := strconv.Atoi(digits)
		now, _ := strconv.Atoi(c.numbers[i])
		if digits != c.numbers[i] && (!c.cites[i] || !numbers[[2]int{was, now}]) {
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
