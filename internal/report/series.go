package report

import (
	"fmt"
	"io"

	"ah/internal/feature/specs"
)

// Series is the outcome of `ah series`. With asConfig, the config that declares the
// series replaces its text.
func Series(tree *specs.Tree, asConfig bool) Outcome {
	all := tree.Series()
	o := Outcome{Data: map[string]any{"series": all}, Warnings: tree.Warnings, Text: func(p *Printer) {
		for _, s := range all {
			origin := "detected"
			if s.Declared {
				origin = "declared"
			}
			entries := fmt.Sprintf("%d entries", s.Entries)
			if s.Entries == 1 {
				entries = "1 entry"
			}
			p.Linef("%s  %s  %s, up to %s  %s", Strong(s.Name), tree.FromHere(s.Where), entries, s.Last, Faint(origin+", on_clash: "+string(s.OnClash)))
		}
		p.Linef("%d series", len(all))
	}}
	if asConfig {
		o.Document = func(w io.Writer) error {
			_, err := io.WriteString(w, tree.SeriesConfig())
			return err
		}
	}
	return o
}
