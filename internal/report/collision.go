package report

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"ah/internal/report/phrase"
	"ah/merge"
	"ah/merge/overlap"
	"ah/specgraph"
)

// colliding returns the ids that collide, under each side's name for them.
func (p mergePage) colliding() map[string]bool {
	ids := map[string]bool{}
	for _, c := range p.res.Collisions {
		ids[c.ID], ids[c.Ours.ID], ids[c.Theirs.ID] = true, true, true
	}
	return ids
}

func (p mergePage) collisions() {
	var outer []merge.Collision
	within := map[string][]string{}
	for _, c := range p.res.Collisions {
		if c.Within == "" {
			outer = append(outer, c)
		} else {
			within[c.Within] = append(within[c.Within], c.ID)
		}
	}
	for c := range Cut(p.Printer, outer, maxItems, "\n", "collisions") {
		p.Prosef("\n%s %s", Bad("collision:"), phrase.Collision(p.res.Names, c))
		p.definition(overlap.Ours, c.Ours)
		p.definition(overlap.Theirs, c.Theirs)
		if rows := within[c.ID]; len(rows) > 0 {
			p.Prosef("  that also covers %s inside it: %s", phrase.Count(len(rows), "collision"), p.list(rows))
		}
	}
}

func (p mergePage) definition(s overlap.Side, d merge.Definition) {
	what := p.res.Names.Of(s) + " added " + d.ID
	if i := slices.IndexFunc(p.res.Renames, func(r merge.Rename) bool { return r.Side == s && r.To == d.ID }); i >= 0 {
		what = phrase.Rename(p.res.Names, p.res.Renames[i])
	}
	p.item(d.Location, what)
}

func (p mergePage) conflicts() {
	for c := range Cut(p.Printer, p.res.Conflicts, maxLines, "\n", "conflicted files") {
		p.Prosef("\n%s %s: %s", Bad("conflict:"), p.place(specgraph.Location{Path: c.Path}), phrase.Conflict(c))
		for h := range Cut(p.Printer, c.Hunks, maxNames, "  ", "in this file") {
			what := h.Reason
			if h.ID != "" {
				what = h.ID + ": " + what
			}
			p.Prosef("  %s: %s", p.place(specgraph.Location{Path: c.Path, Line: h.Line}), what)
			if c.Kind != merge.ConflictCopy { // which has no lines to compare
				p.hunk(h)
			}
		}
	}
}

// hunk prints the first line in which the two sides' texts differ, as each has it.
func (p mergePage) hunk(h merge.Hunk) {
	names := p.res.Names
	ours, theirs := firstDifference(h.Ours, h.Theirs)
	margins := sideMargins(names.Ours, names.Theirs)
	for s, at := range []specgraph.Location{ours, theirs} {
		if strings.TrimSpace(at.Source) == "" {
			p.Linef("%s", Faint(margins[s]+"(nothing)"))
		}
		p.Source(margins[s], at)
	}
}

// firstDifference returns the first lines of two texts that differ and are not
// blank, each with the words marked that the other lacks.
func firstDifference(a, b string) (inA, inB specgraph.Location) {
	var x, y string
	for x == y && a+b != "" {
		x, a = nextLine(a)
		y, b = nextLine(b)
	}
	markA, markB := specgraph.Differing(x, y)
	return specgraph.Location{Source: x, Mark: markA}, specgraph.Location{Source: y, Mark: markB}
}

func nextLine(text string) (line, rest string) {
	line, rest, _ = strings.Cut(strings.TrimLeft(text, "\r\n"), "\n")
	return strings.TrimRight(line, "\r"), rest
}

// maxMargin is the most cells of a branch's name that stand before a source line.
const maxMargin = 16

// sideMargins returns two names as margins of one width.
func sideMargins(ours, theirs string) [2]string {
	margins := [2]string{tailCells(visible(ours), maxMargin), tailCells(visible(theirs), maxMargin)}
	width := max(runewidth.StringWidth(margins[0]), runewidth.StringWidth(margins[1]))
	for i, name := range margins {
		margins[i] = "    " + runewidth.FillRight(name, width+2)
	}
	return margins
}
