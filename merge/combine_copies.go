package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ah/linter"
	"ah/merge/internal/lines"
	"ah/merge/overlap"
	"ah/specgraph"
)

// ConflictCopy is the kind of conflict in which the incoming side's copy of an entry
// has edits that cannot be merged into the target's. The conflict's From is the copy.
const ConflictCopy = "copy"

// mergeCopy merges the incoming side's copy of a file, at the path from, into the
// target's, and removes it. What cannot be merged is a conflict.
func (out *combined) mergeCopy(c *comparison, from, to string) {
	var v versions
	v.tips[c.target], v.tips[c.incoming()] = out.graph.File(to), out.graph.File(from)
	text, clean := c.mergedCopy(v)
	reason := "with other edits"
	if clean && c.history.IsExecutable(c.incoming(), from) != c.history.IsExecutable(c.target, to) {
		clean, reason = false, "and only one of them is executable"
	}
	if !clean {
		reason = c.names[c.incoming()] + " has this file under its old number too, as " + from + ", " + reason
		if v.tips[c.target].Root().Entry() != nil {
			reason += "; if they are two different records, give that one a free number instead"
		}
		out.conflicts = append(out.conflicts, Conflict{Path: to, From: from, Kind: ConflictCopy, Hunks: []Hunk{{Reason: reason, Line: 1}}})
		return
	}
	var put []*specgraph.File
	if f := out.graph.File(to); text != f.Doc().Text {
		put = append(put, f.Rewritten(c.reader, to, text))
	}
	out.graph = out.graph.With(put, []string{from})
	out.repairs = append(out.repairs, Repair{Kind: Combine, Location: specgraph.Location{Path: to}, From: from, To: to})
}

// mergedCopy returns the target's text of a file with the edits of its copy.
func (c *comparison) mergedCopy(v versions) (text string, clean bool) {
	target, incoming := v.tips[c.target], v.tips[c.incoming()]
	if !isText(target) || !isText(incoming) {
		hasLanded := func(f *specgraph.File) bool { return f.Version != "" && f.Version == incoming.Version }
		return target.Doc().Text, hasLanded(target) || len(c.versionsAt(c.incoming(), incoming.Path)) == 1 && slices.ContainsFunc(c.versionsAt(c.target, target.Path), hasLanded)
	}
	v, _ = c.sinceLanding(v)
	if text, clean = v.mergeLines(); clean || target.Doc().Dialect == "" {
		return text, clean
	}
	res, err := c.combineRows(v, 0)
	return res.Text, err == nil && len(res.Conflicts) == 0
}

// isText reports whether a file has lines to merge. A symlink and a very large
// file are not read, and so look empty.
func isText(f *specgraph.File) bool {
	return f.Doc().Text != "" && !strings.Contains(f.Doc().Text, "\x00")
}

// followRemovals removes from a folder of the target's what the incoming side has
// removed from its copy of that folder, unless the target has changed it since.
func (out *combined) followRemovals(c *comparison, cp copied) {
	from, to := cp.entry.ID()+"/", cp.original.ID()+"/"
	last := map[string]*specgraph.File{}
	for _, f := range c.history.Versions(c.incoming(), func(path string, _ bool) bool { return strings.HasPrefix(path, from) }) {
		last[f.Path] = f
	}
	for _, path := range slices.Sorted(maps.Keys(last)) {
		was, now := last[path], out.graph.File(to+path[len(from):])
		if now == nil || c.tips[c.incoming()].To.File(path) != nil || c.tips[c.incoming()].To.File(now.Path) != nil && c.base.File(now.Path) == nil {
			continue
		}
		at := specgraph.Location{Path: now.Path}
		if was.Version == now.Version || isText(was) && differsOnlyIn(c.numbersGivenUp(), was.Doc().Text, now.Doc().Text) {
			out.graph = out.graph.With(nil, []string{now.Path})
			out.repairs = append(out.repairs, Repair{Kind: Combine, Location: at, From: path})
			continue
		}
		out.findings = append(out.findings, Finding{Finding: linter.Finding{
			Rule: RuleRemovedFromCopy, Severity: specgraph.Warning, ID: now.Path, Location: at,
			Message: fmt.Sprintf("%s removed this file, as %s, but it stays, since %s has other text in it", c.names[c.incoming()], path, c.names[c.target]),
			Cure:    "remove it after the merge, if it is not needed",
		}})
	}
}

