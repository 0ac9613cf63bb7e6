package detect

import (
	"path"
	"slices"
	"strings"

	"ah/internal/series"
	"ah/specgraph/markdown"
)

// A page is one version of a Markdown file.
type page struct {
	// prefixes and labels come from the lines alone, so some may be in fences. They
	// spare parsing the many files that have nothing to do with a series.
	prefixes []string // of its ids
	labels   []string // the starts of its other marks

	isParsed bool
	marks    []mark
}

// A version is the content of a file, by its blob's id or else by its tree.
type version struct {
	file, id string
	tree     int
}

// page returns a file as a tree has it. One that trees share is read once.
func (d *detector) page(tree int, file string) *page {
	key := version{file: file, id: d.contentID(tree, file)}
	if key.id == "" {
		key.tree = tree
	}
	if d.pages[key] == nil {
		// A failure to read is in d.err already.
		p, _ := series.Remember(d.trees[tree], "page", file, d.entry(tree, file), func() (page, error) {
			p := skim(file, d.read(tree, file))
			return p, d.err
		})
		d.pages[key] = &p
	}
	return d.pages[key]
}

// skim returns a page whose marks are yet to be parsed.
func skim(file, text string) page {
	p, parse := page{}, markParser(file)
	for line := range strings.Lines(text) {
		switch m, ok := parse(line); {
		case !ok:
		case !m.isID():
			p.labels = append(p.labels, m.pattern+m.digits)
		case !slices.Contains(p.prefixes, m.prefix):
			p.prefixes = append(p.prefixes, strings.Clone(m.prefix))
		}
	}
	return p
}

// marksOf returns the marks of a file in a tree. They are shared, and must not be changed.
func (d *detector) marksOf(tree int, file string) []mark {
	p := d.page(tree, file)
	if !p.isParsed && len(p.prefixes)+len(p.labels) > 0 {
		p.marks, _ = series.Remember(d.trees[tree], "marks", file, d.entry(tree, file), func() ([]mark, error) {
			marks := scan(file, d.read(tree, file))
			return marks, d.err
		})
		p.isParsed = true
	}
	return p.marks
}

// markParser returns a reader of a file's lines that passes over the title of a numbered file.
func markParser(file string) func(line string) (mark, bool) {
	own, isNumbered := parseName(path.Base(file), false)
	if isIndex(path.Base(file)) {
		own, isNumbered = parseName(path.Base(path.Dir(file)), true)
	}
	return func(line string) (mark, bool) {
		m, ok := parseMark(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")))
		isOwnTitle := isNumbered && strings.HasPrefix(m.pattern, "# ") && m.number() == own.Number()
		return m, ok && !isOwnTitle
	}
}

// scan returns the marks of a text that are outside its fences and comments.
func scan(file, text string) (marks []mark) {
	md, parse := markdown.Parse(text), markParser(file)
	block, header, previous := 0, "", ""
	var open []markdown.Heading
	var under []string
	headings := md.Headings
	for i, l := range md.Lines {
		line := l.Span.In(md.Text)
		m, ok := parse(line)
		m.under = under
		if len(headings) > 0 && headings[0].Line == i {
			open = slices.DeleteFunc(open, func(h markdown.Heading) bool { return h.Level >= headings[0].Level })
			m.under = under[:len(open)]
			under = slices.Concat(m.under, []string{headings[0].Title.In(md.Text)})
			open, headings, block = append(open, headings[0]), headings[1:], block+1
		}
		if l.Kind == markdown.Prose && strings.Contains(line, "|") && markdown.IsDelimiter(strings.TrimSpace(line)) {
			block, header = block+1, previous
		}
		previous = line
		if !ok || l.Kind != markdown.Prose && l.Kind != markdown.Item && l.Kind != markdown.HeadingLine {
			continue
		}
		if m.form != heading {
			m.block = block
		} else if m.title == "" {
			m.opening = opening(md, i)
		}
		if m.form == row {
			cell, _, _ := strings.Cut(strings.TrimLeft(header, "\ufeff |"), "|")
			m.columns, m.column = strings.Join(words(header), " "), strings.ToLower(strings.Trim(cell, " *_`."))
		}
		marks = append(marks, m)
	}
	return marks
}

// opening returns the text below the heading at a line, as far as the next heading.
func opening(md *markdown.Doc, at int) string {
	start := md.Lines[at].Span.End
	for _, l := range md.Lines[at+1:] {
		if l.Kind == markdown.HeadingLine {
			return strings.Join(strings.Fields(md.Text[start:l.Span.Start]), " ")
		}
	}
	return strings.Join(strings.Fields(md.Text[start:]), " ")
}
