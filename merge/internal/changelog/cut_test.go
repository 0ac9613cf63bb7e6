package changelog

import (
	"testing"

	"ah/specgraph/markdown"
)

func TestSurvivesIn(t *testing.T) {
	c := &file{Doc: markdown.Parse("### Fixed\n\n- a\n  - b\n- a\n\n[a]: /a\n")}
	heading := make([]bool, len(c.Lines))
	heading[0] = true
	for repaired, want := range map[string]bool{
		"[a]: /a\r\n- a\r\n- a\r\n  - b": true,
		"- a\n  - b\n- a\n":              false,
		"- a\n  - b\n[a]: /a\n":          false,
		"- a\n- b\n- a\n[a]: /a\n":       false,
	} {
		if got := c.survivesIn(repaired, heading); got != want {
			t.Errorf("%q: got %v, want %v", repaired, got, want)
		}
	}
}
