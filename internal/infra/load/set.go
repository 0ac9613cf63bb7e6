package load

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// A Set is some trees that are read alike, so that their graphs can be compared.
// Each graph holds the tree's specs, and every other file that differs among the
// trees. All derive from the first tree's, at the cost of what differs.
type Set struct {
	Layout *layout.Layout

	store    *Store
	anchor   git.OID
	near     []string // the paths that count as differing, sorted
	nonSpecs map[string]bool
	allFiles bool // every other file counts as one of nonSpecs
	first    func() (*specgraph.Graph, error)

	mu        sync.Mutex
	graphs    map[git.OID]*specgraph.Graph
	consulted treeGraph // the last one of [Set.Other]
	warnings  map[string]bool
}

// Set finds the layout of the trees. The paths in also count as differing.
func (s *Store) Set(opts layout.Options, trees []git.OID, also ...string) (*Set, error) {
	near := map[string]bool{}
	for _, path := range also {
		near[path] = true
	}
	for _, tree := range trees[1:] {
		diff, err := s.repo.Diff(s.ctx, trees[0], tree)
		if err != nil {
			return nil, err
		}
		for _, d := range diff {
			near[d.Path] = true
		}
	}
	return s.newSet(opts, trees, near, append([]string{}, slices.Sorted(maps.Keys(near))...))
}

// Whole returns the set of one tree, every folder of which is searched for specs.
func (s *Store) Whole(opts layout.Options, tree git.OID) (*Set, error) {
	return s.newSet(opts, []git.OID{tree}, nil, nil)
}

func (s *Store) newSet(opts layout.Options, trees []git.OID, nonSpecs map[string]bool, near []string) (*Set, error) {
	var distinct []git.OID
	var systems []fs.FS
	for _, tree := range trees {
		if !slices.Contains(distinct, tree) {
			distinct, systems = append(distinct, tree), append(systems, s.treeFS(tree))
		}
	}
	opts.Target = slices.Index(distinct, trees[opts.Target])
	l, err := layout.Detect(opts, systems, near)
	if err != nil {
		return nil, err
	}
	set := s.setOf(l, trees[0], nonSpecs)
	set.near = near
	return set, nil
}

// CountsAsDiffering reports whether it would change nothing to give [Store.Set] these paths too.
func (t *Set) CountsAsDiffering(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		_, known := slices.BinarySearch(t.near, path)
		return !known
	})
}

// WithLayout returns the set of one tree, read by a layout that was found elsewhere.
func (s *Store) WithLayout(l *layout.Layout, tree git.OID) *Set { return s.setOf(l, tree, nil) }

// AllFiles is WithLayout for graphs that hold every file that is not ignored. A
// non-spec file is opened only when it is needed.
func (s *Store) AllFiles(l *layout.Layout, tree git.OID) *Set {
	set := s.WithLayout(l, tree)
	set.allFiles = true
	return set
}

func (s *Store) setOf(l *layout.Layout, anchor git.OID, nonSpecs map[string]bool) *Set {
	set := &Set{Layout: l, store: s, anchor: anchor, nonSpecs: nonSpecs, graphs: map[git.OID]*specgraph.Graph{}, warnings: map[string]bool{}}
	set.first = sync.OnceValues(set.loadAnchor)
	return set
}

// TouchesSpecs reports whether any file that differs among the trees is a spec,
// holds numbered entries, or is a page with links. It parses none.
func (t *Set) TouchesSpecs() bool {
	for path := range t.nonSpecs {
		if class := t.Layout.Class(path); class == layout.Spec || class == layout.Guest && specgraph.IsPage(path) {
			return true
		}
	}
	return false
}

// Graph returns the graph of a tree, which need not be one of the set's own.
func (t *Set) Graph(tree git.OID) (*specgraph.Graph, error) {
	t.mu.Lock()
	g := t.graphs[tree]
	t.mu.Unlock()
	if g != nil {
		return g, nil
	}
	g, err := t.derive(treeGraph{}, tree)
	if err == nil {
		t.mu.Lock()
		t.graphs[tree] = g
		t.mu.Unlock()
	}
	return g, err
}

// Other is Graph for a tree that is only consulted, and takes no part in the merge. It
// derives from the last such tree, so a walk through history costs what each commit changed.
func (t *Set) Other(tree git.OID) (*specgraph.Graph, error) {
	t.mu.Lock()
	last := t.consulted
	t.mu.Unlock()
	g, err := t.derive(last, tree)
	if err == nil {
		t.mu.Lock()
		t.consulted = treeGraph{tree, g}
		t.mu.Unlock()
	}
	return g, err
}

// A treeGraph is a tree and its graph. The zero value stands for the set's first tree.
type treeGraph struct {
	tree  git.OID
	graph *specgraph.Graph
}

