package merge

import (
	"cmp"
	"fmt"
	"slices"

	"ah/linter"
	"ah/merge/internal/align"
	"ah/merge/overlap"
	"ah/specgraph"
	"ah/specgraph/page"
)

// withOrphans makes sure of a finding for each link that a side wrote to a node
// that the other side removed, even where a dangling link is otherwise let pass,
// or the name has gone to another node. It also returns those links.
func (r *result) withOrphans(found []linter.Finding, orphans []orphan) ([]linter.Finding, map[specgraph.LinkRef]bool) {
	orphaned := map[specgraph.LinkRef]bool{}
	lost := map[specgraph.LinkRef]orphan{}
	files := [2]map[*specgraph.File]bool{{}, {}}
	for _, o := range orphans {
		t := o.link.Link().Type
		if f := r.from[o.side].Forward(o.link.File.Root()).File; f != nil && (t.Navigation || !o.target.File.Guest) &&
			(t.Policy().OnDangling == specgraph.FailIfBroken && t.Role != specgraph.Doubtful || t.Missing != specgraph.Silent) {
			lost[o.link], files[o.side][f] = o, true
		}
	}
	var added []linter.Finding
	for _, s := range overlap.Sides {
		for f := range files[s] {
			meaning := func(l specgraph.LinkRef) specgraph.Target { return r.meaning(s, l) }
			for i, origin := range align.Lines(r.from[s], meaning, f).Leftovers(nil).Origins {
				l := specgraph.LinkRef{File: f, Index: int32(i)}
				o, ok := lost[origin.Link]
				seen := l.Policy().OnDangling == specgraph.FailAlways && r.graph.Target(l).Status == specgraph.Dangling // by the linter
				stillLeadsThere := l.Link().Type.Navigation && r.graph.Target(l).Status == specgraph.Resolved
				if ok && !seen && !stillLeadsThere && origin.Link.Text() == l.Text() && r.origin(s, o.link).Link.File == nil && !orphaned[l] {
					orphaned[l], added = true, append(added, r.orphanFinding(l, o))
				}
			}
		}
	}
	return append(slices.DeleteFunc(found, func(f linter.Finding) bool { return orphaned[f.Link] && f.Rule == linter.RefResolves.Name }), added...), orphaned
}

// goneFinding returns a warning about a link whose target is gone.
func goneFinding(l specgraph.LinkRef, target, message string) linter.Finding {
	source := cmp.Or(l.Source().Major(), l.File.Root())
	return linter.Finding{
		Rule: linter.RefResolves.Name, Severity: specgraph.Warning, ID: source.ID(), Target: target, Location: l.Location(),
		Message: message, Cure: "cite what took its place, or bring it back",
		Nodes: []specgraph.Ref{source}, Link: l, Loose: l.Policy().Prose,
	}
}

func (r *result) orphanFinding(l specgraph.LinkRef, o orphan) linter.Finding {
	f := goneFinding(l, o.target.ID(), fmt.Sprintf("%s began to cite %s, which is gone", r.names[o.side], o.target.ID()))
	if t := l.Link().Type; t.Policy().OnDangling == specgraph.FailAlways && t.Missing != specgraph.Error {
		return f // a mention
	}
	leadsToPage := l.Link().Type.Navigation || l.Link().Type == page.ToSpec && !o.target.File.IsSpec()
	if leadsToPage && r.meaning(o.side, o.link).Status == specgraph.Resolved {
		f.Severity = specgraph.Error // it worked on its own side
	}
	if major := o.target.Major(); major.Valid() && !r.from[o.side].Forward(major).Valid() && (major.Index == 0 || !major.Node().Type.Unreviewed) {
		f.Severity = specgraph.Error
	}
	return f
}
