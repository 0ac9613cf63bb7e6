package similar_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ah/internal/similar"
)

func TestPairsAgreesWithScoringEachPair(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]string{"lend", "a", "book"}), 0, 8), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		as, bs, floor := texts.Draw(t, "as"), texts.Draw(t, "bs"), rapid.SampledFrom([]float64{0.1, 0.6, 1}).Draw(t, "floor")
		var want []similar.Pair
		for a := range as {
			for b := range bs {
				if score := similar.Score(similar.Phrases(as[a]), similar.Phrases(bs[b]), floor); score >= floor {
					want = append(want, similar.Pair{A: a, B: b, Score: score})
				}
			}
		}
		if got := similar.Pairs(as, bs, floor); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
