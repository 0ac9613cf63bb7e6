package phrase

import (
	"fmt"
	"slices"

	"ah/merge"
	"ah/merge/overlap"
)

// A Group is the overlaps that stem from one pair of changes, strongest first.
// It is never empty, and its first overlap's causes stand for all.
type Group []merge.Overlap

// Groups sorts overlaps into groups, in the order of their first members.
func Groups(overlaps []merge.Overlap) []Group {
	type pair struct {
		changed [2]string
		earlier bool
		review  string
	}
	var groups []Group
	index := map[pair]int{}
	for _, o := range overlaps {
		key := pair{earlier: o.Earlier}
		if o.Earlier { // the same ids may have changed again before each merge
			key.review = o.Digest
		}
		for _, s := range overlap.Sides {
			if cause := o.Causes.Of(s); cause != nil {
				key.changed[s] = cause.ID
			}
		}
		i, known := index[key]
		if !known {
			i, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], o)
	}
	return groups
}

// Why says why an overlap needs a review.
func Why(names Names, o merge.Overlap) string {
	// near is the side that touched the id, where only one did.
	near := overlap.Ours
	if !touches(o, near) || o.Why != "" && o.Causes.Ours.Action == merge.Cited {
		near = overlap.Theirs
	}
	one, other, far := names.Of(near), names.Of(near.Other()), o.Causes.Of(near.Other())
	both := touches(o, overlap.Ours) && touches(o, overlap.Theirs)
	switch {
	case o.Why == merge.Lost && both:
		return fmt.Sprintf("the merged result lacks one side's change to %s", o.ID)
	case o.Why == merge.Lost:
		return fmt.Sprintf("the merged result lacks %s's change to %s", one, o.ID)
	case o.Why == merge.LostEntry:
		return fmt.Sprintf("the merged result lacks %s; restore it, unless it was dropped on purpose", o.ID)
	case o.Why == merge.UnionRestored:
		return fmt.Sprintf("merge=union brought back %s; delete it again, unless it should stay", o.ID)
	case o.Why == merge.UnionDropped:
		return fmt.Sprintf("merge=union kept one %s where each side added its own; restore the other, unless one will do", o.ID)
	case o.Why == merge.SameName:
		return fmt.Sprintf("both sides gave out the name %s, and only one of them can have it", o.ID)
	case o.Why == merge.NeedsReplay:
		return fmt.Sprintf("%s links to %s by a name that %s has replaced", other, o.ID, one)
	case o.Why == merge.CitesRetired:
		return fmt.Sprintf("%s began to cite %s, which %s has retired", other, o.ID, one)
	case both:
		return fmt.Sprintf("both sides changed %s, and the two edits may not agree", o.ID)
	case o.Kind == overlap.Direct && far != nil && far.Relation == overlap.Needs:
		return fmt.Sprintf("%s relies on %s as it was before %s's change", other, o.ID, one)
	case o.Kind == overlap.Direct && far != nil:
		return fmt.Sprintf("%s changed %s without seeing %s's change to %s, on which it depends", one, o.ID, other, far.ID)
	case o.Kind == overlap.Direct:
		return fmt.Sprintf("both sides' changes affect %s", o.ID)
	case o.Kind == overlap.SharedDependent:
		return fmt.Sprintf("%s depends on both changes, and may no longer be true with both applied", o.ID)
	case relation(o, overlap.Ours) != relation(o, overlap.Theirs):
		return fmt.Sprintf("one side's change affects the other's through %s", o.ID)
	}
	return fmt.Sprintf("both changes depend on %s, and may expect different things of it", o.ID)
}

func relation(o merge.Overlap, s overlap.Side) overlap.Relation {
	if cause := o.Causes.Of(s); cause != nil {
		return cause.Relation
	}
	return ""
}

func touches(o merge.Overlap, s overlap.Side) bool { return relation(o, s) == overlap.Touches }

// Path says how a side's change leads to an overlap. It is "" where the change
// is to the id itself, or the side had no part.
func Path(o merge.Overlap, s overlap.Side) string {
	path := slices.Clone(merge.BySide[[]string]{Ours: o.Ours, Theirs: o.Theirs}.Of(s))
	cause := o.Causes.Of(s)
	if len(path) < 2 || cause == nil {
		return ""
	}
	verb := "depends on"
	if cause.Action == merge.Cited {
		verb = "links to"
	} else if cause.Relation == overlap.IsNeededBy {
		slices.Reverse(path)
	}
	text := fmt.Sprintf("%s %s %s", path[0], verb, path[len(path)-1])
	if between := path[1 : len(path)-1]; slices.Contains(between, overlap.Gap) {
		text += " through a long chain of others"
	} else if len(between) > 0 {
		text += " through " + List(between, 4)
	}
	return text
}

// Earlier says that an overlap is left from a merge of the target into the incoming branch.
func Earlier(target, incoming string) string {
	return fmt.Sprintf("this overlap dates from an earlier merge of %s into %s", target, incoming)
}

// Split advises splitting an overlap's id. It is "" where that would not help.
func Split(o merge.Overlap) string {
	if o.SplitAdvice == 0 {
		return ""
	}
	who := fmt.Sprintf("%d unrelated specs depend", o.SplitAdvice)
	if o.SplitAdvice == 1 {
		who = "an unrelated spec depends"
	}
	return fmt.Sprintf("%s on %s; splitting it would spare future reviews", who, o.ID)
}