// derive returns the graph of a tree, which is the same whatever it is derived from.
func (t *Set) derive(from treeGraph, tree git.OID) (*specgraph.Graph, error) {
	ctx, repo := t.store.ctx, t.store.repo
	first, err := t.first()
	if err != nil {
		return nil, err
	}
	if from.graph == nil {
		from = treeGraph{t.anchor, first}
	}
	diff, err := repo.Diff(ctx, from.tree, tree)
	if err != nil {
		return nil, err
	}
	var entries []git.File
	var restored []*specgraph.File
	var remove []string
	for _, d := range diff {
		if from.graph.File(d.Path) != nil {
			remove = append(remove, d.Path)
		}
		inFirst := d.Old
		if from.tree != t.anchor {
			if inFirst, err = repo.Entry(ctx, t.anchor, d.Path); err != nil {
				return nil, err
			}
		}
		switch e := (git.File{Path: d.Path, Entry: d.New}); {
		case d.New == inFirst:
			if f := first.File(d.Path); f != nil {
				restored = append(restored, f)
			}
		case d.New.Exists() && t.holds(e):
			entries = append(entries, e)
		}
	}
	put, err := t.load(entries, 0)
	if err != nil {
		return nil, err
	}
	return from.graph.With(append(put, restored...), remove), nil
}

// File returns one version of a file, whether or not the graphs have a place for it.
func (t *Set) File(e git.File) (*specgraph.File, error) {
	files, err := t.store.files(t.Layout, []git.File{e})
	if err != nil {
		return nil, err
	}
	return files[0], nil
}

// Faults returns the faults of a tree that no single file shows, by path.
func (t *Set) Faults(tree git.OID) (map[string]specgraph.Problem, error) {
	return t.Layout.Faults(t.store.treeFS(tree))
}

// holds reports whether the graphs have a place for a file.
func (t *Set) holds(e git.File) bool {
	class := t.Layout.Class(e.Path)
	if warning := unseen(t.Layout, e.Path, e.Mode); warning != "" {
		t.mu.Lock()
		t.warnings[warning] = true
		t.mu.Unlock()
	}
	return class == layout.Spec || class == layout.Guest && (t.allFiles || t.nonSpecs[e.Path])
}

// unseen returns a warning if an entry may stand for specs that are not read.
func unseen(l *layout.Layout, path string, mode git.Mode) string {
	switch {
	case mode == git.ModeSymlink && l.Class(path) == layout.Spec && strings.Contains(path, "/"):
		return fmt.Sprintf("%s is a symbolic link, which is not followed", path)
	case mode == git.ModeSubmodule && l.Class(path) != layout.Ignored && l.Enter(path):
		return fmt.Sprintf("%s is a submodule, and any specs in it are not checked", path)
	}
	return ""
}

// Warnings name what lies in the spec folders and was not read.
func (t *Set) Warnings() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.store.mu.Lock()
	defer t.store.mu.Unlock()
	warnings := slices.Collect(maps.Keys(t.warnings))
	for _, path := range t.store.missing {
		if t.nonSpecs[path] {
			warnings = append(warnings, path+" is missing from the repository's objects, so no citation in it was followed")
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

func (t *Set) loadAnchor() (*specgraph.Graph, error) {
	walked, err := t.snapshot()
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	for _, warning := range walked.warnings {
		t.warnings[warning] = true
	}
	t.mu.Unlock()
	outside := map[string]bool{}
	maps.Copy(outside, t.nonSpecs)
	for _, path := range t.Layout.Extras() {
		outside[path] = true
	}
	var entries []git.File
	for path := range outside {
		if walked.graph.File(path) != nil {
			continue
		}
		e, err := t.store.repo.Entry(t.store.ctx, t.anchor, path)
		if err != nil {
			return nil, err
		}
		if f := (git.File{Path: path, Entry: e}); e.Exists() && e.Mode != git.ModeTree && t.holds(f) {
			entries = append(entries, f)
		}
	}
	files, err := t.load(entries, len(walked.graph.Files()))
	if err != nil {
		return nil, err
	}
	return walked.graph.With(files, nil), nil
}

// HasSpecs reports whether any file of a graph is a spec.
func HasSpecs(g *specgraph.Graph) bool {
	return slices.ContainsFunc(g.Files(), func(f *specgraph.File) bool {
		// A file that is not a spec provides its own path, and at most its numbers besides.
		plain := !slices.ContainsFunc(f.Keys().Provides, func(key string) bool { return key != f.Path })
		return !f.Guest && !plain && (f.Doc().Dialect != "" || hasSeriesEntry(f))
	})
}

// hasSeriesEntry reports whether a file has an entry of a detected or declared series.
func hasSeriesEntry(f *specgraph.File) bool {
	return slices.ContainsFunc(f.Doc().Entries, func(e specgraph.Entry) bool {
		return specgraph.Ref{File: f, Index: e.Node}.Policy().SeparateReview
	})
}

// Folders returns the top-level files and folders that hold the first tree's specs.
func (t *Set) Folders() ([]string, error) {
	g, err := t.first()
	if err != nil {
		return nil, err
	}
	var tops []string
	for _, f := range g.Files() {
		if top, _, _ := strings.Cut(f.Path, "/"); !f.Guest {
			tops = append(tops, top)
		}
	}
	slices.Sort(tops)
	return slices.Compact(tops), nil
}
