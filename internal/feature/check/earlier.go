package check

import (
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/merge"
)

// earlierMerges recalls each merge of the keeper into the incoming side, oldest first.
func (r *run) earlierMerges() ([]*merge.Report, error) {
	outer := r.merge
	commits, err := r.own[outer.Keeper.Other()]()
	if err != nil {
		return nil, err
	}
	own := map[git.OID]bool{}
	for _, commit := range commits {
		own[commit.ID] = true
	}
	forks := forksOf(commits)
	var earlier []*merge.Report
	for _, commit := range slices.Backward(commits) {
		if len(commit.Parents) < 2 || !slices.ContainsFunc(commit.Parents, func(parent git.OID) bool { return own[parent] }) {
			continue
		}
		kept := slices.IndexFunc(commit.Parents, func(parent git.OID) bool { return !own[parent] })
		if kept < 0 {
			if kept, err = r.carrier(commit, forks, earlier); err != nil {
				return nil, fmt.Errorf("check the earlier merge %s: %w", Short(commit.ID), err)
			} else if kept < 0 {
				continue
			}
		}
		if len(commit.Parents) > 2 {
			return nil, octopus(Short(commit.ID), len(commit.Parents)).
				Hint(aherr.Command("git", "rebase", outer.keeper().Rev()), "on that branch, replay its commits without the merge")
		}
		report, err := r.recall(commit, kept, commits, earlier)
		if err != nil {
			return nil, fmt.Errorf("check the earlier merge %s: %w", Short(commit.ID), err)
		}
		earlier = append(earlier, report)
	}
	return earlier, nil
}

// forksOf returns, for each of a side's own commits, the other side's commits that
// its history starts from.
func forksOf(commits []git.Commit) map[git.OID][]git.OID {
	forks := map[git.OID][]git.OID{}
	for _, commit := range slices.Backward(commits) {
		var all []git.OID
		for _, parent := range commit.Parents {
			if inherited, own := forks[parent]; own {
				all = append(all, inherited...)
			} else {
				all = append(all, parent)
			}
		}
		slices.Sort(all)
		forks[commit.ID] = slices.Compact(all)
	}
	return forks
}

// carrier looks at a merge of the incoming side's own commits. It returns the
// parent that stands for the keeper there, or -1: a side branch that forked later
// brings the keeper's changes with it, and they meet the branch's as in any merge.
// Where they meet nothing, the merge is the branch's own affair.
func (r *run) carrier(commit git.Commit, forks map[git.OID][]git.OID, earlier []*merge.Report) (int, error) {
	if u, err := r.updateAt(commit.Parents[1]); u != nil || err != nil {
		return 0, err // in the update of a vendored copy, the branch was the keeper
	}
	for i, parent := range slices.Backward(commit.Parents) {
		for _, other := range commit.Parents {
			news := slices.DeleteFunc(slices.Clone(forks[parent]), func(id git.OID) bool { return slices.Contains(forks[other], id) })
			if len(news) == 0 {
				continue
			}
			if meets, err := r.bringsNews(commit, parent, other, earlier); meets || err != nil {
				return i, err
			}
		}
	}
	return -1, nil
}

// bringsNews reports whether the keeper's commits that came into a merge by one
// parent leave anything pending with the changes of another.
func (r *run) bringsNews(commit git.Commit, parent, other git.OID, earlier []*merge.Report) (bool, error) {
	newest, err := r.basesOf(parent, r.merge.keeper().Commit)
	if err != nil {
		return false, err
	}
	for _, id := range newest {
		if known, err := r.Repo.IsAncestor(r.ctx, id, other); err != nil {
			return false, err
		} else if known {
			continue
		}
		report, err := r.recall(git.Commit{ID: commit.ID, Tree: commit.Tree, Parents: []git.OID{other, id}}, 1, nil, earlier)
		if err != nil || len(report.Overlaps)+len(report.Repairs) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// basesOf returns the best common ancestors of two commits, and none if another
// history was grafted in.
func (r *run) basesOf(a, b git.OID) ([]git.OID, error) {
	bases, err := r.Repo.MergeBases(r.ctx, a, b)
	if aherr.Has(err, aherr.NoAncestor) {
		return nil, nil
	}
	return bases, err
}

// recall works out what one earlier merge, whose parent kept is the keeper's, left pending.
func (r *run) recall(commit git.Commit, kept int, commits []git.Commit, earlier []*merge.Report) (*merge.Report, error) {
	outer := r.merge
	m := &Merge{Tips: outer.Tips, Keeper: outer.Keeper, KeeperIsDefault: outer.KeeperIsDefault, Result: git.MergeResult{Tree: commit.Tree}}
	m.Tips[m.Keeper].Commit, m.Tips[m.Keeper.Other()].Commit = commit.Parents[kept], commit.Parents[1-kept]
	bases, err := r.basesOf(commit.Parents[0], commit.Parents[1])
	if err != nil {
		return nil, err
	}
	if m.BaseTree, err = r.Repo.BaseTree(r.ctx, bases); err != nil {
		return nil, err
	}
	m.Base = append(bases, m.BaseTree)[0]
	if err := r.findUpdate(m); err != nil {
		return nil, err
	}
	last, err := r.WithRepairs(commit.ID, commits)
	if err != nil {
		return nil, err
	}
	if m.declared, err = r.declaredFrom(commit.ID, last); err != nil {
		return nil, err
	}
	set, err := r.setOf(m, nil)
	if err != nil {
		return nil, err
	}
	own := r.ownCommits(m, false)
	in, err := r.inputOf(m, set, own, earlier)
	if err != nil {
		return nil, err
	}
	in.Trial = kept == 0 && commit.ID == outer.incoming().Commit && m.update == nil
	in.Carried = r.carried(in.set, own)
	return merge.Recall(in.Input), nil
}
