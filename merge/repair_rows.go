package merge

import (
	"maps"
	"slices"
	"strings"

	"ah/internal/series"
	"ah/rename"
	"ah/specgraph"
)

// setAsideStaleRows finds the index rows that have an entry's old number, in a list that
// also has its new one, as a conflict leaves them when both of its sides are kept. A rewrite
// would list the entry twice, so it changes found to leave them alone. It returns those that
// only repeat the other row, and puts the rest in doubt.
func (r *result) setAsideStaleRows(found citations) (repeats []specgraph.LinkRef) {
	traced := maps.Clone(found)
	for l, c := range traced {
		if !l.Link().Type.Index || len(c.Targets) != 1 || !c.Targets[0].Valid() || c.Doubt != "" || c.Declined {
			continue
		}
		e := c.Targets[0].Entry()
		if e == nil || series.HasNumber(l.Text(), e.Number) || r.declined != nil && r.declined(l.File, l.Location()) {
			continue
		}
		current, ok := r.currentRow(l, traced)
		if !ok {
			continue
		}
		numbers := map[[2]int]bool{}
		for old := range series.NumbersIn(l.Text()) {
			numbers[[2]int{old, e.Number}] = true
		}
		doc, line := l.File.Doc(), lineOf(l)
		if isWholeRow(doc.Text, line) && differsOnlyIn(numbers, l.Location().Source, current.Location().Source) {
			repeats, c = append(repeats, l), rename.Citation{}
		} else {
			c.Doubt = "another row has that entry under its new number, so this one may be stale"
		}
		for i, end := doc.LinksIn(line); i < end; i++ {
			other := specgraph.LinkRef{File: l.File, Index: int32(i)}
			if c.Doubt == "" || slices.Equal(traced[other].Targets, c.Targets) {
				found[other] = c
			}
		}
	}
	slices.SortFunc(repeats, func(a, b specgraph.LinkRef) int { return a.Location().Compare(b.Location()) })
	return slices.CompactFunc(repeats, func(a, b specgraph.LinkRef) bool { return a.File == b.File && lineOf(a) == lineOf(b) })
}

// currentRow returns another row of a stale one's list that means the same entry, and has its number.
func (r *result) currentRow(stale specgraph.LinkRef, traced citations) (specgraph.LinkRef, bool) {
	entry := traced[stale].Targets[0].Ref
	for i, target := range r.graph.Targets(stale.File) {
		l, meant := specgraph.LinkRef{File: stale.File, Index: int32(i)}, []specgraph.Target{target}
		if c, ok := traced[l]; ok {
			meant = c.Targets
		}
		if l.Link().Type.Index && len(meant) == 1 && meant[0].Ref == entry && traced[l].Doubt == "" &&
			series.HasNumber(l.Text(), entry.Entry().Number) && inOneList(l.File.Doc().Text, lineOf(stale), lineOf(l)) {
			return l, true
		}
	}
	return specgraph.LinkRef{}, false
}

// lineOf returns the line that a link is on, with its line end.
func lineOf(l specgraph.LinkRef) specgraph.Span {
	text, start := l.File.Doc().Text, int(l.Link().Span.Start-l.Location().Mark.Start)
	line, _, _ := strings.Cut(text[start:], "\n")
	return specgraph.At(start, min(start+len(line)+1, len(text)))
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

// leadOf returns a row's indent and the first byte of its marker.
func leadOf(row string) string { return row[:indentOf(row)+1] }

// isWholeRow reports whether a row or an item has no more lines than its first.
func isWholeRow(text string, line specgraph.Span) bool {
	lead, rest := leadOf(line.In(text)), text[line.End:]
	next := strings.TrimLeft(rest, "\r\n")
	return strings.HasSuffix(lead, "|") || next == "" || strings.HasPrefix(next, lead) || next != rest && indentOf(next) < len(lead)
}

// inOneList reports whether two lines are different rows of one table, or items of one list.
func inOneList(text string, a, b specgraph.Span) bool {
	lead := leadOf(a.In(text))
	for line := range strings.Lines(text[min(a.Start, b.Start):max(a.End, b.End)]) {
		withinItem := !strings.HasSuffix(lead, "|") && (strings.TrimSpace(line) == "" || indentOf(line) >= len(lead))
		if !withinItem && !strings.HasPrefix(line, lead) {
			return false
		}
	}
	return a != b && strings.HasPrefix(b.In(text), lead)
}

// removeRows returns the graph that a rewrite made, without the rows that some links stood in.
func (out *repaired) removeRows(res *rename.Result, rows []specgraph.LinkRef) (*specgraph.Graph, error) {
	if len(rows) == 0 {
		return res.Graph, nil
	}
	edits := map[*specgraph.File][]specgraph.Edit{}
	for _, l := range rows {
		out.repairs = append(out.repairs, Repair{Kind: Combine, Location: l.Location()})
		l.File = res.After(l.File.Root()).File
		edits[l.File] = append(edits[l.File], removal(l.File.Doc().Text, lineOf(l)))
	}
	var put []*specgraph.File
	for f := range edits {
		text, err := specgraph.Splice(f.Doc().Text, edits[f])
		if err != nil {
			return res.Graph, obstacleIn(f.Path, "%s: %w", f.Path, err)
		}
		put = append(put, f.Rewritten(out.reader, f.Path, text))
	}
	return res.Graph.With(put, nil), nil
}
