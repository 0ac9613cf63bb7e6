package detect

import (
	"regexp"
	"slices"
	"strings"

	"ah/specgraph/internal/prose"
)

// A form is a way to start a line with an id. Where ids appear in several, the
// first here defines them and the others cite.
type form uint8

const (
	heading form = iota
	anchor
	boldItem
	row
	item
)

// A mark is a line that starts with a number, and so may define an entry.
type mark struct {
	form    form
	prefix  string // what is part of the id: "REQ-p", "User Story ", "5." or ""
	digits  string
	pattern string // matches the lines that are written like this one
	title   string
	// separator is what stands between a heading's id and its title, such as ":", if more than space.
	separator string
	// opening is the text below a heading that has no title, as "## Amendment 2" has none.
	opening string
	// block tells apart the sections and tables of a file. It is 0 for a heading.
	block int
	// columns is the header of a row's table, and column is the first cell of that.
	columns, column string
	// under are the titles of the sections that hold the line, the nearest last.
	under []string
}

// isUnder reports whether the mark is in a section with one of some titles.
func (m mark) isUnder(titles []string) bool {
	return slices.ContainsFunc(m.under, func(title string) bool { return slices.Contains(titles, title) })
}

// shape returns the pattern for only those lines that also have the mark's separator.
func (m mark) shape() string { return m.pattern + m.separator }

func (m mark) matches(patterns []string) bool {
	return slices.Contains(patterns, m.pattern) || slices.Contains(patterns, m.shape())
}

func (m mark) number() int { return prose.Number(m.digits) }

func (m mark) isPadded() bool { return len(m.digits) > 1 && m.digits[0] == '0' }

// isID reports whether the mark is an id even on its own, as "D-012" or "CHK003"
// is. "Step 3" and "R6" are only labels, which one file may well use twice.
func (m mark) isID() bool {
	switch {
	case strings.HasSuffix(m.prefix, " "):
		return isCapitals(m.prefix) && m.isPadded()
	case strings.Contains(m.prefix, "_"): // or else the name of a constant
		return m.isPadded()
	case len(m.prefix) == 1:
		return m.isPadded() || m.form == heading && !strings.ContainsAny(m.prefix, "HLQS")
	}
	return strings.ToLower(m.prefix) != m.prefix
}

const (
	idPrefix = `(?:(?:[A-Z][A-Z0-9]*[-_])+(?:[A-Z]+|[a-z])?|[A-Z]+)`
	emphasis = "(?:\\*\\*|__|`)?"
)

// Each of these captures what leads up to the id, its prefix and its digits.
var (
	idHeading    = regexp.MustCompile(`^(#{1,6} +(?:\pL+: +)?` + "(?:\\*\\*|`|\\[)?" + `)(` + idPrefix + `)(\d+)`)
	labelHeading = regexp.MustCompile(`^(#{1,6} +)((?:\p{Lu}\pL* ){1,2}|(?:\d{1,2}\.)*)(\d+)`)
	idRow        = regexp.MustCompile(`^(\| *` + emphasis + `)(` + idPrefix + `)(\d+)`)
	idItem       = regexp.MustCompile(`^([-*+] +(?:\[.\] +)?` + emphasis + `|\*\*)(` + idPrefix + `)(\d+)`)
	idAnchor     = regexp.MustCompile(`(<a (?:name|id)=")((?:\d+-)?` + idPrefix + `)(\d+)`)

	// What must follow the id, so that a sentence that starts with one is no definition.
	rowEnd     = regexp.MustCompile("^" + emphasis + ` *\|`)
	itemEnd    = regexp.MustCompile("^(\\*\\*|__|`?:|`? [-–—])")
	headingEnd = regexp.MustCompile("^(\\*\\*|`|\\])?( *[:–—]| +-|\\. )")
	anyMinor   = regexp.MustCompile(`^\.[xX]\b`)
	bullet     = regexp.MustCompile(`^[-*+] +(\[.\] +)?`)
)

// parseMark reads a line that has no indentation.
func parseMark(line string) (mark, bool) {
	if line == "" || !strings.ContainsAny(line, "0123456789") {
		return mark{}, false
	}
	var m mark
	var ok bool
	switch line[0] {
	case '#':
		if m, ok = match(heading, idHeading, line); !ok {
			m, ok = match(heading, labelHeading, line)
		}
	case '|':
		m, ok = match(row, idRow, line)
	case '-', '*', '+':
		m, ok = match(item, idItem, line)
	}
	if !ok && strings.Contains(line, "<a ") {
		return match(anchor, idAnchor, line)
	}
	return m, ok
}

func match(f form, shape *regexp.Regexp, line string) (mark, bool) {
	parts := shape.FindStringSubmatch(line)
	if parts == nil {
		return mark{}, false
	}
	_, rest, _ := strings.Cut(line, parts[0])
	lead, end := parts[1], ""
	m := mark{form: f, prefix: parts[2], digits: parts[3], title: strings.Join(strings.FieldsFunc(strings.ToLower(rest), isPunctuation), " ")}
	isPartOfMore := !prose.EndsNumber(rest, 0) || prose.At(rest, 0) == '-' && prose.IsAlnum(prose.At(rest, 1))
	if isPartOfMore || m.number() < 0 {
		return mark{}, false
	}
	switch f {
	case heading:
		if strings.HasSuffix(lead, "[") && (strings.HasPrefix(rest, "](") || !strings.HasPrefix(rest, "]")) {
			return mark{}, false // the label of a link
		}
		if m.prefix == "" { // "## 31. Title", and not "## 3 ways to sail" or "## 3.x"
			if end = rest[:min(1, len(rest))]; !strings.ContainsAny(end, ".:)") || anyMinor.MatchString(rest) {
				return mark{}, false
			}
		} else {
			m.separator = headingEnd.FindString(rest)
		}
	case anchor:
		if !strings.HasPrefix(rest, `"`) {
			return mark{}, false
		}
		lead, end, m.title = "{*}"+lead, `"`, line
	case row:
		if end = strings.ReplaceAll(rowEnd.FindString(rest), " ", ""); end == "" {
			return mark{}, false
		}
		lead, end = "| "+strings.TrimLeft(lead, "| "), strings.TrimSuffix(end, "|")+" |"
	default:
		hasBox, isBold := strings.Contains(lead, "["), strings.HasSuffix(lead, "**") || strings.HasSuffix(lead, "__")
		if end = itemEnd.FindString(rest); end == "" && !hasBox && !isBold {
			return mark{}, false
		}
		if isBold {
			m.form = boldItem
		}
		if marker := bullet.FindString(lead); hasBox {
			lead = "- [ ] " + lead[len(marker):]
		} else if marker != "" {
			lead = "- " + lead[len(marker):]
		}
		if hasBox || isBold {
			end = ""
		}
	}
	m.pattern = lead + m.prefix + "{n}" + end
	return m, true
}

func isPunctuation(r rune) bool {
	return r < 0x80 && !prose.IsAlnum(byte(r)) || r == '–' || r == '—'
}
