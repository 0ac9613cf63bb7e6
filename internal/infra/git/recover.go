package git

import (
	"cmp"
	"context"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/disk"
)

// A Recovery says what became of a landing that was killed.
type Recovery int

// The outcomes of [Repo.Recover].
const (
	NothingToRecover Recovery = iota
	RolledBack                // it did not happen, or the user has moved on since
	Finished                  // it has now happened in full
)

// Recover finishes or rolls back a landing that was killed, and removes the
// locks that are provably its own. It waits for one that is still running. It
// never overwrites a file that was edited since, and with nothing to recover it
// writes nothing.
func (r *Repo) Recover(ctx context.Context) (Recovery, error) {
	if r.root == "" || !exists(r.journalFile()) {
		return NothingToRecover, nil
	}
	unlock, err := r.lockLandings(ctx)
	if err != nil {
		return NothingToRecover, err
	}
	defer unlock()
	return r.recover(ctx)
}

func (r *Repo) recover(ctx context.Context) (Recovery, error) {
	j, ok, err := r.loadJournal()
	if !ok {
		return NothingToRecover, err
	}
	return r.finishOrRollBack(context.WithoutCancel(ctx), j)
}

// finishOrRollBack finishes or rolls back an interrupted landing. If it can do neither, it
// keeps the journal for the next run.
func (r *Repo) finishOrRollBack(ctx context.Context, j journal) (Recovery, error) {
	outcome, err := RolledBack, r.breakLocks(j)
	switch {
	case err != nil || j.From == "":
	case exists(r.draftIndex()):
		err = r.rollBack(ctx, j)
	default:
		outcome, err = r.rollForward(ctx, j)
	}
	if err == nil {
		return outcome, r.endLanding(j)
	}
	_ = r.unlockIndex(j.Token) // git must stay usable; the next run tries again
	return NothingToRecover, aherr.New(aherr.MergeAborted, "a write was interrupted, and cannot be finished or undone yet: %w", err).
		Hint("git status", "nothing is lost: remove the cause, then run the command again")
}

// rollForward completes a landing whose index is in place.
func (r *Repo) rollForward(ctx context.Context, j journal) (Recovery, error) {
	head, err := r.Head(ctx)
	if err != nil {
		return NothingToRecover, err
	}
	if j.New != "" && head == (Head{j.New, j.Branch}) {
		return Finished, r.writeMergeState(ctx, j)
	}
	if head != (Head{j.Old, j.Branch}) {
		return RolledBack, nil
	}
	if staged, err := r.stillStaged(ctx, j); !staged {
		return RolledBack, err
	}
	if j.New != "" {
		if err := r.realGit("update-ref", "-m", "ah: finish an interrupted commit", "HEAD", j.New, cmp.Or(j.Old, r.nullID())).run(ctx); err != nil {
			return NothingToRecover, err
		}
	}
	return Finished, r.writeMergeState(ctx, j)
}

// stillStaged reports whether the landing's changes are still in the index. The
// user may have discarded them with a reset or `git merge --abort`.
func (r *Repo) stillStaged(ctx context.Context, j journal) (bool, error) {
	heads, headsErr := r.MergeHeads(ctx)
	changes, diffErr := r.Diff(ctx, j.From, j.To)
	staged, stagedErr := r.stagedFiles(ctx, r.indexFile)
	conflicts, conflictsErr := r.unmerged(ctx, r.indexFile)
	if err := cmp.Or(headsErr, diffErr, stagedErr, conflictsErr); err != nil || j.Merging && len(heads) == 0 {
		return false, err
	}
	left := map[string]bool{}
	for _, c := range conflicts {
		left[c.Path] = j.Conflicted
	}
	for _, d := range changes {
		if !staged[d.Path].is(d.New) && !left[d.Path] {
			return false, nil
		}
	}
	return true, nil
}

// writeMergeState writes git's merge state as it should be after the landing. It
// is idempotent.
func (r *Repo) writeMergeState(ctx context.Context, j journal) error {
	if j.New != "" && j.Merging {
		return r.quitMerge(ctx, j.New)
	}
	var refs []string
	if j.Old != "" && !j.Merging {
		refs = append(refs, "update ORIG_HEAD "+j.Old)
	}
	if j.Conflicted {
		refs = append(refs, "update AUTO_MERGE "+j.To)
	}
	if err := r.realGit("update-ref", "--no-deref", "--stdin").input(join(refs, "\n")).run(ctx); err != nil || j.New != "" {
		return err
	}
	write := func(name, text string) error { return disk.WriteFile(r.gitDir, name, []byte(text), 0o666) }
	if j.Message != "" {
		if err := write("MERGE_MSG", strings.TrimSpace(j.Message)+"\n"); err != nil {
			return err
		}
	}
	if j.MergeHead == "" {
		return nil
	}
	// Without no-ff, `git commit` drops a parent that the other one contains.
	if err := write("MERGE_MODE", "no-ff"); err != nil {
		return err
	}
	return write("MERGE_HEAD", j.MergeHead+"\n")
}

// quitMerge ends the merge that commit has made, but not one that was begun since.
func (r *Repo) quitMerge(ctx context.Context, commit OID) error {
	heads, err := r.MergeHeads(ctx)
	if err != nil {
		return err
	}
	if done, err := r.containsAll(ctx, commit, heads); !done {
		return err
	}
	return r.realGit("merge", "--quit").run(ctx)
}