// sinceLanding returns a file's versions as they would be if git knew that the
// target has taken some of the incoming side's commits and renumbered them. The
// base becomes the last version that the target took, and each line that the
// target renumbered reads as it does there. It reports whether any line did.
func (c *comparison) sinceLanding(v versions) (_ versions, renumbered bool) {
	target, incoming := v.tips[c.target], v.tips[c.incoming()]
	targets := append(c.versionsAt(c.target, target.Path), target)
	repaired := repairedLines(targets, c.numbersGivenUp())
	inTargetNumbers := func(f *specgraph.File) string {
		text := repaired(c.withOriginalNumbers(f, target))
		renumbered = renumbered || text != f.Doc().Text
		return text
	}

	base := ""
	if v.base != nil {
		base = inTargetNumbers(v.base)
	}
	own := c.versionsAt(c.incoming(), incoming.Path)
	for _, cp := range c.copies {
		if cp.entry.File.Path == incoming.Path && cp.landed.File.Path != incoming.Path {
			own = append(c.versionsAt(c.incoming(), cp.landed.File.Path), own...)
		}
	}
	for _, version := range append(own, incoming) {
		next := inTargetNumbers(version)
		// Edits land in order. One that undoes another has not, although an older version looks so.
		if i := slices.IndexFunc(targets, func(f *specgraph.File) bool { return hasEdit(f.Doc().Text, base, next) }); i >= 0 {
			base, targets = next, targets[i:]
		}
	}
	if v.tips[c.incoming()] = incoming.Rewritten(c.reader, target.Path, inTargetNumbers(incoming)); base != "" {
		v.base = target.Rewritten(c.reader, target.Path, base)
	}
	return v, renumbered
}

func (c *comparison) versionsAt(s overlap.Side, path string) []*specgraph.File {
	return c.history.Versions(s, func(other string, _ bool) bool { return other == path })
}

func (c *comparison) specVersions(s overlap.Side) []*specgraph.File {
	return c.history.Versions(s, func(_ string, isSpec bool) bool { return isSpec })
}

// hasEdit reports whether text has the edit that leads from before to after: all
// of the lines that it adds, and none that it removes.
func hasEdit(text, before, after string) bool {
	all, was, now := lines.Split(text), lines.Split(before), lines.Split(after)
	wasInText, nowInText := lines.Match(was, all), lines.Match(now, all)
	kept := make([]bool, len(now))
	for i, partner := range lines.Match(was, now) {
		if partner >= 0 {
			kept[partner] = true
		} else if wasInText[i] >= 0 && !slices.Contains(nowInText, wasInText[i]) {
			return false
		}
	}
	for i := range now {
		if !kept[i] && nowInText[i] < 0 {
			return false
		}
	}
	return true
}

// withOriginalNumbers returns the text of a version of an incoming file, in which
// each copied entry gives its own number as its original does, and stands where that does.
func (c *comparison) withOriginalNumbers(f, target *specgraph.File) string {
	var edits []specgraph.Edit
	for _, cp := range c.copies {
		for _, n := range formerSelves(cp.entry, []*specgraph.File{f}) {
			edits = append(edits, renumbering(n, cp.original.Entry().Number).Edits...)
		}
	}
	text, err := specgraph.Splice(f.Doc().Text, edits)
	if err != nil {
		return f.Doc().Text // the conflict then stays
	}
	if len(edits) == 0 || len(f.Doc().Entries) < 2 {
		return text
	}
	return c.inOrderOf(target, f.Rewritten(c.reader, f.Path, text))
}

