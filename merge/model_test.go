package merge_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"ah/rename"
)

// A model is a repository in which every thing has a key that never changes, and
// every link holds the key of what it means. Names exist only once it is rendered.
type model struct {
	specs   map[int]spec
	rows    map[int]row
	entries map[int]entry // of the changelog
	records map[int]entry // of every kind in [kinds]
	notes   map[int]note
}

type spec struct{ name string }

// A row is a constraint. Its text tells its key, and so does a note's.
type row struct {
	spec          int
	name          string
	text, verdict int // two cells that can be edited apart
	cites         []int
}

type entry struct {
	kind   int // of a record, as an index of kinds
	number int
	slug   int // of a record's file name
}

// A note is a line of prose that cites a row, a changelog entry or a record.
type note struct {
	in, slot int // a spec's key, or 0 for the guide; and the place within it
	cites    int
	byPath   bool
}

const slots = 3

// A kind is how a series of records is written. In its texts, {n} is a record's
// number, {nnn} the same with padding, {key} its key and {slug} its slug.
type kind struct {
	// list is the file that has a line for each record, below its header. That is
	// the record itself, or else a row of an index.
	list, header, line string
	file, text         string // if the record has a file of its own
	cite, link         string // link is "" if nothing can link to a record
}

var kinds = []kind{
	{
		list: "doc/adr/README.md", header: "# Records\n\n", line: "* [{n}. Choice {key}](0{nnn}-{slug}.md)\n",
		file: "doc/adr/0{nnn}-{slug}.md", text: "# {n}. Choice {key}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe choose <{key}>.\n",
		cite: "ADR-0{nnn}", link: "doc/adr/0{nnn}-{slug}.md",
	},
	{
		list: "rfcs/README.md", header: "# Proposals\n\n", line: "* [RFC-{nnn}](rfc-{nnn}-{slug}.rst)\n",
		file: "rfcs/rfc-{nnn}-{slug}.rst", text: "RFC-{nnn}: Choice {key}\n====================\n\nWe choose <{key}>.\n",
		cite: "RFC-{nnn}", link: "rfcs/rfc-{nnn}-{slug}.rst",
	},
	{
		list: "proposals/README.md", header: "# Proposals\n\n", line: "* [SE-0{nnn}](0{nnn}-{slug}/README.md)\n",
		file: "proposals/0{nnn}-{slug}/README.md", text: "# SE-0{nnn}: Choice {key}\n\nWe choose <{key}>.\n",
		cite: "SE-0{nnn}", link: "proposals/0{nnn}-{slug}/README.md",
	},
	{
		list: "DECISIONS.md", header: "# Decisions\n", line: "\n## D-{nnn}: Choice {key}\n\nWe choose <{key}>.\n",
		cite: "D-{nnn}", link: "DECISIONS.md#d-{nnn}-choice-{key}",
	},
	{
		list: "DECISIONS.md", header: "# Decisions\n", line: "\n<a id=\"d-{nnn}\"></a>\n## D-{nnn}: Choice {key}\n\nWe choose <{key}>.\n",
		cite: "D-{nnn}", link: "DECISIONS.md#d-{nnn}",
	},
	{list: "rules.md", header: "# Rules\n\n| Id | Rule |\n|---|---|\n", line: "| BR-{nnn} | We choose <{key}>. |\n", cite: "BR-{nnn}"},
	{list: "needs.md", header: "# Needs\n\n", line: "- **NFR-{nnn}**: We choose <{key}>.\n", cite: "NFR-{nnn}"},
	{
		list: "loans.md", header: "# Loans\n\n", line: "- We choose <{key}>. (<a name=\"0012-LOAN-{nnn}\" href=\"#0012-LOAN-{nnn}\">0012-LOAN-{nnn}</a>)\n",
		cite: "0012-LOAN-{nnn}", link: "loans.md#0012-LOAN-{nnn}",
	},
}

// filler returns a function that fills in the texts of a record's kind.
func (m model) filler(key int) func(string) string {
	e := m.records[key]
	return strings.NewReplacer(
		"{n}", fmt.Sprint(e.number), "{nnn}", fmt.Sprintf("%03d", e.number), "{key}", fmt.Sprint(key), "{slug}", fmt.Sprintf("choice%d-%d", key, e.slug),
	).Replace
}

func (m model) clone() model {
	return model{maps.Clone(m.specs), maps.Clone(m.rows), maps.Clone(m.entries), maps.Clone(m.records), maps.Clone(m.notes)}
}

func keys[V any](things map[int]V) []int { return slices.Sorted(maps.Keys(things)) }

