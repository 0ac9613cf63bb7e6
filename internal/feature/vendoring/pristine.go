package vendoring

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
)

// pristine returns a scratch commit on parent that holds the unedited copy c and its pin.
func (b *branch) pristine(ctx context.Context, parent git.OID, c manifest.Copy, subject string, trailers ...string) (git.OID, error) {
	m, err := manifest.Read(ctx, b.repo, parent)
	if err != nil {
		return "", err
	}
	m.Pin(c)
	pin, err := store(m)
	if err != nil {
		return "", err
	}
	message := subject + "\n\n" + strings.Join(append(c.Trailers(), trailers...), "\n")
	return b.repo.CommitChanges(ctx, parent, message, pin, git.Change{Path: c.Destination, Mode: git.ModeTree, ID: c.Tree})
}

// base returns the newest pristine commit for a copy's pin, or "". Trailers alone
// do not prove that a commit is pristine: a rebase or a squash can fold local
// edits into it, and an update based on it would undo them.
func (b *branch) base(ctx context.Context, c manifest.Copy) (git.OID, error) {
	commits, err := b.repo.Log(ctx, git.LogRequest{Include: []git.OID{b.head.Commit}, Grep: c.Trailers()[0]})
	if err != nil {
		return "", err
	}
	for _, commit := range commits {
		tree, err := b.copyIn(ctx, commit.Tree, c)
		if err != nil {
			return "", err
		}
		if tree == c.Tree && slices.Contains(manifest.Names(commit.Message), c.Name) {
			return commit.ID, nil
		}
	}
	return "", nil
}

// copyIn returns the id of what a tree has at a copy's destination.
func (b *branch) copyIn(ctx context.Context, tree git.OID, c manifest.Copy) (git.OID, error) {
	e, err := b.repo.Entry(ctx, tree, c.Destination)
	return cmp.Or(e.ID, b.repo.EmptyTree()), err
}

// restoreFrom returns the changes that restore a path to its state in a tree.
func (b *branch) restoreFrom(ctx context.Context, tree git.OID, path string) ([]git.Change, error) {
	changes := []git.Change{{Path: path, Delete: true}}
	e, err := b.repo.Entry(ctx, tree, path)
	if e.Exists() {
		changes = append(changes, git.Change{Path: path, Mode: e.Mode, ID: e.ID})
	}
	return changes, err
}

func (b *branch) noBase(c manifest.Copy) error {
	if b.repo.IsShallow() {
		return aherr.New(aherr.ShallowClone, "this shallow clone has no commit with the pristine copy of %s; deepen it, or use --recover-base", c.Name).
			Hint("git fetch --unshallow", "fetch the whole history, then run the command again")
	}
	return refuse("no commit has the pristine copy of %s, as after a squash, so local edits cannot be distinguished from upstream's; --recover-base restores it", c.Name).
		Hint(aherr.Command("ah", "vendor", "update", c.Name, "--recover-base"), "fetch the pinned commit, check it against the manifest, and update")
}

// recoverBase returns two scratch commits on HEAD: the pristine copy, and then tip,
// which has HEAD's files again. A side branch merged with `-s ours` would look
// like a lost change to every later check, and would not survive a rebase.
func (b *branch) recoverBase(ctx context.Context, c manifest.Copy) (base, tip git.OID, err error) {
	if err := b.fetchPinned(ctx, c); err != nil {
		return "", "", err
	}
	if base, err = b.pristine(ctx, b.head.Commit, c, fmt.Sprintf("Restore the pristine copy of %s, as the base for updates", c.Name)); err != nil {
		return "", "", err
	}
	if edited, err := b.copyIn(ctx, b.head.Commit, c); err != nil || edited == c.Tree {
		return base, base, err
	}
	changes, err := b.restoreFrom(ctx, b.head.Commit, c.Destination)
	if err != nil {
		return "", "", err
	}
	tip, err = b.repo.CommitChanges(ctx, base, "Put back the local edits of "+c.Name, changes...)
	return base, tip, err
}

// fetchPinned makes sure that the tree of a copy's pin is available locally.
func (b *branch) fetchPinned(ctx context.Context, c manifest.Copy) error {
	deadEnd := func(e *aherr.Error) error {
		return e.Hint(aherr.Command("git", "rm", "-r", "--", ":/"+c.Destination),
			"remove the copy and its entry in "+manifest.Path+", commit, add it again, and redo your edits")
	}
	// Not every server lets a commit be fetched by id, but it may have come with the tracked ref's history.
	if _, err := b.repo.Commit(ctx, c.Commit); err != nil {
		if _, err := b.repo.Fetch(ctx, c.URL, c.Commit); aherr.Has(err, aherr.UnknownRevision) {
			return deadEnd(refuse("%s no longer has the pinned commit %s", c.URL, git.Short(c.Commit)))
		} else if err != nil {
			return err
		}
	}
	pinned, err := versionAt(ctx, b.repo, c, c.Commit)
	if err == nil && pinned.Tree != c.Tree {
		return deadEnd(refuse("the pinned commit %s of %s has the tree %s, and the manifest says %s",
			git.Short(c.Commit), c.Name, git.Short(pinned.Tree), git.Short(c.Tree)))
	}
	return err
}
