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

// find decides which subfolders share a sequence, by the numbers that the first
// tree has. A folder that is new in a later tree joins unless it starts again.
func (s shared) find(folders Folders, trees []fs.FS) error {
	for _, root := range slices.Sorted(maps.Keys(folders)) {
		if parent, _ := folders.reach(path.Dir(root)); folders[root] != Deep || parent == Deep {
			continue
		}
		var numbers []topics
		for _, tree := range trees {
			found, err := topicsIn(tree, root, folders)
			if err != nil {
				return err
			}
			if len(found) > 0 {
				numbers = append(numbers, found)
			}
		}
		s.add(root, numbers)
	}
	return nil
}

func (s shared) add(root string, trees []topics) {
	if len(trees) == 0 {
		return
	}
	members := trees[0].oneSequence()
	if len(members) == 0 {
		return
	}
	lowest := slices.Min(members.numbers())
	for _, tree := range trees[1:] {
		for dir, numbers := range tree {
			if isNew := trees[0][dir] == nil; isNew && slices.Min(numbers) > lowest && isDense(append(members.numbers(), numbers...)) {
				members[dir] = numbers
			}
		}
	}
	sequence := root
	if members[root] == nil && slices.ContainsFunc(trees, func(tree topics) bool { return tree[root] != nil }) {
		sequence += "/*" // the root has a sequence of its own
	}
	for dir := range members {
		if len(members) > 1 {
			s[dir] = sequence
		}
	}
}

// topics are the numbers of the records in each folder.
type topics map[string][]int

func topicsIn(tree fs.FS, root string, folders Folders) (topics, error) {
	found := topics{}
	return found, walkFiles(tree, root, func(file string) {
		dir := path.Dir(file)
		n, _ := parseName(file)
		if folders.IsRecord(file) && entries.HoldsNumber(n.Name) && n.sequence(dir) == dir && !slices.Contains(found[dir], n.Number()) {
			found[dir] = append(found[dir], n.Number())
		}
	})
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
