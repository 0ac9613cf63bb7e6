package selection

import (
	"cmp"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	aherr "ah/errors"
	"ah/internal/infra/crash"
	"ah/internal/infra/git"
	"ah/merge/overlap"
)

// Select works out which merge a request means, and makes git's merge of it if
// there is none yet.
func (c Selector) Select(req Request) (*Merge, error) {
	if req.Commit != "" && (req.Theirs != "" || req.Into != "") {
		return nil, aherr.New(aherr.Usage, "--commit cannot be used with THEIRS or --into, because it already names both sides").
			Hint(aherr.Command("ah", "merge", "check", "--commit", req.Commit), "check that commit")
	}
	// Prefetch in the background. Answers are cached, and errors recur when they matter.
	var ahead sync.WaitGroup
	defer ahead.Wait()
	ahead.Go(func() { _, _ = c.DefaultBranch() })
	head, err := c.Repo.Head(c.ctx)
	if err != nil {
		return nil, err
	}
	s := call{c, req, head}
	m, err := s.merge()
	if err != nil {
		return nil, err
	}
	m.Head = head
	if req.Result != "" {
		return s.withResult(m)
	}
	return m, s.addResult(m)
}

// A call is one request, and where HEAD was when it was made.
type call struct {
	Selector
	req  Request
	head git.Head
}

// withResult puts the tree that --result names in place of the merged one.
func (s call) withResult(m *Merge) (*Merge, error) {
	tree, err := s.Repo.ResolveTree(s.ctx, s.req.Result)
	if err != nil {
		return nil, err
	}
	commit, _ := s.Repo.Resolve(s.ctx, s.req.Result) // it may be a bare tree
	switch {
	case commit == "":
	case m.Stage == Committed:
		// Apply's repairs belong to the merge, with the renames that they record.
		last, err := s.beforeRepairs(commit)
		if err == nil && last.ID == m.Commit {
			m, err = s.committed(m.Commit, commit)
		}
		if err != nil {
			return nil, err
		}
	case m.Stage == Proposed:
		if m.Rewritten, err = s.replacesTips(m, commit); m.Rewritten {
			m.Stage, m.Commit = Committed, commit
		}
	}
	m.Head, m.Result, m.ResultCommit = s.head, git.MergeResult{Tree: tree}, commit
	return m, err
}

// replacesTips reports whether HEAD has moved on from the tips and contains commit,
// as after a rebase or a squash, so that no merge is left to make.
func (s call) replacesTips(m *Merge, commit git.OID) (bool, error) {
	if s.head.Commit == "" || slices.ContainsFunc(m.Tips[:], func(tip Tip) bool { return tip.Commit == s.head.Commit }) {
		return false, nil
	}
	return s.Repo.IsAncestor(s.ctx, commit, s.head.Commit)
}

func (s call) merge() (*Merge, error) {
	if s.req.Commit != "" {
		id, err := s.Repo.Resolve(s.ctx, s.req.Commit)
		if err != nil {
			return nil, err
		}
		return s.committed(id, id)
	}
	open, err := s.mergeHead()
	if err != nil {
		return nil, err
	}
	if s.req.Theirs == "" && s.req.Into == "" {
		return s.implied(open)
	}
	ours, err := s.tip(cmp.Or(s.req.Into, "HEAD"))
	if err != nil {
		return nil, err
	}
	theirs, err := s.tip(cmp.Or(s.req.Theirs, "HEAD"))
	if err != nil {
		return nil, err
	}
	// Naming the merge that is in progress means its index, as naming none does.
	if open != "" && ours.Commit == s.head.Commit && theirs.Commit == open {
		return s.inProgress(ours, theirs)
	}
	if open != "" && theirs.Commit == s.head.Commit && ours.Commit == open {
		return s.inProgress(theirs, ours)
	}
	return s.proposed(ours, theirs)
}

// mergeHead returns the commit that is being merged, or "".
func (s call) mergeHead() (git.OID, error) {
	heads, err := s.Repo.MergeHeads(s.ctx)
	if err != nil || len(heads) == 0 {
		return "", err
	}
	// A post-merge hook still sees the MERGE_HEAD of the merge that it follows.
	if done, err := s.Repo.IsAncestor(s.ctx, heads[0], s.head.Commit); done || err != nil {
		return "", err
	}
	if len(heads) > 1 {
		return "", Octopus("the merge in progress", len(heads)+1).Hint("git merge --abort", "then merge the branches one at a time")
	}
	return heads[0], nil
}

