package selection

import (
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
)

// An Update is a commit that takes a vendored copy from one pristine version, its
// base, to the next, and does nothing else.
type Update struct {
	manifest.Copy
	base git.OID
}

// UpdateAt returns the update that a commit is, or nil.
func (c Selector) UpdateAt(id git.OID) (*Update, error) {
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
	pinned, err := c.CopyAt(id, names[0])
	if pinned == nil {
		return nil, err
	}
	diff, err := c.Repo.Diff(c.ctx, base.ID, id)
	if err != nil || slices.ContainsFunc(diff, func(d git.Difference) bool { return d.Path != manifest.Path && !pinned.Holds(d.Path) }) {
		return nil, err
	}
	return &Update{*pinned, base.ID}, nil
}

// CopyAt returns a commit's entry for a copy, or nil if it has no valid one.
func (c Selector) CopyAt(id git.OID, name string) (*manifest.Copy, error) {
	m, err := manifest.Read(c.ctx, c.Repo, id)
	switch {
	case aherr.Has(err, aherr.BadConfig) || aherr.Has(err, aherr.LimitExceeded):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return m.Find(name), nil
}

// FindUpdate sets m.Update if the merge brings in the next version of a copy.
func (c Selector) FindUpdate(m *Merge) error {
	u, err := c.UpdateAt(m.IncomingTip().Commit)
	if u == nil || u.base != m.Base {
		return err
	}
	m.Update = u
	if tip := &m.Tips[m.Target.Other()]; tip.Ref == "" {
		tip.Name = "upstream"
	}
	return nil
}
