package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	aherr "ah/errors"
)

const lockPoll = 10 * time.Millisecond

// orphanGrace is how long to wait for a git process left by a killed ah to exit.
var orphanGrace = 2 * time.Second

// lockLandings waits for any other landing in this worktree. The system
// releases the lock if its holder is killed, so the file itself means nothing.
func (r *Repo) lockLandings(ctx context.Context) (unlock func(), err error) {
	dir := filepath.Dir(r.journalFile())
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fileError(err)
	}
	lock := flock.New(filepath.Join(dir, "mutex"), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fileError(err)
	}
	return func() { _ = lock.Unlock() }, nil // at worst it lasts until exit
}

// lockIndex takes git's index lock, and writes the token into it to prove ownership.
func (r *Repo) lockIndex(token string) error {
	path := r.indexFile + ".lock"
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return lockHeld(path)
	} else if err != nil {
		return fileError(err)
	}
	_, err = f.WriteString(token)
	if err = errors.Join(err, f.Close()); err != nil {
		return fileError(errors.Join(err, os.Remove(path)))
	}
	return nil
}

// unlockIndex removes the index lock if it is ours.
func (r *Repo) unlockIndex(token string) error {
	path := r.indexFile + ".lock"
	if text, err := readTrimmed(path); err != nil || text != token {
		return err
	}
	return removeFiles(path)
}

func lockHeld(path string) error {
	return aherr.New(aherr.MergeAborted, "another git process holds the lock %s, so nothing was changed", path).
		Hint(aherr.Command("rm", path), "wait for it and run the command again; remove the lock only if no git is running")
}

// refLocks returns the files that git may lock to move HEAD and its branch.
func (r *Repo) refLocks(branch string) map[string]string {
	locks := map[string]string{
		"head":           filepath.Join(r.gitDir, "HEAD.lock"),
		"worktree_table": filepath.Join(r.gitDir, "reftable", "tables.list.lock"),
	}
	if branch != "" {
		locks["branch"] = filepath.Join(r.commonDir, "refs", "heads", filepath.FromSlash(branch)+".lock")
		locks["table"] = filepath.Join(r.commonDir, "reftable", "tables.list.lock")
	}
	return locks
}

// stamp distinguishes a file from a later one at the same path. It is "" if there is no file.
func stamp(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d %d", info.Size(), info.ModTime().UnixNano())
}

// stampRefLocks records the locks of a transaction that is prepared.
func (r *Repo) stampRefLocks(branch string) map[string]string {
	stamps := map[string]string{}
	for key, path := range r.refLocks(branch) {
		if s := stamp(path); s != "" {
			stamps[key] = s
		}
	}
	return stamps
}

// ownLocks returns the lock files that provably belong to the journal's git processes.
func (r *Repo) ownLocks(j journal) []string {
	locks := r.refLocks(j.Branch)
	own := []string{r.draftIndex() + ".lock"}
	// Before the stamps are in the journal, the proof is the new id, which git
	// writes into the last lock that it takes.
	for _, key := range []string{"branch", "head"} {
		if text, _ := readTrimmed(locks[key]); j.New != "" && text == j.New {
			own = append(own, locks["head"], locks[key])
		}
	}
	for key, s := range j.Locks {
		if stamp(locks[key]) == s {
			own = append(own, locks[key])
		}
	}
	return slices.DeleteFunc(own, func(path string) bool { return !exists(path) })
}

// breakLocks waits for the journal's git processes to exit, then removes the locks that they left.
func (r *Repo) breakLocks(j journal) error {
	for deadline := time.Now().Add(orphanGrace); len(r.ownLocks(j)) > 0 && time.Now().Before(deadline); {
		time.Sleep(lockPoll)
	}
	return removeFiles(r.ownLocks(j)...)
}
