package check

import (
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
)

// An update is a commit that takes a vendored copy from one pristine version, its
// base, to the next, and does nothing else.
type update struct {
	manifest.Copy
	base git.OID
}

// updateAt returns the update that a commit is, or nil.
func (c *Checker) updateAt(id git.OID) (*update, error) {
	commit, err := c.Repo.Commit(c.ctx, id)
	names := manifest.Names(commit.Message)
	if err != nil || len(names) != 1 || len(commit.Parents) != 1 {
		return nil, err
	}
	base, err := c.Repo.Commit(c.ctx, commit.Parents[0])
	if err != nil && c.Repo.IsShallow() {
		return nil, nil
	}
	if err != nil || !slices.Contains(manifest.Names(base.Message), names[0]) {
		return nil, err
	}
	pinned, err := c.copyAt(id, names[0])
	if pinned == nil {
		return nil, err
	}
	diff, err := c.Repo.Diff(c.ctx, base.ID, id)
	if err != nil || slices.ContainsFunc(diff, func(d git.Difference) bool { return d.Path != manifest.Path && !pinned.Holds(d.Path) }) {
		return nil, err
	}
	return &update{*pinned, base.ID}, nil
}

// copyAt returns a commit's entry for a copy, or nil if it has no valid one.
func (c *Checker) copyAt(id git.OID, name string) (*manifest.Copy, error) {
	m, err := manifest.Read(c.ctx, c.Repo, id)
	switch {
	case aherr.Has(err, aherr.BadConfig) || aherr.Has(err, aherr.LimitExceeded):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return m.Find(name), nil
}

// findUpdate sets m.update if the merge brings in the next version of a copy.
func (c *Checker) findUpdate(m *Merge) error {
	u, err := c.updateAt(m.incoming().Commit)
	if u == nil || u.base != m.Base {
		return err
	}
	m.update = u
	if tip := &m.Tips[m.Keeper.Other()]; tip.Ref == "" {
		tip.Name = "upstream"
	}
	return nil
}

// copyAlone cuts the trees of the ancestor and of upstream down to the copy. Their
// other files are the team's, from whenever the base was made. Left in, the team's
// links of that time would count as known to upstream, and no rename would be
// replayed onto them.
func (r *run) copyAlone(m *Merge, trees []git.OID) error {
	for _, tree := range []*git.OID{&trees[0], &trees[1+m.Keeper.Other()]} {
		e, err := r.Repo.Entry(r.ctx, *tree, m.update.Destination)
		if err != nil {
			return err
		}
		only := git.Change{Path: m.update.Destination, Mode: e.Mode, ID: e.ID, Delete: !e.Exists()}
		if *tree, err = r.Repo.WriteTree(r.ctx, "", []git.Change{only}); err != nil {
			return err
		}
	}
	return nil
}

// notes returns what the team has noted of the copy that is updated, or nil.
func (r *run) notes() ([]string, error) {
	if r.merge.update == nil {
		return nil, nil
	}
	c, err := r.copyAt(r.merge.keeper().Commit, r.merge.update.Name)
	if c == nil {
		return nil, err
	}
	return c.Notes, nil
}
