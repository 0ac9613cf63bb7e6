package detect

import (
	"maps"
	"slices"
)

// numbers is a set of the numbers that some entries hold.
type numbers map[int]bool

func (n numbers) sorted() []int { return slices.Sorted(maps.Keys(n)) }

// lowest returns the lowest number of a set that is not empty.
func (n numbers) lowest() int { return slices.Min(slices.Collect(maps.Keys(n))) }

// shared counts the numbers that are also in other.
func (n numbers) shared(other numbers) (count int) {
	for number := range n {
		if other[number] {
			count++
		}
	}
	return count
}

// isDense reports whether the numbers look as if each entry took the next free
// one. Some may have been withdrawn, and a series may go on in a new block.
func (n numbers) isDense() bool {
	list := n.sorted()
	if len(list) < 2 {
		return true
	}
	near := 0
	for i := 1; i < len(list); i++ {
		if list[i]-list[i-1] <= 2 {
			near++
		}
	}
	return 4*near >= 3*(len(list)-1) || list[len(list)-1]-list[0] < 2*len(list)
}

// areCounted reports whether a series is dense, or is so in the target: a branch
// that adds some far-off numbers does not change how the team numbers its entries.
func areCounted(all numbers, holders []holder) bool {
	inTarget := numbers{}
	for _, h := range holders {
		if !h.isNew {
			maps.Copy(inTarget, h.numbers)
		}
	}
	return all.isDense() || len(inTarget) > 2 && inTarget.isDense()
}

// isSpacedOut reports whether the numbers leave room to insert others, as 010, 020 and 030 do.
func (n numbers) isSpacedOut() bool {
	round := 0
	for number := range n {
		if number%5 == 0 {
			round++
		}
	}
	return round > 1 && 2*round > len(n)
}

// areFew reports whether repeats among entries are rare enough to be accidents.
func areFew(repeats, entries int) bool { return repeats <= 1 && entries > 2 || 4*repeats <= entries }

// A holder is a folder or a file that has entries.
type holder struct {
	numbers numbers // in the target or, if it is new, where it first appears
	isNew   bool
	// isSingle marks a file that is one entry, beside others that are. It starts no list of its own.
	isSingle bool
}

func (h holder) startsAtOne() bool { return h.numbers.lowest() <= 1 }

// sequences divides holders, by index, into those that share one sequence. The
// target's numbers decide, so that a new duplicate cannot hide by looking like
// a new start.
func sequences(holders []holder) (all [][]int) {
	var starts, rest, added []int
	for i, h := range holders {
		switch {
		case h.isNew:
			added = append(added, i)
		case h.startsAtOne():
			starts = append(starts, i)
		default:
			rest = append(rest, i)
		}
	}
	slices.SortStableFunc(rest, func(a, b int) int { return len(holders[b].numbers) - len(holders[a].numbers) })

	var shared []int
	held := numbers{}
	fits := func(i int) bool {
		own := holders[i].numbers
		repeats := own.shared(held)
		return repeats == 0 || holders[i].isSingle || repeats < len(own) && areFew(repeats, len(held)+len(own)-repeats)
	}
	join := func(i int) {
		shared = append(shared, i)
		maps.Copy(held, holders[i].numbers)
	}
	// Where most holders start again, one that does not has only lost its first entries.
	mostStartAgain := len(starts) > 1 && len(starts) > len(rest)
	for _, i := range rest {
		if !mostStartAgain && fits(i) {
			join(i)
		} else {
			all = append(all, []int{i})
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(starts), func(i int) bool { return !fits(i) })
	for _, i := range starts {
		if len(candidates) == 1 && candidates[0] == i {
			join(i)
		} else {
			all = append(all, []int{i})
		}
	}
	for _, i := range added {
		if len(shared) > 0 && !holders[i].startsAtOne() {
			shared = append(shared, i)
		} else {
			all = append(all, []int{i})
		}
	}
	if len(shared) > 0 {
		slices.Sort(shared)
		all = append(all, shared)
	}
	return all
}
