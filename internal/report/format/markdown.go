package format

import (
	"bytes"
	"fmt"
	"strings"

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
func Markdown(r *Report, _ Options) ([]byte, error) {
	for limit := maxListed; ; limit /= 2 {
		m := &markdown{Report: r, limit: limit}
		m.document()
		if m.out.Len() <= maxMarkdown || limit == 0 {
			return m.out.Bytes(), nil
		}
	}
}

type markdown struct {
	*Report
	out   bytes.Buffer
	limit int // entries of each list
}

// block writes a paragraph or the like. The arguments must be escaped already.
func (m *markdown) block(format string, args ...any) { fmt.Fprintf(&m.out, format+"\n\n", args...) }

func (m *markdown) document() {
	m.head()
	m.picture()
	for _, items := range m.sections() {
		m.block("### %s (%d)", items[0].section, len(items))
		m.list(len(items), func(i int) { m.item(items[i]) })
		if items[0].section == sectionRepairs {
			m.patches()
		}
	}
	m.changes()
	m.next()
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
	m.block("%s", prose(m.summary))
	for _, note := range m.notes {
		m.block("> %s", settingName().ReplaceAllString(prose(note), "`$1`"))
	}
	m.list(len(m.warnings), func(i int) { m.block("**Warning:** %s", prose(m.warnings[i])) })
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
	head += prose(it.title)
	if it.section != sectionOverlaps && it.section != sectionRepairs {
		head += " (" + it.level.String() + ")"
	}
	if it.at.Path != "" {
		head += " at " + code(place(it.at))
	}
	lines := []string{head + ": " + prose(it.message)}
	for _, note := range first(it.related, maxDetails) {
		lines = append(lines, prose(note.Message)+" ("+code(place(note.Location))+")")
	}
	for _, detail := range it.details {
		lines = append(lines, prose(detail))
	}
	m.block("%s", strings.Join(lines, "\n  - "))
}

func (m *markdown) picture() {
	if m.merge == nil || len(m.merge.Overlaps) == 0 || m.limit == 0 {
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

func (m *markdown) patches() {
	list, more := patches(m.merge.Report, m.limit)
	m.list(len(list), func(i int) { m.block("%s", fence("diff", plainBlock(list[i], 2*maxLine))) })
	m.more(more)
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
		m.block("### Changes on %s (%d)", code(m.merge.Names.Of(s)), len(changes))
		m.list(len(changes), func(i int) {
			c := changes[i]
			m.block("%s (%s)", prose(phrase.Change(m.merge.Names, c)), code(place(changedAt(c))))
			if diff := changeDiff(m.merge.Report, c); diff != "" { // an id can change with its file's name alone
				m.block("%s", fence("diff", plainBlock(diff, 2*maxLine)))
			}
		})
	}
}

// next never shortens a command, since that would change its meaning.
func (m *markdown) next() {
	if len(m.steps) == 0 {
		return
	}
	m.block("### Next")
	var script []string
	for _, step := range first(m.steps, max(m.limit, 6)) {
		command := report.Escape(step.Command)
		if len(command) > maxLine {
			command = "# The command is too long to show here; --json has it."
		}
		script = append(script, "# "+plain(step.Description), command)
	}
	m.block("%s", fence("sh", strings.Join(script, "\n")))
	m.more(len(m.steps) - len(script)/2)
}
