package check

import (
	"errors"
	"slices"
	"sync"

	aherr "ah/errors"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/numbers"
	"ah/internal/infra/trace"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/merge"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// ErrNoSpecChanged is the answer to a [Request] with SpecsOnly.
var ErrNoSpecChanged = errors.New("the merge changes no spec")

// A run gathers the input of one check.
type run struct {
	*Checker
	req   Request
	merge *selection.Merge

	config      config.Config
	moreSpecs   []string
	faults      []linter.Finding
	warnings    []string
	set         *load.Set
	usedRenames map[rename.Hint]bool
	keep        *trace.Keep
	rebased     newBase

	allocator     *numbers.Allocator // nil unless an entry must move
	allocationErr error
}

func (r *run) input() (merge.Input, error) {
	if err := r.applyResolutions(); err != nil {
		return merge.Input{}, err
	}
	m := r.merge
	if err := r.FindUpdate(m); err != nil {
		return merge.Input{}, err
	}
	if err := r.readConfig(); err != nil {
		return merge.Input{}, err
	}
	warnings, err := r.Warnings(r.req.names(), m)
	if err != nil {
		return merge.Input{}, err
	}
	r.warnings = append(r.warnings, warnings...)
	own := r.OwnCommits(m, r.req.Base != "")
	detect := guardedOnce(func() (*load.Set, error) { return r.setOf(m, nil) })
	rebased := guardedOnce(func() (newBase, error) { return r.findNewBase(own[m.Target.Other()], detect) })
	if !r.req.SpecsOnly {
		var ahead sync.WaitGroup
		defer ahead.Wait()
		ahead.Go(func() { _, _ = rebased() })
	}
	if r.set, err = detect(); err != nil {
		return merge.Input{}, err
	}
	if r.req.SpecsOnly && !r.set.TouchesSpecs() && len(r.faults) == 0 {
		return merge.Input{}, ErrNoSpecChanged
	}
	// The specs are parsed while git lists the commits. The set seldom changes below.
	if _, err := r.set.Graph(m.BaseTree); err != nil {
		return merge.Input{}, err
	}
	if r.keep, err = r.readKeep(own); err != nil {
		return merge.Input{}, err
	}
	if r.rebased, err = rebased(); err != nil {
		return merge.Input{}, err
	}
	prior, err := r.priorMerges(own[m.Target.Other()])
	if err == nil && !r.set.CountsAsDiffering(r.unsettled(prior)) {
		r.set, err = r.setOf(m, prior)
	}
	if err != nil {
		return merge.Input{}, err
	}
	in, err := r.inputOf(m, r.set, own, prior)
	if err != nil {
		return in, err
	}
	for _, hint := range r.req.Renames {
		if !r.usedRenames[hint] {
			return in, aherr.New(aherr.Usage, "--rename %s=%s matches neither branch: the old id must exist in the merge base, and the new id on the branch that renamed it", hint.From, hint.To).
				Hint(aherr.Command("ah", "graph", "--rev", git.Short(m.Base)), "list the ids in the merge base")
		}
	}
	in.Settings.WarnInherited = in.Settings.WarnInherited || r.req.WarnInherited
	in.ErrorsOnly = r.req.ErrorsOnly
	treeFaults, err := r.treeFaults()
	if err != nil {
		return in, err
	}
	in.Relint, in.Faults, in.Approval = r.set.Lint, slices.Concat(r.faults, treeFaults), r.decision
	in.History = r.historyOf(m, r.set, own, in)
	in.Separated, err = r.separated()
	return in, err
}

// applyResolutions writes the request's resolutions into the merged tree.
func (r *run) applyResolutions() (err error) {
	if len(r.req.Resolutions) == 0 {
		return nil
	}
	resolved := *r.merge
	resolved.Result.Conflicts = slices.DeleteFunc(slices.Clone(resolved.Result.Conflicts), func(open git.Conflict) bool {
		return slices.ContainsFunc(r.req.Resolutions, func(change git.Change) bool { return change.Path == open.Path })
	})
	resolved.Result.Tree, err = r.Repo.WriteTree(r.ctx, resolved.Result.Tree, r.req.Resolutions)
	r.merge = &resolved
	return err
}

func (r *run) trees(m *selection.Merge) ([]git.OID, error) {
	ours, err := r.TreeOf(m.Tips[overlap.Ours].Commit)
	if err != nil {
		return nil, err
	}
	theirs, err := r.TreeOf(m.Tips[overlap.Theirs].Commit)
	trees := []git.OID{m.BaseTree, ours, theirs, m.Result.Tree}
	if err == nil && m.Update != nil {
		err = r.copyAlone(m, trees)
	}
	return trees, err
}

// unsettled returns what was renumbered or left to repair before a merge, and may no longer differ in it.
func (r *run) unsettled(prior []*merge.Report) []string {
	paths := r.rebased.paths()
	for _, report := range prior {
		paths = append(paths, report.Unsettled()...)
	}
	return paths
}

func (r *run) options(m *selection.Merge) layout.Options {
	opts := r.config.Layout()
	opts.MoreSpecs, opts.Target = r.moreSpecs, 1+int(m.Target)
	return opts
}

func (r *run) setOf(m *selection.Merge, prior []*merge.Report) (*load.Set, error) {
	trees, err := r.trees(m)
	if err != nil {
		return nil, err
	}
	set, err := r.Store.Set(r.options(m), trees, r.unsettled(prior)...)
	if err != nil {
		return nil, err
	}
	return set, errors.Join(set.HoldLinkTargets(trees[1], trees[3]), set.HoldLinkTargets(trees[2], trees[3]))
}

// inputOf returns what the lifecycle needs of any merge, this one or a prior one.
func (r *run) inputOf(m *selection.Merge, set *load.Set, own [2]func() ([]git.Commit, error), prior []*merge.Report) (in merge.Input, err error) {
	trees, err := r.trees(m)
	if err != nil {
		return in, err
	}
	isSquash := m.Commit == m.IncomingTip().Commit
	isRebased := m.Base == m.TargetTip().Commit && m.ResultCommit == m.IncomingTip().Commit
	in = merge.Input{
		BaseCommit: m.Base, Reader: set.Layout, LooseSpecs: set.Layout.Loose(), Earlier: prior,
		Keeper: m.Target, KeeperIsDefault: m.TargetIsDefault, Settings: settings(r.config),
		Forkless: m.Base == m.Tips[overlap.Ours].Commit || m.Base == m.Tips[overlap.Theirs].Commit,
		Squashed: isSquash || isRebased,
		Past:     r.past(set, m.Base), IsUnion: r.isUnion,
	}
	if r.keep.Any() {
		in.Declined = r.keep.Declined
	}
	if m.Update != nil { // the base has only the vendored copy, so existing errors must come from the target
		in.Forkless, in.KeeperIsDefault = false, true
	}
	for i, graph := range []**specgraph.Graph{&in.Base, &in.Tips[0].Graph, &in.Tips[1].Graph, &in.Result} {
		if *graph, err = set.Graph(trees[i]); err != nil {
			return in, err
		}
	}
	for _, s := range overlap.Sides {
		tip := &in.Tips[s]
		tip.Commit, tip.Name = m.Tips[s].Commit, m.Tips[s].Name
		if tip.Hints, err = r.hints(m, set, s, in.Base, tip.Graph, own[s]); err != nil {
			return in, err
		}
	}
	declared, picked := r.declaredSame(in.Tips[overlap.Theirs].Graph, own), r.cherryPicked(set, own)
	in.Carried = func(id string) bool { return declared(id) || picked(id) }
	for _, open := range m.Result.Conflicts {
		textual := open.Kind == git.ConflictContent || open.Kind == git.ConflictAddAdd || open.Kind == git.ConflictModifyDelete
		in.Conflicts = append(in.Conflicts, merge.TextConflict{Path: open.Path, Kind: string(open.Kind), Textual: textual})
	}
	return in, nil
}

func (r *run) isUnion(path string) bool {
	drivers, err := r.Repo.Attribute(r.ctx, "merge", []string{path})
	if err != nil {
		r.Store.Fail(err)
	}
	return drivers[path] == "union"
}

func settings(c config.Config) merge.Settings {
	return merge.Settings{
		Weakest:        map[string]overlap.Kind{"dependents": overlap.SharedDependent, "direct": overlap.Direct}[c.Review],
		AllowIdentical: c.IdenticalIDs == "allow",
		WarnInherited:  c.InheritedErrors == "warn",
		SplitAdvice:    c.SplitAdvice,
	}
}

// warnOfNoSpecs says where the check looked, if none of the trees has a spec.
func (r *run) warnOfNoSpecs(in merge.Input) error {
	if r.req.ErrorsOnly || slices.ContainsFunc([]*specgraph.Graph{in.Result, in.Base, in.Tips[0].Graph, in.Tips[1].Graph}, load.HasSpecs) {
		return nil
	}
	// The check only looked near the changed files, so there may be specs elsewhere.
	whole, err := r.Store.Whole(r.config.Layout(), r.merge.Result.Tree)
	if err == nil && !whole.Layout.Loose() {
		r.warnings = append(r.warnings, phrase.NoSpecs(whole.Layout, in.Result))
	}
	return err
}
