package probe

import (
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
)

// chosenPairs returns each pair of the branches that the request selects, in order.
func (p *prober) chosenPairs() ([][2]selection.Tip, error) {
	tips, err := p.chosen()
	var pairs [][2]selection.Tip
	for i, a := range tips {
		for _, b := range tips[i+1:] {
			pairs = append(pairs, [2]selection.Tip{a, b})
		}
		if p.req.AgainstDefault {
			break
		}
	}
	return pairs, err
}

// chosen returns the branches to pair, led by the default branch unless the user
// named a whole set.
func (p *prober) chosen() ([]selection.Tip, error) {
	branches, err := p.repo.Branches(p.ctx, p.req.Remote)
	if err != nil {
		return nil, err
	}
	if p.req.Remote != "" && len(branches) == 0 {
		return nil, aherr.New(aherr.UnknownRevision, "this clone has no branches from a remote named %s", p.req.Remote).
			Hint("git remote", "see which remotes there are").
			Hint(aherr.Command("git", "fetch", "--", p.req.Remote), "if it is one of them, fetch its branches")
	}
	tips, err := p.named(branches)
	isWholeSet := len(tips) > 1 && !p.req.AgainstDefault
	if err != nil || isWholeSet && !p.req.SpecsOnly {
		return tips, err
	}
	target, err := p.target()
	if err != nil {
		return nil, err
	}
	if target.Commit == "" || len(tips) == 1 && tips[0].Ref == target.Ref {
		return nil, aherr.New(aherr.Usage, "there is no default branch to probe against, or it is the only one named").
			Hint("ah merge probe BRANCH BRANCH", "name at least two branches")
	}
	if len(tips) == 0 {
		for _, b := range branches {
			tips = append(tips, selection.TipOf(b))
		}
	}
	tips = slices.DeleteFunc(tips, func(tip selection.Tip) bool {
		switch {
		case tip.Ref == target.Ref:
			return !isWholeSet
		case p.req.SpecsOnly && !p.changesSpecs(target.Commit, tip.Commit):
			return true
		}
		return len(p.req.Branches) == 0 && !p.wouldChange(target.Commit, tip.Commit)
	})
	if isWholeSet {
		return tips, nil
	}
	return append([]selection.Tip{selection.TipOf(target)}, tips...), nil
}

// named resolves the branches that the user gave.
func (p *prober) named(branches []git.Branch) ([]selection.Tip, error) {
	var tips []selection.Tip
	for _, name := range p.req.Branches {
		if remote := p.req.Remote + "/" + name; slices.ContainsFunc(branches, func(b git.Branch) bool { return b.Name == remote }) {
			name = remote
		}
		if slices.ContainsFunc(tips, func(tip selection.Tip) bool { return tip.Name == name }) {
			return nil, aherr.New(aherr.Usage, "%s is named twice", name).Hint("git branch", "see the branches, and name each once")
		}
		tip, err := p.resolve(name)
		if err != nil {
			return nil, err
		}
		tips = append(tips, tip)
	}
	return tips, nil
}

// resolve keeps the name as it was given, since git's merge does.
func (p *prober) resolve(name string) (selection.Tip, error) {
	tip, err := p.namer.Tip(name)
	tip.Name = name
	return tip, err
}

// target returns the default branch to merge the others into: the remote's if a
// remote was requested, else the local one unless it lacks upstream commits.
func (p *prober) target() (git.Branch, error) {
	def, err := p.namer.DefaultBranch()
	if err != nil {
		return git.Branch{}, err
	}
	if p.req.Remote != "" {
		branches, err := p.repo.Branches(p.ctx, p.req.Remote)
		if err != nil {
			return git.Branch{}, err
		}
		if i := slices.IndexFunc(branches, func(b git.Branch) bool { return b.Name == p.req.Remote+"/"+def.Name }); i >= 0 {
			return branches[i], nil
		}
	}
	if def.Local.Commit == "" {
		return def.Upstream, nil
	}
	if current, err := p.repo.IsAncestor(p.ctx, def.Tip().Commit, def.Local.Commit); !current || err != nil {
		return def.Upstream, err
	}
	return def.Local, nil
}

// wouldChange reports whether merging a branch would change the target. A
// squash-merged branch would not. If that cannot be determined it reports true, so
// that the branch's pairs report the cause.
func (p *prober) wouldChange(target, tip git.OID) bool {
	// No time limit applies here: a short one would make long-merged branches look unmerged.
	bases, err := p.repo.MergeBases(p.ctx, target, tip)
	if err != nil || slices.Contains(bases, tip) {
		return err != nil
	}
	// The time is better spent on specs than on a trial merge of a branch that comes last.
	if p.req.Budget.isRunningShort(p.started) && p.budget.Err() == nil && !p.changesSpecs(target, tip) {
		return true
	}
	ctx, stop := p.pairContext()
	defer stop()
	before, err := p.repo.Commit(ctx, target)
	if err != nil {
		return true
	}
	after, err := p.repo.Merge(ctx, git.MergeRequest{Ours: target, Theirs: tip})
	return err != nil || after.Tree != before.Tree || len(after.Conflicts) > 0
}
