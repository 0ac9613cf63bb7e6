package phrase

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ah/merge"
	"ah/specgraph"
)

// A wording is how a report tells of one repair.
type wording struct {
	// rank puts causes before their effects, so that a hundred citations cannot hide
	// the record that they follow.
	rank int
	// action is what apply does, without the place. cause is what happened to call for it.
	action, cause string
}

func wordingOf(incoming string, r merge.Repair) wording {
	f := fmt.Sprintf
	switch {
	case r.Kind == merge.Renumber && !r.Citation:
		return wording{0, f("renumber %s to %s", r.From, r.To), f("both sides raised the number in %s, so %s becomes %s", r.Path, r.From, r.To)}
	case r.Kind == merge.Combine && r.From != "" && r.To == "":
		return wording{2, f("remove it, since it was removed under its old number, as %s", r.From), f("%s was removed under its old number, so it goes", r.Path)}
	case r.Kind == merge.Combine && r.From != "":
		return wording{
			1, f("merge in the edits of %s, the same file under its old number, and remove that copy", r.From),
			Copy(incoming, r.From, r.To) + ", so the two become one",
		}
	case r.Kind == merge.Replay && !r.Citation:
		return wording{2, f("move it to %s, where the rest of its folder went", r.To), f("%s is new in a folder that has moved, so it moves to %s", r.From, r.To)}
	case r.Kind == merge.Unrelease:
		return wording{
			3, f("move the new entries from %s, which is already released, back under %s", r.From, r.To),
			f("%s has new entries under %s, which is already released, so they move back under %s", r.Path, r.From, r.To),
		}
	case r.Kind == merge.Restore:
		return wording{3, "merge the file by rows, since merge=union brought back or dropped a line", f("merge=union brought back or dropped a line of %s", r.Path)}
	case r.Kind == merge.Combine && r.Line > 0:
		return wording{4, "remove this row, which repeats another under its old number", f("%s lists an entry under its old number too, so that row goes", r.Path)}
	case r.Kind == merge.Combine:
		return wording{4, "resolve git's conflict by keeping both sides' edits", f("both sides edited %s, and their edits can be combined", r.Path)}
	case r.Kind == merge.Regroup:
		return wording{5, f("join the two %s groups that both sides opened", r.To), f("both sides opened the group %s in %s, so the two become one", r.To, r.Path)}
	case r.Kind == merge.Recount:
		return wording{
			5, f("change the count from %s to %s, since both sides added rows", r.From, r.To),
			f("both sides added rows to %s, so its count goes from %s to %s", r.Path, r.From, r.To),
		}
	case r.Kind == merge.Replay && !isMention(r):
		return wording{6, f("change the link from %s to %s", r.From, r.To), f("%s links to %s, which is now %s", r.Path, r.From, r.To)}
	case r.Kind == merge.Renumber || r.Kind == merge.Replay:
		return wording{7, f("cite %s in place of %s", r.To, r.From), f("%s cites %s, which is now %s", r.Path, r.From, r.To)}
	case r.Kind == merge.Record:
		return wording{8, "include the approval", "the approval is not committed yet"}
	}
	return wording{5, string(r.Kind), r.Path + " needs a repair"}
}

// isMention reports whether a repair changes text that a reader would not call a link:
// a number in prose, or anything in source code.
func isMention(r merge.Repair) bool {
	const digits = "0123456789"
	return !specgraph.IsPage(r.Path) || strings.TrimRight(r.From, digits) == strings.TrimRight(r.To, digits) && !strings.ContainsAny(r.From, "#./")
}

// ByImportance returns the repairs in the order in which a report lists them.
func ByImportance(repairs []merge.Repair) []merge.Repair {
	byRank := map[int][]merge.Repair{}
	for _, r := range repairs {
		rank := wordingOf("", r).rank
		byRank[rank] = append(byRank[rank], r)
	}
	sorted := make([]merge.Repair, 0, len(repairs))
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		sorted = append(sorted, byRank[rank]...)
	}
	return sorted
}

// Repair says what a repair does, without its place.
func Repair(r merge.Repair) string { return wordingOf("", r).action }

// RepairCause says what happened to call for a repair, and what comes of it.
func RepairCause(incoming string, r merge.Repair) string { return wordingOf(incoming, r).cause }

// Copy says that a branch has brought back a file that has since been renumbered.
func Copy(incoming, old, now string) string {
	return fmt.Sprintf("%s still has %s, which has been renumbered to %s", incoming, old, now)
}

// Clash says which number is taken and by what, and what becomes of the other entry.
func Clash(names Names, c merge.Clash) string {
	entry := c.Entry.ID
	if !c.Entry.IsRecord && c.Entry.Title != "" {
		entry += " " + quoted(c.Entry.Title)
	}
	text := fmt.Sprintf("%s becomes %s", entry, c.Entry.Section+c.NewNumber)
	if c.Holder == nil {
		text += " to stay in order"
	} else {
		number := c.Holder.Section + c.Holder.Number
		if !c.Holder.IsRecord { // a bare 2 would read as a count
			number = "number " + number
		}
		text = fmt.Sprintf("%s is taken on %s by %s, so %s", number, names.Of(c.Side.Other()), holder(c), text)
	}
	switch c.Citations {
	case 0:
		return text
	case 1:
		return text + " (1 citation follows)"
	}
	return fmt.Sprintf("%s (%d citations follow)", text, c.Citations)
}

// holder names the entry that keeps a number, without what it shares with the other.
func holder(c merge.Clash) string {
	switch h := c.Holder; {
	case h.ID == c.Entry.ID && h.Title == "":
		return "another entry"
	case h.ID == c.Entry.ID:
		return quoted(h.Title)
	case h.IsRecord && path.Dir(h.ID) == path.Dir(c.Entry.ID):
		return path.Base(h.ID)
	}
	return c.Holder.ID
}

// quoted returns the start of a title, which for an item can be a whole paragraph.
func quoted(title string) string {
	const maxTitle = 40 // characters
	if runes := []rune(title); len(runes) > maxTitle {
		title = string(runes[:maxTitle-1]) + "…"
	}
	return `"` + title + `"`
}

// KeepHint is said once in a report whose repairs rewrite citations.
const KeepHint = "to leave a citation as it is, add --keep PATH:LINE"

// RewritesCitations reports whether a report should give the [KeepHint].
func RewritesCitations(repairs []merge.Repair) bool {
	return slices.ContainsFunc(repairs, func(r merge.Repair) bool { return r.Citation })
}
