package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	aherr "ah/errors"
)

// A LandRequest describes a landing: an atomic change to HEAD, the index and the
// work tree. Exactly one of Commit and Tree is set.
type LandRequest struct {
	// Head is where HEAD was when the change was planned.
	Head Head

	// Index is set only to continue a merge in progress. It is the tree that
	// [Repo.IndexTree] returned when the change was planned.
	Index OID

	// Commit is where HEAD moves to. It ends a merge in progress, and must then
	// contain MERGE_HEAD.
	Commit OID

	// Tree is staged and not committed, with Message ready for `git commit`. With
	// a MergeHead, a merge is left in progress, as by `git merge --no-commit`.
	Tree      OID
	MergeHead OID
	Message   string

	// Adopt lists uncommitted files, such as approval records, that the new tree
	// has with the same content. They would otherwise be in the way.
	Adopt []string
}

// Land makes the change, all or nothing. Uncommitted work at other paths stays
// as it is, staged or not.
//
// It fails with [aherr.MergeAborted], and has changed nothing, if HEAD or the
// merge is no longer as planned, another git holds a lock, or a file in the way
// is modified, untracked or ignored. A conflicted file is replaced only if it
// is still as git wrote it.
//
// If the process is killed, [Repo.Recover] finishes or undoes the change. Call it
// before planning a change.
func (r *Repo) Land(ctx context.Context, req LandRequest) error {
	return r.land(ctx, req, nil)
}

// A BeginMergeRequest is a merge to be left in progress.
type BeginMergeRequest struct {
	Head    Head        // where HEAD was when the merge was made
	Theirs  OID         // becomes MERGE_HEAD
	Result  MergeResult // a conflict with no entries leaves no trace in the index
	Message string
}

// BeginMerge leaves the repository as `git merge --no-commit` would with that
// result, so that `git commit` and `git merge --abort` work. It refuses what
// [Repo.Land] refuses.
func (r *Repo) BeginMerge(ctx context.Context, req BeginMergeRequest) error {
	if err := checkIDs(req.Theirs); err != nil {
		return err
	}
	return r.land(ctx, LandRequest{Head: req.Head, Tree: req.Result.Tree, MergeHead: req.Theirs, Message: req.Message}, req.Result.Conflicts)
}

// A landing is one run of Land. It holds git's index lock throughout, and works on
// a draft copy of the index. Installing the draft is the commit point: after a
// failure, the landing is rolled back if it had not got that far, else finished.
type landing struct {
	repo      *Repo
	req       LandRequest
	conflicts []Conflict // to be left unmerged
	journal   journal
	from      OID      // the tree that the files are moved from
	refs      *process // the open ref transaction, if any
}

// afterStep is called after each step of a landing. Only tests change it.
var afterStep = func(string) {}

func (r *Repo) land(ctx context.Context, req LandRequest, conflicts []Conflict) error {
	if err := cmp.Or(r.NeedWorkTree(), req.validate()); err != nil {
		return err
	}
	to, err := r.treeID(ctx, cmp.Or(req.Commit, req.Tree))
	if err != nil {
		return err
	}
	unlock, err := r.lockLandings(ctx)
	if err != nil {
		return aborted(err)
	}
	defer unlock()
	if _, err := r.recover(ctx); err != nil {
		return err
	}
	l := &landing{repo: r, req: req, conflicts: conflicts, journal: newJournal(req, to, len(conflicts) > 0)}
	failure := l.run(ctx)
	ctx = context.WithoutCancel(ctx)
	if l.refs != nil {
		_ = l.refs.stop(ctx) // aborts the transaction; failure says why
	}
	if failure == nil {
		return r.endLanding(l.journal)
	}
	outcome, err := r.finishOrRollBack(ctx, l.journal)
	if outcome == Finished || err != nil {
		return err
	}
	return aborted(failure)
}

func (req LandRequest) validate() error {
	if (req.Commit == "") == (req.Tree == "") {
		return aherr.New(aherr.Unexpected, "a landing needs either a commit or a tree")
	}
	return checkIDs(withoutEmpty([]OID{req.Head.Commit, req.Index, req.Commit, req.Tree, req.MergeHead})...)
}

func (l *landing) run(ctx context.Context) error {
	r := l.repo
	steady := context.WithoutCancel(ctx) // once a ref is locked, finishing is faster than cancelling
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"open journal", func() error { return r.saveJournal(l.journal) }},
		{"lock index", func() error { return r.lockIndex(l.journal.Token) }},
		{"check", func() error { return cmp.Or(l.checkHead(ctx), l.checkMerge(ctx)) }},
		{"draft index", func() error { return l.draft(ctx) }},
		{"keep objects", func() error { return r.persist(ctx, l.req.Head.Commit, l.objects()) }},
		{"lock refs", func() error { return cmp.Or(l.lockRefs(steady), l.checkHead(ctx)) }},
		{"arm journal", l.arm},
		{"write files", func() error { return l.writeFiles(steady) }},
		{"install index", func() error { return fileError(os.Rename(r.draftIndex(), r.indexFile)) }},
		{"move ref", func() error { return l.sendToTransaction(steady, "", "commit") }},
		{"write merge state", func() error { return r.writeMergeState(steady, l.journal) }},
	} {
		if err := step.do(); err != nil {
			return err
		}
		afterStep(step.name)
	}
	return nil
}

