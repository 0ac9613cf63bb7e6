package changelog

import (
	"slices"
	"strings"

	"ah/specgraph/markdown"
)

// Groups makes one of a group, such as `### Fixed`, that each side opened at another
// place in one release. The target's heading stays, and gets the other's text.
func Groups(t Texts) (Repair, bool) {
	docs := []*markdown.Doc{markdown.Parse(t.Result), markdown.Parse(t.Target), markdown.Parse(t.Incoming)}
	s := styleOf(docs...)
	result, target, incoming := parse(docs[0], s), parse(docs[1], s), parse(docs[2], s)
	var first Repair
	for !result.isConflicted() {
		stays, goes := result.openedTwice(target, incoming)
		if stays == nil {
			break
		}
		_, repeated := partition(goes.bullets, stays.bullets)
		joined := result.join(stays, goes, repeated)
		mayGo := result.linesOf(repeated)
		mark(mayGo, goes.start, goes.body)
		if !result.survivesIn(joined, mayGo) {
			break
		}
		if first.From == "" {
			at := result.Lines[goes.start].Content
			first = Repair{From: at.In(result.Text), To: result.Lines[stays.start].Content.In(result.Text), At: at}
		}
		result = parse(markdown.Parse(joined), s)
	}
	first.Edits = editsBetween(t.Result, result.Text)
	return first, len(first.Edits) > 0
}

// openedTwice returns two groups with one name in a section where each side has one.
func (c *file) openedTwice(target, incoming *file) (stays, goes *group) {
	for _, s := range c.sections {
		for i, g := range s.groups {
			twins := s.named(g.path)
			if i == 0 || len(twins) != 2 || twins[0] != g {
				continue
			}
			own, other := target.section(s).named(g.path), incoming.section(s).named(g.path)
			if len(own) != 1 || len(other) != 1 {
				continue
			}
			if len(without(own[0].bullets, twins[1].bullets)) < len(without(own[0].bullets, twins[0].bullets)) {
				return twins[1], twins[0]
			}
			return twins[0], twins[1]
		}
	}
	return nil, nil
}

// section returns c's version of another file's section, or nil.
func (c *file) section(like *section) *section {
	if i := slices.IndexFunc(c.sections, func(s *section) bool { return s.version() == like.version() }); i >= 0 {
		return c.sections[i]
	}
	return nil
}

func (s *section) named(path string) []*group {
	return slices.DeleteFunc(groupsOf(s), func(g *group) bool { return g.path != path })
}

// join returns the text with one group's heading and repeated bullets gone, its own
// text after another's, and the groups below it after the other's. Link definitions
// that close the last of them stay where they are, as they may be the whole file's.
func (c *file) join(stays, goes *group, repeated []bullet) string {
	end := c.afterContent(goes.whole)
	omitted := c.linesOf(repeated)
	c.closeGaps(omitted)
	own, first := c.textOf(goes.body, min(goes.end, end), omitted)
	below, _ := c.textOf(goes.end, end, omitted)

	drop := func(c *file) *file {
		gone := make([]bool, len(c.Lines))
		mark(gone, goes.start, end)
		return &file{Doc: markdown.Parse(c.withoutLines(gone))}
	}
	add := func(to *file) *file {
		if below != "" {
			to = &file{Doc: markdown.Parse(to.insert(c.afterContent(stays.whole), below, true))}
		}
		if own == "" {
			return to
		}
		at := c.afterContent(stays.end)
		continuesList := len(stays.bullets) > 0 && stays.bullets[len(stays.bullets)-1].end == at &&
			slices.ContainsFunc(goes.bullets, func(b bullet) bool { return b.start == first })
		isLoose := len(stays.bullets) > 1 && c.blank(stays.bullets[1].start-1)
		return &file{Doc: markdown.Parse(to.insert(at, own, !continuesList || isLoose))}
	}
	// The later edit comes first, so that the lines of the earlier stay where they are.
	if goes.start > stays.start {
		return add(drop(c)).Text
	}
	return drop(add(c)).Text
}

// textOf returns a range of lines without the omitted ones or the blank ones at its
// ends, and the line that it then starts with.
func (c *file) textOf(start, end int, omitted []bool) (text string, first int) {
	for start < end && (omitted[start] || c.blank(start)) {
		start++
	}
	for start < end && (omitted[end-1] || c.blank(end-1)) {
		end--
	}
	var out strings.Builder
	for i := start; i < end; i++ {
		if !omitted[i] {
			out.WriteString(c.Lines[i].Span.In(c.Text))
		}
	}
	return out.String(), start
}
