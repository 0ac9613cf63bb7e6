package format

import (
	"encoding/base64"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/apply"
	"ah/internal/report"
)

// maxPatch, in bytes, leaves half of a summary to the rest of the report.
const maxPatch = maxMarkdown / 2

// AddPatch makes the Markdown summary hold the repair as a patch.
func (r *Report) AddPatch(patch *apply.Patch) { r.patch = patch }

// patchBlock writes the patch whole or not at all, since a part would be a wrong repair.
func (m *markdown) patchBlock() {
	if m.patch == nil {
		return
	}
	file, language, text, steps := m.patch.File, "diff", m.patch.Text, m.patch.Steps
	if !survivesCopying(text) {
		file, language, text = file+".base64", "text", base64Lines(text)
		steps = slices.Insert(slices.Clone(steps), 1, aherr.Step{
			Command:     "base64 --decode <" + file + " >" + m.patch.File + " && rm " + file,
			Description: "decode the patch, which has characters that a web page would change",
		})
	}
	var lines []string
	for _, step := range steps {
		lines = append(lines, "# "+plain(step.Description), report.Escape(step.Command))
	}
	// The text keeps its last line feed, as copying a block drops one.
	script, patch := fence("sh", strings.Join(lines, "\n")), fence(language, text)
	if len(script)+len(patch) > maxPatch || m.limit == 0 {
		m.block("The repair is too large to show as a patch.")
		return
	}
	m.block("<details><summary>Or repair it with git alone</summary>")
	m.block("Save this as %s in the top folder of your clone:", code(file))
	m.block("%s", patch)
	m.block("Then run this on your branch, which must be at %s:", code(m.merge.Merge.IncomingTip().Commit))
	m.block("%s", script)
	m.block("</details>")
}

// survivesCopying reports whether a code block shows text as it is, and gives the same
// bytes back. It does not for carriage returns, other control characters or bad UTF-8.
func survivesCopying(text string) bool {
	text = strings.ReplaceAll(text, "\n", "")
	return report.Escape(text) == text && !strings.ContainsAny(text, "\u00a0\ufeff")
}

func base64Lines(text string) string {
	const width = 76
	var b strings.Builder
	for line := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString([]byte(text))), width) {
		b.Write(line)
		b.WriteByte('\n')
	}
	return b.String()
}