// inOrderOf returns the text of f, in which the items that the target has added too are
// in the target's order. A repair sorts them, also around one that keeps its number.
func (c *comparison) inOrderOf(target, f *specgraph.File) string {
	text := f.Doc().Text
	lists := map[string][]specgraph.Span{} // by the heading above
	for _, n := range c.addedEntries(c.target) {
		if n.File.Path != target.Path || n.Index == 0 {
			continue
		}
		if same := formerSelves(n, []*specgraph.File{f}); len(same) == 1 {
			at, heading := same[0].Node().Span, headingAbove(same[0])
			at.End = at.Start + int32(len(strings.TrimRight(at.In(text), "\r\n")))
			if !slices.Contains(lists[heading], at) {
				lists[heading] = append(lists[heading], at)
			}
		}
	}
	var edits []specgraph.Edit
	for _, items := range lists {
		for i, place := range slices.SortedFunc(slices.Values(items), func(a, b specgraph.Span) int { return cmp.Compare(a.Start, b.Start) }) {
			if place != items[i] {
				edits = append(edits, specgraph.Edit{Span: place, Text: items[i].In(text)})
			}
		}
	}
	if ordered, err := specgraph.Splice(text, edits); err == nil {
		return ordered
	}
	return text // one item holds another
}

// renumbering returns the move that gives an entry a number, among some files.
func renumbering(n specgraph.Ref, number int, others ...*specgraph.File) specgraph.Move {
	numberer, ok := n.Node().Type.Namer.(specgraph.Numberer)
	if !ok {
		return specgraph.Move{}
	}
	move, _ := numberer.Renumber(specgraph.New(others).With([]*specgraph.File{n.File}, nil), n, number)
	return move
}

// numbersGivenUp returns the old and the new number of each entry that the target
// has renumbered, and that the incoming side may still have under the old one.
func (c *comparison) numbersGivenUp() map[[2]int]bool {
	numbers := map[[2]int]bool{}
	for _, cp := range c.copies {
		numbers[[2]int{cp.entry.Entry().Number, cp.original.Entry().Number}] = true
	}
	for _, r := range c.tips[c.target].Renames {
		if was, now := r.Old.Entry(), r.New.Entry(); was != nil && now != nil && was.Number != now.Number {
			numbers[[2]int{was.Number, now.Number}] = true
		}
	}
	return numbers
}

// dropRepeats removes what a clean text merge has left twice, once under each
// number: a copied item, and an index row for a copy.
func (out *combined) dropRepeats(c *comparison) {
	if len(c.copies) == 0 {
		return
	}
	for _, tip := range c.tips[c.incoming()].New {
		f, target := out.graph.File(tip.Path), c.tips[c.target].To.File(tip.Path)
		if f == nil || target == nil || out.conflicts.has(f.Path) {
			continue
		}
		text, err := specgraph.Splice(f.Doc().Text, slices.Concat(c.repeatedItems(f), c.repeatedRows(f, target)))
		if err == nil && text != f.Doc().Text {
			out.graph = out.graph.With([]*specgraph.File{f.Rewritten(c.reader, f.Path, text)}, nil)
			if combined := (Repair{Kind: Combine, Location: specgraph.Location{Path: f.Path}}); !slices.Contains(out.repairs, combined) {
				out.repairs = append(out.repairs, combined)
			}
		}
	}
}

