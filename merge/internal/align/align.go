// Package align tells which link of a later version of a file is which link of
// an earlier one. That is how a merge knows who wrote a link, and so what it
// was meant to point at, whatever the same text has come to mean since.
package align

import (
	"strconv"
	"strings"

	"ah/merge/internal/lines"
	"ah/rename"
	"ah/specgraph"
)

// A Meaning returns what a link of the earlier graph means there.
type Meaning func(specgraph.LinkRef) specgraph.Target

// An Origin is the earlier link that a later one is.
type Origin struct {
	Link specgraph.LinkRef // without a File if there is none
	// SameLine says that its line, or its cell, is the same apart from how the
	// links are spelt. Otherwise it was only found among those left over.
	SameLine bool
}

// A File holds the origins of the links of one later file.
type File struct {
	// Origins are by the later link's index.
	Origins []Origin

	match   *rename.Match
	meaning Meaning
	later   *specgraph.File
	units   []unit
}

// A unit is a stretch of text that is compared with its earlier self: a cell,
// a node's block, or else the whole file.
type unit struct {
	earlier  *specgraph.File
	was, now specgraph.Span
	links    []int32 // the later links that belong to it
}

// Lines pairs the links of later, a file of m.To, whose lines are unchanged.
func Lines(m *rename.Match, meaning Meaning, later *specgraph.File) *File {
	doc := later.Doc()
	f := &File{Origins: make([]Origin, len(doc.Links)), match: m, meaning: meaning, later: later}
	if !m.Differs(later) {
		for i := range f.Origins {
			f.Origins[i] = Origin{specgraph.LinkRef{File: m.From.File(later.Path), Index: int32(i)}, true}
		}
		return f
	}
	known := map[specgraph.Span]int{}
	for i := range doc.Links {
		u, ok := f.unitOf(specgraph.LinkRef{File: later, Index: int32(i)})
		if !ok {
			continue
		}
		if _, seen := known[u.now]; !seen {
			known[u.now], f.units = len(f.units), append(f.units, u)
		}
		n := known[u.now]
		f.units[n].links = append(f.units[n].links, int32(i))
	}
	for _, u := range f.units {
		f.pairLines(u)
	}
	return f
}

func (f *File) unitOf(l specgraph.LinkRef) (unit, bool) {
	at, owner := l.Link().Span, l.Source()
	for owner.Index != 0 && (owner.Node().Type.Minor && owner.Entry() == nil || !owner.Node().Span.Contains(at)) {
		owner.Index = owner.Node().Parent
	}
	was := f.match.Back(owner)
	if !was.Valid() {
		return unit{}, false
	}
	text := f.later.Doc().Text
	if owner.Index == 0 {
		return unit{earlier: was.File, was: specgraph.At(0, len(was.File.Doc().Text)), now: specgraph.At(0, len(text))}, true
	}
	if t := owner.Node().Type; t.Policy().Prose || t.Minor {
		return unit{earlier: was.File, was: was.Node().Span, now: owner.Node().Span}, true
	}
	for _, now := range owner.Node().Fields {
		for _, field := range was.Node().Fields {
			if now.Span.Contains(at) && field.Name == now.Name {
				return unit{earlier: was.File, was: field.Span, now: now.Span}, true
			}
		}
	}
	return unit{}, false
}

func (f *File) pairLines(u unit) {
	wasFirst, wasEnd := u.earlier.Doc().LinksIn(u.was)
	nowFirst, nowEnd := f.later.Doc().LinksIn(u.now)
	from := make([]int, nowEnd-nowFirst) // the earlier link's index + 1
	if u.was.In(u.earlier.Doc().Text) == u.now.In(f.later.Doc().Text) && wasEnd-wasFirst == len(from) {
		for i := range from {
			from[i] = wasFirst + i + 1
		}
	} else {
		groups := f.spellings(u)
		wasKeys, wasLinks := keys(u.earlier, u.was, groups)
		nowKeys, nowLinks := keys(f.later, u.now, groups)
		for now, was := range lines.Match(nowKeys, wasKeys) {
			for i := nowLinks[now]; was >= 0 && i < nowLinks[now+1]; i++ {
				if j := wasLinks[was] + i - nowLinks[now]; j < wasLinks[was+1] {
					from[i-nowFirst] = j + 1
				}
			}
		}
	}
	for _, i := range u.links {
		if j := from[int(i)-nowFirst]; j > 0 {
			f.Origins[i] = Origin{specgraph.LinkRef{File: u.earlier, Index: int32(j - 1)}, true}
		}
	}
}

// keys returns each line of a span with its links replaced by their groups, and
// the index of each line's first link, followed by the end of the last's.
func keys(f *specgraph.File, s specgraph.Span, groups *spellings) (keys []string, links []int) {
	doc := f.Doc()
	next, end := doc.LinksIn(s)
	at, most := s.Start, strings.Count(s.In(doc.Text), "\n")+2
	keys, links = make([]string, 0, most), make([]int, 0, most)
	for line := range strings.Lines(s.In(doc.Text)) {
		links = append(links, next)
		done, stop := at, at+int32(len(line))
		if hasLink := next < end && doc.Links[next].Span.Start < stop; !hasLink {
			keys, at = append(keys, strings.TrimSpace(line)), stop
			continue
		}
		var b strings.Builder
		b.Grow(len(line))
		for ; next < end && doc.Links[next].Span.Start < stop; next++ {
			extent := doc.Links[next].Extent()
			b.WriteString(doc.Text[done:max(done, extent.Start)])
			b.WriteString("\x00" + strconv.Itoa(groups.of(doc.Links[next].Span.In(doc.Text))) + "\x00")
			done = max(done, min(extent.End, stop))
		}
		b.WriteString(doc.Text[done:stop])
		keys, at = append(keys, strings.TrimSpace(b.String())), stop
	}
	return keys, append(links, next)
}

// Leftovers pairs the links that are still without an origin, other than those
// that skip picks, with earlier links of their unit that are still unclaimed:
// first those that are written alike, then those that mean the same.
func (f *File) Leftovers(skip func(link int32) bool) *File {
	claimed := map[specgraph.LinkRef]bool{}
	for _, o := range f.Origins {
		claimed[o.Link] = true
	}
	for _, u := range f.units {
		var open []int32
		for _, i := range u.links {
			if f.Origins[i].Link.File == nil && (skip == nil || !skip(i)) {
				open = append(open, i)
			}
		}
		if len(open) > 0 {
			groups := f.spellings(u)
			f.pairBy(u, open, claimed, func(text string) any { return text })
			f.pairBy(u, open, claimed, func(text string) any { return groups.of(text) })
		}
	}
	return f
}

func (f *File) pairBy(u unit, open []int32, claimed map[specgraph.LinkRef]bool, key func(text string) any) {
	free := map[any][]specgraph.LinkRef{}
	first, end := u.earlier.Doc().LinksIn(u.was)
	for i := first; i < end; i++ {
		if l := (specgraph.LinkRef{File: u.earlier, Index: int32(i)}); !claimed[l] {
			free[key(l.Text())] = append(free[key(l.Text())], l)
		}
	}
	for _, i := range open {
		k := key(specgraph.LinkRef{File: f.later, Index: i}.Text())
		if f.Origins[i].Link.File == nil && len(free[k]) > 0 {
			f.Origins[i].Link, claimed[free[k][0]], free[k] = free[k][0], true, free[k][1:]
		}
	}
}
