package load

import (
	"cmp"
	"slices"

	"ah/linter"
	"ah/specgraph"
)

// A baseline is what is remembered of a graph that was linted: enough to index
// its files without parsing them, and to tell which of them a later graph can
// have findings in. That does not cover the links that [linter.Options.Navigation] left out.
type baseline struct {
	graph    *specgraph.Graph
	suspects []string // the paths of the files that a finding involved
}

func newBaseline(g *specgraph.Graph, findings []linter.Finding) *baseline {
	var suspects []string
	for _, f := range findings {
		suspects = append(suspects, f.Path)
		for _, n := range f.Nodes {
			suspects = append(suspects, n.File.Path)
		}
	}
	slices.Sort(suspects)
	return &baseline{graph: g, suspects: slices.Compact(suspects)}
}

// versionOf returns what a file is remembered by. Nothing equals "", so a non-spec file,
// which the next graph may lack, always counts as changed.
func versionOf(f *specgraph.File) string {
	if f.Guest {
		return ""
	}
	return f.Version
}

// changes calls differs for each file of from that g lacks or has otherwise, and for
// each file of g that from does. It returns how many calls that made.
func changes(from, g *specgraph.Graph, differs func(path string, keys specgraph.Keys)) (n int) {
	was, now := from.Files(), g.Files()
	for len(was) > 0 || len(now) > 0 {
		switch {
		case len(was) > 0 && len(now) > 0 && was[0].Path == now[0].Path && versionOf(was[0]) != "" && versionOf(was[0]) == versionOf(now[0]):
			was, now = was[1:], now[1:]
		case len(now) == 0 || len(was) > 0 && was[0].Path <= now[0].Path:
			differs(was[0].Path, was[0].Keys())
			was, n = was[1:], n+1
		default:
			differs(now[0].Path, now[0].Keys())
			now, n = now[1:], n+1
		}
	}
	return n
}

// Lint returns what [linter.Lint] finds in all of g, which derives from one of
// the set's graphs. Once a similar graph has been linted, here or by an earlier
// run, it opens only the files that the difference can reach.
func (t *Set) Lint(g *specgraph.Graph, opts linter.Options) []linter.Finding {
	s, cached := t.store, t.store.layoutCache(t.Layout)
	earlier := cached.earlier().baseline
	s.mu.Lock()
	last, saved := cmp.Or(cached.linted, earlier), cmp.Or(cached.saved, earlier)
	if opts.Navigation == nil {
		last = cached.fullyLinted
	}
	specs := cached.specs
	s.mu.Unlock()
	if last != nil {
		opts.Files = t.reachable(last, g, opts.Navigation)
	}
	findings := linter.Lint(g, opts)
	if s.Err() != nil {
		return findings
	}
	next := newBaseline(g, findings)
	save := !s.opts.NoCache && (saved == nil || changes(saved.graph, g, func(string, specgraph.Keys) {}) > staleFiles)
	s.mu.Lock()
	if cached.linted = next; save {
		cached.saved = next
	}
	if opts.Navigation == nil {
		cached.fullyLinted = next
	}
	s.mu.Unlock()
	if save {
		writeCache(s.repo.CommonDir(), t.Layout.Fingerprint(), stored{specs, next})
	}
	return findings
}

// staleFiles is how far the cache may lag. Parsing so many files again costs
// less than writing it anew.
const staleFiles = 64

// reachable returns the files of g that can have findings, given the baseline.
func (t *Set) reachable(b *baseline, g *specgraph.Graph, navigation func(path string) bool) []*specgraph.File {
	seeds := map[*specgraph.File]bool{}
	differs := func(path string, keys specgraph.Keys) {
		seeds[g.File(path)] = true
		for _, f := range g.Citers(path, keys) {
			seeds[f] = true
		}
	}
	changes(b.graph, g, differs)
	for _, path := range b.suspects {
		seeds[g.File(path)] = true
	}
	for _, f := range g.Files() {
		if navigation != nil && navigation(f.Path) {
			seeds[f] = true
		}
	}
	// A placeholder dangles if another tree of the merge defines its id.
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, other := range t.graphs {
		for _, path := range other.Changed(g) {
			if f := other.File(path); f != nil {
				differs(path, f.Keys())
			}
		}
	}
	files := make([]*specgraph.File, 0, len(seeds))
	for f := range seeds {
		if f != nil {
			files = append(files, f)
		}
	}
	return files
}
