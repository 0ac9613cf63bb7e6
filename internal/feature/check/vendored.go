package check

import (
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
)

// copyAlone reduces the base's and upstream's trees to the vendored copy. Their other
// files are local ones, from when the base was made. If those stayed, their links
// would count as known to upstream, and its renames would not be replayed onto them.
func (r *run) copyAlone(m *selection.Merge, trees []git.OID) error {
	for _, tree := range []*git.OID{&trees[0], &trees[1+m.Target.Other()]} {
		e, err := r.Repo.Entry(r.ctx, *tree, m.Update.Destination)
		if err != nil {
			return err
		}
		only := git.Change{Path: m.Update.Destination, Mode: e.Mode, ID: e.ID, Delete: !e.Exists()}
		if *tree, err = r.Repo.WriteTree(r.ctx, "", []git.Change{only}); err != nil {
			return err
		}
	}
	return nil
}

// notes returns the manifest's notes on the copy that is being updated, or nil.
func (r *run) notes() ([]string, error) {
	if r.merge.Update == nil {
		return nil, nil
	}
	c, err := r.CopyAt(r.merge.TargetTip().Commit, r.merge.Update.Name)
	if c == nil {
		return nil, err
	}
	return c.Notes, nil
}
