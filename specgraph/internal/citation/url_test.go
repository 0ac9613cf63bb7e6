package citation

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMayFitMissesNoMarkupLink(t *testing.T) {
	for _, link := range markupLinks {
		before, after := link.before(), link.after()
		rapid.Check(t, func(t *rapid.T) {
			margin := rapid.StringMatching("[][:<>` ]{0,3}")
			left := margin.Draw(t, "margin") + rapid.StringMatching(strings.TrimSuffix(before.String(), "$")).Draw(t, "before")
			right := rapid.StringMatching(after.String()).Draw(t, "after") + margin.Draw(t, "margin")
			if before.MatchString(left) && after.MatchString(right) && !link.mayFit(left, right) {
				t.Fatalf("%q and %q fit, and would be skipped", left, right)
			}
		})
	}
}
