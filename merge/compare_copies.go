package merge

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ah/internal/similar"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// A copied entry is one that the incoming side adds, and that the target already has
// under another number. That happens when a branch is stacked on, picks from or
// continues one that was renumbered before it landed.
type copied struct {
	entry    specgraph.Ref // in the incoming tip
	original specgraph.Ref // in the target's
	// landed is the version of entry that the target took, or the nearest to it.
	landed specgraph.Ref
}

// findCopies finds the incoming side's copies of the default branch's entries.
func (c *comparison) findCopies(result *specgraph.Graph) {
	if !c.targetIsDefault {
		return
	}
	news := slices.DeleteFunc(c.addedEntries(c.incoming()), func(n specgraph.Ref) bool { return n.Entry().Title == "" })
	earlierTarget := sync.OnceValue(c.earlierTarget)
	// An item that cites a copy is recognised only once that copy is known. A file is at once, or never.
	for known := -1; known < len(c.copies); {
		known = len(c.copies)
		news = slices.DeleteFunc(news, func(n specgraph.Ref) bool {
			var original, landed specgraph.Ref
			if n.Index == 0 {
				original, landed = c.originalOfFile(n, earlierTarget)
			} else {
				original, landed = c.originalOfItem(n)
			}
			hasCopy := slices.ContainsFunc(c.copies, func(cp copied) bool { return cp.original == original })
			if original.Valid() && original.Entry().Number != n.Entry().Number && !hasCopy && !c.keptApart(n, result) {
				c.copies = append(c.copies, copied{n, original, landed})
			}
			return original.Valid() || n.Index == 0
		})
	}
}

// keptApart reports whether a person has given a record a number of its own while merging.
func (c *comparison) keptApart(n specgraph.Ref, result *specgraph.Graph) bool {
	return result.File(n.File.Path) == nil && slices.ContainsFunc(result.Twins(n), func(twin specgraph.Ref) bool {
		return c.tips[0].To.File(twin.File.Path) == nil && c.tips[1].To.File(twin.File.Path) == nil
	})
}

// isTaken reports whether the target has given an entry's number to another entry.
func (c *comparison) isTaken(n specgraph.Ref) bool {
	e := n.Entry()
	return slices.ContainsFunc(c.tips[c.target].To.Holders(e.Sequence, e.Number), func(other specgraph.Ref) bool { return other.Entry().Title != e.Title })
}

// originalOfFile finds a record or a folder by its name and text, as either side
// has it now or had it before renaming it.
func (c *comparison) originalOfFile(n specgraph.Ref, earlierTarget func() *specgraph.Graph) (original, landed specgraph.Ref) {
	target := c.tips[c.target].To
	if twins := slices.DeleteFunc(target.Twins(n), func(twin specgraph.Ref) bool { return !c.gaveUpNumber(twin, n) }); len(twins) == 1 {
		return twins[0], n
	}
	if !c.isTaken(n) {
		return original, landed
	}
	added := c.addedEntries(c.target)
	for _, was := range append(formerSelves(n, c.specVersions(c.incoming())), n) {
		for _, twin := range slices.Concat(target.Twins(was), earlierTarget().Twins(was)) {
			if now := target.Holders(twin.Entry().Sequence, twin.Entry().Number); len(now) == 1 && alike(now[0], twin) && c.gaveUpNumber(now[0], was) {
				return now[0], was
			}
		}
		for _, later := range added {
			if isAfter(later, n) && isRenamedCopy(was, later) {
				return later, was
			}
		}
	}
	return original, landed
}

// addedEntries returns the entries that a side has and the ancestor lacks.
func (c *comparison) addedEntries(s overlap.Side) []specgraph.Ref {
	_, news := c.tips[s].Compared()
	return slices.DeleteFunc(slices.Clone(news), func(n specgraph.Ref) bool { return n.Entry() == nil || c.tips[s].Back(n).Valid() })
}

// isAfter reports whether an entry has a higher number than another of its sequence, as
// it has once a repair has made it give up that one's.
func isAfter(later, n specgraph.Ref) bool {
	return later.Entry().Sequence == n.Entry().Sequence && later.Entry().Number > n.Entry().Number
}

// isRenamedCopy reports whether two records have the same text but for their numbers,
// whatever their slugs. The text must mention the slug, or it may be a mere template.
func isRenamedCopy(was, now specgraph.Ref) bool {
	text, numbers := was.File.Doc().Text, map[[2]int]bool{{was.Entry().Number, now.Entry().Number}: true}
	isAsLong := strings.Count(text, "\n") == strings.Count(now.File.Doc().Text, "\n") // which is quick to tell
	if now.Index != 0 || !isAsLong || !differsOnlyIn(numbers, text, now.File.Doc().Text) {
		return false
	}
	slug, words := similar.Words(was.Entry().Title), similar.Words(text)
	return len(slug) > 0 && !slices.ContainsFunc(slug, func(word string) bool { return !slices.Contains(words, word) })
}

// earlierTarget returns the first version of each spec that the target's own commits wrote.
func (c *comparison) earlierTarget() *specgraph.Graph {
	earlier := map[string]*specgraph.File{}
	for _, f := range slices.Backward(c.specVersions(c.target)) {
		earlier[f.Path] = f
	}
	return specgraph.New(slices.Collect(maps.Values(earlier)))
}

