package page

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestATitleThatIsNotRenderedHasTheSameSlug(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"`", "``", " ", "a", "*", "\\", "[", "-"}), 0, 10)
	rapid.Check(t, func(t *rapid.T) {
		title := "a" + strings.Join(pieces.Draw(t, "pieces"), "") + "z"
		// The comment is not shown, and makes slug render the title.
		if got, want := slug(title, nil), slug(title+"<!-- -->", nil); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
