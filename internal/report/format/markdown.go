package format

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"strings"

	aherr "ah/errors"
	"ah/internal/report"
	"ah/internal/report/phrase"
	"ah/merge/overlap"
)

const (
	// maxMarkdown, in bytes, leaves room for a bot's own words in a comment, which
	// may have 65,536 characters. A job summary may have 1 MiB.
	maxMarkdown = 60000
	maxListed   = 64
	// maxOpen is how many entries of a list show before the rest is folded away.
	maxOpen = 8
)

// Markdown renders the report for a pull request comment or a job summary. Its
// lists are cut until the whole fits, so that no fence or sentence is left open.
func Markdown(r *Report, opts Options) ([]byte, error) {
	for limit := maxListed; ; limit /= 2 {
		m := &markdown{Report: r, opts: opts, limit: limit}
		m.document()
		if m.out.Len() <= maxMarkdown || limit == 0 {
			return m.out.Bytes(), nil
		}
	}
}

type markdown struct {
	*Report
	opts  Options
	out   bytes.Buffer
	limit int // entries of each list
}

// block writes a paragraph or the like. The arguments must be escaped already.
func (m *markdown) block(format string, args ...any) {
	if text := m.out.Bytes(); len(text) > 0 && !bytes.HasSuffix(text, []byte("\n\n")) { // a list ends here
		m.out.WriteByte('\n')
	}
	fmt.Fprintf(&m.out, format+"\n\n", args...)
}

func (m *markdown) document() {
	m.head()
	m.next()
	m.patchBlock()
	for _, note := range m.notes {
		m.block("> %s", settingName().ReplaceAllString(prose(note), "`$1`"))
	}
	m.list(len(m.warnings), func(i int) { m.block("**Warning:** %s", prose(m.warnings[i])) })
	for _, items := range m.sections() {
		m.block("### %s (%d)", items[0].section, len(items))
		if items[0].section == sectionOverlaps {
			m.picture()
		}
		m.list(len(items), func(i int) { m.item(items[i]) })
	}
	m.changes()
	if m.merge != nil {
		m.block("<sub>%s</sub>", prose(m.commits()))
	}
}

func (m *markdown) head() {
	title := map[string]string{"pass": "✅", "wait": "✋", "fail": "❌"}[m.tone()] + " ah: " + code(m.verdict)
	if m.merge != nil {
		title += ", " + code(m.merge.Names.Theirs) + " into " + code(m.merge.Names.Ours)
	}
	m.block("## %s", title)
	for _, line := range m.happened() {
		m.block("%s", prose(line))
	}
}

// list writes as many of n entries as the limit allows, and counts the rest.
func (m *markdown) list(n int, entry func(int)) {
	shown := min(n, m.limit)
	for i := range shown {
		if i == maxOpen {
			m.block("<details><summary>%d more</summary>", shown-maxOpen)
		}
		entry(i)
	}
	if shown > maxOpen {
		m.block("</details>")
	}
	m.more(n - shown)
}

func (m *markdown) more(n int) {
	if n > 0 {
		m.block("… and %d more, which `--json` lists.", n)
	}
}

func (m *markdown) item(it item) {
	head := "- "
	if it.id != "" {
		head += "**" + code(it.id) + "** "
	}
	switch {
	case it.section == sectionRepairs: // its message starts with the kind of repair
		head += code(place(it.at))
	case it.at.Path != "":
		head += prose(it.title) + " at " + code(place(it.at))
	default:
		head += prose(it.title)
	}
	lines := []string{head + ": " + prose(it.message)}
	for _, note := range first(it.related, maxDetails) {
		lines = append(lines, prose(note.Message)+" ("+code(place(note.Location))+")")
	}
	for _, detail := range it.details {
		lines = append(lines, prose(detail))
	}
	m.out.WriteString(strings.Join(lines, "\n  - ") + "\n")
}

func (m *markdown) picture() {
	if m.limit == 0 {
		return
	}
	chart, drawn := flowchart(m.merge.Report)
	m.block("%s", fence("mermaid", chart))
	caption := "An arrow points at what an id depends on. Both branches' changes affect the ids with a heavy border."
	if total := len(m.merge.Overlaps); drawn < total {
		caption += fmt.Sprintf(" It shows %d of the %d.", drawn, total)
	}
	m.block("<sub>%s</sub>", caption)
}

func (m *markdown) changes() {
	if m.merge == nil {
		return
	}
	for _, s := range overlap.Sides {
		changes := changesOf(m.merge.Report, s)
		if len(changes) == 0 {
			continue
		}
		m.block("### What %s changed there (%d)", code(m.merge.Names.Of(s)), len(changes))
		m.list(len(changes), func(i int) {
			c := changes[i]
			m.block("%s (%s)", prose(phrase.Change(m.merge.Names, c)), code(place(changedAt(c))))
			if diff := changeDiff(m.merge.Report, c); diff != "" { // an id can change with its file's name alone
				m.block("%s", fence("diff", plainBlock(diff, 2*maxLine)))
			}
		})
	}
}

// next says what to do, and how to get the program that does it.
func (m *markdown) next() {
	if len(m.steps) == 0 {
		return
	}
	m.block("**%s**", prose(cmp.Or(m.toDo.Text, "Next:")))
	m.script(m.steps)
	if m.merge == nil {
		return
	}
	releases := "its repository's releases"
	if home, err := url.Parse(m.opts.Home); err == nil && home.Scheme == "https" && strings.Trim(home.Path, "/") != "" {
		home = &url.URL{Scheme: home.Scheme, Host: home.Host, Path: strings.TrimSuffix(home.Path, ".git")} // without any token
		releases = "[its releases](<" + home.JoinPath("releases").String() + ">)"
	}
	m.block("To get `ah`, download it from %s, or run `go install ./cmd/...` in a clone of its source. This check ran version %s.", releases, code(m.opts.Version))
}

// script never shortens a command, since that would change its meaning.
func (m *markdown) script(steps []aherr.Step) {
	var lines []string
	for _, step := range first(steps, max(m.limit, 6)) {
		command := report.Escape(step.Command)
		if len(command) > maxLine {
			command = "# The command is too long to show here; --json has it."
		}
		lines = append(lines, "# "+plain(step.Description), command)
	}
	m.block("%s", fence("sh", strings.Join(lines, "\n")))
	m.more(len(steps) - len(lines)/2)
}
