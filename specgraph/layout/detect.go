package layout

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"ah/internal/format"
	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
)

// Detect returns one layout for all the trees.
//
// If near is nil it searches the whole of each. Otherwise near is the paths that
// differ between them, and it looks only at the usual folders and those above
// these paths, and beside those that may share their numbers: any other folder that no
// side touched cannot matter to a merge.
func Detect(opts Options, trees []fs.FS, near []string) (*Layout, error) {
	l, err := newLayout(opts)
	if err != nil {
		return nil, err
	}
	d := detector{Layout: l, near: near, searchHidden: len(opts.Sequences) > 0}
	if near != nil {
		d.narrow()
	}
	for i, tree := range trees {
		d.tree = tree
		if err := d.search(); err != nil {
			return nil, fmt.Errorf("look for specs: %w", err)
		}
		if i == opts.Target {
			d.target, d.inTarget = tree, d.inTree
		}
		d.keepAttributes()
	}
	if err := d.each(func(f format.Format) error { return f.Finish(targetFirst(trees, opts.Target)) }); err != nil {
		return nil, fmt.Errorf("look for specs: %w", err)
	}
	if err := d.findSeries(opts, trees); err != nil {
		return nil, fmt.Errorf("look for series: %w", err)
	}
	return l.finish(), nil
}

func targetFirst(trees []fs.FS, target int) []fs.FS {
	if target >= len(trees) {
		return trees
	}
	return slices.Concat(trees[target:target+1], trees[:target], trees[target+1:])
}

// ForFile returns the layout that one path suggests, for a caller that has no
// tree. Unless the options say where specs are, any Markdown file may be one.
func ForFile(opts Options, file string) (*Layout, error) {
	l, err := newLayout(opts)
	if err != nil {
		return nil, err
	}
	if fs.ValidPath(file) {
		for _, f := range l.formats.on {
			f.Guess(&l.formats, file)
		}
	}
	if err := l.addSeries(opts.Series, nil); err != nil {
		return nil, err
	}
	return l.finish(), nil
}

// A detector adds what it finds in one tree at a time to a layout.
type detector struct {
	*Layout
	tree, target fs.FS
	inTarget     citation.Attributes
	near         []string
	inTree       citation.Attributes
	wanted       map[string]bool // the folders to visit; nil for all
	touched      map[string]bool // those of them that are above a near path
	searchHidden bool            // the config names files, which may be in hidden folders
}

// each calls do for the formats that are on, until it fails.
func (d *detector) each(do func(format.Format) error) error {
	for _, f := range d.formats.on {
		if err := do(f); err != nil {
			return err
		}
	}
	return nil
}

// narrow limits the search to the usual folders and those above the near paths.
func (d *detector) narrow() {
	d.wanted = map[string]bool{".": true, "/": true}
	for _, file := range d.near {
		d.want(path.Dir(file))
	}
	d.touched = maps.Clone(d.wanted)
	for _, f := range d.formats.all {
		for _, dir := range f.Usual {
			d.want(dir)
		}
	}
}

// wantNearby adds the usual folders that may be below a subfolder of one above a near path.
func (d *detector) wantNearby(above, subfolder string) {
	for _, f := range d.formats.all {
		for _, dir := range f.UsualNearby {
			if rest, ok := strings.CutPrefix(dir, subfolder); ok && (rest == "" || rest[0] == '/') {
				d.want(path.Join(above, dir))
			}
		}
	}
}

func (d *detector) want(dir string) {
	for ; !d.wanted[dir]; dir = path.Dir(dir) {
		d.wanted[dir] = true
	}
}

func (d *detector) search() error {
	if err := d.visit(".", false); err != nil {
		return err
	}
	if err := d.probeBesideTopics(); err != nil {
		return err
	}
	// A folder is judged by a sample, which may have missed the files that differ.
	for _, file := range d.near {
		if d.ignores(file) || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), d.isForeign) {
			continue
		}
		if err := d.each(func(f format.Format) error { return f.ProbeFile(&d.formats, d.tree, file) }); err != nil {
			return err
		}
	}
	return nil
}

// probeBesideTopics widens a narrow search to the folders beside each one whose
// numbers they may share, as a number that is taken there matters to the merge.
func (d *detector) probeBesideTopics() error {
	return d.each(func(f format.Format) error {
		parents := map[string]bool{}
		for dir := range d.wanted {
			if dir != "." && f.Is(format.Topic, dir) {
				parents[path.Dir(dir)] = true
			}
		}
		for _, parent := range slices.Sorted(maps.Keys(parents)) {
			if err := d.probeSubfolders(f, parent); err != nil {
				return err
			}
		}
		return nil
	})
}

// probeSubfolders shows a format those folders in parent that the search has not visited.
func (d *detector) probeSubfolders(f format.Format, parent string) error {
	if info, err := fs.Lstat(d.tree, parent); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // only another tree has the folder
	}
	siblings, err := fs.ReadDir(d.tree, parent)
	if err != nil {
		return err
	}
	for _, e := range siblings {
		dir := path.Join(parent, e.Name())
		if !e.IsDir() || d.wanted[dir] || d.isForeign(e.Name()) || d.ignores(dir) {
			continue
		}
		listed, err := fs.ReadDir(d.tree, dir)
		if err == nil {
			err = f.Probe(&d.formats, d.tree, dir, listed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isForeign reports whether a folder holds others' files or test data, whose
// specs are not the repository's own.
func (d *detector) isForeign(name string) bool {
	return format.IsSkipped(name) && !prose.IsOneOf(name, ".github", ".docs", ".specs") && !d.formats.Is(format.OwnFolder, name) ||
		prose.IsOneOf(name, "vendor", "third_party", "testdata", "fixtures", "__fixtures__")
}

func (d *detector) visit(dir string, foreign bool) error {
	entries, err := fs.ReadDir(d.tree, dir)
	if err == nil {
		err = d.readAttributes(dir, entries)
	}
	if err == nil && !foreign {
		err = d.each(func(f format.Format) error { return f.Probe(&d.formats, d.tree, dir, entries) })
	}
	if err != nil {
		return err
	}
	for _, e := range entries {
		name := e.Name()
		if e.Type().IsRegular() && slices.ContainsFunc(d.formats.on, func(f format.Format) bool { return f.Loads(dir, name) }) {
			d.extras = append(d.extras, path.Join(dir, name))
		}
		if !e.IsDir() {
			continue
		}
		if d.touched[dir] {
			d.wantNearby(dir, name)
		}
		if sub := path.Join(dir, name); d.visits(sub, name) {
			if err := d.visit(sub, foreign || d.isForeign(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// visits reports whether the search goes into a folder.
func (d *detector) visits(dir, name string) bool {
	wanted := d.wanted[dir]
	if d.wanted == nil {
		wanted = d.searchHidden || !format.IsSkipped(name) || !d.isForeign(name)
	}
	return wanted && name != ".git" && name != "node_modules" && !d.ignores(dir)
}
