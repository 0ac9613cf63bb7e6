package format

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	aherr "ah/errors"
	"ah/internal/feature/check/advice"
	"ah/internal/report"
	"ah/internal/report/phrase"
	"ah/merge"
	"ah/merge/overlap"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string

	pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageSource)) })
)

const (
	// maxEntries is the length at which a list of the page is cut.
	maxEntries  = 500
	maxTitle    = 200 // bytes
	sourceWidth = 280 // characters, which is about two lines
)

// A page is what page.html shows.
type page struct {
	Policy string
	Style  template.CSS
	Script template.JS

	Verdict, Tone          string
	Happened               []string
	ToDo                   advice.Action
	Clashes                []clash
	Ours, Theirs           string
	Version, Commits       string
	Notes, Warnings        []string
	Steps                  []aherr.Step
	Picture                *picture
	Cards                  []card
	Sections, Sides        []section
	Patches, FoldedPatches [][]diffLine
	MorePatches            int
}

// A clash shows the entry that keeps a number beside the one that gives it up.
type clash struct{ Holder, Entry *record }

type record struct {
	Class, Side, Outcome     string
	Number, NewNumber, Title string
	Place                    string
}

func newClash(names phrase.Names, c merge.Clash) clash {
	describe := func(e merge.Entry, s overlap.Side, outcome string) *record {
		return &record{Class: s.String(), Side: plain(names.Of(s)), Outcome: outcome, Number: e.Number, Title: clip(plain(e.Title), maxTitle), Place: plain(place(e.Location))}
	}
	out := clash{Entry: describe(c.Entry, c.Side, "is renumbered, with "+phrase.Count(c.Citations, "citation"))}
	if out.Entry.NewNumber = c.NewNumber; c.Holder != nil {
		out.Holder = describe(*c.Holder, c.Side.Other(), "keeps its number")
	}
	return out
}

type section struct {
	Title, Class string
	Count, More  int
	Open, Folded []entry
	// HasPicture marks the overlaps, whose list comes after their picture.
	HasPicture bool
}

type entry struct {
	Link                         link
	Level, Badge, Place, Message string
	Details                      []string
	Source                       []run
	Diff                         []diffLine
}

// A link is an id or a record's name, which can be clicked if the picture holds it.
type link struct {
	ID    string
	Key   int
	Drawn bool
}

type diffLine struct{ Class, Text string }

// HTML renders the report as one page that loads nothing.
func HTML(r *Report, opts Options) ([]byte, error) {
	// A browser hashes these after it has dropped the carriage returns that a
	// checkout on Windows may add.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	p := &page{
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", hashSource(style), hashSource(script)),
		Style:  template.CSS(style), Script: template.JS(script),
		Verdict: r.verdict, Tone: r.tone(), Happened: plainAll(r.happened()), Version: opts.Version,
		ToDo:  advice.Action{Text: plain(r.toDo.Text), Command: report.Escape(r.toDo.Command)},
		Notes: plainAll(r.notes), Warnings: plainAll(first(r.warnings, maxEntries)),
	}
	for _, step := range first(r.steps, maxEntries) {
		p.Steps = append(p.Steps, aherr.Step{Command: report.Escape(step.Command), Description: plain(step.Description)})
	}
	if r.merge != nil {
		p.addMerge(r)
	}
	for _, items := range r.sections() {
		s := newSection(items[0].section, len(items), func(i int) entry { return p.entry(items[i]) })
		s.HasPicture = s.Title == sectionOverlaps
		p.Sections = append(p.Sections, s)
	}
	var b bytes.Buffer
	err := pageTemplate().Execute(&b, p)
	return b.Bytes(), err
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (p *page) addMerge(r *Report) {
	res := r.merge.Report
	p.Ours, p.Theirs, p.Commits = plain(res.Names.Ours), plain(res.Names.Theirs), plain(r.commits())
	for _, c := range first(res.Clashes, maxOpen) {
		p.Clashes = append(p.Clashes, newClash(res.Names, c))
	}
	if len(res.Overlaps) > 0 {
		p.Picture = draw(res, r.merge.Merge.Target)
		p.Cards = p.cards(r)
	}
	diffs, more := patches(res, maxEntries)
	for _, diff := range diffs {
		lines := diffLines(diff)
		lines[0].Class, lines[1].Class = "meta", "meta"
		p.Patches = append(p.Patches, lines)
	}
	open := first(p.Patches, maxOpen)
	p.Patches, p.FoldedPatches, p.MorePatches = open, p.Patches[len(open):], more
	if len(res.Overlaps) == 0 {
		return
	}
	for _, s := range overlap.Sides {
		changes := changesOf(res, s)
		side := newSection(plain(res.Names.Of(s)), len(changes), func(i int) entry {
			c := changes[i]
			e := entry{Link: p.link(c.ID), Level: s.String(), Badge: string(c.Action), Place: plain(place(changedAt(c))), Diff: diffLines(changeDiff(res, c))}
			if c.To != "" {
				e.Message = plain(phrase.Change(res.Names, c))
			}
			return e
		})
		side.Class = s.String()
		p.Sides = append(p.Sides, side)
	}
}

func newSection(title string, count int, entryAt func(int) entry) section {
	entries := make([]entry, min(count, maxEntries))
	for i := range entries {
		entries[i] = entryAt(i)
	}
	open := first(entries, maxOpen)
	return section{Title: title, Count: count, More: count - len(entries), Open: open, Folded: entries[len(open):]}
}

func (p *page) entry(it item) entry {
	e := entry{Link: p.link(it.id), Level: it.level.String(), Badge: it.title, Place: plain(place(it.at)), Message: plain(it.message)}
	if it.level == levelError && (it.section == sectionOverlaps || it.section == sectionRepairs) {
		e.Level = "wait" // nothing is broken yet
	}
	for _, note := range first(it.related, maxDetails) {
		e.Details = append(e.Details, plain(note.Message+" ("+place(note.Location)+")"))
	}
	e.Details = append(e.Details, plainAll(it.details)...)
	if it.section != sectionOverlaps && it.at.Source != "" {
		before, mark, after := report.Excerpt(it.at, sourceWidth)
		e.Source = []run{{Text: before}, {Text: mark, New: mark != ""}, {Text: after}}
	}
	return e
}

func (p *page) link(id string) link {
	if p.Picture != nil && p.Picture.byID[id] != nil {
		return link{p.Picture.byID[id].Name, p.Picture.byID[id].Key, true}
	}
	return link{ID: plain(id)}
}

func diffLines(diff string) (lines []diffLine) {
	for line := range strings.Lines(plainBlock(diff, 4*maxLine)) {
		class := map[byte]string{'+': "add", '-': "del", '@': "meta"}[line[0]]
		lines = append(lines, diffLine{class, strings.TrimSuffix(line, "\n")})
	}
	return lines
}

func plainAll(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = plain(text)
	}
	return out
}
