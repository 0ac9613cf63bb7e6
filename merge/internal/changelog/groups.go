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
		if first.From == "" {
			at := result.Lines[goes.start].Content
			first = Repair{From: at.In(result.Text), To: result.Lines[stays.start].Content.In(result.Text), At: at}
		}
		result = parse(markdown.Parse(result.join(stays, goes)), s)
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

// join returns the text with one group's heading gone, its own text after another's,
// and the groups below it after the other's.
func (c *file) join(stays, goes *group) string {
	// The later edit comes first, so that the lines of the earlier stay where they are.
	drop := func(c *file) *file {
		gone := make([]bool, len(c.Lines))
		for i := goes.start; i < c.afterContent(goes.whole); i++ {
			gone[i] = true
		}
		return &file{Doc: markdown.Parse(c.withoutLines(gone))}
	}
	add := func(to *file) *file {
		if below := c.textOf(goes.end, goes.whole); below != "" {
			to = &file{Doc: markdown.Parse(to.insert(to.afterContent(min(stays.whole, len(to.Lines))), below, true))}
		}
		at, own := c.afterContent(stays.end), c.textOf(goes.body, goes.end)
		_, repeated := partition(goes.bullets, stays.bullets)
		for _, b := range repeated {
			own = strings.Replace(own, c.textOf(b.start, b.end), "", 1)
		}
		if strings.TrimSpace(own) == "" {
			return to
		}
		continuesList := len(stays.bullets) > 0 && stays.bullets[len(stays.bullets)-1].end == at &&
			len(goes.bullets) > 0 && c.textOf(goes.body, goes.bullets[0].start) == ""
		isLoose := len(stays.bullets) > 1 && c.blank(stays.bullets[1].start-1)
		return &file{Doc: markdown.Parse(to.insert(at, own, !continuesList || isLoose))}
	}
	if goes.start > stays.start {
		return add(drop(c)).Text
	}
	return drop(add(c)).Text
}

// textOf returns a range of lines, each ending in a line feed, without the blank ones
// at its ends or the link definitions that close it.
func (c *file) textOf(start, end int) string {
	end = c.afterContent(end)
	for start < end && c.blank(start) {
		start++
	}
	if start >= end {
		return ""
	}
	return strings.TrimSuffix(strings.ReplaceAll(c.span(start, end).In(c.Text), "\r\n", "\n"), "\n") + "\n"
}
