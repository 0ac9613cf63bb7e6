package audit

import (
	"slices"

	"ah/internal/feature/check"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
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
	today, err := a.stateToday()
	if err != nil {
		return err
	}
	for _, f := range faults {
		if f.StillThere, err = f.isIn(today); err != nil {
			return err
		}
		m.Faults = append(m.Faults, f.Fault)
	}
	m.Verdict, m.Code = faults[0].verdict, faults[0].code
	return today.store.Err()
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
	if faults, err = a.keep(faults, landed, func(_ tracked, there bool) bool { return there }); err != nil {
		return nil, err
	}
	for _, tip := range res.Merge.Tips {
		if !slices.ContainsFunc(faults, func(f tracked) bool { return f.Kind == Error }) {
			break
		}
		if faults, err = a.keep(faults, tip.Commit, func(f tracked, there bool) bool { return f.Kind != Error || !there }); err != nil {
			return nil, err
		}
	}
	return faults, nil
}

// keep filters faults by whether a commit has them.
func (a *auditor) keep(faults []tracked, commit git.OID, wanted func(f tracked, there bool) bool) ([]tracked, error) {
	s := a.stateAt(a.checker.Store, commit)
	var kept []tracked
	for _, f := range faults {
		there, err := f.isIn(s)
		if err != nil {
			return nil, err
		}
		if wanted(f, there) {
			kept = append(kept, f)
		}
	}
	return kept, s.store.Err()
}

// stateToday uses a separate store, because it must outlive each checker.
func (a *auditor) stateToday() (*state, error) {
	if a.today == nil {
		a.today = a.stateAt(load.NewStore(a.ctx, a.repo, load.Options{NoCache: a.req.NoCache}), a.history.today)
	}
	_, err := a.today.specs()
	return a.today, err
}
