package linter

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ah/specgraph"
)

// TitleNumber finds a file or folder whose title has another number than its name, as
// after a renumbering by hand. The other entries show how the series writes a title.
var TitleNumber = &Rule{
	Name:    "title_number",
	Summary: "an entry's title has the number of its file name",
	graph:   findWrongTitles,
}

// A titleStyle is what stands around the number in a sequence's titles.
type titleStyle struct{ sequence, before, after string }

// A title is the line that names a file's entry, if that starts with a number.
type title struct {
	titleStyle
	number int
	digits specgraph.Span
	line   string
}

var (
	numberedTitle = regexp.MustCompile(`^(\D{0,24})(\d{1,6})([.:]?(?:\s|$)|[\]*_)—–])`)
	anyNumber     = regexp.MustCompile(`\d+`)
)

func findWrongTitles(p *pass) {
	right, wrong := map[titleStyle]int{}, map[*specgraph.File]title{}
	for _, f := range p.g.Files() {
		if t, ok := titleOf(f); ok && t.number == f.Root().Entry().Number {
			right[t.titleStyle]++
		} else if ok {
			wrong[f] = t
		}
	}
	for _, f := range p.files {
		t, ok := wrong[f]
		if !ok || right[t.titleStyle] == 0 {
			continue
		}
		own := f.Root().Entry().Number
		if slices.ContainsFunc(anyNumber.FindAllString(t.line, -1), func(digits string) bool { return number(digits) == own }) {
			continue // the first number is about another entry
		}
		finding := nodesFinding([]specgraph.Ref{f.Root()}, nil)
		finding.Severity, finding.Location = specgraph.Warning, f.Doc().Locate(t.digits)
		finding.Message = fmt.Sprintf("the title has the number %d, but the name of %s has %d", t.number, finding.ID, own)
		finding.Cure = "correct the title, and check what cites either number"
		p.report(finding)
	}
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // too many digits give a number that no entry has
	return n
}

// titleOf returns the title of a file that is an entry: its first heading or, in
// another markup, its first line with a number.
func titleOf(f *specgraph.File) (t title, ok bool) {
	if f.Guest || f.Root().Entry() == nil {
		return t, false
	}
	doc := f.Doc()
	var start int32
	if i := slices.IndexFunc(doc.Nodes, func(n specgraph.Node) bool { return n.Type.Kind == "heading" && len(n.Fields) > 0 }); i >= 0 {
		start, t.line = doc.Nodes[i].NameAt.Start, doc.Nodes[i].NameAt.In(doc.Text)
	} else {
		for line := range strings.Lines(doc.Text) {
			isLabel := strings.HasPrefix(line, "..") || strings.HasPrefix(line, ":") || strings.HasPrefix(line, "//")
			if !isLabel && strings.ContainsFunc(line, unicode.IsLetter) {
				t.line = strings.TrimSpace(line)
				start += int32(strings.Index(line, t.line))
				break
			}
			start += int32(len(line))
		}
	}
	at := numberedTitle.FindStringSubmatchIndex(t.line)
	if at == nil {
		return t, false
	}
	t.titleStyle = titleStyle{sequence: f.Root().Entry().Sequence, before: strings.ToLower(strings.Trim(t.line[:at[3]], "\ufeff-=#:[* "))}
	if t.before == "" { // "2. Fines" is numbered, but "2 ways to pay" may not be
		t.after = strings.TrimSpace(t.line[at[6]:at[7]])
	}
	t.number, t.digits = number(t.line[at[4]:at[5]]), specgraph.Span{Start: start + int32(at[4]), End: start + int32(at[5])}
	return t, true
}
