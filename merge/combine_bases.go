package merge

import (
	"slices"
	"strings"

	"ah/merge/internal/lines"
)

// settledBase returns an ancestor that was merged from two merge bases, with what both
// tips have in place of its conflicts. That is how a stack stands once each of its branches
// has merged the target. It reports false unless both tips kept the lines of both merge bases.
func settledBase(base, ours, theirs string) (string, bool) {
	all := lines.Split(base)
	first, last := slices.IndexFunc(all, opensConflict), -1
	for i, line := range all {
		if strings.HasPrefix(line, ">>>>>>>") {
			last = i
		}
	}
	if first < 0 || last < first {
		return "", false
	}
	// The first marker stands in for all the conflicts, and for what lies between them.
	a, b := lines.Split(ours), lines.Split(theirs)
	regions := lines.Merge(slices.Concat(all[:first+1], all[last+1:]), a, b)
	at := slices.IndexFunc(regions, func(r lines.Region) bool { return r.Base.Start <= first && first < r.Base.End })
	if at < 0 || regions[at].Outcome == lines.Unchanged { // the markers are the file's own text
		return "", false
	}
	a, b = regions[at].Ours.In(a), regions[at].Theirs.In(b)
	var shared []string
	for i, partner := range lines.Match(a, b) {
		if partner >= 0 {
			shared = append(shared, a[i])
		}
	}
	sides := sidesOfConflicts(all[first : last+1])
	return strings.Join(slices.Concat(all[:first], shared, all[last+1:]), ""), keepsLines(shared, sides[0]) && keepsLines(shared, sides[1])
}

func opensConflict(line string) bool { return strings.HasPrefix(line, "<<<<<<<") }

// sidesOfConflicts returns the two texts from which one with conflict markers was merged.
func sidesOfConflicts(marked []string) (sides [2][]string) {
	inFirst, inSecond := true, true
	for _, line := range marked {
		switch isOutside := inFirst && inSecond; {
		case opensConflict(line):
			inFirst, inSecond = true, false
		case !isOutside && strings.HasPrefix(line, "|||||||"):
			inFirst, inSecond = false, false
		case !isOutside && !inSecond && strings.HasPrefix(line, "======="):
			inFirst, inSecond = false, true
		case strings.HasPrefix(line, ">>>>>>>"):
			inFirst, inSecond = true, true
		default:
			for s, has := range []bool{inFirst, inSecond} {
				if has {
					sides[s] = append(sides[s], line)
				}
			}
		}
	}
	return sides
}

// keepsLines reports whether text has some lines in their order, but for their numbers.
// A row with a number may stand anywhere, as a new number sorts it elsewhere.
func keepsLines(text, wanted []string) bool {
	shape := func(line string) string { return digitRun.ReplaceAllString(strings.TrimSpace(line), "0") }
	left, next := make([]string, len(text)), 0
	for i, line := range text {
		left[i] = shape(line)
	}
	for _, line := range wanted {
		if line = shape(line); line == "" {
			continue
		}
		from, isRow := next, strings.IndexAny(line, "-*+|0") == 0 && strings.Contains(line, "0")
		if isRow {
			from = 0
		}
		i := slices.Index(left[from:], line)
		if i < 0 {
			return false
		}
		if left[from+i] = ""; !isRow {
			next = from + i + 1
		}
	}
	return true
}
