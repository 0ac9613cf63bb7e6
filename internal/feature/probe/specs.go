package probe

import (
	"cmp"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/specgraph/layout"
)

// changesSpecs reports whether a branch has changed a spec since it left the target.
// If that cannot be determined it reports true, so that its pairs report the cause.
func (p *prober) changesSpecs(target, tip git.OID) bool {
	changes, known := p.specChanges[tip]
	if !known {
		var err error
		changes, err = p.findSpecChange(target, tip)
		changes = changes || err != nil
		p.specChanges[tip] = changes
	}
	return changes
}

func (p *prober) findSpecChange(target, tip git.OID) (bool, error) {
	bases, err := p.repo.MergeBases(p.ctx, target, tip)
	if aherr.Has(err, aherr.NoAncestor) { // an orphan branch has added all that it holds
		bases, err = []git.OID{p.repo.EmptyTree()}, nil
	}
	if err != nil || slices.Contains(bases, tip) {
		return false, err
	}
	cfg, err := check.ConfigAt(p.ctx, p.repo, target)
	if p.req.ConfigFile != "" {
		cfg, err = config.Load(p.req.ConfigFile)
	}
	if err != nil {
		return false, err
	}
	set, err := p.namer.Store.Set(cfg.Layout(), []git.OID{bases[0], tip})
	if err != nil {
		return false, err
	}
	diff, err := p.repo.Diff(p.ctx, bases[0], tip)
	for _, d := range diff {
		version := cmp.Or(d.New, d.Old)
		if !version.Mode.IsRegular() || set.Layout.Class(d.Path) != layout.Spec {
			continue
		}
		// A changelog is read too, but counts only if its entries have numbers.
		if f, err := set.File(git.File{Path: d.Path, Entry: version}); err != nil || f.IsSpec() || len(f.Doc().Entries) > 0 {
			return true, err
		}
	}
	return false, err
}

// specsFirst returns the indexes of the pairs in the order in which a budget is
// spent on them: first the default branch with each branch that changes specs, then
// two such branches, then one, then none.
func (p *prober) specsFirst(pairs [][2]selection.Tip) []int {
	order := make([]int, len(pairs))
	for i := range order {
		order[i] = i
	}
	if !p.req.Budget.isSet() || len(pairs) < 2 {
		return order
	}
	target, err := p.target()
	if err != nil || target.Commit == "" {
		return order
	}
	ranks := make([]int, len(pairs))
	for i, pair := range pairs {
		for _, tip := range pair {
			if p.budget.Err() == nil && p.changesSpecs(target.Commit, tip.Commit) {
				ranks[i]++
			}
		}
		if hasTarget := pair[0].Commit == target.Commit || pair[1].Commit == target.Commit; hasTarget && ranks[i] > 0 {
			ranks[i] = 3
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(ranks[j], ranks[i]) })
	return order
}