func (m model) id(key int) string {
	if r, ok := m.rows[key]; ok {
		return m.specs[r.spec].name + "." + r.name
	}
	return m.specs[key].name
}

func (m model) render() tree {
	t := tree{}
	for key, s := range m.specs {
		var b strings.Builder
		fmt.Fprintf(&b, "---\nid: %s\nkind: intent\nstatement: \"THE system SHALL be <%d>.\"\n---\n\n## Constraints\n\n", s.name, key)
		b.WriteString("| id | kind | expr | traces_to |\n|---|---|---|---|\n")
		for _, k := range keys(m.rows) {
			if r := m.rows[k]; r.spec == key {
				fmt.Fprintf(&b, "| %s | %s | <%d> v%d", r.name, [...]string{"invariant", "advisory"}[r.verdict], k, r.text)
				for _, cited := range r.cites {
					fmt.Fprintf(&b, " [[%s]]", m.id(cited))
				}
				fmt.Fprintf(&b, " | [[%s]] |\n", s.name)
			}
		}
		t["specs/"+s.name+".md"] = b.String() + m.renderNotes(key, "../")
	}
	t["guide.md"] = "# Guide\n" + m.renderNotes(0, "")
	byNumber := func(things map[int]entry) []int {
		return slices.SortedFunc(maps.Keys(things), func(a, b int) int { return things[a].number - things[b].number })
	}
	t["CHANGELOG.md"] = "# Changelog\n"
	for _, key := range slices.Backward(byNumber(m.entries)) {
		t["CHANGELOG.md"] += fmt.Sprintf("\n## #%d — Work %d\n\nDone <%d>.\n", m.entries[key].number, key, key)
	}
	for _, key := range byNumber(m.records) {
		k, fill := kinds[m.records[key].kind], m.filler(key)
		if t[k.list] == "" {
			t[k.list] = k.header
		}
		if t[k.list] += fill(k.line); k.file != "" {
			t[fill(k.file)] = fill(k.text)
		}
	}
	return t
}

func (m model) renderNotes(in int, up string) string {
	var b strings.Builder
	for slot := range slots {
		fmt.Fprintf(&b, "\n## Notes %d\n\nPart %d.\n\n- first\n", slot, slot)
		for _, key := range keys(m.notes) {
			n := m.notes[key]
			if n.in != in || n.slot != slot {
				continue
			}
			link := "[[" + m.id(n.cites) + "]]"
			if e, ok := m.entries[n.cites]; ok {
				link = fmt.Sprint("CHANGELOG #", e.number)
			} else if e, ok := m.records[n.cites]; ok && n.byPath {
				link = "[it](" + up + m.filler(n.cites)(kinds[e.kind].link) + ")"
			} else if ok {
				link = m.filler(n.cites)(kinds[e.kind].cite)
			}
			fmt.Fprintf(&b, "- Note <%d> cites %s\n", key, link)
		}
	}
	return b.String()
}

// An author edits a model. Keys come from a range of the author's own, and names
// from a small pool, so that two authors often want the same one.
type author struct {
	model
	t    *rapid.T
	next int
}

func (a *author) key() int { a.next++; return a.next }

func (a *author) pick(from []int) int { return rapid.SampledFrom(from).Draw(a.t, "thing") }

func (a *author) upTo(n int) int { return rapid.IntRange(0, n-1).Draw(a.t, "number") }

func (a *author) freeName(prefix string, taken func(string) bool) string {
	for n := a.upTo(9); ; n++ {
		if name := fmt.Sprint(prefix, n); !taken(name) {
			return name
		}
	}
}

func (a *author) specName() string {
	return a.freeName("s", func(name string) bool { return slices.Contains(slices.Collect(maps.Values(a.specs)), spec{name}) })
}

func (a *author) rowName(in int) string {
	return a.freeName("r", func(name string) bool {
		return slices.ContainsFunc(keys(a.rows), func(k int) bool { return a.rows[k].spec == in && a.rows[k].name == name })
	})
}

func (a *author) addRow(in int) { a.rows[a.key()] = row{spec: in, name: a.rowName(in)} }

func (a *author) addSpec() {
	key := a.key()
	a.specs[key] = spec{a.specName()}
	a.addRow(key)
	a.addRow(key)
}

func (a *author) takeNumber(things map[int]entry, kind int) {
	highest := 0
	for _, e := range things {
		if e.kind == kind {
			highest = max(highest, e.number)
		}
	}
	things[a.key()] = entry{kind: kind, number: highest + 1}
}

// addRecord adds one to a series that the ancestor has, and often cites it.
func (a *author) addRecord() {
	a.takeNumber(a.records, a.records[a.pick(keys(a.records))].kind)
	if added := a.next; a.upTo(2) == 0 {
		a.noteOn(added)
	}
}

