// Package conflicts resolves the conflicts that merging by rows leaves, using
// either the clone's resolvers or a package that a person or an agent fills in. In
// both cases the result then goes through the full merge check.
package conflicts

import (
	"context"
	"fmt"
	"slices"

	"ah/internal/feature/check"
	"ah/internal/feature/resolver"
	"ah/internal/infra/git"
	"ah/merge"
)

// Options name the folders of the conflict packages that one call uses.
type Options struct {
	// Resolution is the package to read, and Dir the one to write.
	Resolution, Dir string
}

// A Settlement is a checked merge and the state of its conflicts.
type Settlement struct {
	// Result is the check of the merge with all answers applied.
	Result *check.Result

	checker *check.Checker
	opts    Options
	// unresolved is the check of the merge with no answers applied.
	unresolved *check.Result
	files      []*file
	// byHand are the conflicts that a person had resolved before the call.
	byHand []*file
	// hasNewAnswers is set if a resolver gave an answer that is not in a package yet.
	hasNewAnswers bool
	written       string
}

// Check checks a merge, with the resolution that opts names, if any. It runs no
// resolver, and writes nothing.
func Check(ctx context.Context, checker *check.Checker, req check.Request, opts Options) (*Settlement, error) {
	res, err := checker.Check(implied(ctx, checker.Repo, req, opts.Resolution))
	if err != nil {
		return nil, err
	}
	s := &Settlement{Result: res, checker: checker, opts: opts, unresolved: res}
	if opts.Resolution == "" {
		return s, nil
	}
	if err := s.load(ctx); err != nil {
		return nil, err
	}
	if err := s.readPackage(opts.Resolution); err != nil {
		return nil, err
	}
	return s, s.judge()
}

// Ask offers the unresolved conflicts to the clone's resolvers, in order. Call it
// before committing: afterwards the index no longer shows what a person resolved.
func (s *Settlement) Ask(ctx context.Context) error {
	s.byHand = s.stagedByHand(ctx)
	if s.Result.Verdict != merge.Conflicted {
		return nil
	}
	chain, err := resolver.LoadChain(s.checker.Repo.CommonDir())
	if err != nil {
		return err
	}
	if err := s.load(ctx); err != nil {
		return err
	}
	cases, err := s.openCases(ctx)
	if err != nil {
		return err
	}
	change, err := s.checker.Repo.Commit(ctx, s.unresolved.Merge.Tips[1].Commit)
	if err != nil {
		return err
	}
	chain.Branch, chain.Commit, chain.Message = s.unresolved.Merge.Tips[0].Branch(), change.ID, change.Message
	chain.Reader, chain.Verified = s.unresolved.Reader, s.unresolved.Request.Verify != ""
	if err := chain.Resolve(ctx, cases); err != nil {
		return err
	}
	if s.hasNewAnswers = slices.ContainsFunc(cases, func(c *resolver.Case) bool { return c.Answer != nil || c.Proposal != nil }); !s.hasNewAnswers {
		return nil
	}
	return s.judge()
}

// openCases returns the conflicts that have no answer, and could take one.
func (s *Settlement) openCases(ctx context.Context) ([]*resolver.Case, error) {
	var cases []*resolver.Case
	var paths []string
	for _, f := range s.files {
		if f.Answer == nil && f.resolvable() {
			cases, paths = append(cases, &f.Case), append(paths, f.Path)
		}
	}
	if len(cases) == 0 {
		return nil, nil
	}
	generated, err := s.checker.Repo.Attribute(ctx, "linguist-generated", paths)
	for _, c := range cases {
		c.Generated = generated[c.Path] == "set" || generated[c.Path] == "true"
	}
	return cases, err
}

// judge checks the merge again, with the answers applied to the merged tree.
func (s *Settlement) judge() error {
	req := s.unresolved.Request
	req.Resolutions = slices.Clone(req.Resolutions)
	for _, f := range s.files {
		req.Resolutions = append(req.Resolutions, f.changes()...)
	}
	if len(req.Resolutions) == len(s.unresolved.Request.Resolutions) {
		return nil
	}
	res, err := s.checker.Judge(req, s.unresolved.Merge)
	if err != nil {
		return err
	}
	s.Result = res
	s.addPackageToHints(s.opts.Resolution)
	return nil
}

// addPackageToHints adds the package in dir to the commands that the result suggests.
func (s *Settlement) addPackageToHints(dir string) {
	p := check.Package{Dir: dir, Results: map[string]string{}}
	for _, f := range s.files {
		if f.resolvable() {
			p.Results[f.Path] = resultName(f.Path)
		}
		p.Proposed = p.Proposed || f.offered() != nil && f.offered().Origin == resolver.ByModel
	}
	s.Result.Request.Package = p
}

// Proposed returns the paths that a model's answer resolves.
func (s *Settlement) Proposed() (paths []string) {
	for _, f := range s.files {
		if f.Answer != nil && f.Answer.Origin == resolver.ByModel {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Trailers record who resolved each conflict, including those merged by rows.
func (s *Settlement) Trailers() (trailers []string) {
	add := func(who, origin, path string) {
		trailers = append(trailers, fmt.Sprintf("Ah-Resolved-By: %s (%s): %s", who, origin, path))
	}
	for _, repair := range s.Result.Repairs {
		if repair.Kind == merge.Combine && repair.Line == 0 {
			add(resolver.Name, resolver.ByRule, repair.Path)
		}
	}
	for _, f := range s.files {
		if f.Answer != nil {
			add(f.Answer.Resolver, f.Answer.Origin, f.Path)
		}
	}
	return trailers
}

// Remember stores the answers for reuse after they are committed. The commit
// stands even if this fails, so a failure is only a warning.
func (s *Settlement) Remember() {
	for _, f := range slices.Concat(s.byHand, s.files) {
		if f.Answer == nil {
			continue
		}
		if err := resolver.Remember(s.checker.Repo.CommonDir(), f.File, f.Answer.Resolution); err != nil {
			s.Result.Warnings = append(s.Result.Warnings, fmt.Sprintf("the resolution of %s is not stored for reuse: %v", f.Path, err))
		}
	}
}

// changes returns the tree changes that apply a file's answer, if it has one.
func (f *file) changes() (changes []git.Change) {
	if f.Answer == nil {
		return nil
	}
	for _, alias := range f.Aliases {
		changes = append(changes, git.Change{Path: alias, Delete: true})
	}
	change := git.Change{Path: f.Path, Delete: true}
	if f.Answer.Action == resolver.Write {
		change = git.Change{Path: f.Path, Mode: git.ModeFile, Text: string(f.Answer.Content)}
		if f.Answer.Mode == git.ModeExecutable.String() {
			change.Mode = git.ModeExecutable
		}
	}
	return append(changes, change)
}
