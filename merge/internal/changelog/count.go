package changelog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// Counts corrects each count of an index's rows, such as "12 records", that both
// sides raised and that was right in the ancestor and on each side. A value that
// neither side has is a person's choice, and stays.
func Counts(t Texts) (Repair, bool) {
	raised := raisedCounts(t.Base, t.Target, t.Incoming)
	if len(raised) == 0 {
		return Repair{}, false
	}
	var fix Repair
	result := readLines(t.Result)
	result.readCounts()
	for _, r := range raised {
		now, ok := result.counts[r.key]
		if !ok || now.value != r.sides[0].value && now.value != r.sides[1].value {
			continue
		}
		var wants []int
		for _, m := range r.measures {
			wants = append(wants, m(result, now))
		}
		if want := wants[0]; want > now.value && len(slices.Compact(wants)) == 1 {
			if fix.Edits == nil {
				fix.From, fix.To, fix.At = strconv.Itoa(now.value), strconv.Itoa(want), now.at
			}
			fix.Edits = append(fix.Edits, specgraph.Edit{Span: now.at, Text: strconv.Itoa(want)})
		}
	}
	return fix, fix.Edits != nil
}

// BothRaiseCount reports whether [Counts] may find a fault in some result of the merge.
func BothRaiseCount(t Texts) bool { return len(raisedCounts(t.Base, t.Target, t.Incoming)) > 0 }

// LevelCounts is for a text merge that conflicts. It returns the two sides with the
// higher of their values for each count that [Counts] will correct afterwards.
func LevelCounts(base string, sides [2]string) [2]string {
	// From the end, so that the positions of the others hold.
	raised := raisedCounts(base, sides[0], sides[1])
	for s := range sides {
		slices.SortFunc(raised, func(a, b raisedCount) int { return int(b.sides[s].at.Start - a.sides[s].at.Start) })
		for _, r := range raised {
			at := r.sides[s].at
			sides[s] = sides[s][:at.Start] + strconv.Itoa(max(r.sides[0].value, r.sides[1].value)) + sides[s][at.End:]
		}
	}
	return sides
}

type raisedCount struct {
	key      string
	sides    [2]count
	measures []measure // those that give its value in all three versions
}

func raisedCounts(base, a, b string) (raised []raisedCount) {
	old := readLines(base)
	if len(old.rows) == 0 {
		return nil
	}
	// A side that keeps a count's line has the same count, or has it twice.
	sides, changed := [2]index{}, slices.Clone(old.numbered)
	for s, text := range []string{a, b} {
		sides[s] = readLines(text)
		changed = sides[s].lacks(old, changed)
		if !slices.ContainsFunc(changed, func(line specgraph.Span) bool { return countPattern().MatchString(line.In(base)) }) {
			return nil
		}
	}
	for _, x := range []index{old, sides[0], sides[1]} {
		x.readCounts()
	}
	for key, was := range old.counts {
		r := raisedCount{key: key, sides: [2]count{sides[0].counts[key], sides[1].counts[key]}}
		if was.value == 0 || min(r.sides[0].value, r.sides[1].value) <= was.value {
			continue
		}
		r.measures = slices.DeleteFunc(slices.Clone(measures), func(m measure) bool {
			return m(old, was) != was.value || m(sides[0], r.sides[0]) != r.sides[0].value || m(sides[1], r.sides[1]) != r.sides[1].value
		})
		if len(r.measures) > 0 {
			raised = append(raised, r)
		}
	}
	slices.SortFunc(raised, func(a, b raisedCount) int { return int(a.sides[0].at.Start - b.sides[0].at.Start) })
	return raised
}

// An index is the rows of a page that list something, and the numbers that may count them.
type index struct {
	*markdown.Doc
	rows []indexRow
	// numbered are the other lines that have a number.
	numbered []specgraph.Span
	// counts are by the words around them. One whose words occur twice has the value 0.
	counts map[string]count
}

type indexRow struct {
	at   int32
	text string // in lower case
}

type count struct {
	value int
	at    specgraph.Span
	noun  string // what it says that it counts, in lower case
}

