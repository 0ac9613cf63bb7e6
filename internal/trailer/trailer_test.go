package trailer_test

import (
	"slices"
	"testing"

	"ah/internal/trailer"
)

func TestValues(t *testing.T) {
	const message = "Squash\n\nAh-Same: plain\r\n    Ah-Same: indented\n* Ah-Same: bulleted\n  - Ah-Same:tight \n> Ah-Same: quoted\n" +
		"Write Ah-Same: prose\nAh-Same-Not: other\n\nah-same: a: b"
	if got, want := trailer.Values(message, "Ah-Same: "), []string{"plain", "indented", "bulleted", "tight", "quoted", "a: b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := trailer.OwnValues(message, "Ah-Same"), []string{"plain", "a: b"}; !slices.Equal(got, want) {
		t.Errorf("got %q of its own, want %q", got, want)
	}
	if !trailer.HasOwn(message) || trailer.HasOwn("Squash\n\n    Ah-Same: indented\nAh-ha, a line of prose") {
		t.Error("only a trailer that is not nested is a message's own")
	}
}
