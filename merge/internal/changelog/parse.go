package changelog

import (
	"slices"
	"strings"
	"unicode"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A file is a file in the manner of Keep a Changelog. Positions in it are
// indexes of lines, and ranges of them are half-open.
type file struct {
	*markdown.Doc
	sections []*section
}

// A section is a release, or what is unreleased.
type section struct {
	title        string
	isUnreleased bool
	// groups tile the section. The first has the section's own heading, no key,
	// and the bullets that come before any other heading.
	groups []*group
}

// A group is a heading such as `### Added`, and what follows it.
type group struct {
	key string
	// path is the key, after those of the groups that it lies below.
	path             string
	start, body, end int
	whole            int // the end of the last group below it
	bullets          []bullet
}

// A bullet is an outermost list item, with all its lines.
type bullet struct {
	key        string // the words, without the marker
	start, end int
	group      *group
}

// parse reads a changelog of the given style.
func parse(md *markdown.Doc, s style) *file {
	c := &file{Doc: md}
	var open *section
	var above [7]*group // by level
	for i, h := range md.Headings {
		title := h.Title.In(md.Text)
		g := &group{key: strings.ToLower(title), start: h.Line, body: h.Line + 1, end: len(md.Lines)}
		if i+1 < len(md.Headings) {
			g.end = md.Headings[i+1].Line
		}
		for g.body < g.end && md.Lines[g.body].Kind == markdown.HeadingLine {
			g.body++
		}
		switch {
		case h.Level == s.level:
			g.key, open = "", &section{title: title, isUnreleased: s.isUnreleased(title)}
			c.sections = append(c.sections, open)
		case h.Level < s.level:
			open = nil
		}
		above[h.Level] = g
		clear(above[h.Level+1:])
		if open != nil {
			for _, outer := range above[s.level:] {
				if outer != nil {
					g.path, outer.whole = g.path+"\n"+outer.key, g.end
				}
			}
			c.findBullets(g)
			open.groups = append(open.groups, g)
		}
	}
	return c
}

func (c *file) findBullets(g *group) {
	opens := func(i int) bool { return c.Lines[i].Kind == markdown.Item && c.Lines[i].Depth == 1 }
	for start := g.body; start < g.end; start++ {
		if !opens(start) {
			continue
		}
		end := start + 1
		for i := end; i < g.end && !opens(i) && (c.blank(i) || c.Lines[i].Depth > 0); i++ {
			if !c.blank(i) {
				end = i + 1
			}
		}
		words := strings.Fields(c.Text[c.Lines[start].Content.Start:c.Lines[end-1].Span.End])
		g.bullets = append(g.bullets, bullet{key: strings.Join(words, " "), start: start, end: end, group: g})
	}
}

func (c *file) blank(i int) bool { return strings.TrimSpace(c.Lines[i].Span.In(c.Text)) == "" }

// offset returns where a line starts, or the end of the text.
func (c *file) offset(i int) int {
	if i == len(c.Lines) {
		return len(c.Text)
	}
	return int(c.Lines[i].Span.Start)
}

func (c *file) span(start, end int) specgraph.Span {
	return specgraph.At(c.offset(start), c.offset(end))
}

// unreleased returns the section of what is not yet released, or nil.
func (c *file) unreleased() *section {
	if i := slices.IndexFunc(c.sections, func(s *section) bool { return s.isUnreleased }); i >= 0 {
		return c.sections[i]
	}
	return nil
}

func (c *file) isConflicted() bool {
	return slices.ContainsFunc(c.Problems, func(p specgraph.Problem) bool { return p.Rule == specgraph.ConflictMarkers })
}

// releasesSince returns the releases that base lacks.
func (c *file) releasesSince(base *file) []*section {
	old := map[string]bool{"": true}
	for _, s := range base.sections {
		old[s.version()] = true
	}
	return slices.DeleteFunc(slices.Clone(c.sections), func(s *section) bool { return old[s.version()] })
}

func (s *section) end() int { return s.groups[len(s.groups)-1].end }

// version identifies a release, whatever its date or link. It is "" for a
// section that is not a release.
func (s *section) version() string {
	if s.isUnreleased {
		return ""
	}
	for word := range strings.FieldsFuncSeq(s.title, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[]()", r) }) {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			return strings.TrimPrefix(word, "v")
		}
	}
	return s.title
}

// groupsOf returns the groups of the sections that are not nil.
func groupsOf(sections ...*section) (groups []*group) {
	for _, s := range sections {
		if s != nil {
			groups = append(groups, s.groups...)
		}
	}
	return groups
}

func bulletsOf(sections ...*section) (bullets []bullet) {
	for _, g := range groupsOf(sections...) {
		bullets = append(bullets, g.bullets...)
	}
	return bullets
}

// without returns the bullets that are left once each of others has cancelled
// the first that has its words.
func without(bullets, others []bullet) []bullet {
	left, _ := partition(bullets, others)
	return left
}

// partition returns what without does, and the bullets that were cancelled.
func partition(bullets, others []bullet) (left, cancelled []bullet) {
	counts := make(map[string]int, len(others))
	for _, b := range others {
		counts[b.key]++
	}
	for _, b := range bullets {
		if counts[b.key]--; counts[b.key] < 0 {
			left = append(left, b)
		} else {
			cancelled = append(cancelled, b)
		}
	}
	return left, cancelled
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
