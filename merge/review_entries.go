package merge

import (
	"slices"
	"strings"

	"ah/merge/internal/changelog"
	"ah/merge/overlap"
	"ah/specgraph"
)

// lostEntries finds the changelog entries and index rows that a resolution left out.
// Those within a node that is already reported as lost are not told again.
func (r *result) lostEntries(reported []Overlap) (lost []loss) {
	for _, s := range overlap.Sides {
		for _, f := range r.from[s].Old {
			now := r.from[s].Forward(f.Root()).File
			if now == nil || !specgraph.IsPage(f.Path) || r.conflicts.has(now.Path) {
				continue
			}
			v, ok := r.versionsOf(f.Path)
			if !ok || v.tips[s] != f || v.base != nil && !r.tips[s].Differs(v.base) && v.tips[s.Other()].Doc().Text == now.Doc().Text {
				continue // the file is just as the one side that changed it left it
			}
			if changelog.IsChangelog(f.Doc()) {
				lost = append(lost, r.lostChangelogEntries(s, v, now, reported)...)
			} else {
				lost = append(lost, r.lostIndexRows(s, v, now)...)
			}
		}
	}
	seen := map[[2]string]bool{} // what both sides have is found twice
	return slices.DeleteFunc(lost, func(l loss) bool {
		key := [2]string{l.path, l.key}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func (r *result) lostChangelogEntries(s overlap.Side, v versions, now *specgraph.File, reported []Overlap) (lost []loss) {
	own, base, merged := v.tips[s].Doc(), withoutCitedNumbers(v.base), withoutCitedNumbers(now)
	entries := changelog.Lost(base, withoutCitedNumbers(v.tips[s]), withoutCitedNumbers(v.tips[s.Other()]), merged)
	var readFrom *specgraph.File
	var left []changelog.Entry
	stillLost := func(later *result, f *specgraph.File) []changelog.Entry {
		if f != readFrom {
			target := later.tips[later.target].To.File(f.Path)
			readFrom, left = f, changelog.StillLost(entries, merged, withoutCitedNumbers(target), withoutCitedNumbers(f))
		}
		return left
	}
	for _, e := range entries {
		if isReportedLost(s, own, e.At, reported) || r.movedToAnotherPage(s, now, e.At.In(own.Text)) {
			continue
		}
		l := loss{why: LostEntry, side: s, action: Added, path: now.Path, key: e.Words, at: own.Locate(e.At)}
		if strings.Contains(v.baseText(), l.at.Source) {
			l.action = Kept
		}
		l.remains = func(later *result, f *specgraph.File) bool { return slices.Contains(stillLost(later, f), e) }
		lost = append(lost, l)
	}
	return lost
}

// withoutCitedNumbers returns a file's text, or "" for nil, with zeros for the digits
// of its links, so that a renumbering changes no entry.
func withoutCitedNumbers(f *specgraph.File) string {
	if f == nil {
		return ""
	}
	text := []byte(f.Doc().Text)
	for _, l := range f.Doc().Links {
		for i := l.Extent().Start; i < l.Extent().End && l.Type.Role != specgraph.Doubtful; i++ {
			if '0' <= text[i] && text[i] <= '9' {
				text[i] = '0'
			}
		}
	}
	return string(text)
}

// isReportedLost reports whether a place lies in a node of a side whose loss is an overlap.
func isReportedLost(s overlap.Side, doc *specgraph.Document, at specgraph.Span, reported []Overlap) bool {
	return slices.ContainsFunc(doc.Entries, func(e specgraph.Entry) bool {
		n := doc.Nodes[e.Node]
		return n.Span.Start <= at.Start && at.Start < n.Span.End && slices.ContainsFunc(reported, func(o Overlap) bool {
			cause := o.Causes.Of(s)
			return o.Why == Lost && cause != nil && cause.After != nil && cause.After.Path == doc.Path && cause.After.Line == doc.Locate(n.NameAt).Line
		})
	})
}

// movedToAnotherPage reports whether the result has a line in a page that lacked it on
// its side, as when the other side split the changelog.
func (r *result) movedToAnotherPage(s overlap.Side, from *specgraph.File, line string) bool {
	has := func(f *specgraph.File) bool {
		return f != nil && slices.ContainsFunc(changelog.Entries(f.Doc().Text), func(e changelog.Entry) bool { return e.At.In(f.Doc().Text) == line })
	}
	return slices.ContainsFunc(r.from[s].New, func(f *specgraph.File) bool {
		return f != from && specgraph.IsPage(f.Path) && strings.Contains(f.Doc().Text, line) && has(f) && !has(r.tips[s].To.File(f.Path))
	})
}

// lostIndexRows finds a side's rows for the entries that the result has and no longer
// lists, unless the other side took them out.
func (r *result) lostIndexRows(s overlap.Side, v versions, now *specgraph.File) (lost []loss) {
	own, other := v.tips[s], s.Other()
	rows := indexRows(r.tips[s].To, own)
	if len(rows) == 0 {
		return nil
	}
	listed, inBase, inOther := linkedEntries(r.graph, now), linkedEntries(r.base, v.base), linkedEntries(r.tips[other].To, v.tips[other])
	for _, l := range rows {
		n := r.tips[s].To.Target(l).Major()
		was, merged := r.tips[s].Back(n), r.forward(s, n)
		if !merged.Valid() || merged.Entry() == nil || listed[merged] || inBase[was] && !inOther[r.tips[other].Forward(was)] {
			continue
		}
		title := entryName(merged)
		row := loss{why: LostEntry, side: s, action: Added, path: now.Path, key: title, name: merged.ID(), at: l.Location()}
		if inBase[was] {
			row.action = Kept
		}
		row.remains = func(later *result, f *specgraph.File) bool {
			for n := range linkedEntries(later.graph, f) {
				if entryName(n) == title {
					return false
				}
			}
			return true
		}
		lost = append(lost, row)
	}
	return lost
}

// entryName tells an entry from the others of its series, whatever its number.
func entryName(n specgraph.Ref) string {
	if title := n.Entry().Title; title != "" {
		return title
	}
	return n.ID()
}

// indexRows returns the links that make rows of an index. A row or item that merely
// cites an entry, among others that do not, is none.
func indexRows(g *specgraph.Graph, f *specgraph.File) (rows []specgraph.LinkRef) {
	var all []specgraph.LinkRef
	for i, link := range f.Doc().Links {
		l := specgraph.LinkRef{File: f, Index: int32(i)}
		if !link.Type.Index {
			continue
		}
		if n := g.Target(l).Major(); n.Valid() && n.Entry() != nil {
			all = append(all, l)
		}
	}
	adjoins := func(i, j int) bool {
		return i >= 0 && j < len(all) && all[j].Location().Line-all[i].Location().Line <= 2 && g.Target(all[i]).Major() != g.Target(all[j]).Major()
	}
	for i, l := range all {
		if adjoins(i-1, i) || adjoins(i, i+1) {
			rows = append(rows, l)
		}
	}
	return rows
}

// linkedEntries returns the entries that a file, which may be nil, links to.
func linkedEntries(g *specgraph.Graph, f *specgraph.File) map[specgraph.Ref]bool {
	linked := map[specgraph.Ref]bool{}
	if f == nil {
		return linked
	}
	for _, target := range g.Targets(f) {
		if n := target.Major(); n.Valid() && n.Entry() != nil {
			linked[n] = true
		}
	}
	return linked
}
