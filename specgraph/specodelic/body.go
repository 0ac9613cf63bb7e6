package specodelic

import (
	"cmp"
	"strings"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A section is a part of a spec that holds one kind of row.
type section struct {
	title string
	level int
	rows  *specgraph.NodeType
	where string // for people
}

var sections = []section{
	{"Constraints", 2, constraintType, "`## Constraints`"},
	{"Properties", 2, propertyType, "`## Properties`"},
	{"States", 3, stateType, "`### States`"},
	{"Transitions", 3, transitionType, "`### Transitions` within `## Model`"},
}

func sectionTitled(title string) *section {
	for i := range sections {
		if len(title) == len(sections[i].title) && strings.EqualFold(title, sections[i].title) {
			return &sections[i]
		}
	}
	return nil
}

// sectionResembling returns the section that a title such as "Constraint" or
// "Properties (draft)" may have been meant for.
func sectionResembling(title string) *section {
	word, _, _ := strings.Cut(title, " ")
	word = strings.TrimRight(plain(word), ":.,")
	if strings.EqualFold(word, "property") {
		word = "properties"
	}
	if s := cmp.Or(sectionTitled(word), sectionTitled(word+"s")); s != nil && (s.rows != stateType || !strings.Contains(title, " ")) {
		return s
	}
	return nil // any list looks like states, so a longer title is not a clue
}

// plain returns a heading or a column's name without emphasis or backticks.
func plain(name string) string {
	return strings.TrimFunc(name, func(r rune) bool { return r == '*' || r == '_' || r == '`' })
}

// A place is where in a spec's headings a line stands.
type place struct {
	*section          // nil where there are no rows
	outer    *section // that of the level 2 heading
	inModel  bool
	// astray is set under a heading that looks like the section's but is not, and
	// under one that may have cut the section short by mistake.
	astray bool
}

// enter moves past a heading.
func (p *place) enter(title string, level int, underlined bool) {
	named := sectionTitled(title)
	last := *p
	if level <= 2 {
		*p = place{inModel: level == 2 && strings.EqualFold(title, "Model")}
	}
	switch {
	case named != nil && named.level == level && (named.rows != transitionType || p.inModel):
		if p.section, p.astray = named, false; level == 2 {
			p.outer = named
		}
	case level > 3 && last.section != nil && !last.astray:
	case level == 3 && p.outer != nil && (named == nil || named == p.outer):
		p.section, p.astray = p.outer, false
	case named != nil:
		p.section, p.astray = named, true
	case sectionResembling(title) != nil:
		p.section, p.astray = sectionResembling(title), true
	case (level == 1 || underlined) && last.section != nil && !last.astray && last.rows != stateType:
		p.section, p.astray = last.section, true
	case level == 3:
		p.section = nil
	}
}

func (r *reader) readBody() {
	var at place
	var t table
	lines, headings := r.md.Lines, r.md.Headings
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if len(headings) > 0 && headings[0].Line == i {
			h, before := headings[0], at.section
			at.enter(plain(h.Title.In(r.text)), h.Level, r.text[line.Content.Start] != '#')
			if headings = headings[1:]; at.section != before {
				t = table{columns: t.columns[:0]}
			}
		}
		if line.Indented {
			r.checkIndentedHeading(line)
		}
		switch {
		case line.Kind == markdown.Blank:
		case line.Kind == markdown.Front:
			if !line.Span.Contains(r.nodes[0].NameAt) {
				r.addLinks(line.Content, frontmatterLink, 0)
			}
		case at.section == nil:
			r.readProse(line, mention)
		case at.astray:
			r.readProse(line, mention)
			if r.looksLikeRow(line, at.rows) {
				r.warnUnread(line.Content, "they are not under "+at.where, "move them there, or fix the heading above them")
				at.section = nil
			}
		case at.rows == stateType:
			i = r.readState(i)
		default:
			r.readTableLine(&t, i, at.rows)
		}
	}
}

func (r *reader) looksLikeRow(line markdown.Line, rows *specgraph.NodeType) bool {
	if rows == stateType || line.Kind != markdown.Prose {
		return rows == stateType && line.Kind == markdown.Item
	}
	r.splitRow(line)
	return r.cellNamed("id") >= 0 || r.text[line.Content.Start] == '|' && strings.Contains(line.Content.In(r.text), "[[")
}

func (r *reader) checkIndentedHeading(line markdown.Line) {
	text := line.Content.In(r.text)
	if strings.HasPrefix(text, "##") && sectionTitled(strings.Trim(text, "# \t")) != nil {
		r.warnUnread(line.Content, "this heading is indented as code", "remove the indent, or put an example in a fence")
	}
}

func (r *reader) warnUnread(at specgraph.Span, why, hint string) {
	r.report(specgraph.Warning, markdown.UnreadRows, at, "the rows here define nothing: "+why, hint)
}
