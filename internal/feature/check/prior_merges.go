package check

import (
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/merge"
)

// priorMerges checks each merge of the target into the incoming side, oldest first.
func (r *run) priorMerges(incoming func() ([]git.Commit, error)) ([]*merge.Report, error) {
	commits, err := incoming()
	if err != nil {
		return nil, err
	}
	own := map[git.OID]bool{}
	for _, commit := range commits {
		own[commit.ID] = true
	}
	forks := forksOf(commits)
	var prior []*merge.Report
	// A report takes over what those before it left undone, so each needs only the nearest.
	nearest := map[git.OID][]*merge.Report{}
	for _, commit := range slices.Backward(commits) {
		var before []*merge.Report
		for _, parent := range commit.Parents {
			for _, report := range nearest[parent] {
				if !slices.Contains(before, report) {
					before = append(before, report)
				}
			}
		}
		nearest[commit.ID] = before
		if len(commit.Parents) < 2 || !slices.ContainsFunc(commit.Parents, func(parent git.OID) bool { return own[parent] }) {
			continue
		}
		target := slices.IndexFunc(commit.Parents, func(parent git.OID) bool { return !own[parent] })
		if target < 0 {
			if target, err = r.targetParent(commit, forks, before); err != nil {
				return nil, fmt.Errorf("check the earlier merge %s: %w", git.Short(commit.ID), err)
			} else if target < 0 {
				continue
			}
		}
		if len(commit.Parents) > 2 {
			return nil, selection.Octopus(git.Short(commit.ID), len(commit.Parents)).
				Hint(aherr.Command("git", "rebase", r.merge.TargetTip().Rev()), "on that branch, rebase to remove the octopus merge")
		}
		report, err := r.checkPrior(commit, target, commits, before)
		if err != nil {
			return nil, fmt.Errorf("check the earlier merge %s: %w", git.Short(commit.ID), err)
		}
		prior, nearest[commit.ID] = append(prior, report), []*merge.Report{report}
	}
	return prior, nil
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

// targetParent takes a merge whose parents are all on the incoming side, and returns
// the index of the parent that stands for the target, or -1. A side branch that
// forked later brings the target's changes with it, which may overlap the branch's
// as in any merge. If they do not, the merge is internal to the branch.
func (r *run) targetParent(commit git.Commit, forks map[git.OID][]git.OID, prior []*merge.Report) (int, error) {
	if u, err := r.UpdateAt(commit.Parents[1]); u != nil || err != nil {
		return 0, err // in the update of a vendored copy, the branch was the target
	}
	for i, parent := range slices.Backward(commit.Parents) {
		for _, other := range commit.Parents {
			newer := slices.DeleteFunc(slices.Clone(forks[parent]), func(id git.OID) bool { return slices.Contains(forks[other], id) })
			if len(newer) == 0 {
				continue
			}
			if meets, err := r.leavesPending(commit, parent, other, prior); meets || err != nil {
				return i, err
			}
		}
	}
	return -1, nil
}

// leavesPending reports whether the target's commits that entered a merge through
// parent need a review or a repair against the changes of other.
func (r *run) leavesPending(commit git.Commit, parent, other git.OID, prior []*merge.Report) (bool, error) {
	newest, err := r.BasesOf(parent, r.merge.TargetTip().Commit)
	if err != nil {
		return false, err
	}
	for _, id := range newest {
		if known, err := r.Repo.IsAncestor(r.ctx, id, other); err != nil {
			return false, err
		} else if known {
			continue
		}
		report, err := r.checkPrior(git.Commit{ID: commit.ID, Tree: commit.Tree, Parents: []git.OID{other, id}}, 1, nil, prior)
		if err != nil || len(report.Overlaps)+len(report.Repairs) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// checkPrior returns the reviews and repairs that one prior merge left pending.
func (r *run) checkPrior(commit git.Commit, target int, commits []git.Commit, prior []*merge.Report) (*merge.Report, error) {
	m, err := r.Prior(r.merge, commit, target, commits)
	if err != nil {
		return nil, err
	}
	set, err := r.setOf(m, prior)
	if err != nil {
		return nil, err
	}
	own := r.OwnCommits(m, false)
	in, err := r.inputOf(m, set, own, prior)
	if err != nil {
		return nil, err
	}
	in.Trial = target == 0 && commit.ID == r.merge.IncomingTip().Commit && m.Update == nil
	in.History = r.historyOf(m, set, own, in)
	return merge.Recall(in), nil
}
