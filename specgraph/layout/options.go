package layout

import (
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/format"
	"ah/internal/format/registry"
	"ah/specgraph/numbered"
)

// Options are the settings that bear on a layout. The zero value detects everything.
type Options struct {
	// Specs are the folders or globs of the specs that say so in their frontmatter.
	// Without any, they are the usual folders if one exists, or else the whole tree.
	Specs []string
	// MoreSpecs are added to those, whichever they are.
	MoreSpecs []string
	// Target is the index, among the trees, of the one that is merged into. Its
	// numbers show where a detected series starts again.
	Target int
	// Exclude are folders or globs that are never read.
	Exclude []string
	// Dialects are the only ones to look for. Without any, all are.
	Dialects []string
	// Sequences are added to the built-in ones.
	Sequences []numbered.Sequence
	// Series are declared, and replace whatever is detected in their files.
	Series []Series
}

// Validate returns an error that names the cause and the fix if a setting is wrong.
func (o Options) Validate() error {
	_, err := newLayout(o)
	return err
}

func newLayout(opts Options) (l *Layout, err error) {
	for _, name := range opts.Dialects {
		if known := registry.Names(); !slices.Contains(known, name) {
			return nil, aherr.New(aherr.BadConfig, "dialects: unknown dialect %q; use %s, or leave the setting out to detect them", name, strings.Join(known, ", "))
		}
	}
	for _, s := range opts.Series {
		if err := s.Validate(); err != nil {
			return nil, aherr.New(aherr.BadConfig, "series: %w", err)
		}
	}
	l, settings := &Layout{}, registry.Settings{Sequences: opts.Sequences}
	if settings.Specs, err = format.Compile("specs", opts.Specs); err != nil {
		return nil, err
	}
	if settings.MoreSpecs, err = format.Compile("specs", opts.MoreSpecs); err != nil {
		return nil, err
	}
	if l.formats.exclude, err = format.Compile("exclude", opts.Exclude); err != nil {
		return nil, err
	}
	l.formats.all, err = registry.Formats(settings)
	l.formats.on = slices.DeleteFunc(slices.Clone(l.formats.all), func(f format.Format) bool {
		return f.Name != "" && len(opts.Dialects) > 0 && !slices.Contains(opts.Dialects, f.Name)
	})
	return l, err
}
