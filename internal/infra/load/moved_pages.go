package load

import (
	"io/fs"
	"strings"

	"ah/internal/infra/git"
	"ah/specgraph"
)

// HoldLinkTargets gives the graphs a place for the files that a page links to, if a
// tip changed the page and the result has it elsewhere. Its relative links must then
// be rewritten even though their targets did not change. The targets are not read.
// It must be called before any graph is asked for.
func (t *Set) HoldLinkTargets(tip, result git.OID) error {
	ctx, repo := t.store.ctx, t.store.repo
	diff, err := repo.Diff(ctx, t.anchor, tip)
	if err != nil {
		return err
	}
	var moved []git.File
	for _, d := range diff {
		if !d.New.Exists() || !specgraph.IsPage(d.Path) {
			continue
		}
		if e, err := repo.Entry(ctx, result, d.Path); err != nil {
			return err
		} else if !e.Exists() {
			moved = append(moved, git.File{Path: d.Path, Entry: d.New})
		}
	}
	if len(moved) == 0 {
		return nil
	}
	pages, err := t.store.files(t.Layout, moved)
	if err != nil {
		return err
	}
	for _, f := range pages {
		for i, link := range f.Doc().Links {
			target, _, _ := strings.Cut(specgraph.LinkRef{File: f, Index: int32(i)}.Wants(), "#")
			if link.Type.Navigation && fs.ValidPath(target) {
				t.nonSpecs[target] = true
			}
		}
	}
	return nil
}
