package similar

// A Pair is a text of each of two lists, by index, and the [Score] of their [Phrases].
type Pair struct {
	A, B  int
	Score float64
}

// Pairs returns the texts of two lists whose score is at least floor, which must be
// above 0. A text is a list of words. It is much quicker than scoring each pair.
func Pairs(as, bs [][]string, floor float64) (pairs []Pair) {
	var known phraseTable
	// The texts of bs that have each phrase, by its number.
	var holders [][]int32
	sizes := make([]int, len(bs))
	for b, words := range bs {
		own := known.numbers(words)
		sizes[b], holders = len(own), append(holders, make([][]int32, len(known.lastSeen)-len(holders))...)
		for _, phrase := range own {
			holders[phrase] = append(holders[phrase], int32(b))
		}
	}
	shared := make([]int, len(bs))
	for a, words := range as {
		clear(shared)
		own := known.numbers(words)
		for _, phrase := range own {
			if phrase < len(holders) {
				for _, b := range holders[phrase] {
					shared[b]++
				}
			}
		}
		for b, count := range shared {
			if score := dice(count, len(own), sizes[b]); score >= floor {
				pairs = append(pairs, Pair{a, b, score})
			}
		}
	}
	return pairs
}

// A phraseTable numbers the phrases of many texts.
type phraseTable struct {
	byWords  map[[2]string]int
	lastSeen []int // for each phrase, the count of texts when it was last met
	texts    int
}

// numbers returns the numbers of a text's distinct phrases.
func (t *phraseTable) numbers(words []string) []int {
	if t.texts++; t.byWords == nil {
		t.byWords = make(map[[2]string]int, len(words))
	}
	distinct, last := make([]int, 0, len(words)), ""
	for _, word := range words {
		phrase := [2]string{last, word}
		n, known := t.byWords[phrase]
		if last = word; !known {
			n, t.lastSeen = len(t.lastSeen), append(t.lastSeen, 0)
			t.byWords[phrase] = n
		}
		if t.lastSeen[n] != t.texts {
			t.lastSeen[n], distinct = t.texts, append(distinct, n)
		}
	}
	return distinct
}
