package similar

import (
	"cmp"
	"slices"
)

// A Pair is a text of each of two lists, by index, and the [Score] of their [Phrases].
type Pair struct {
	A, B  int
	Score float64
}

// Pairs returns the texts of two lists whose score is at least floor, which must be
// above 0. A text is a list of words. It is much quicker than scoring each pair.
func Pairs(as, bs [][]string, floor float64) []Pair {
	var pairs []Pair
	if countWords(as) <= countWords(bs) {
		newIndex(as).search(bs, floor, func(a, b int, score float64) { pairs = append(pairs, Pair{a, b, score}) })
	} else {
		newIndex(bs).search(as, floor, func(b, a int, score float64) { pairs = append(pairs, Pair{a, b, score}) })
	}
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Or(p.A-q.A, p.B-q.B) })
	return pairs
}

func countWords(texts [][]string) (n int) {
	for _, words := range texts {
		n += len(words)
	}
	return n
}

// An index finds the texts that have a phrase.
type index struct {
	numbers map[[2]string]int // of the phrases
	holders [][]int           // the texts that have each phrase
	sizes   []int             // how many distinct phrases each text has
}

func newIndex(texts [][]string) index {
	in := index{numbers: make(map[[2]string]int, countWords(texts)), sizes: make([]int, len(texts))}
	for text, words := range texts {
		for i := range words {
			n, known := in.numbers[phraseAt(words, i)]
			if !known {
				n, in.holders = len(in.holders), append(in.holders, nil)
				in.numbers[phraseAt(words, i)] = n
			}
			if !known || in.holders[n][len(in.holders[n])-1] != text {
				in.holders[n] = append(in.holders[n], text)
				in.sizes[text]++
			}
		}
	}
	return in
}

// search calls found for each of the index's texts and each of the others that are alike enough.
func (in index) search(others [][]string, floor float64, found func(own, other int, score float64)) {
	shared, countedFor := make([]int, len(in.sizes)), slices.Repeat([]int{-1}, len(in.holders))
	for other, words := range others {
		clear(shared)
		for i := range words {
			if n, known := in.numbers[phraseAt(words, i)]; known && countedFor[n] != other {
				countedFor[n] = other
				for _, own := range in.holders[n] {
					shared[own]++
				}
			}
		}
		size := -1 // costly, and seldom needed
		for own, count := range shared {
			if best := dice(count, in.sizes[own], count); best < floor {
				continue
			}
			if size < 0 {
				size = len(Phrases(words))
			}
			if score := dice(count, in.sizes[own], size); score >= floor {
				found(own, other, score)
			}
		}
	}
}
