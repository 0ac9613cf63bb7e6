package hooks

import (
	"io/fs"
	"os"
	"regexp"
	"strings"

	"ah/internal/infra/disk"
)

// isLefthookScript recognises a hook that lefthook generated. Every `lefthook
// install` writes it again, so a block in it does not last.
func isLefthookScript(text string) bool { return strings.Contains(text, "call_lefthook") }

// lefthookRuns reports whether lefthook's own config runs ah for a hook, as
// gate/lefthook.yml does.
func (p *Plan) lefthookRuns(h hook) bool {
	call := regexp.MustCompile(`(?m)^[^#\n]*\bmerge hook ` + h.name + `\b`)
	root := os.DirFS(p.repo.Root())
	for _, pattern := range []string{"lefthook*.*", ".lefthook*.*", ".config/lefthook*.*"} {
		names, _ := fs.Glob(root, pattern) // the patterns are valid
		for _, name := range names {
			if config, err := disk.ReadFile(p.repo.Root(), name); err == nil && call.Match(config) {
				return true
			}
		}
	}
	return false
}