// objects returns what the refs, the index and the journal will refer to.
func (l *landing) objects() []OID {
	ids := []OID{l.req.Commit, l.req.MergeHead, l.from, l.journal.To}
	for _, c := range l.conflicts {
		for _, e := range c.stages() {
			if e.Mode != ModeSubmodule {
				ids = append(ids, e.ID)
			}
		}
	}
	return withoutEmpty(ids)
}

func withoutEmpty(ids []OID) []OID {
	return slices.DeleteFunc(ids, func(id OID) bool { return id == "" })
}

func (l *landing) checkHead(ctx context.Context) error {
	head, err := l.repo.Head(ctx)
	if err != nil || head == l.req.Head {
		return err
	}
	return aherr.New(aherr.MergeAborted, "%s moved while ah was working, so nothing was changed", cmp.Or(l.req.Head.Branch, "HEAD")).
		Hint("git log --oneline -5", "see what is new, then run the command again")
}

// checkMerge makes sure that the merge in progress, or the lack of one, is as planned.
func (l *landing) checkMerge(ctx context.Context) error {
	heads, err := l.repo.MergeHeads(ctx)
	if err != nil {
		return err
	}
	planned := l.req.Index != ""
	if planned && l.req.Commit == "" {
		if otherMerge := l.req.MergeHead != "" && !slices.Equal(heads, []OID{l.req.MergeHead}); len(heads) == 0 || otherMerge {
			return mergeChanged()
		}
		return nil
	}
	// An unexpected MERGE_HEAD is harmless only if HEAD contains it, as in a post-merge hook.
	holder := l.req.Head.Commit
	if planned {
		holder = l.req.Commit
	}
	contained, err := l.repo.containsAll(ctx, holder, heads)
	switch {
	case err != nil:
		return err
	case planned && (len(heads) == 0 || !contained):
		return mergeChanged()
	case !contained:
		return aherr.New(aherr.MergeAborted, "another merge is in progress").
			Hint("git status", "finish it, or abandon it with git merge --abort")
	}
	return nil
}

func (r *Repo) containsAll(ctx context.Context, commit OID, ancestors []OID) (bool, error) {
	for _, ancestor := range ancestors {
		if ok, err := r.IsAncestor(ctx, ancestor, commit); !ok {
			return false, err
		}
	}
	return true, nil
}

func mergeChanged() error {
	return aherr.New(aherr.MergeAborted, "the merge in progress changed while ah was working, so nothing was changed").
		Hint("git status", "see where it stands, then run the command again")
}

// lockRefs locks HEAD and its branch at their old value, before any file changes.
func (l *landing) lockRefs(ctx context.Context) (err error) {
	if l.req.Commit == "" {
		return nil
	}
	commit, err := l.repo.Commit(ctx, l.req.Commit)
	if err != nil {
		return err
	}
	if l.refs, err = l.repo.realGit("update-ref", "-m", "ah: "+commit.Subject(), "--stdin").start(ctx); err != nil {
		return err
	}
	update := "update HEAD " + l.req.Commit + " " + cmp.Or(l.req.Head.Commit, l.repo.nullID())
	return cmp.Or(l.sendToTransaction(ctx, "", "start"), l.sendToTransaction(ctx, update+"\n", "prepare"))
}

// sendToTransaction sends a verb to the transaction, if one is open, after the given lines.
func (l *landing) sendToTransaction(ctx context.Context, lines, verb string) error {
	if l.refs == nil {
		return nil
	}
	answer, err := l.refs.ask(lines + verb + "\n")
	if err == nil && answer == verb+": ok" {
		return nil
	}
	refs := l.refs
	l.refs = nil
	return refs.fail(ctx, cmp.Or(err, errors.New(answer)))
}

// arm records that files are about to change.
func (l *landing) arm() error {
	armed := l.journal
	armed.From = l.from
	if l.refs != nil {
		armed.Locks = l.repo.stampRefLocks(l.req.Head.Branch)
	}
	if err := l.repo.saveJournal(armed); err != nil {
		return err
	}
	l.journal = armed
	return nil
}

// aborted labels a failure after which nothing has changed.
func aborted(err error) error {
	if !aherr.Has(err, aherr.GitFailed) && !aherr.Has(err, aherr.FileAccess) {
		return err
	}
	refusal := aherr.New(aherr.MergeAborted, "nothing was changed: %w", err)
	for word := range strings.SplitSeq(err.Error(), "'") {
		if strings.HasSuffix(word, ".lock") && exists(word) {
			return lockHeld(word)
		}
	}
	refusal.Remediation = aherr.From(err).Remediation
	return refusal
}