// A measure is one thing that a count may count.
type measure func(index, count) int

var measures = []measure{
	func(x index, _ count) int { return len(x.rows) },
	// The rows of its own section.
	func(x index, c count) int {
		section := specgraph.At(0, len(x.Text))
		for _, h := range x.Headings {
			if h.Section.Start <= c.at.Start {
				section = h.Section
			}
		}
		return x.countRows(func(r indexRow) bool { return section.Start <= r.at && r.at < section.End })
	},
	// The rows that have its word, as in "9 accepted".
	func(x index, c count) int {
		return x.countRows(func(r indexRow) bool { return slices.Contains(wordsOf(r.text), c.noun) })
	},
}

func (x index) countRows(fits func(indexRow) bool) int {
	return len(slices.DeleteFunc(slices.Clone(x.rows), func(r indexRow) bool { return !fits(r) }))
}

var (
	// An item or a table's row lists something if it starts with an id, or has a link.
	rowStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\W*[A-Z]+[- ]?\d+\b|\|\W*\d+\W*\|)`) })
	rowLink  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\](?:\([^#)]|\[)`) })
	// countPattern fits "12 records", and "Total: 12" or "Accepted (12)".
	countPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[\s(|])[*_]*([1-9]\d{0,5})[*_]* (\pL+)|(\pL+)[*_]*(?::[*_]* | \(| *\| *)[*_]*([1-9]\d{0,5})[*_]*(?:[)|,;]|\.?\s|\.?$)`)
	})
	digitsPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
	// positionPattern fits a word that makes a number the id of one row, and no count.
	positionPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:version|revision|rev|latest|last|newest|highest|next|number|see)\W*$`)
	})
)

// readLines returns an index whose counts are yet to be read.
func readLines(text string) index {
	x := index{Doc: markdown.Parse(text), counts: map[string]count{}}
	for _, line := range x.Lines {
		content := line.Content.In(text)
		isRow := line.Kind == markdown.Item || line.Kind == markdown.Prose && strings.HasPrefix(content, "|")
		if isRow && isIndexRow(content) {
			x.rows = append(x.rows, indexRow{line.Span.Start, strings.ToLower(content)})
		} else if line.Kind != markdown.Code && line.Kind != markdown.Front && strings.ContainsAny(content, "123456789") {
			x.numbered = append(x.numbered, line.Content)
		}
	}
	return x
}

func isIndexRow(content string) bool {
	return rowStart().MatchString(content) || rowLink().MatchString(content)
}

// lacks keeps those of some lines of old that x does not have.
func (x index) lacks(old index, lines []specgraph.Span) []specgraph.Span {
	kept := make(map[string]bool, len(x.numbered))
	for _, line := range x.numbered {
		kept[line.In(x.Text)] = true
	}
	return slices.DeleteFunc(lines, func(line specgraph.Span) bool { return kept[line.In(old.Text)] })
}

func (x index) readCounts() {
	for _, line := range x.numbered {
		x.readCountsIn(line)
	}
}

func (x index) readCountsIn(line specgraph.Span) {
	content := line.In(x.Text)
	for _, found := range countPattern().FindAllStringSubmatchIndex(content, -1) {
		number, noun := found[2:4], found[4:6]
		if number[0] < 0 {
			number, noun = found[8:10], found[6:8]
		}
		before := content[max(number[0]-keyBytes, 0):number[0]]
		if positionPattern().MatchString(before) {
			continue
		}
		c := count{at: specgraph.At(int(line.Start)+number[0], int(line.Start)+number[1]), noun: strings.ToLower(content[noun[0]:noun[1]])}
		words := wordsOf(digitsPattern().ReplaceAllString(before, ""))
		key := strings.Join(append(words[max(len(words)-2, 0):], strings.TrimSuffix(c.noun, "s")), " ")
		if _, repeated := x.counts[key]; !repeated {
			c.value, _ = strconv.Atoi(c.at.In(x.Text))
		}
		x.counts[key] = c
	}
}

// keyBytes bounds the text before a count that is searched for the words that identify it.
const keyBytes = 80
