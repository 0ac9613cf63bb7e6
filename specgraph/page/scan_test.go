package page

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ah/specgraph/markdown"
)

func TestSkippedTextHasNoLinks(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"[a]", "[", "]", "(b)", "(", ")", ": b", "<a id=b>", "\\", "`", " ", "\n", "a"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "text"), "")
		s := scanner{md: markdown.Parse(text), text: text, row: -1}
		if s.inline(0); len(s.links)+len(s.targets) > 0 && !mayLink(text) {
			t.Errorf("%v would be skipped", s.scanned)
		}
		for _, line := range s.md.Lines {
			if dest, ok := s.defined(line); ok && !mayDefine(text) {
				t.Errorf("the definition at %v would be skipped", dest)
			}
		}
	})
}
