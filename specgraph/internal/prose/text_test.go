package prose

import (
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestDigitsAgreesWithARegexp(t *testing.T) {
	digits := regexp.MustCompile(`[0-9]+`)
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOfN(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte("/09:\xb0\xb9"))), 8, 40).Draw(t, "text"))
		var got [][]int
		for start, end := range Digits(text) {
			got = append(got, []int{start, end})
		}
		if want := digits.FindAllStringIndex(text, -1); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
