package combine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A writer merges the content of blocks as it writes them out.
type writer struct {
	pairer
	eol        string
	markerSize int
	labels     [3]string
	ids        *idCounts

	out       strings.Builder
	table     *table // that of the last header written
	conflicts []Conflict
	// markerEnd and lines are the length of out, in bytes and in lines, after
	// the last conflict.
	markerEnd, lines int
}

func newWriter(req Request, f form) *writer {
	return &writer{
		eol: f.eol, markerSize: cmp.Or(max(req.MarkerSize, 0), 7),
		labels: [3]string{ours: cmp.Or(req.OursLabel, "ours"), theirs: cmp.Or(req.TheirsLabel, "theirs")},
	}
}

func (w *writer) endsInMarker() bool { return w.markerEnd == w.out.Len() }

// list writes the merge of three lists of blocks.
func (w *writer) list(lists [3][]*block) {
	defer func(outer *table) { w.table = outer }(w.table)
	w.table = nil
	pieces := w.order(lists)
	showChanges(pieces)
	previous := pieces[0].block
	for _, p := range pieces[1:] {
		shown := listOf(p.block)
		if isConflict(p) {
			if shown = p.sides[ours]; len(shown) == 0 {
				shown = p.sides[theirs]
			}
		}
		w.out.WriteString(gapBetween(previous, shown[0], w.eol))
		if isConflict(p) {
			w.conflict(p.sides, p.reason)
		} else if reason := w.block(p.block, previous); reason != "" {
			of := p.block.trio.of
			w.conflict([3][]*block{listOf(cmp.Or(p.block.contested, of[base])), listOf(of[ours]), listOf(of[theirs])}, reason)
		}
		previous = last(shown)
	}
}

// showChanges adds to each conflict the other side's changes to its blocks,
// where the result would not otherwise show them.
func showChanges(pieces []piece) {
	if !slices.ContainsFunc(pieces, isConflict) {
		return
	}
	shown := map[*block]bool{}
	for _, p := range pieces {
		if !isConflict(p) {
			shown[p.block.in(ours)], shown[p.block.in(theirs)] = true, true
		}
		for _, b := range slices.Concat(p.sides[ours], p.sides[theirs]) {
			shown[b] = true
		}
	}
	for i, p := range pieces {
		for _, b := range slices.Concat(p.sides[ours], p.sides[theirs]) {
			if other := b.in(b.side.other()); other != nil && !shown[other] && (other.isNew() || other.changed()) {
				pieces[i].sides[other.side] = append(slices.Clip(pieces[i].sides[other.side]), other)
			}
		}
	}
}

// block writes the merge of b's versions. Failing that, it writes nothing and
// returns why they conflict.
func (w *writer) block(b, previous *block) string {
	of := b.trio.of
	if of[b.side.other()] == nil {
		of[base] = nil
	}
	if b.kind == header {
		w.table = mergeColumns(of)
	}
	switch {
	case b.contested != nil && b.contested.content() == b.content():
		return "one side deleted this " + b.noun() + ", and the other moved it"
	case b.contested != nil:
		return "one side deleted this " + b.noun() + ", and the other changed it"
	case b.kind == header || b.kind == row:
		return w.row(b, of, previous)
	}
	if whole := chooseVersion(of); whole != nil {
		reason := w.ids.admitWhole(whole)
		w.out.WriteString(when(reason == "", whole.text))
		return reason
	}
	if !mergesByParts(of) {
		return twoWays(b)
	}
	reason := w.ids.admit(b)
	if reason == "" {
		first := len(w.conflicts)
		w.list([3][]*block{partsOf(of[base], base), partsOf(of[ours], ours), partsOf(of[theirs], theirs)})
		for i := first; i < len(w.conflicts); i++ {
			w.conflicts[i].ID = cmp.Or(w.conflicts[i].ID, b.id)
		}
	}
	return reason
}

func twoWays(b *block) string {
	if b.isNew() {
		return "both sides added this " + b.noun() + ", with different content"
	}
	return "both sides changed this " + b.noun() + ", in different ways"
}

// chooseVersion returns the version that holds both sides' changes, or nil.
func chooseVersion(of [3]*block) *block {
	versions := byChange(of)
	first, second := versions[0], last(versions)
	switch {
	case first.text == second.text, of[base] != nil && second.text == of[base].text:
		return first
	case first.kind == heading && first.level == second.level:
		return first // headings are paired by their title, so only the markup differs
	case first.scalar != "" && first.scalar == second.scalar && !strings.Contains(first.text+second.text, "#"):
		return first // only the quotes differ, and there is no comment to lose
	case first.kind == key && of[base] != nil && strings.EqualFold(first.id, "revision"):
		return higherRevision(of)
	}
	return nil
}

