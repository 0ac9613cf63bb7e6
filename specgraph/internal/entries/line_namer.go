package entries

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// A LineNamer is the [specgraph.Numberer] of entries that are lines. The name of
// such a node ends in its number, and its NameAt does too.
type LineNamer struct {
	// Of returns the series of an entry.
	Of func(entry specgraph.Ref) series.Series
}

// Series implements [series.Member].
func (n *LineNamer) Series(entry specgraph.Ref) series.Series { return n.Of(entry) }

// Digits implements [series.Member].
func (*LineNamer) Digits(entry specgraph.Ref) string {
	return digitsOf(entry).In(entry.File.Doc().Text)
}

func digitsOf(entry specgraph.Ref) specgraph.Span {
	at := entry.Node().NameAt
	at.Start += int32(len(strings.TrimRight(at.In(entry.File.Doc().Text), "0123456789")))
	return at
}

// Rename implements [specgraph.Namer]. Only the number of an id can change.
func (n *LineNamer) Rename(g *specgraph.Graph, node specgraph.Ref, id string) (specgraph.Move, error) {
	prefix := strings.TrimRight(node.ID(), "0123456789")
	digits, ok := strings.CutPrefix(id, prefix)
	number, err := strconv.Atoi(digits)
	e := node.Entry()
	if !ok || err != nil || series.Pad(node.ID()[len(prefix):], number) != digits && strconv.Itoa(number) != digits {
		next := series.Pad(node.ID()[len(prefix):], e.Number+1)
		return specgraph.Move{}, fmt.Errorf("only the number of %s can change; give an id such as %s%s", node.ID(), prefix, next)
	}
	if holders := g.Holders(e.Sequence, number); len(holders) > 0 {
		return specgraph.Move{}, &series.TakenError{Holder: holders[0]}
	}
	return n.Renumber(g, node, number)
}

// Renumber implements [specgraph.Numberer]. The number may be taken, as its
// holder may be about to move too.
func (n *LineNamer) Renumber(_ *specgraph.Graph, node specgraph.Ref, number int) (specgraph.Move, error) {
	if err := checkNumber(node, number); err != nil {
		return specgraph.Move{}, err
	}
	text, digits := node.File.Doc().Text, digitsOf(node)
	spots := append(ownNumbersInLine(text, digits), subsections(text, digits, node.Node().Span)...)
	edits, err := renumber(node.File.Doc(), spots, func(old string) string { return n.Of(node).Pad(old, number) })
	return specgraph.Move{Edits: edits}, err
}

// ownNumbersInLine returns, in order, where an entry that is a line writes its
// number: at digits, in anchors on that line, and in a label above it.
func ownNumbersInLine(text string, digits specgraph.Span) []specgraph.Span {
	line := lineAt(text, int(digits.Start))
	places := anchorsIn(text, line)
	if label, ok := labelIn(text, labelAbove(text, line)); ok {
		places = append(places, label)
	}
	spots := []specgraph.Span{digits}
	own, _ := prose.WordBefore(text, int(digits.Start))
	for _, place := range places {
		if place.Contains(digits) {
			continue
		}
		name := place.In(text)
		for start, end := range prose.Digits(name) {
			word, _ := prose.WordBefore(name, start)
			isOwn := strings.EqualFold(word, own) && (own != "" || strings.Trim(name[:start], `"'`) == "")
			if isOwn && prose.Number(name[start:end]) == prose.Number(digits.In(text)) && prose.EndsNumber(name, end) {
				spots = append(spots, specgraph.At(int(place.Start)+start, int(place.Start)+end))
			}
		}
	}
	slices.SortFunc(spots, func(a, b specgraph.Span) int { return cmp.Compare(a.Start, b.Start) })
	return slices.Compact(spots)
}

// maxLine is the length of the longest line that is searched for anchors, in bytes.
const maxLine = 1024

// anchorsIn returns the names of the anchors that a line defines.
func anchorsIn(text string, line specgraph.Span) (names []specgraph.Span) {
	content := line.In(text)
	for _, marks := range [][2]string{{"{#", "}"}, {` name="`, `"`}, {` id="`, `"`}, {"[#", "]"}} {
		if _, rest, ok := strings.Cut(content, marks[0]); ok && len(content) <= maxLine {
			name, _, _ := strings.Cut(rest, marks[1])
			start := int(line.End) - len(rest)
			names = append(names, specgraph.At(start, start+len(name)))
		}
	}
	return names
}

// subsections returns where the headings within a numbered section repeat its
// number, as "### 31.1" does below "## 31.".
func subsections(text string, digits, section specgraph.Span) (spots []specgraph.Span) {
	first := lineAt(text, int(digits.Start))
	if !strings.HasPrefix(first.In(text), "#") {
		return nil
	}
	id := strings.TrimLeft(text[first.Start:digits.End], "# ")
	fenced := false
	for line := range lines(text[:section.End], int(min(first.End, section.End))) {
		content := line.In(text)
		fenced = fenced != strings.HasPrefix(content, "```")
		rest, ok := strings.CutPrefix(strings.TrimLeft(content, "# "), id+".")
		if ok && !fenced && content[0] == '#' && prose.IsDigit(prose.At(rest, 0)) {
			end := int(line.End) - len(rest) - len(".")
			spots = append(spots, specgraph.At(end-len(digits.In(text)), end))
		}
	}
	return spots
}
