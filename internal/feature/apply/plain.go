package apply

import (
	"context"

	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
)

// Merges reports whether the draft merges the other side in.
func (d *Draft) Merges() bool { return d.other.Commit != "" }

// WithoutMerge returns a draft that makes the same repairs in one plain commit on the
// incoming branch, which must be the one that d is for. It returns nil if merging
// that commit would not give the very tree that d does.
func (d *Draft) WithoutMerge(ctx context.Context) (*Draft, error) {
	tree, err := repairedWithoutMerge(ctx, d.repo, d.res.Merge, d.Tree)
	if tree == "" || err != nil {
		return nil, err
	}
	plain := *d
	plain.Tree, plain.other = tree, selection.Tip{}
	return &plain, nil
}

// repairedWithoutMerge returns the incoming tip's tree with the repairs made, if
// merging that gives exactly the repaired tree. Otherwise it returns "".
func repairedWithoutMerge(ctx context.Context, repo *git.Repo, m *selection.Merge, repaired git.OID) (git.OID, error) {
	if len(m.Result.Conflicts) > 0 {
		return "", nil
	}
	branch, err := repo.Merge(ctx, git.MergeRequest{Base: m.Result.Tree, Ours: m.IncomingTip().Commit, Theirs: repaired})
	if err != nil || len(branch.Conflicts) > 0 {
		return "", err
	}
	landed, err := repo.Merge(ctx, git.MergeRequest{Base: m.BaseTree, Ours: m.TargetTip().Commit, Theirs: branch.Tree})
	if err != nil || len(landed.Conflicts) > 0 || landed.Tree != repaired {
		return "", err
	}
	return branch.Tree, nil
}
