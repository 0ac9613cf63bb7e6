package series

import (
	"iter"
	"slices"
	"strconv"
)

// HasNumber reports whether a run of digits in a text has a value.
func HasNumber(text string, number int) bool {
	return slices.Contains(slices.Collect(NumbersIn(text)), number)
}

// NumbersIn yields the value of each run of digits.
func NumbersIn(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && text[end]-'0' <= 9 {
				end++
			}
			if end == start {
				continue
			}
			if n, err := strconv.Atoi(text[start:end]); err == nil && !yield(n) {
				return
			}
			start = end
		}
	}
}
