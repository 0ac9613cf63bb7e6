package adr

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"

	"ah/specgraph/internal/entries"
)

// shared maps each topic folder that shares its numbers with others to their one sequence.
type shared map[string]string

// of returns the sequence of the records that would otherwise have their own.
func (s shared) of(own string) string { return cmp.Or(s[own], own) }

// neighbours ends the name of a sequence whose folders are in no folder for records.
const neighbours = " and its neighbours"

// find decides which folders share a sequence: those below a folder for records,
// and those that lie side by side elsewhere.
func (s shared) find(folders Folders, trees []fs.FS) error {
	byParent := map[string][]string{}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		if folders.isTopic(dir) {
			byParent[path.Dir(dir)] = append(byParent[path.Dir(dir)], dir)
		}
		if parent, _ := folders.reach(path.Dir(dir)); folders[dir] != Deep || parent == Deep {
			continue
		}
		if hasTopics := slices.ContainsFunc(trees, func(tree fs.FS) bool { return !isFlat(tree, dir) }); !hasTopics {
			continue
		}
		numbers, err := topicsIn(trees, []string{dir}, folders)
		if err != nil {
			return err
		}
		members, sequence := sharing(numbers), dir
		if !slices.Contains(members, dir) && slices.ContainsFunc(numbers, func(tree topics) bool { return tree[dir] != nil }) {
			sequence += "/*" // the folder has a sequence of its own
		}
		for _, member := range members {
			s[member] = sequence
		}
	}
	for _, siblings := range byParent {
		if len(siblings) < 2 {
			continue
		}
		numbers, err := topicsIn(trees, siblings, folders)
		if err != nil {
			return err
		}
		members := sharing(numbers)
		for _, member := range members {
			s[member] = members[0] + neighbours
		}
	}
	return nil
}

// sharing returns, in order, the two or more folders that share a sequence, by the numbers
// that the first tree has. A folder that is new in a later tree joins unless it starts again.
func sharing(trees []topics) []string {
	if len(trees) == 0 {
		return nil
	}
	members := trees[0].oneSequence()
	if len(members) == 0 {
		return nil
	}
	lowest := slices.Min(members.numbers())
	for _, tree := range trees[1:] {
		for dir, numbers := range tree {
			if isNew := trees[0][dir] == nil; isNew && slices.Min(numbers) > lowest && isDense(append(members.numbers(), numbers...)) {
				members[dir] = numbers
			}
		}
	}
	if len(members) < 2 {
		return nil
	}
	return slices.Sorted(maps.Keys(members))
}

// topics are the numbers of the records in each folder.
type topics map[string][]int

// topicsIn returns the topics of each tree that has any among some folders, or
// below those of them that reach so far.
func topicsIn(trees []fs.FS, roots []string, folders Folders) (all []topics, err error) {
	for _, tree := range trees {
		found := topics{}
		for _, root := range roots {
			err := walkFiles(tree, root, func(string) bool { return folders[root] == Deep }, func(file string) {
				dir := path.Dir(file)
				n, _ := parseName(file)
				isCounted := folders.IsRecord(file) && entries.HoldsNumber(n.Name) && n.sequence(dir) == dir
				if isCounted && !slices.Contains(found[dir], n.Number()) {
					found[dir] = append(found[dir], n.Number())
				}
			})
			if err != nil {
				return nil, err
			}
		}
		if len(found) > 0 {
			all = append(all, found)
		}
	}
	return all, nil
}

func (t topics) numbers() []int { return slices.Concat(slices.Collect(maps.Values(t))...) }

// repeats counts the numbers that one more folder has too.
func (t topics) repeats() int {
	all := t.numbers()
	slices.Sort(all)
	return len(all) - len(slices.Compact(all))
}

// oneSequence returns the folders whose numbers go on from each other, apart from
// a few duplicates. Of those that start at 1, only one can be among them.
func (t topics) oneSequence() topics {
	rest := maps.Clone(t)
	maps.DeleteFunc(rest, func(_ string, numbers []int) bool { return slices.Contains(numbers, 1) })
	best := rest
	for _, dir := range slices.Sorted(maps.Keys(t)) {
		with := maps.Clone(rest)
		with[dir] = t[dir]
		if rest[dir] == nil && (len(best) == len(rest) || with.repeats() < best.repeats()) {
			best = with
		}
	}
	const numbersPerRepeat = 10
	if all := best.numbers(); len(all) == 0 || numbersPerRepeat*best.repeats() > len(all) || !isDense(all) {
		return nil
	}
	return best
}

// isDense is false for folders that each have a block of numbers, such as 100 to 199.
func isDense(numbers []int) bool {
	const slack = 10
	return slices.Max(numbers)-slices.Min(numbers) <= 2*len(numbers)+slack
}