// higherRevision returns the higher of two revisions that were both raised, or nil.
// It must not cost a comment that was written beside the lower.
func higherRevision(of [3]*block) *block {
	var n [3]int
	for s, b := range of {
		var err error
		if n[s], err = strconv.Atoi(b.scalar); err != nil || s > 0 && n[s] <= n[base] {
			return nil
		}
	}
	higher := ours
	if n[theirs] > n[ours] {
		higher = theirs
	}
	comment := func(s side) string { _, text, _ := strings.Cut(of[s].text, "#"); return text }
	if lower := comment(higher.other()); lower != comment(base) && lower != comment(higher) {
		return nil
	}
	return of[higher]
}

// mergesByParts reports whether a block that both sides wrote can be merged
// piece by piece. One id added twice cannot, nor can a single line.
func mergesByParts(of [3]*block) bool {
	if of[base] == nil && (of[ours].isKeyed() || firstLine(of[ours].text) != firstLine(of[theirs].text)) {
		return false
	}
	return of[ours].parts != nil || of[theirs].parts != nil
}

// partsOf returns the parts of b, which may be nil or a single line.
func partsOf(b *block, s side) []*block {
	if b != nil && b.parts != nil {
		return b.parts
	}
	r := reader{side: s}
	list := []*block{r.newBlock(edge)}
	if b != nil {
		list = append(list, r.newBlock(prose))
		list[1].text = b.text
	}
	list = append(list, r.newBlock(edge))
	for i, part := range list[1:] {
		part.prev, list[i].next = list[i], part
	}
	return list
}

// row is like block, for a row or a header.
func (w *writer) row(b *block, of [3]*block, previous *block) string {
	if b.kind == row && (w.table == nil || b.prev.family() == row && previous.family() != row && b.gap == "" && b.isNew()) {
		return "one side added this row, and the other moved or removed its table"
	}
	if o, t := of[ours], of[theirs]; b.kind == row && o != nil && t != nil && !sameRow(o, t) {
		if of[base] == nil || o.changed() && t.changed() && !b.isKeyed() && !sameName(of) {
			return twoWays(b)
		}
	}
	line, reason := mergeRow(of, w.table)
	if reason = cmp.Or(reason, w.ids.admit(b)); reason != "" {
		return reason
	}
	w.out.WriteString(line)
	if b.kind == header {
		w.out.WriteString(mergeDelimiter(of, w.table))
	}
	return ""
}

func sameRow(a, b *block) bool {
	within := func(a, b *block) bool {
		for i, cell := range a.cells {
			if cell != b.cell(a.table.column(i)) {
				return false
			}
		}
		return true
	}
	return within(a, b) && within(b, a)
}

// sameName reports whether the versions of a row without an id are surely one
// row, so that their cells may be mixed.
func sameName(of [3]*block) bool {
	agreeOn := func(name func(*block) string) bool {
		return name(of[base]) != "" && name(of[base]) == name(of[ours]) && name(of[base]) == name(of[theirs])
	}
	return agreeOn(func(b *block) string { return b.keys[0] }) ||
		agreeOn(func(b *block) string { return when(namesItsRow(b), firstCellKey(b)) })
}

// conflict writes both sides between markers.
func (w *writer) conflict(sides [3][]*block, reason string) {
	c := Conflict{Reason: reason, Base: textOf(sides[base]), Ours: textOf(sides[ours]), Theirs: textOf(sides[theirs])}
	for _, b := range slices.Concat(sides[theirs], sides[ours]) {
		if b.kind == header && b.in(ours) != nil && b.in(theirs) != nil {
			w.table = mergeColumns(b.trio.of)
		} else if b.kind == header {
			w.table = b.table
		}
	}
	for _, b := range slices.Concat(sides[ours], sides[theirs], sides[base]) {
		if c.ID = b.id; b.kind == row {
			c.ID = cmp.Or(b.id, b.cells[0])
		}
		if c.ID != "" {
			break
		}
	}
	c.Line = w.lines + strings.Count(w.out.String()[w.markerEnd:], "\n") + 1
	marker := func(char, label string) string {
		return strings.TrimSpace(strings.Repeat(char, w.markerSize)+" "+squeeze(label)) + w.eol
	}
	text := marker("<", w.labels[ours]) + c.Ours + marker("=", "") + c.Theirs + marker(">", w.labels[theirs])
	w.out.WriteString(text)
	w.conflicts, w.markerEnd, w.lines = append(w.conflicts, c), w.out.Len(), c.Line-1+strings.Count(text, "\n")
}
