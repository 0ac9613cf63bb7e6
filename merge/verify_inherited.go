package merge

import (
	"cmp"
	"slices"
	"strings"

	"ah/linter"
	"ah/merge/overlap"
	"ah/specgraph"
)

// A fault is a finding in the ancestor's names, and without a place.
type fault struct {
	rule, target string
	nodes        []string // sorted
}

func faultOf(g *specgraph.Graph, f linter.Finding, identity func(specgraph.Ref) overlap.Identity) fault {
	out := fault{rule: f.Rule, target: f.Target}
	if f.Link.File != nil {
		if target := g.Target(f.Link); target.Status == specgraph.Resolved {
			out.target = identity(target.Ref).ID
		} else if target.Valid() && strings.HasPrefix(f.Target, target.ID()) { // only its file exists
			out.target = identity(target.Ref).ID + f.Target[len(target.ID()):]
		}
		out.nodes = []string{identity(cmp.Or(f.Link.Source().Major(), f.Link.File.Root())).ID}
		if f.Rule != linter.Acyclic.Name && f.Rule != linter.SupersedesDAG.Name {
			return out
		}
		out.target, out.nodes = "", nil
	}
	for _, n := range f.Nodes {
		out.nodes = append(out.nodes, identity(n).ID)
	}
	if len(out.nodes) == 0 {
		out.nodes = []string{f.Path}
	}
	if len(f.Nodes) > 1 {
		out.target = ""
	}
	slices.Sort(out.nodes)
	out.rule += " " + string(f.Severity)
	return out
}

// faults holds the node lists of faults, by rule, target and any one node.
type faults map[string][][]string

func faultKey(f fault, node string) string {
	return strings.Join([]string{f.rule, f.target, node}, "\x00")
}

func (known faults) add(f fault) {
	for _, node := range slices.Compact(slices.Clone(f.nodes)) {
		known[faultKey(f, node)] = append(known[faultKey(f, node)], f.nodes)
	}
}

// has reports whether a known fault of the same rule and target has all of f's nodes.
func (known faults) has(f fault) bool {
	return slices.ContainsFunc(known[faultKey(f, f.nodes[0])], func(nodes []string) bool {
		for _, node := range f.nodes {
			i, found := slices.BinarySearch(nodes, node)
			if !found {
				return false
			}
			nodes = nodes[i+1:]
		}
		return true
	})
}

// earlierFaults lints, in the ancestor and on the default branch, the files in
// which the result has findings.
func (r *result) earlierFaults(found []linter.Finding) faults {
	target := r.tips[r.target].To
	inBase, inTarget := map[*specgraph.File]bool{}, map[*specgraph.File]bool{}
	for _, f := range found {
		inBase[r.base.File(f.Path)], inTarget[target.File(f.Path)] = true, true
		for _, n := range f.Nodes {
			inBase[r.identity(n).Base.File], inTarget[r.from[r.target].Back(n).File] = true, true
		}
	}
	known := faults{}
	collect := func(g *specgraph.Graph, files map[*specgraph.File]bool, identity func(specgraph.Ref) overlap.Identity, opts linter.Options) {
		for f := range files {
			if f != nil {
				opts.Files = append(opts.Files, f)
			}
		}
		if len(opts.Files) > 0 {
			for _, f := range linter.Lint(g, opts) {
				known.add(faultOf(g, f, identity))
			}
		}
	}
	collect(r.base, inBase, overlap.Of, linter.Options{})
	if r.targetIsDefault {
		collect(target, inTarget, func(n specgraph.Ref) overlap.Identity { return r.fork.Identity(r.target, n) },
			linter.Options{Known: func(id string) bool { return len(r.base.Lookup(id)) > 0 }})
	}
	return known
}