// Octopus is the error for a merge of more than two parents.
func Octopus(what string, parents int) *aherr.Error {
	return aherr.New(aherr.Octopus, "%s is an octopus merge with %d parents; ah only checks merges of two", what, parents)
}

// implied finds the merge that a call without arguments means.
func (s call) implied(open git.OID) (*Merge, error) {
	head, err := s.tip("HEAD")
	if err != nil {
		return nil, err
	}
	if open != "" {
		return s.inProgress(head, s.named(open))
	}
	if err := s.refuseStoppedRebase(); err != nil {
		return nil, err
	}
	def, err := s.DefaultBranch()
	if err != nil {
		return nil, err
	}
	last, err := s.beforeRepairs(head.Commit)
	if err != nil {
		return nil, err
	}
	if len(last.Parents) > 1 {
		rank, err := s.rank(def, last.Parents[0])
		if err != nil {
			return nil, err
		}
		if rank > 0 || def.Name == "" {
			return s.committed(last.ID, head.Commit)
		}
	}
	if def.Name == "" {
		return nil, aherr.New(aherr.Usage, "nothing to check: no merge is in progress and no default branch was found (tried origin/HEAD, main and master)").
			Hint("ah merge check --into BRANCH", "name the branch that this one will be merged into")
	}
	// A local default branch that is ahead of its upstream is the more recent target.
	target := def.Tip()
	if differs := def.Local.Commit != "" && def.Local.Commit != target.Commit; differs && s.head.Branch != def.Name {
		ahead, err := s.Repo.IsAncestor(s.ctx, target.Commit, def.Local.Commit)
		if err != nil {
			return nil, err
		}
		if ahead {
			target = def.Local
		}
	}
	return s.proposed(TipOf(target), head)
}

func (s call) inProgress(ours, theirs Tip) (*Merge, error) {
	m, err := s.between(ours, theirs, nil)
	if err != nil {
		return nil, err
	}
	m.Stage = InProgress
	m.Result, err = s.Repo.IndexTree(s.ctx)
	m.Index = m.Result.Tree
	return m, err
}

func (s call) proposed(ours, theirs Tip) (*Merge, error) {
	if ours.Commit == theirs.Commit && s.req.Base == "" {
		last, err := s.beforeRepairs(ours.Commit)
		if err != nil {
			return nil, err
		}
		return s.committed(last.ID, ours.Commit)
	}
	m, err := s.between(ours, theirs, func(m *Merge) error {
		if s.req.Result != "" || slices.Contains(m.contained[:], true) { // see below
			return nil
		}
		return s.addResult(m)
	})
	if err != nil {
		return nil, err
	}
	// A branch that contains the default branch is checked as it is, with its prior merges.
	if alreadyMerged := m.Contains(overlap.Ours) && m.Target == overlap.Ours; !alreadyMerged || s.req.Base != "" {
		return m, nil
	}
	commit, result, err := s.mergeThatAdded(ours.Commit, theirs.Commit)
	if err != nil || commit == "" {
		return m, err
	}
	if m, err = s.committed(commit, result); err == nil && m.Tips[overlap.Theirs].Commit == theirs.Commit {
		m.Tips[overlap.Theirs] = theirs
	}
	return m, err
}