// repeatedItems returns the edits that merge each copied item of f into its original.
// One whose edits conflict stays, and is renumbered as an entry of its own.
func (c *comparison) repeatedItems(f *specgraph.File) (edits []specgraph.Edit) {
	block := func(n specgraph.Ref, number int) string {
		span, moved := n.Node().Span, slices.Clone(renumbering(n, number).Edits)
		for i := range moved {
			moved[i].Start, moved[i].End = moved[i].Start-span.Start, moved[i].End-span.Start
		}
		text, _ := specgraph.Splice(span.In(n.File.Doc().Text), moved)
		return strings.TrimRight(text, "\r\n")
	}
	in := []*specgraph.File{f}
	for _, cp := range c.copies {
		entries, originals := formerSelves(cp.entry, in), formerSelves(cp.original, in)
		entries = slices.DeleteFunc(entries, func(n specgraph.Ref) bool { return n.Entry().Title != cp.entry.Entry().Title })
		originals = slices.DeleteFunc(originals, func(n specgraph.Ref) bool { return n.Entry().Title != cp.original.Entry().Title })
		if cp.entry.Index == 0 || len(entries) != 1 || len(originals) != 1 {
			continue
		}
		number, at := cp.original.Entry().Number, originals[0].Node().Span
		original := block(originals[0], number)
		if text, clean := mergeLines(block(cp.landed, number), original, block(entries[0], number)); clean {
			at.End = at.Start + int32(len(original))
			edits = append(edits, removal(f.Doc().Text, entries[0].Node().Span), specgraph.Edit{Span: at, Text: text})
		}
	}
	return edits
}

// repeatedRows returns the edits that remove the index rows of f which the target
// has renumbered, if f has them in that form too.
func (c *comparison) repeatedRows(f, target *specgraph.File) (edits []specgraph.Edit) {
	doc := f.Doc()
	repaired, has := repairedLines([]*specgraph.File{target}, c.numbersGivenUp()), map[string]bool{}
	for line := range strings.Lines(doc.Text) {
		has[strings.TrimRight(line, "\r\n")] = true
	}
	for _, l := range doc.Links {
		if !l.Type.Index {
			continue
		}
		row := doc.Locate(l.Span)
		if now := repaired(row.Source); now != row.Source && has[now] {
			start := l.Span.Start - row.Mark.Start
			end := cmp.Or(strings.IndexByte(doc.Text[start:], '\n')+1, len(row.Source))
			edits = append(edits, removal(doc.Text, specgraph.At(int(start), int(start)+end)))
		}
	}
	return edits
}

// removal returns the edit that removes some lines. If blank lines set them apart,
// one of those goes too.
func removal(text string, s specgraph.Span) specgraph.Edit {
	after := text[s.End:]
	for _, blank := range []string{"\n\n", "\n\r\n"} {
		if strings.HasSuffix(text[:s.Start], blank) && (after == "" || strings.HasPrefix(after, blank[1:])) && !strings.HasSuffix(s.In(text), blank) {
			s.Start -= int32(len(blank) - 1)
			break
		}
	}
	return specgraph.Edit{Span: s}
}

// followMoves puts each file that belongs elsewhere in its place, and merges it
// into the file that is there, if one is. It returns the conflicts that are left.
func (out *combined) followMoves(c *comparison, conflicts []TextConflict) []TextConflict {
	for _, cp := range c.copies {
		if cp.entry.Index == 0 && isFolder(cp.entry) && out.graph.File(cp.entry.File.Path) != nil {
			out.followRemovals(c, cp)
		}
	}
	for _, from := range slices.Sorted(maps.Keys(c.belongs)) {
		to := c.belongs[from]
		f, atTarget := out.graph.File(from), c.tips[c.target].To.File(to) != nil
		// Git moves a new file along with its folder, but calls that a conflict.
		guessed := slices.IndexFunc(conflicts, func(open TextConflict) bool { return open.Path == to && !open.Textual })
		moved := Repair{Kind: Replay, Location: specgraph.Location{Path: from}, From: from, To: to}
		switch {
		case f == nil && guessed >= 0 && !atTarget:
			conflicts, out.repairs = slices.Delete(conflicts, guessed, guessed+1), append(out.repairs, moved)
		case f == nil || slices.ContainsFunc(conflicts, func(open TextConflict) bool { return open.Path == from || open.Path == to }):
		case out.graph.File(to) == nil:
			now := f.Rewritten(c.reader, to, f.Doc().Text)
			now.Version = f.Version
			out.graph, out.moved[from] = out.graph.With([]*specgraph.File{now}, []string{from}), to
			out.repairs = append(out.repairs, moved)
		case atTarget:
			out.mergeCopy(c, from, to)
		}
	}
	return conflicts
}
