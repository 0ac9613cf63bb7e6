package merge

import (
	"regexp"
	"strings"

	"ah/merge/overlap"
	"ah/specgraph"
)

// rivalsAt returns the id that each side gave to an entry of its own at one path, or "".
// That happens where names have only a number. Git then sees two versions of one file.
func (c *comparison) rivalsAt(path string) string {
	ours, theirs := c.tips[overlap.Ours].To.File(path), c.tips[overlap.Theirs].To.File(path)
	if c.base.File(path) != nil || !isNamedByNumber(ours) || !isNamedByNumber(theirs) {
		return ""
	}
	if title := titleWords(ours); title != "" && title == titleWords(theirs) {
		return "" // it is one entry, as after a squash
	}
	return ours.Root().ID()
}

func isNamedByNumber(f *specgraph.File) bool {
	return f != nil && !f.Guest && f.Root().Entry() != nil && f.Root().Entry().Title == ""
}

// titleLine matches a title field, a heading in Markdown or AsciiDoc, or an underlined line.
var titleLine = regexp.MustCompile(`(?im)^\x{feff}?(?::?title:(.*)|[#=] (.*)|(.*\pL.*)\n={3})`)

// titleWords returns the title of a file in any markup, without its number.
func titleWords(f *specgraph.File) string {
	found := titleLine.FindStringSubmatch(f.Doc().Text)
	if found == nil {
		return ""
	}
	return strings.TrimSpace(numberPrefix.ReplaceAllString(strings.Join(found[1:], "")+" ", ""))
}
