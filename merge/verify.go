package merge

import (
	"slices"

	"ah/linter"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// verified are the faults of the repaired result, and the settings that excused some.
type verified struct {
	findings []Finding
	waived   []string
}

// verify lints the repaired result, and weighs each finding by where it came from.
func verify(fixed repaired, in Input) (out verified) {
	r, lint := fixed.result, in.Relint
	if lint == nil {
		lint = linter.Lint
	}
	changed := r.base.Changed(r.graph)
	isChanged := func(path string) bool {
		_, found := slices.BinarySearch(changed, path)
		return found
	}
	found := slices.Concat(lint(r.graph, linter.Options{Known: r.everDefined, Navigation: isChanged}), in.Faults, r.hiddenSpecs())
	found, orphaned := r.withOrphans(found, fixed.orphans)
	found = r.withBrokenLinks(found, in.Earlier, orphaned)
	found = slices.DeleteFunc(found, func(f linter.Finding) bool {
		// Prose may well name a record that its own side removed.
		inPassing := failsOnlyIfBroken(f) && !orphaned[f.Link] && r.graph.Target(f.Link).Status == specgraph.Placeholder
		return inPassing || r.owedToConflict(f)
	})

	earlier := r.earlierFaults(found)
	changes := map[string]*overlap.Change{}
	for _, s := range overlap.Sides {
		for _, change := range slices.Backward(r.fork.Changes(s)) {
			changes[change.ID] = change
		}
	}
	for _, lintFinding := range found {
		fault := faultOf(r.graph, lintFinding, r.identity)
		f := Finding{Finding: lintFinding, Inherited: earlier.has(fault)}
		if change := changes[fault.target]; change != nil && !f.Inherited {
			f.Cause = new(describe(change))
		}
		switch {
		case f.Inherited && f.Link.File != nil && f.Link.Link().Type.Navigation && !orphaned[f.Link]:
			continue // a manual's old broken links are for lint to list
		case f.Severity != specgraph.Error || f.Inherited && !r.readable(f):
		case f.Inherited && !f.Policy().OldFaultsWarn && in.Settings.WarnInherited:
			f.Severity, out.waived = specgraph.Warning, []string{"inherited_errors"}
		case r.excused(f, orphaned[f.Link]):
			f.Severity = specgraph.Warning
		}
		out.findings = append(out.findings, f)
	}
	return out
}

// everDefined reports whether the ancestor or a tip defines an id, so that a link
// to it is not a placeholder.
func (r *result) everDefined(id string) bool {
	return slices.ContainsFunc([]*specgraph.Graph{r.base, r.tips[0].To, r.tips[1].To}, func(g *specgraph.Graph) bool {
		return slices.ContainsFunc(g.Lookup(id), func(n specgraph.Ref) bool { return !n.Node().Type.Minor })
	})
}

// excused reports whether an error is one that the merge did not cause, and that
// its format only warns of.
func (r *result) excused(f Finding, orphaned bool) bool {
	switch {
	case f.Inherited && f.Policy().OldFaultsWarn:
		return true
	case failsOnlyIfBroken(f.Finding) && f.Rule == linter.RefResolves.Name:
		return f.Cause == nil && !orphaned // a link that never led anywhere is a typo
	}
	return f.Rule == linter.UniqueNumber.Name && r.repeatedByOneSide(f.Nodes)
}

func failsOnlyIfBroken(f linter.Finding) bool {
	return f.Link.File != nil && f.Policy().OnDangling == specgraph.FailIfBroken
}

// repeatedByOneSide reports whether one tip alone gave a number to several items
// of a prose file, as a long list of tasks often does. No merge caused that.
func (r *result) repeatedByOneSide(nodes []specgraph.Ref) bool {
	return slices.ContainsFunc(r.from[:], func(tip *rename.Match) bool {
		return !slices.ContainsFunc(nodes, func(n specgraph.Ref) bool {
			t, was := n.Node().Type, tip.Back(n)
			return n.Index == 0 || t.Policy().OnClash != specgraph.AllowCopies || t.Minor || !was.Valid() || was.Node().Name != n.Node().Name
		})
	})
}

// readable reports whether a finding leaves the merge's changes in sight. An old
// parse error or conflict in a file that a side has changed since hides what it did.
func (r *result) readable(f Finding) bool {
	file := r.graph.File(f.Path)
	hides := f.Rule == specgraph.ParseError || f.Rule == specgraph.LimitExceeded || f.Rule == specgraph.ConflictMarkers
	if file == nil || !hides || f.Policy().OldFaultsWarn {
		return true
	}
	return !r.from[r.target].Differs(file) || !r.targetIsDefault && !r.from[r.incoming()].Differs(file)
}

// owedToConflict reports whether a finding may only be there because a file still
// has conflict markers, or only one side's text.
func (r *result) owedToConflict(f linter.Finding) bool {
	if len(r.conflicts) == 0 {
		return false
	}
	open := func(n specgraph.Ref) bool { return n.Valid() && r.conflicts.has(n.File.Path) }
	if r.conflicts.has(f.Path) || slices.ContainsFunc(f.Nodes, open) {
		return true
	}
	return f.Link.File != nil && (open(resolveIn(r.tips[0].To, f.Link).Ref) || open(resolveIn(r.tips[1].To, f.Link).Ref))
}
