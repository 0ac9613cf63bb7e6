package changelog

import (
	"slices"
	"strings"

	"ah/merge/internal/lines"
)

// put returns text with the bullets that it lacks under `## Unreleased`.
func (b *Bullets) put(text string) string {
	c := b.parse(text)
	missing := without(b.late, bulletsOf(c.unreleased()))
	if len(missing) == 0 {
		return text
	}
	if c.unreleased() == nil {
		c = b.parse(c.insert(b.home(c), b.heading(), true))
	}
	for len(missing) > 0 {
		n := 1
		for n < len(missing) && missing[n].group == missing[0].group {
			n++
		}
		c, missing = b.parse(b.putGroup(c, missing[:n])), missing[n:]
	}
	return c.Text
}

// heading returns the heading to make: the writer's, unless that names a version.
func (b *Bullets) heading() string {
	own := b.source.unreleased()
	if words := wordsOf(own.title); strings.ContainsAny(own.title, "0123456789") && words[0] != "unreleased" {
		return strings.Repeat("#", b.level) + " Unreleased"
	}
	return strings.TrimPrefix(b.source.span(own.groups[0].start, own.groups[0].body).In(b.source.Text), "\ufeff")
}

// home returns the line before which a new heading goes: above the new releases,
// or below them in a file that lists the oldest first.
func (b *Bullets) home(c *file) int {
	releases := c.releasesSince(b.base)
	sections := b.source.sections
	switch {
	case len(releases) == 0:
		return len(c.Lines)
	case len(sections) > 1 && sections[len(sections)-1] == b.source.unreleased() && strings.ContainsAny(sections[len(sections)-2].version(), "0123456789"):
		return c.afterContent(releases[len(releases)-1].end())
	default:
		return releases[0].groups[0].start
	}
}

// putGroup adds bullets that share a group.
func (b *Bullets) putGroup(c *file, bullets []bullet) string {
	var block strings.Builder
	for _, item := range bullets {
		block.WriteString(strings.TrimRight(b.source.span(item.start, item.end).In(b.source.Text), "\r\n") + "\n")
	}
	from, target := bullets[0].group, c.unreleased()
	if target == nil { // a fence that is never closed has swallowed the heading
		return c.insert(len(c.Lines), block.String(), true)
	}
	spaced := b.source.blank(from.body)
	i := slices.IndexFunc(target.groups, func(g *group) bool { return g.key == from.key })
	if i < 0 {
		heading := b.source.span(from.start, from.body).In(b.source.Text)
		if spaced {
			heading += "\n"
		}
		return c.insert(c.afterContent(target.end()), heading+block.String(), true)
	}
	g := target.groups[i]
	if len(g.bullets) > 0 {
		return c.insert(g.bullets[len(g.bullets)-1].end, block.String(), false)
	}
	at := c.afterContent(g.end)
	return c.insert(at, block.String(), spaced || at > g.body)
}

// afterContent returns end, less the blank lines and link definitions before it.
func (c *file) afterContent(end int) int {
	for ; end > 0; end-- {
		line := c.Lines[end-1].Span.In(c.Text)
		if defines := strings.HasPrefix(line, "[") && strings.Contains(line, "]: "); !defines && !c.blank(end-1) {
			break
		}
	}
	return end
}

// insert returns the text with a block before a line, in the text's own line
// ends. If apart is set, blank lines set the block off.
func (c *file) insert(at int, block string, apart bool) string {
	eol := "\n"
	if near := c.Text[:c.offset(min(at+1, len(c.Lines)))]; strings.HasSuffix(near[:strings.LastIndexByte(near, '\n')+1], "\r\n") {
		eol = "\r\n"
	}
	before, after := c.Text[:c.offset(at)], c.Text[c.offset(at):]
	if rest, ok := strings.CutPrefix(after, "\ufeff"); ok && at == 0 {
		before, after = "\ufeff", rest
	}
	var out strings.Builder
	out.WriteString(before)
	if at > 0 && !strings.HasSuffix(before, "\n") {
		out.WriteString(eol)
	}
	if apart && at > 0 && !c.blank(at-1) {
		out.WriteString(eol)
	}
	for _, line := range lines.Split(block) {
		out.WriteString(strings.TrimRight(line, "\r\n") + eol)
	}
	if apart && at < len(c.Lines) && !c.blank(at) {
		out.WriteString(eol)
	}
	out.WriteString(after)
	return endLike(c.Text, out.String())
}
