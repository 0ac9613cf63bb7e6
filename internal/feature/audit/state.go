package audit

import (
	"context"
	"slices"
	"strings"
	"sync"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/linter"
	"ah/merge"
	"ah/specgraph"
	"ah/specgraph/layout"
	"ah/specgraph/markdown"
)

// A state is a commit in which the audit looks for the faults of an earlier merge.
type state struct {
	ctx    context.Context
	repo   *git.Repo
	store  *load.Store
	commit git.OID
	specs  func() (*linted, error)
}

// Linted specs are a graph and the marks of its findings.
type linted struct {
	layout *layout.Layout
	graph  *specgraph.Graph
	marks  map[mark]bool
	errors int
}

// A mark identifies a finding even after its lines have moved. It consists of the
// rule, the link's target and, optionally, one of the finding's ids or files.
type mark struct{ rule, target, holder string }

// repeatedID lists the linter rules that report a collision.
var repeatedID = []string{"unique_across_repo", "unique_within_file"}

func (a *auditor) stateAt(store *load.Store, commit git.OID) *state {
	return &state{a.ctx, a.repo, store, commit, sync.OnceValues(func() (*linted, error) {
		set, err := store.Whole(a.configAt(commit).Layout(), commit)
		if err != nil {
			return nil, err
		}
		l := &linted{layout: set.Layout, marks: map[mark]bool{}}
		if l.graph, err = set.Graph(commit); err != nil {
			return nil, err
		}
		for _, f := range set.Lint(l.graph, linter.Options{}) {
			for _, holder := range append(holders(f), f.Path, "") {
				l.marks[mark{f.Rule, f.Target, holder}] = true
			}
			if f.Severity == specgraph.Error && !f.Policy().OldFaultsWarn {
				l.errors++
			}
		}
		return l, store.Err()
	})}
}

// holders returns the ids that a finding is about.
func holders(f linter.Finding) []string {
	ids := []string{f.ID}
	for _, n := range f.Nodes {
		ids = append(ids, n.ID())
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

func (l *linted) marked(rule, target string, holders ...string) bool {
	return slices.ContainsFunc(holders, func(holder string) bool { return l.marks[mark{rule, target, holder}] })
}

func (s *state) hasCollision(c merge.Collision) (bool, error) {
	l, err := s.specs()
	if err != nil {
		return false, err
	}
	return len(l.graph.Lookup(c.ID)) > 1 || slices.ContainsFunc(repeatedID, func(rule string) bool {
		return l.marked(rule, "", c.ID, c.Ours.ID, c.Theirs.ID)
	}), nil
}

// hasAny reports whether any of the findings is present. Given no findings it
// reports true, because nothing shows that the fault was fixed.
func (s *state) hasAny(findings []merge.Finding) (bool, error) {
	for _, f := range findings {
		if there, err := s.hasFinding(f.Finding); there || err != nil {
			return there, err
		}
	}
	return len(findings) == 0, nil
}

func (s *state) hasFinding(f linter.Finding) (bool, error) {
	l, err := s.specs()
	if err != nil {
		return false, err
	}
	pathIdentifies := f.Target != "" || len(f.Nodes) == 0
	switch {
	case l.marked(f.Rule, f.Target, holders(f)...), pathIdentifies && l.marked(f.Rule, f.Target, f.Path):
		return true, nil
	case f.Rule == check.RuleInvalidConfig:
		if _, err = check.ConfigAt(s.ctx, s.repo, s.commit); aherr.Has(err, aherr.BadConfig) {
			return true, nil
		}
		return false, err
	case f.Rule == merge.RuleHiddenSpec:
		file, err := s.repo.Entry(s.ctx, s.commit, f.Path)
		return file.Exists() && len(l.graph.Lookup(f.ID)) == 0, err
	case f.Rule == "ref_resolves" && len(l.graph.Lookup(f.Target)) == 0:
		// Only a merge check can distinguish a link that lost its target from a
		// placeholder, or see such a link in a non-spec file.
		file, err := s.repo.Entry(s.ctx, s.commit, f.Target)
		if err != nil || file.Exists() {
			return false, err
		}
		_, linePresent, err := s.headingAbove(s.commit, f.Location)
		return linePresent, err
	}
	return false, nil
}

// lacksRepair reports whether a repair that the merge needed is still missing.
func (s *state) lacksRepair(r merge.Repair, then git.OID) (bool, error) {
	l, err := s.specs()
	if err != nil {
		return false, err
	}
	heading, linePresent, err := s.headingAbove(s.commit, r.Location)
	if err != nil {
		return false, err
	}
	defined := func(id string) bool { return len(l.graph.Lookup(id)) > 0 }
	switch {
	case r.Kind == merge.Unrelease:
		was, _, err := s.headingAbove(then, r.Location)
		return linePresent && heading == was, err
	case r.Kind == merge.Recount:
		return linePresent, nil
	case r.Kind == merge.Regroup:
		return s.keepsNeighbour(then, r.Location, +1)
	case r.Kind == merge.Restore:
		return s.keepsNeighbour(then, r.Location, -1)
	case r.Citation:
		undone := defined(r.From) && !defined(r.To)
		return l.marked("ref_resolves", r.From, "") || linePresent && !undone, nil
	default:
		duplicate := func(holder string) bool { return l.marked(linter.UniqueNumber.Name, "", holder) }
		return duplicate(r.From) || linePresent && (!defined(r.From) || duplicate(r.Path)), nil
	}
}

// headingAbove finds a location's line in a tree's version of the file, even if
// the line has moved, and returns the nearest second-level heading above it.
func (s *state) headingAbove(tree git.OID, at specgraph.Location) (heading string, found bool, err error) {
	if at.Source == "" {
		return "", false, nil
	}
	text, err := s.textOf(tree, at.Path)
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); line == at.Source {
			return heading, true, nil
		} else if strings.HasPrefix(line, "## ") {
			heading = line
		}
	}
	return "", false, err
}

// keepsNeighbour reports whether a line that may occur elsewhere too, such as a heading,
// still has the line that was above it (step -1) or below it (+1) in an earlier tree.
func (s *state) keepsNeighbour(then git.OID, at specgraph.Location, step int) (bool, error) {
	was, err := s.textOf(then, at.Path)
	if err != nil {
		return false, err
	}
	now, err := s.textOf(s.commit, at.Path)
	lines := slices.Collect(strings.Lines(was))
	i := at.Line - 1
	if i < 0 || i >= len(lines) {
		return false, err
	}
	j := i
	for j+step >= 0 && j+step < len(lines) && (j == i || strings.TrimSpace(lines[j]) == "") {
		j += step
	}
	return strings.Contains(now, strings.Join(lines[min(i, j):max(i, j)+1], "")), err
}

// textOf returns a tree's version of a file, or "" if it has none that can be read as Markdown.
func (s *state) textOf(tree git.OID, path string) (string, error) {
	file, err := s.repo.Entry(s.ctx, tree, path)
	if err != nil || !file.Mode.IsRegular() {
		return "", err
	}
	text, err := s.repo.ReadBlob(s.ctx, file.ID, markdown.MaxBytes)
	if aherr.Has(err, aherr.LimitExceeded) {
		return "", nil
	}
	return text, err
}