func (a *author) editRow(edit func(*row)) {
	key := a.pick(keys(a.rows))
	r := a.rows[key]
	edit(&r)
	a.rows[key] = r
}

func (a *author) cite() {
	a.editRow(func(r *row) {
		r.cites = append(slices.Clone(r.cites), a.pick(slices.Concat(keys(a.rows), keys(a.specs))))
	})
}

func (a *author) note() {
	a.noteOn(a.pick([][]int{keys(a.rows), keys(a.entries), keys(a.records)}[a.upTo(3)]))
}

func (a *author) noteOn(cited int) {
	byPath := a.upTo(2) == 0 && kinds[a.records[cited].kind].link != ""
	a.notes[a.key()] = note{a.pick(append(keys(a.specs), 0)), a.upTo(slots), cited, byPath}
}

func (a *author) deleteRow() {
	gone := a.pick(keys(a.rows))
	if len(a.rows) < 3 {
		return
	}
	delete(a.rows, gone)
	maps.DeleteFunc(a.notes, func(_ int, n note) bool { return n.cites == gone })
	for key, r := range a.rows {
		r.cites = slices.DeleteFunc(slices.Clone(r.cites), func(k int) bool { return k == gone })
		a.rows[key] = r
	}
}

func (a *author) swap() {
	x, y := a.pick(keys(a.rows)), a.pick(keys(a.rows))
	if p, q := a.rows[x], a.rows[y]; p.spec == q.spec {
		p.name, q.name = q.name, p.name
		a.rows[x], a.rows[y] = p, q
	}
}

func (a *author) edit() {
	rapid.SampledFrom([]func(){
		func() { a.editRow(func(r *row) { r.text = a.key() }) },
		a.cite, a.note,
		func() { a.editRow(func(r *row) { r.name = a.rowName(r.spec) }) },
		func() { a.takeNumber(a.entries, 0) },
		a.addRecord, a.addRecord, a.addRecord,
		func() { a.addRow(a.pick(keys(a.specs))) },
		a.swap, a.cite, a.note, a.deleteRow, a.addSpec,
		func() { a.specs[a.pick(keys(a.specs))] = spec{a.specName()} },
		func() { a.editRow(func(r *row) { r.verdict = 1 - r.verdict }) },
		func() {
			key := a.pick(keys(a.records))
			a.records[key] = entry{a.records[key].kind, a.records[key].number, a.key()}
		},
	}).Draw(a.t, "edit")()
}

func drawAncestor(t *rapid.T) model {
	a := &author{t: t, model: model{map[int]spec{}, map[int]row{}, map[int]entry{}, map[int]entry{}, map[int]note{}}}
	kind := int(rapid.Uint64().Draw(t, "kind") % uint64(len(kinds))) // evenly, as a range would favour its ends
	for range 2 {
		a.addSpec()
		a.takeNumber(a.entries, 0)
		a.takeNumber(a.records, kind)
	}
	for range a.upTo(5) {
		rapid.SampledFrom([]func(){a.cite, a.note, a.addSpec}).Draw(t, "start")()
	}
	return a.model
}

func drawTip(t *rapid.T, base model, firstKey int) model {
	a := &author{t: t, model: base.clone(), next: firstKey}
	for range 1 + a.upTo(5) {
		a.edit()
	}
	// A link that gives way to another in one cell is, to any reader, a rename.
	for key, r := range a.rows {
		gone := func(cited int) bool { return a.id(cited) == "" }
		if was := base.rows[key].cites; slices.ContainsFunc(was, gone) {
			r.cites = slices.DeleteFunc(slices.Clone(was), gone)
			a.rows[key] = r
		}
	}
	// A new row under a deleted row's name is, to any reader, an edit of that row.
	for key, r := range a.rows {
		for gone, was := range base.rows {
			if _, kept := a.rows[gone]; !kept && key > firstKey && r.spec == was.spec && r.name == was.name {
				r.name = fmt.Sprint("n", key)
				a.rows[key] = r
			}
		}
	}
	return a.model
}

// renames returns what a tip's trailers would say.
func renames(base, tip model) (hints []rename.Hint) {
	for _, key := range slices.Concat(keys(base.specs), keys(base.rows)) {
		_, isRow := base.rows[key]
		if _, kept := tip.rows[key]; isRow && kept && base.rows[key].name != tip.rows[key].name || !isRow && base.id(key) != tip.id(key) {
			hints = append(hints, rename.Hint{From: base.id(key), To: tip.id(key), Evidence: rename.ByTrailer})
		}
	}
	return hints
}
