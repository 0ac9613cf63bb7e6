package rst_test

import (
	"strings"
	"testing"

	"ah/internal/rst"
	"ah/specgraph"
)

func TestFit(t *testing.T) {
	for _, c := range []struct{ from, to, text, want string }{
		{"9", "10", "===\nR 9\n===\n", "====\nR 10\n====\n"},
		{"9", "10", "\ufeff港 9 9\r\n------\r\n", "\ufeff港 10 10\r\n--------\r\n"},
		{"9", "10", "R 9\n======", "R 10\n======"},
		{"10", "9", "R 10\n====", "R 9\n==="},
		{"9", "10", "+----+-+---+\n| 9  |9|9 9|\n+----+-+---+\n| 9  |\n\n| 9  |", "+----+-+---+\n| 10 |9|9 9|\n+----+-+---+\n| 10 |\n\n| 10  |"},
		{"9", "10", "+--------+--+\n|9 |a| 9 |9 |\n|港 9    |  |", "+--------+--+\n|10 |a| 9|10|\n|港 10   |  |"},
		{"9", "10", "+--+--+\n|9    |\n|9\t|", "+--+--+\n|10   |\n|9\t|"},
		{"10", "9", "+---+\n|10 |", "+---+\n|9  |"},
		{"9", "10", "== = =\n9  9 9\n\n9\nx  9\n== = =\n\nx  9", "== = =\n10 9 10\n\n10\nx  9\n== = =\n\nx  10"},
		{"9", "10", "== ==\n9abc\n== ==\n", "== ==\n9abc\n== ==\n"},
		{"10", "9", "== =\n10 x\n== =\n", "== =\n9  x\n== =\n"},
	} {
		var edits []specgraph.Edit
		for i := range len(c.text) {
			if strings.HasPrefix(c.text[i:], c.from) {
				edits = append(edits, specgraph.Edit{Span: specgraph.At(i, i+len(c.from)), Text: c.to})
			}
		}
		fitted, cramped := rst.Fit("a.rst", c.text, edits)
		if got, err := specgraph.Splice(c.text, fitted); got != c.want || len(cramped) != strings.Count(got, c.from) {
			t.Errorf("%q: got %q with %d left (%v), want %q", c.text, got, len(cramped), err, c.want)
		}
	}
}
