// Package linter finds faults of referential integrity and of shape in a graph.
// It knows no dialect: it goes by the flags of node types and link types.
package linter

import (
	"cmp"
	"slices"
	"sync/atomic"

	"ah/internal/parallel"
	"ah/specgraph"
)

// Options limit a run or make it stricter. The zero value lints everything.
type Options struct {
	// Files, unless nil, limits the run to the findings that involve one of
	// them, and the other cycles among the same nodes. Each is just as a full
	// run gives it. After a change, the full result comes from the changed files,
	// their [specgraph.Graph.Citers] by old and new keys, and the files of the
	// earlier findings' Nodes. Files are taken by path; those that are gone are
	// ignored.
	Files []*specgraph.File
	// Known, if set, reports whether an id exists elsewhere, as in the ancestor
	// of a merge. A placeholder that names one dangles. It is called concurrently.
	Known func(id string) bool
	// Navigation, if set, reports whether to check a file's links that have
	// [specgraph.LinkType.Navigation]. It is called concurrently.
	Navigation func(path string) bool
	// Advice adds the warnings of the [AdviceRules].
	Advice bool
}

// Lint returns the findings of every rule, and the problems that the readers
// found, sorted by position. Non-spec files are not linted.
func Lint(g *specgraph.Graph, opts Options) []Finding {
	run := &run{g: g, whole: opts.Files == nil, known: opts.Known, navigation: opts.Navigation}
	run.choose(opts.Files)
	rules := Rules
	if opts.Advice {
		rules = slices.Concat(Rules, AdviceRules)
	}
	findings := run.each(len(run.files), func(p *pass, i int) {
		f := run.files[i]
		p.problems(f)
		for _, p.rule = range rules {
			if p.rule.file != nil {
				p.rule.file(p, f)
			}
		}
	})
	// By now every link is resolved, which is the bulk of the work.
	findings = append(findings, run.each(len(rules), func(p *pass, i int) {
		if p.rule = rules[i]; p.rule.graph != nil {
			p.rule.graph(p)
		}
	})...)
	slices.SortFunc(findings, compare)
	// A fault among several files may have been found from each of them.
	return slices.CompactFunc(findings, func(a, b Finding) bool { return compare(a, b) == 0 })
}

// choose sets the files of the run.
func (r *run) choose(only []*specgraph.File) {
	if r.whole {
		r.files = slices.Clone(r.g.Files())
	}
	r.only = make(map[string]bool, len(only))
	for _, f := range only {
		if !r.only[f.Path] {
			r.only[f.Path] = true
			r.files = append(r.files, r.g.File(f.Path))
		}
	}
	r.files = slices.DeleteFunc(r.files, func(f *specgraph.File) bool { return f == nil || f.Guest })
}

func compare(a, b Finding) int {
	if order := a.Compare(b.Location); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Target, b.Target),
		cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Cure, b.Cure),
		slices.CompareFunc(a.Nodes, b.Nodes, byPlace),
	)
}

// A run is one call of Lint.
type run struct {
	g     *specgraph.Graph
	files []*specgraph.File
	whole bool            // files are all that the graph has
	only  map[string]bool // or else the paths that were asked for
	known func(id string) bool

	navigation func(path string) bool
}

// A pass is one goroutine's share of a run. Its maps keep it from working out a
// fault of many files more than once.
type pass struct {
	*run
	rule     *Rule
	findings []Finding

	reported  map[fault]bool
	sharedIDs map[string]bool        // the ids that stand for more than one file
	rooted    map[specgraph.Ref]bool // whether a node is connected to any root
	searches  map[*Rule]*componentSearch

	// These are buffers, kept from one file to the next.
	sets   disjointSets
	hashes []uint64
}

// A fault is a rule, and the id or number that breaks it.
type fault struct {
	rule *Rule
	key  string
}

// maxPasses bounds the memory of a run, as each pass may search the whole graph.
const maxPasses = 8

// each does n jobs on several cores, and returns their findings in no order.
func (r *run) each(n int, job func(p *pass, i int)) []Finding {
	found := make([][]Finding, min(parallel.Workers(n), maxPasses))
	var next atomic.Int64
	parallel.Each(len(found), func(_, share int) {
		p := &pass{
			run: r, reported: map[fault]bool{}, sharedIDs: map[string]bool{},
			rooted: map[specgraph.Ref]bool{}, searches: map[*Rule]*componentSearch{},
		}
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(p, i)
		}
		found[share] = p.findings
	})
	return slices.Concat(found...)
}

func (p *pass) report(f Finding) {
	f.Rule = p.rule.Name
	p.findings = append(p.findings, f)
}

func (p *pass) problems(f *specgraph.File) {
	doc := f.Doc()
	for _, problem := range doc.Problems {
		if problem.Severity == specgraph.Silent {
			continue
		}
		// A spec that could not be read has a plain file's node, which counts as prose.
		t := f.Root().Node().Type
		p.findings = append(p.findings, Finding{
			Rule: problem.Rule, Severity: problem.Severity, ID: doc.ID(0), Location: doc.Locate(problem.Span),
			Message: problem.Message, Cure: problem.Cure,
			Nodes: []specgraph.Ref{f.Root()}, Loose: t.Policy().Prose && t != specgraph.FileType,
		})
	}
}
