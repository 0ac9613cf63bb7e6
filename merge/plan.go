package merge

import (
	"cmp"
	"maps"
	"slices"

	aherr "ah/errors"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// A Plan is what turns the merged tree into the repaired one. Only [Check] makes
// one that can be carried out.
type Plan struct {
	checked bool    // a check has recorded both radii
	report  *Report // for its verdict
	// The trees that the writes lead through, and the files that move on the way.
	ours, merged, combined, repaired *specgraph.Graph
	movedByCombining, movedByRepairs map[string]string
	records                          []Write
	approvers                        []string
	replayed, renumbered             []rename.Hint
}

func planOf(in Input, text combined, fixed repaired) Plan {
	return Plan{
		ours: in.Tips[overlap.Ours].Graph, merged: in.Result, combined: text.graph, repaired: fixed.graph,
		movedByCombining: text.moved, movedByRepairs: fixed.moved, replayed: fixed.replayed, renumbered: fixed.renumbered,
	}
}

// Steps are the writes of a plan, in two stages that can be committed apart.
type Steps struct {
	// Combined settle the textual conflicts of the merged tree.
	Combined []Write
	// Repairs follow those, and Records add the approvals.
	Repairs, Records []Write
	// Trailers record what was done, for the commit that completes the plan.
	Trailers []string
}

// A Write is one file that a plan adds, rewrites, moves or removes.
type Write struct {
	Path string
	// From is the path that the file had, or "" if it is new. If it differs from
	// Path, the file is no longer there.
	From string
	// Before and Text are the old and the new content. Both are "" if the file
	// only moves. Before a file is combined, it has our side's content.
	Before, Text string
	Edited       bool
	Remove       bool
}

// Plan returns the plan for the merge.
func (r *Report) Plan() *Plan {
	plan := r.plan
	plan.report = r
	return &plan
}

// Steps returns what to write. It fails, as [aherr.MergeAborted], unless the plan
// comes from a check that recorded both radii and let the merge through.
func (p *Plan) Steps() (Steps, error) {
	if p == nil || !p.checked {
		return Steps{}, aherr.New(aherr.MergeAborted, "nothing may be applied before a check has recorded both sides' radii").
			Hint("ah merge check", "check the merge first")
	}
	if verdict := p.report.Verdict; verdict != Merged && verdict != NeedsApply {
		return Steps{}, aherr.New(aherr.MergeAborted, "nothing may be applied to a merge whose verdict is %q", verdict).
			Hint("ah merge check", "see what is in the way")
	}
	return p.report.Preview(), nil
}

// Preview returns the steps that the plan would take, whatever the verdict, so
// that they can be shown and tried.
func (r *Report) Preview() Steps {
	p := r.plan
	steps := Steps{
		Combined: writes(p.merged, p.combined, p.movedByCombining),
		Repairs:  writes(p.combined, p.repaired, p.movedByRepairs),
		Records:  p.records,
	}
	for i, w := range steps.Combined { // nobody has seen git's markers, so they are no "before"
		if ours := cmp.Or(p.ours.File(w.Path), p.ours.File(w.From)); ours != nil && w.Edited {
			steps.Combined[i].Before = ours.Doc().Text
		}
	}
	add := func(key string, values []string) {
		slices.Sort(values)
		for _, value := range slices.Compact(values) {
			steps.Trailers = append(steps.Trailers, key+": "+value)
		}
	}
	add("Ah-Approved-By", slices.Clone(p.approvers))
	add("Ah-Replayed", texts(p.replayed))
	add("Ah-Renumbered", texts(p.renumbered))
	for _, renamed := range r.Renames {
		if trailer := (rename.Hint{From: renamed.From, To: renamed.To}).Trailer(); renamed.Evidence == rename.ByFlag && !slices.Contains(steps.Trailers, trailer) {
			steps.Trailers = append(steps.Trailers, trailer)
		}
	}
	return steps
}

func texts(hints []rename.Hint) []string {
	out := make([]string, len(hints))
	for i, h := range hints {
		out[i] = h.String()
	}
	return out
}

// writes returns what turns one graph into another, given the files that moved.
func writes(before, after *specgraph.Graph, moved map[string]string) []Write {
	origin := map[string]string{}
	for from, to := range moved {
		origin[to] = from
	}
	var out []Write
	paths := slices.AppendSeq(before.Changed(after), maps.Keys(origin))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		old, now := before.File(cmp.Or(origin[path], path)), after.File(path)
		w := Write{Path: path, Remove: now == nil}
		if now == nil && moved[path] != "" {
			continue
		}
		if old != nil {
			w.From = old.Path
		}
		if w.Edited = now != nil && (old == nil || now.Version == "" || now.Version != old.Version); w.Edited {
			w.Text = now.Doc().Text
		}
		if old != nil && (w.Edited || w.Remove) {
			w.Before = old.Doc().Text
		}
		out = append(out, w)
	}
	return out
}
