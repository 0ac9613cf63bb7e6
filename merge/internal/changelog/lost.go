package changelog

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// An Entry is a list item of a changelog, without the items below it, or the heading
// of a release.
type Entry struct {
	// Words are its text, whatever its marker, wrapping, case and punctuation.
	Words string
	At    specgraph.Span // its first line
}

// Lost returns the entries of one side that a result lacks: those that the side
// added, and those that both sides kept. An entry that was reworded, or joined with
// another, is not lost.
func Lost(base, own, other, result string) []Entry {
	old, mine, others, merged := Entries(base), Entries(own), Entries(other), Entries(result)
	inBase, inOwn, inOther, inResult := wordSet(old), wordSet(mine), wordSet(others), wordSet(merged)
	missing := slices.DeleteFunc(mine, func(e Entry) bool { return inResult[e.Words] || inBase[e.Words] && !inOther[e.Words] })
	if len(missing) == 0 {
		return nil
	}
	reworded := slices.DeleteFunc(old, func(e Entry) bool { return inOwn[e.Words] })
	arrived := slices.DeleteFunc(merged, func(e Entry) bool { return inBase[e.Words] || inOwn[e.Words] })
	gone := slices.Concat(missing, slices.DeleteFunc(others, func(e Entry) bool { return inResult[e.Words] }))
	rewritten := map[string]bool{}
	for _, e := range arrived {
		if !inOther[e.Words] {
			rewritten[e.closest(gone).Words] = true
		}
	}
	return slices.DeleteFunc(missing, func(e Entry) bool {
		// Where a side only reworded an entry, another wording of it will do.
		isRewording := slices.ContainsFunc(reworded, func(was Entry) bool {
			return e.resembles(was) && (inResult[was.Words] || slices.ContainsFunc(arrived, was.resembles))
		})
		return isRewording || slices.ContainsFunc(arrived, e.isWithin) || rewritten[e.Words]
	})
}

// StillLost returns those of the entries that a result lost that a later text lacks too.
// Entries that the result or the target has are no rewordings of them.
func StillLost(lost []Entry, result, target, later string) []Entry {
	known, now := wordSet(slices.Concat(Entries(result), Entries(target))), Entries(later)
	has := wordSet(now)
	now = slices.DeleteFunc(now, func(e Entry) bool { return known[e.Words] })
	return slices.DeleteFunc(slices.Clone(lost), func(e Entry) bool {
		// A later entry may be about anything, so it must have nearly all of the words.
		return has[e.Words] || slices.ContainsFunc(now, func(added Entry) bool {
			shared, own, _ := compareWords(e.Words, added.Words)
			return 5*shared >= 4*own
		})
	})
}

// placeholderPattern fits the words of an item that stands for entries to come.
var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:|none|n a|tbd|todo|(?:nothing|no changes)(?: \pL+){0,3}|(?:\pL+ ){0,4}here)$`)
})

// Entries returns the entries of a changelog, in order.
func Entries(text string) []Entry {
	md := markdown.Parse(text)
	var entries []Entry
	for _, h := range md.Headings {
		if title := h.Title.In(text); isRelease(title) {
			entries = append(entries, Entry{releaseMark + (&section{title: title}).version(), h.Title})
		}
	}
	for i, line := range md.Lines {
		if line.Kind != markdown.Item {
			continue
		}
		end := i + 1
		for end < len(md.Lines) && md.Lines[end].Kind == markdown.Prose && md.Lines[end].Depth >= line.Depth {
			end++
		}
		words := strings.Join(wordsOf(text[line.Content.Start:md.Lines[end-1].Span.End]), " ")
		if !placeholderPattern().MatchString(words) {
			entries = append(entries, Entry{words, line.Content})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return int(a.At.Start - b.At.Start) })
	return entries
}

// releaseMark starts the words of a release, so that any two releases resemble each other.
const releaseMark = "# "

func wordSet(entries []Entry) map[string]bool {
	set := make(map[string]bool, len(entries))
	for _, e := range entries {
		set[e.Words] = true
	}
	return set
}

func (e Entry) isWithin(other Entry) bool {
	shared, own, _ := compareWords(e.Words, other.Words)
	return shared == own
}

// resembles reports whether two entries share half their words, or their first two.
func (e Entry) resembles(other Entry) bool {
	shared, own, others := compareWords(e.Words, other.Words)
	a, b := strings.Fields(e.Words), strings.Fields(other.Words)
	return 2*shared >= min(own, others) || min(len(a), len(b)) >= 2 && slices.Equal(a[:2], b[:2])
}

// closest returns the entry that e most resembles, or the zero Entry.
func (e Entry) closest(entries []Entry) (best Entry) {
	most := 0
	for _, other := range entries {
		if shared, _, _ := compareWords(e.Words, other.Words); shared > most && e.resembles(other) {
			best, most = other, shared
		}
	}
	return best
}

// compareWords counts the distinct words that two texts share, and those of each.
func compareWords(a, b string) (shared, inA, inB int) {
	as, bs := slices.Compact(slices.Sorted(strings.FieldsSeq(a))), slices.Compact(slices.Sorted(strings.FieldsSeq(b)))
	for _, word := range as {
		if _, found := slices.BinarySearch(bs, word); found {
			shared++
		}
	}
	return shared, len(as), len(bs)
}
