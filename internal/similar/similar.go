// Package similar measures how alike two texts are, and so finds files that have moved.
package similar

// Score returns the share, from 0 to 1, of their words or phrases that two texts
// have in common: Dice's coefficient. It may return 0 for a score below floor.
func Score[K comparable](a, b map[K]bool, floor float64) float64 {
	if len(b) < len(a) {
		a, b = b, a
	}
	total, shared := float64(max(len(a)+len(b), 1)), 0
	if 2*float64(len(a)) < floor*total {
		return 0
	}
	for part := range a {
		if b[part] {
			shared++
		}
	}
	return 2 * float64(shared) / total
}
