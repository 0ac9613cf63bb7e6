package changelog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ah/merge/internal/lines"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// Revision raises the frontmatter's `revision:` by both sides' increments,
// where the result has just one side's value. Any other value is a person's
// choice, and stays.
func Revision(t Texts) (Repair, bool) {
	base, target, incoming, ok := raised(t.Base, t.Target, t.Incoming)
	if !ok {
		return Repair{}, false
	}
	result, ok := counterIn(t.Result)
	if !ok || result.value != target.value && result.value != incoming.value {
		return Repair{}, false
	}
	// Where git found a conflict, the result shows which side held the other's edit.
	targetAdds, incomingAdds := additions(base, target, incoming)
	targetAdds = targetAdds && !slices.Equal(result.content(), incoming.content())
	incomingAdds = incomingAdds && !slices.Equal(result.content(), target.content())
	want := merged(base, target, incoming, targetAdds, incomingAdds)
	if want <= result.value || !incomingAdds {
		return Repair{}, false
	}
	to := result.spell(want)
	return Repair{Edits: []specgraph.Edit{{Span: result.at, Text: to}}, From: result.at.In(t.Result), To: to, At: result.at}, true
}

// merged returns the value of a `revision:` that both sides raised: the base's plus
// both raises. An edit that both made counts once. So the higher value stays if the
// target has all of the incoming side's edits, and if the incoming side has all of
// the target's and more, it need only pass the target's.
func merged(base, target, incoming counter, targetAdds, incomingAdds bool) int64 {
	switch {
	case !incomingAdds:
		return max(target.value, incoming.value)
	case !targetAdds:
		return max(target.value+1, incoming.value)
	default:
		return target.value + incoming.value - base.value
	}
}

// additions reports whether each side made an edit that the other did not.
func additions(base, target, incoming counter) (targetAdds, incomingAdds bool) {
	for _, region := range lines.Merge(base.content(), target.content(), incoming.content()) {
		targetAdds = targetAdds || region.Outcome == lines.OursChanged || region.Outcome == lines.Conflict
		incomingAdds = incomingAdds || region.Outcome == lines.TheirsChanged || region.Outcome == lines.Conflict
	}
	return targetAdds, incomingAdds
}

// A counter is a file's `revision:`.
type counter struct {
	text  string
	at    specgraph.Span
	value int64
}

// maxDigits is below the length of a date such as 20260131, which is not a count.
const maxDigits = 7

func counterIn(text string) (counter, bool) {
	key := markdown.Parse(text).Key("revision")
	if key == nil {
		return counter{}, false
	}
	digits := key.Span.In(text)
	value, err := strconv.ParseUint(digits, 10, 32)
	return counter{text: text, at: key.Span, value: int64(value)}, err == nil && len(digits) <= maxDigits
}

func raised(base, target, incoming string) (b, k, i counter, ok bool) {
	if b, ok = counterIn(base); !ok {
		return b, k, i, false
	}
	k, targetHas := counterIn(target)
	i, incomingHas := counterIn(incoming)
	return b, k, i, targetHas && incomingHas && k.value > b.value && i.value > b.value
}

// content returns the file's lines without the counter's value or their ends.
func (c counter) content() []string {
	content := lines.Split(c.text[:c.at.Start] + c.text[c.at.End:])
	for i, line := range content {
		content[i] = strings.TrimRight(line, "\r\n")
	}
	return content
}

// spell writes a value with the counter's padding.
func (c counter) spell(value int64) string {
	width := 0
	if digits := c.at.In(c.text); digits[0] == '0' {
		width = len(digits)
	}
	return fmt.Sprintf("%0*d", width, value)
}
