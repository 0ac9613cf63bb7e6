// Package similar measures how alike two texts are, and so finds files that have moved.
package similar

// Score returns the share, from 0 to 1, of their words or phrases that two texts
// have in common: Dice's coefficient. It may return 0 for a score below floor.
func Score[K comparable](a, b map[K]bool, floor float64) float64 {
	if len(b) < len(a) {
		a, b = b, a
	}
	if dice(len(a), len(a), len(b)) < floor {
		return 0
	}
	shared := 0
	for part := range a {
		if b[part] {
			shared++
		}
	}
	return dice(shared, len(a), len(b))
}

func dice(shared, sizeA, sizeB int) float64 {
	return 2 * float64(shared) / float64(max(sizeA+sizeB, 1))
}
