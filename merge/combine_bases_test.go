package merge

import (
	"strings"
	"testing"
)

func TestSettledBase(t *testing.T) {
	const rows, sections = "a <<<<<<< -3x ======= -3y -4z >>>>>>>", "<<<<<<< #3x ======= #3y >>>>>>> ok <<<<<<< p ||||||| o ======= q >>>>>>>"
	text := func(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }
	for _, c := range []struct{ base, ours, theirs, want string }{
		{rows, "b -3x -4z -5y", "a -3x -4z -5y -6w", "a -3x -4z -5y"},
		{rows, "a -3x", "a -3y -4z", ""},             // each took one side
		{rows, "a -3x -4z -5y", "a -3x -4z -6y", ""}, // they chose different numbers
		{sections, "#3x ok p #4y ok q", "#3x ok p #4y ok q #5z ok r", "#3x ok p #4y ok q"},
		{sections, "#3x ok p #4y q", "#3x ok p #4y ok q", ""}, // one has removed a line
		{rows, rows + " b", rows + " c", ""},                  // the markers are an example
	} {
		got, ok := settledBase(text(c.base), text(c.ours), text(c.theirs))
		if ok != (c.want != "") || ok && got != text(c.want) {
			t.Errorf("%q and %q: got %q (%v), want %q", c.ours, c.theirs, got, ok, c.want)
		}
	}
}
