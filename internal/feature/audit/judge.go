package audit

import (
	"cmp"
	"path"
	"slices"

	"ah/internal/feature/check"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/trailer"
	"ah/merge"
)

// judge fills in the faults of a merge, and the verdict that follows from them.
func (a *auditor) judge(m *Merge, res *check.Result) error {
	faults, err := a.landedFaults(m, res)
	if err != nil {
		return err
	}
	for _, f := range res.Findings {
		if f.Inherited && !f.Policy().OldFaultsWarn && slices.Contains(res.Waived, "inherited_errors") {
			m.InheritedErrors++
		}
	}
	m.Faults, m.Verdict = []Fault{}, merge.Merged
	if len(faults) == 0 {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	today, err := a.stateToday()
	if err != nil {
		return err
	}
	adopted, err := a.usedAh(cmp.Or(m.Landed, m.Result))
	if err != nil {
		return err
	}
	in := today.lookingBack(m.Result, m.Landed)
	for _, f := range faults {
		if f.StillThere, err = f.isIn(in); err != nil {
			return err
		}
		f.BeforeAdoption = f.Kind == Review && !adopted
		m.Faults = append(m.Faults, f.Fault)
	}
	m.Verdict, m.Code = faults[0].verdict, faults[0].code
	return today.err()
}

// landedFaults returns the faults of a merge, most serious first. For a merge on
// a side branch, only faults that it caused and that reached the main line count.
func (a *auditor) landedFaults(m *Merge, res *check.Result) ([]tracked, error) {
	faults := faultsOf(res)
	if len(faults) == 0 || m.Landed == "" {
		return faults, nil
	}
	landed, err := a.history.withRepairs(a.checker, m.Landed)
	if err != nil {
		return nil, err
	}
	if faults, err = a.keep(faults, m.Result, landed, func(_ tracked, there bool) bool { return there }); err != nil {
		return nil, err
	}
	for _, tip := range res.Merge.Tips {
		if !slices.ContainsFunc(faults, func(f tracked) bool { return f.Kind == Error }) {
			break
		}
		if faults, err = a.keep(faults, m.Result, tip.Commit, func(f tracked, there bool) bool { return f.Kind != Error || !there }); err != nil {
			return nil, err
		}
	}
	return faults, nil
}

// keep filters the faults of a merge's result by whether another commit has them.
func (a *auditor) keep(faults []tracked, result, commit git.OID, wanted func(f tracked, there bool) bool) ([]tracked, error) {
	s, err := a.stateAt(a.checker.Store, commit)
	if err != nil {
		return nil, err
	}
	var kept []tracked
	in := s.lookingBack(result, commit)
	for _, f := range faults {
		there, err := f.isIn(in)
		if err != nil {
			return nil, err
		}
		if wanted(f, there) {
			kept = append(kept, f)
		}
	}
	return kept, s.err()
}

// stateToday uses a separate store, because it must outlive each checker.
func (a *auditor) stateToday() (today *state, err error) {
	if a.today == nil || a.today.err() != nil {
		a.today, err = a.stateAt(load.NewStore(a.ctx, a.repo, a.storeOptions), a.history.today)
	}
	return a.today, err
}

// usedAh reports whether the repository had adopted ah by a commit: it has ah's folder,
// or it or an earlier commit has one of ah's trailers.
func (a *auditor) usedAh(commit git.OID) (bool, error) {
	folder, err := a.repo.Entry(a.ctx, commit, path.Dir(config.Path))
	if folder.Exists() || err != nil {
		return true, err
	}
	c, err := a.repo.Commit(a.ctx, commit)
	if err != nil {
		return false, err
	}
	if a.withTrailers == nil {
		mentions, err := a.repo.Log(a.ctx, git.LogRequest{Include: []git.OID{a.history.today}, Grep: "Ah-"})
		if err != nil {
			return false, err
		}
		a.withTrailers = slices.DeleteFunc(append([]git.Commit{}, mentions...), func(c git.Commit) bool { return len(trailer.All(c.Message)) == 0 })
	}
	return slices.ContainsFunc(a.withTrailers, func(other git.Commit) bool { return !other.Committer.When.After(c.Committer.When) }), nil
}
