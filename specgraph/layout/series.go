package layout

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ah/internal/format"
	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/detect"
	"ah/specgraph/internal/entries"
)

// A Series describes numbered entries that are files, folders or lines.
type Series = series.Series

// addSeries gives the engine the declared series and those of the built-in
// formats, and makes it the last of the formats.
func (l *Layout) addSeries(declared []Series, trees []fs.FS) error {
	all := slices.Clone(declared)
	for _, f := range l.formats.on {
		all = append(all, f.Series()...)
	}
	l.formats.on = append(l.formats.on, format.Format{Policy: entries.Policy, Reader: &l.series})
	return l.series.Add(all, trees)
}

// findSeries adds the series that are known, and then those that the trees show.
// A config that lists its dialects has turned the search off.
func (d *detector) findSeries(opts Options, trees []fs.FS) error {
	if err := d.addSeries(opts.Series, trees); err != nil || len(opts.Dialects) > 0 || len(trees) == 0 {
		return err
	}
	search := series.Search{Trees: trees, Target: opts.Target, Near: d.near, Skips: d.skips, Claimed: d.isClaimed, Dialect: d.dialectOf}
	for _, f := range d.formats.on {
		if f.Prefix != "" && len(f.Folders()) > 0 {
			search.Cites = append(search.Cites, f.Prefix+"-{n}", f.Prefix+" {n}")
		}
	}
	for _, s := range d.series.Series() {
		search.Cites = append(search.Cites, s.Cite...)
	}
	for _, s := range opts.Sequences {
		search.Cites = append(search.Cites, s.Cite...)
	}
	found, err := detect.Series(search)
	if err != nil {
		return err
	}
	return d.series.Add(found, trees)
}

// skips reports whether a path is excluded, vendored, generated or test data. A branch's
// attributes count only in folders that it adds, so that it cannot hide a series.
func (d *detector) skips(file string) bool {
	if d.ignores(file) || slices.ContainsFunc(strings.Split(file, "/"), d.isForeign) {
		return true
	}
	if citation.OwnerOf(file, "", d.attributes) == citation.Team {
		return false
	}
	if citation.OwnerOf(file, "", []citation.Attributes{d.inTarget}) != citation.Team {
		return true
	}
	_, err := fs.Stat(d.target, path.Dir(file))
	return errors.Is(err, fs.ErrNotExist)
}

// isClaimed reports whether a built-in format or a declared series has a path for an entry.
func (d *detector) isClaimed(file string) bool {
	if d.formats.Is(format.InEntry, file) || d.series.Holds(file) {
		return true
	}
	return slices.ContainsFunc(d.formats.on, func(f format.Format) bool {
		return f.Claim(&d.formats, file) == format.ByName || f.Loads(path.Dir(file), path.Base(file))
	})
}

// dialectOf returns the name of the format that a file's path alone gives it to, or "".
func (d *detector) dialectOf(file string) (name string) {
	strongest := format.Partial
	for _, f := range d.formats.on {
		if claim := f.Claim(&d.formats, file); claim > strongest && claim != format.ByContent {
			name, strongest = f.Name, claim
		}
	}
	return name
}

// Sequences lists the numbered entries of a graph that the layout has read, by sequence.
func (l *Layout) Sequences(g *specgraph.Graph) []series.Sequence {
	all := series.List(g)
	for i, sequence := range all {
		if s, ok := l.series.Of(sequence.Entries[0]); ok {
			all[i].Series = s
		}
	}
	return all
}

// Unmatched returns a warning for each pattern of a declared series that matches
// nothing in any of the graphs.
func (l *Layout) Unmatched(graphs ...*specgraph.Graph) []string { return l.series.Unmatched(graphs) }

// ReadsLines reports whether a file's lines may be the entries of a declared or detected series.
func (l *Layout) ReadsLines(file string) bool { return l.series.ReadsLines(file) }