// gaveUpNumber reports whether a record of the target's once had the number of n,
// which resembles it. A new record that was started from an old one resembles it too.
func (c *comparison) gaveUpNumber(original, n specgraph.Ref) bool {
	number := n.Entry().Number
	if number < original.Entry().Number && c.isTaken(n) {
		return true // as every repair of a clash leaves them
	}
	if slices.ContainsFunc(c.history.Renumberings(), func(r Renumbering) bool { return r.Entry == original && r.From == number }) {
		return true
	}
	if c.tips[c.target].Back(original).Valid() {
		return false
	}
	// It is new on both sides, so either the target had it too, or took it word for word.
	if len(c.versionsAt(c.target, n.File.Path)) > 0 {
		return true
	}
	targets := append(c.versionsAt(c.target, original.File.Path), original.File)
	return slices.ContainsFunc(append(formerSelves(n, c.versionsAt(c.incoming(), n.File.Path)), n), func(was specgraph.Ref) bool {
		text, err := specgraph.Splice(was.File.Doc().Text, renumbering(was, original.Entry().Number).Edits)
		numbers := map[[2]int]bool{{number, original.Entry().Number}: true}
		return err == nil && slices.ContainsFunc(targets, func(f *specgraph.File) bool { return differsOnlyIn(numbers, text, f.Doc().Text) })
	})
}

// differsOnlyIn reports whether two texts are the same but for some numbers, each
// of which is given with what it has become.
func differsOnlyIn(numbers map[[2]int]bool, was, now string) bool {
	return slices.Equal(digitRun.Split(was, -1), digitRun.Split(now, -1)) &&
		slices.EqualFunc(digitRun.FindAllString(was, -1), digitRun.FindAllString(now, -1), func(a, b string) bool { return a == b || became(numbers, a, b) })
}

// became reports whether numbers has one run of digits with another as what it has become.
func became(numbers map[[2]int]bool, was, now string) bool {
	from, _ := strconv.Atoi(was)
	to, _ := strconv.Atoi(now)
	return numbers[[2]int{from, to}]
}

// originalOfItem finds an entry within a file. Two items can say the same thing by
// chance, so it must also have lost its number, and stand under the same heading.
func (c *comparison) originalOfItem(n specgraph.Ref) (original, landed specgraph.Ref) {
	f := c.tips[c.target].To.File(n.File.Path)
	if f == nil || !c.isTaken(n) {
		return original, landed
	}
	own := append(formerSelves(n, c.versionsAt(c.incoming(), f.Path)), n)
	numbers := c.numbersGivenUp()
	for _, version := range append(c.versionsAt(c.target, f.Path), f) {
		for _, e := range version.Doc().Entries {
			other := specgraph.Ref{File: version, Index: e.Node}
			for _, was := range slices.Backward(own) {
				if e.Sequence != was.Entry().Sequence || !sameItem(numbers, was, other) || headingAbove(was) != headingAbove(other) {
					continue
				}
				if now := c.tips[c.target].To.Holders(e.Sequence, e.Number); len(now) == 1 && alike(now[0], other) && !knownTo(own[0], other, c) {
					return now[0], was
				}
			}
		}
	}
	return original, landed
}

// sameItem reports whether two items say the same, given the numbers that have changed.
func sameItem(numbers map[[2]int]bool, was, now specgraph.Ref) bool {
	if was.Entry().Title == now.Entry().Title {
		return rename.SameFields(was, now)
	}
	if len(numbers) == 0 || was.Entry().Number == now.Entry().Number {
		return false
	}
	numbers = maps.Clone(numbers)
	numbers[[2]int{was.Entry().Number, now.Entry().Number}] = true
	return differsOnlyIn(numbers, strings.TrimSpace(was.Node().Span.In(was.File.Doc().Text)), strings.TrimSpace(now.Node().Span.In(now.File.Doc().Text)))
}

// knownTo reports whether the writer of an item had the other one before them, and
// so repeated its text on purpose. A rebase hides that, so it counts only without one.
func knownTo(first, other specgraph.Ref, c *comparison) bool {
	e := other.Entry()
	return !c.forkless && slices.ContainsFunc(first.File.Doc().Entries, func(had specgraph.Entry) bool {
		return had.Sequence == e.Sequence && had.Number == e.Number && had.Title == e.Title
	})
}

// formerSelves returns an entry as each of some versions of files had it.
func formerSelves(n specgraph.Ref, versions []*specgraph.File) (selves []specgraph.Ref) {
	for _, f := range versions {
		for _, e := range f.Doc().Entries {
			if was := (specgraph.Ref{File: f, Index: e.Node}); e.Sequence == n.Entry().Sequence && e.Number == n.Entry().Number && alike(was, n) {
				selves = append(selves, was)
			}
		}
	}
	return selves
}

// alike reports whether two entries of one number are versions of one entry: they
// have one title, or half of their phrases in common.
func alike(a, b specgraph.Ref) bool {
	const least = 0.5
	return a.Entry().Title == b.Entry().Title || similar.Score(similar.Phrases(wordsOf(a)), similar.Phrases(wordsOf(b)), least) >= least
}

func wordsOf(n specgraph.Ref) []string { return similar.Words(n.Node().Span.In(n.File.Doc().Text)) }

// headingAbove returns the last heading before an item, or "" if it is a heading itself.
func headingAbove(n specgraph.Ref) string {
	text, start := n.File.Doc().Text, n.Node().Span.Start
	if strings.HasPrefix(text[start:], "#") {
		return ""
	}
	heading, _, _ := strings.Cut(text[strings.LastIndex(text[:start], "\n#")+1:], "\n")
	return heading
}
