// Package registry lists the formats. To add one, add it to [Formats].
package registry

import (
	"slices"

	"ah/internal/format"
	"ah/specgraph/adr"
	"ah/specgraph/numbered"
	"ah/specgraph/openspec"
	"ah/specgraph/speckit"
	"ah/specgraph/specodelic"
)

// A Sequence is a run of numbered headings that the config declares.
type Sequence = numbered.Sequence

// Settings are the parts of the config that formats are built from.
type Settings struct {
	Specs, MoreSpecs []format.Pattern
	Sequences        []Sequence
}

// Formats returns new values of all the formats, which have found nothing yet.
// It is a variable so that a test can add one.
var Formats = func(s Settings) ([]format.Format, error) {
	headings, err := numbered.Format(s.Sequences)
	return []format.Format{specodelic.Format(s.Specs, s.MoreSpecs), adr.Format(), speckit.Format(), openspec.Format(), headings}, err
}

// Collect returns what get gives for each format that needs no settings, less empty strings.
func Collect(get func(format.Format) []string) (all []string) {
	formats, _ := Formats(Settings{}) // only a setting can be wrong
	for _, f := range formats {
		all = append(all, get(f)...)
	}
	return slices.DeleteFunc(all, func(s string) bool { return s == "" })
}

// Names returns the values that the dialects setting takes.
func Names() []string { return Collect(func(f format.Format) []string { return []string{f.Name} }) }