// committed returns the merge that a commit made, with the tree of result, which
// is that commit or a repair of it.
func (s call) committed(id, result git.OID) (*Merge, error) {
	commit, err := s.Repo.Commit(s.ctx, id)
	if err != nil {
		return nil, err
	}
	sides := commit.Parents
	switch len(sides) {
	case 0:
		sides = []git.OID{id, id}
	case 1: // a squash, whose repairs are part of it as a rebased branch's are
		sides = []git.OID{sides[0], result}
	case 2:
	default:
		e := Octopus(git.Short(id), len(sides))
		for _, parent := range sides[1:] {
			e = e.Hint(aherr.Command("ah", "merge", "check", git.Short(parent), "--into", git.Short(sides[0])), "check each of its branches by itself")
		}
		return nil, e
	}
	for _, parent := range commit.Parents {
		if _, err := s.Repo.Commit(s.ctx, parent); err != nil && s.Repo.IsShallow() {
			return nil, aherr.New(aherr.ShallowClone, "this shallow clone lacks the parents of %s", git.Short(id)).Hint("git fetch --unshallow", "fetch the whole history")
		}
	}
	m, err := s.between(Tip{Commit: sides[0]}, Tip{Commit: sides[1]}, nil)
	if err != nil {
		return nil, err
	}
	if len(commit.Parents) < 2 {
		m.Target = overlap.Ours
	} else if def, _ := s.DefaultBranch(); m.TargetIsDefault && def.IsMergedBy(commit) {
		m.Target = overlap.Theirs
	}
	s.nameParents(m, commit)
	m.Stage, m.Commit, m.ResultCommit = Committed, id, result
	if m.Renames, err = s.declaredFrom(id, result); err != nil {
		return nil, err
	}
	m.Result.Tree, err = s.TreeOf(result)
	return m, err
}

// between finds the merge base of two tips, and which of them is the target. It calls
// withBase, unless that is nil, while the target may still be unknown.
func (s call) between(ours, theirs Tip, withBase func(*Merge) error) (*Merge, error) {
	m := &Merge{Tips: [2]Tip{ours, theirs}}
	var target errgroup.Group // each half may wait for a git process
	target.Go(crash.Guard(func() error { return s.findTarget(m) }))
	err := s.findBase(m)
	if err == nil && withBase != nil {
		err = withBase(m)
	}
	if err := cmp.Or(err, target.Wait()); err != nil {
		return nil, err
	}
	return m, nil
}

func (s call) findBase(m *Merge) error {
	ours, theirs := m.Tips[overlap.Ours], m.Tips[overlap.Theirs]
	bases, err := s.Repo.MergeBases(s.ctx, ours.Commit, theirs.Commit)
	if err != nil && (s.req.Base == "" || !aherr.Has(err, aherr.NoAncestor)) {
		return err
	}
	m.bases = bases
	for side, tip := range m.Tips {
		m.contained[side] = slices.Contains(bases, tip.Commit)
	}
	if s.req.Base != "" {
		base, err := s.Repo.Resolve(s.ctx, s.req.Base)
		if err != nil {
			return err
		}
		bases = []git.OID{base}
	}
	m.Base = bases[0]
	m.BaseTree, err = s.Repo.BaseTree(s.ctx, bases)
	return err
}

// addResult makes git's merge if there is none yet. Meanwhile it lists each side's commits,
// which are cached; an error there recurs when it matters.
func (s call) addResult(m *Merge) (err error) {
	if m.Result.Tree != "" {
		return nil
	}
	var ahead sync.WaitGroup
	defer ahead.Wait()
	for _, own := range s.OwnCommits(m, s.req.Base != "") {
		ahead.Go(func() { _, _ = own() })
	}
	m.Result, err = s.textMerge(m)
	return err
}

func (s call) textMerge(m *Merge) (git.MergeResult, error) {
	req := git.MergeRequest{Ours: m.Tips[overlap.Ours].Commit, Theirs: m.Tips[overlap.Theirs].Commit}
	if s.req.Base != "" {
		req.Base = m.Base
	}
	for _, side := range overlap.Sides {
		// Git would not merge at all. Here --base only affects what counts as each side's changes.
		if m.Contains(side) {
			tree, err := s.TreeOf(m.Tips[side].Commit)
			m.ResultCommit = m.Tips[side].Commit
			return git.MergeResult{Tree: tree}, err
		}
	}
	return s.Repo.Merge(s.ctx, req)
}

// refuseStoppedRebase fails if a rebase has stopped at a conflict. A call without
// arguments would otherwise check the commits before the conflict, and pass.
func (s call) refuseStoppedRebase() error {
	if _, rebasing, err := s.Repo.Rebase(); !rebasing || err != nil {
		return err
	}
	index, err := s.Repo.IndexTree(s.ctx)
	if err != nil || len(index.Conflicts) == 0 {
		return err
	}
	return aherr.New(aherr.Usage, "a rebase has stopped at a conflict in %s, so there is nothing to check yet", index.Conflicts[0].Path).
		Hint("git status", "resolve the conflict, finish the rebase, and run the command again")
}
