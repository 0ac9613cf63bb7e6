package load

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"ah/internal/infra/crash"
	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// A snapshot is what a layout finds by walking a tree. The store keeps the last one, and
// derives the next from it, so that a walk through history costs only what changes.
type snapshot struct {
	tree     git.OID
	graph    *specgraph.Graph
	warnings map[string]string // by path
	// derived counts the files that have changed since the graph was last indexed whole.
	derived int
	// isStored marks one from the cache, whose tree may be far away or gone.
	isStored bool
}

// maxDerived is how many changes a snapshot takes before it is indexed whole again. Each
// graph that derives from it indexes those changes once more.
const maxDerived = 24

// snapshot returns the specs in the folders that the layout enters, or else all files.
func (t *Set) snapshot() (*snapshot, error) {
	s, cached := t.store, t.store.layoutCache(t.Layout)
	slot := &cached.specs
	if t.allFiles {
		slot = &cached.allFiles
	}
	s.mu.Lock()
	last := *slot
	s.mu.Unlock()
	if last == nil && !t.allFiles && !s.repo.IsPartial() { // which would try to fetch a tree that is gone
		last = cached.earlier().specs
	}
	next, err := t.snapshotAfter(last)
	if err != nil && last != nil && last.isStored {
		next, err = t.snapshotAfter(nil)
	}
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	*slot = next
	return next, nil
}

// snapshotAfter derives the snapshot from last or, if that is nil, walks the tree.
func (t *Set) snapshotAfter(last *snapshot) (*snapshot, error) {
	next := &snapshot{tree: t.anchor, warnings: map[string]string{}}
	takes := func(f git.File) bool {
		if warning := unseen(t.Layout, f.Path, f.Mode); warning != "" {
			next.warnings[f.Path] = warning
		}
		class := t.Layout.Class(f.Path)
		return class == layout.Spec || class == layout.Guest && t.allFiles
	}
	if last == nil {
		files, err := t.walk(takes)
		if err != nil {
			return nil, err
		}
		next.graph = specgraph.New(files)
		return next, nil
	}

	diff, err := t.diffSince(last)
	if err != nil {
		return nil, err
	}
	maps.Copy(next.warnings, last.warnings)
	var entries []git.File
	var remove []string
	for _, d := range diff {
		if delete(next.warnings, d.Path); last.graph.File(d.Path) != nil {
			remove = append(remove, d.Path)
		}
		if f := (git.File{Path: d.Path, Entry: d.New}); d.New.Exists() && t.walksTo(d.Path) && takes(f) {
			entries = append(entries, f)
		}
	}
	next.graph, next.derived = last.graph, last.derived+max(len(entries), len(remove))
	if next.derived == last.derived {
		return next, nil
	}
	put, err := t.load(entries, len(last.graph.Files())-len(remove))
	if err != nil {
		return nil, err
	}
	if next.graph = last.graph.With(put, remove); next.derived > maxDerived {
		next.graph, next.derived = specgraph.New(next.graph.Files()), 0
	}
	return next, nil
}

// diffSince returns at least those differences from a snapshot's tree that a walk comes to.
func (t *Set) diffSince(last *snapshot) ([]git.Difference, error) {
	ctx, repo := t.store.ctx, t.store.repo
	if last.isStored {
		return repo.DiffWithin(ctx, last.tree, t.anchor, t.Layout.Enter)
	}
	return repo.Diff(ctx, last.tree, t.anchor) // which is likely to be memoised
}

// walk returns the files that takes accepts, in the folders that the layout enters. The
// specs near the root are parsed while git still lists the deep folders of source code.
func (t *Set) walk(takes func(git.File) bool) ([]*specgraph.File, error) {
	var ahead errgroup.Group
	var found []git.File
	depth, started := 0, 0
	entries, err := t.store.repo.Walk(t.store.ctx, t.anchor, "", func(f git.File) bool {
		if deeper := strings.Count(f.Path, "/"); deeper > depth {
			if depth = deeper; len(found)-started >= minBatch && len(found) <= maxAhead {
				batch := found[started:]
				started = len(found)
				ahead.Go(crash.Guard(func() error { _, err := t.load(batch, 0); return err }))
			}
		}
		if f.Mode == git.ModeTree {
			return !t.allFiles && !t.Layout.Enter(f.Path)
		}
		taken := takes(f)
		if taken && len(found) <= maxAhead {
			found = append(found, f)
		}
		return !taken
	})
	if err := cmp.Or(err, ahead.Wait()); err != nil {
		return nil, err
	}
	return t.load(entries, 0)
}

// maxAhead is the most files that are parsed during a walk. Beside more, a walk takes no time.
const maxAhead = 2000

// walksTo reports whether a walk of the tree comes to a file.
func (t *Set) walksTo(file string) bool {
	for dir := path.Dir(file); dir != "." && !t.allFiles; dir = path.Dir(dir) {
		if !t.Layout.Enter(dir) {
			return false
		}
	}
	return true
}

// load returns the files of the entries, for a graph that has some others already.
func (t *Set) load(entries []git.File, others int) ([]*specgraph.File, error) {
	if err := checkCount(len(entries) + others); err != nil {
		return nil, err
	}
	return t.store.files(t.Layout, entries)
}
