package linter

import (
	"fmt"
	"regexp"
	"strings"

	"ah/specgraph"
)

// UnknownNumber finds a citation, in a series' own spelling, of a number that no
// entry has. Each file gets one finding for a number.
var UnknownNumber = &Rule{
	Name:    "unknown_number",
	Summary: "a cited number is one that an entry has",
	graph:   findUnknownNumbers,
}

var (
	// seriesKey is what a citation of a number wants, such as "ADR-0012" or "FR-003".
	seriesKey = regexp.MustCompile(`^(\pL[\pL_ -]*?)[ -]?(\d{1,5})$`)
	// startOfRow matches what stands before a number that opens a row, an item or a heading.
	startOfRow = regexp.MustCompile("^\\s*[|*+#-][\\s#*_`~\\[]*[\\pL-]*[ -]?$")
	// inURLLabel matches the rest of a link's text, and the start of its URL.
	inURLLabel = regexp.MustCompile(`^[^\[\]]*\](\(<?https?:|\[)`)
)

// A cited number is one with the word for its series.
type cited struct {
	series string
	number int
}

func citedBy(key string) (cited, bool) {
	parts := seriesKey.FindStringSubmatch(key)
	if parts == nil {
		return cited{}, false
	}
	return cited{parts[1], number(parts[2])}, true
}

func findUnknownNumbers(p *pass) {
	highest, reserved := highestRecords(p.g), map[cited]bool{}
	var unknown []specgraph.LinkRef
	for _, f := range p.files {
		if !f.Doc().Changelog { // it tells of what has since been removed
			unknown = append(unknown, unknownIn(p.g, f, highest, reserved)...)
		}
	}
	for _, l := range unknown {
		if c, _ := citedBy(l.Wants()); !reserved[c] {
			finding := linkFinding(l, l.Wants())
			finding.Severity = specgraph.Warning
			finding.Message = fmt.Sprintf("%s cites %s %d, but no entry has that number", finding.ID, c.series, c.number)
			finding.Cure = "correct the number; if it is another project's, link to it, and if it is still to be written, give it an index row"
			p.report(finding)
		}
	}
}

// unknownIn returns a file's first citation of each number that no entry has. It adds
// to reserved the numbers that start a row or a heading, as a planned or retired one does.
func unknownIn(g *specgraph.Graph, f *specgraph.File, highest map[string]int, reserved map[cited]bool) (unknown []specgraph.LinkRef) {
	done, nearby := map[cited]bool{}, map[string]bool{}
	var candidates []specgraph.LinkRef
	for i, target := range g.Targets(f) {
		l := specgraph.LinkRef{File: f, Index: int32(i)}
		if target.Status != specgraph.Placeholder && (!target.Valid() || target.Entry() == nil) {
			continue
		}
		c, ok := citedBy(l.Wants())
		if !ok {
			continue
		}
		switch at := l.Location(); {
		case target.Valid():
			done[c], nearby[c.series] = true, nearby[c.series] || target.Index != 0 && isBeside(target.Ref, f)
		case startOfRow.MatchString(at.Source[:at.Mark.Start]):
			reserved[c] = true
		case inURLLabel.MatchString(at.Source[at.Mark.End:]):
			done[c] = true
		case l.Link().Type.Role != specgraph.Doubtful && isSpeltOut(at, c) && len(g.Providers(l.Wants())) == 0:
			candidates = append(candidates, l)
		}
	}
	own, _ := titleOf(f)
	for _, l := range candidates {
		c, _ := citedBy(l.Wants())
		top, isRecord := highest[c.series]
		isOfSeries := nearby[c.series] || isRecord && c.number <= max(2*top, maxPlanned)
		if isOfSeries && !done[c] && c.number > 0 && l.Link().Span.End != own.digits.End {
			done[c], unknown = true, append(unknown, l)
		}
	}
	return unknown
}

// maxPlanned is the highest number that is taken for a record's in a short series. A
// higher one is more likely a year or a ticket.
const maxPlanned = 999

// highestRecords returns the highest number of each series of files or folders, by the
// word with which it is cited. A series with wide gaps is left out, since its numbers
// are those of a tracker, which has many more.
func highestRecords(g *specgraph.Graph) map[string]int {
	highest, count := map[string]int{}, map[string]int{}
	for _, f := range g.Files() {
		if f.Guest || f.Root().Entry() == nil || f.Root().Entry().Clash > specgraph.ClashFails {
			continue
		}
		for _, key := range f.Keys().Provides {
			if c, ok := citedBy(key); ok && c.number == f.Root().Entry().Number {
				highest[c.series] = max(highest[c.series], c.number)
				count[c.series]++
			}
		}
	}
	for series, top := range highest {
		if top > 2*count[series]+10 {
			delete(highest, series)
		}
	}
	return highest
}

// isBeside reports whether an entry within a file is in f, or beside it.
func isBeside(entry specgraph.Ref, f *specgraph.File) bool {
	dir := entry.File.Path[:strings.LastIndexByte(entry.File.Path, '/')+1]
	return entry.File == f || dir != "" && strings.HasPrefix(f.Path, dir)
}

// isSpeltOut reports whether the word for the series stands before the number.
func isSpeltOut(at specgraph.Location, c cited) bool {
	written := strings.TrimRight(at.Source[:at.Mark.End], "0123456789")
	return strings.HasSuffix(strings.TrimRight(written, " -#\u00a0"), c.series)
}
