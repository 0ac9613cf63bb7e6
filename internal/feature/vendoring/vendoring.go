// Package vendoring keeps folders of other repositories as ordinary files, and
// merges their updates.
//
// Each version of a copy is a pristine commit, whose parent is the pristine commit
// before it. Git's own merge base of HEAD and a new one is therefore the version
// that the team has edited, and an update is a merge like any other.
package vendoring

import (
	"context"
	"fmt"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
)

// A branch is the state of HEAD when a command started.
type branch struct {
	repo     *git.Repo
	head     git.Head
	manifest *manifest.Manifest
}

func readHead(ctx context.Context, repo *git.Repo) (*branch, error) {
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	m, err := manifest.Read(ctx, repo, head.Commit)
	return &branch{repo, head, m}, err
}

// openBranch returns HEAD, if it is a branch that can take a commit.
func openBranch(ctx context.Context, repo *git.Repo) (*branch, error) {
	if err := repo.NeedWorkTree(); err != nil {
		return nil, err
	}
	if _, err := repo.Recover(ctx); err != nil {
		return nil, err
	}
	if open, err := repo.MergeHeads(ctx); err != nil {
		return nil, err
	} else if len(open) > 0 {
		return nil, refuse("a merge is in progress").
			Hint("ah merge check", "see what it needs, and finish it; or abandon it with git merge --abort")
	}
	b, err := readHead(ctx, repo)
	if err == nil && b.head.Branch == "" {
		return nil, refuse("HEAD is detached, and this makes a commit").Hint("git switch -c vendor", "go to a branch, or make one")
	}
	return b, err
}

// needClean refuses while anything could be lost, or be mistaken for part of the copy.
func (b *branch) needClean(ctx context.Context, c manifest.Copy) error {
	status, err := b.repo.Status(ctx)
	if err != nil {
		return err
	}
	if dirty := uncommitted(status); len(dirty) > 0 {
		return refuse("the work tree is not clean: %s", first(dirty)).
			Hint("git stash push --include-untracked", "commit your work or set it aside, then run the command again")
	}
	ignored, err := b.repo.IgnoredFiles(ctx, c.Destination)
	if err != nil || len(ignored) == 0 {
		return err
	}
	return refuse("there are ignored files in %s, where upstream's could overwrite them: %s", c.Destination, first(ignored)).
		Hint(aherr.Command("git", "status", "--ignored", "--", ":/"+c.Destination), "list them, and move them away")
}

func uncommitted(s git.Status) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Staged, s.Modified, s.Untracked))))
}

// find returns the manifest's own entry for a copy.
func (b *branch) find(name string) (*manifest.Copy, error) {
	if c := b.manifest.Find(name); c != nil {
		return c, nil
	}
	if len(b.manifest.Copies) == 0 {
		return nil, refuse("no copy is named %q: this branch has none", name).Hint("ah vendor add --help", "see how to add one")
	}
	var names []string
	for _, c := range b.manifest.Copies {
		names = append(names, c.Name)
	}
	return nil, refuse("no copy is named %q; this branch has %s", name, strings.Join(names, ", ")).Hint("ah vendor status", "list the copies")
}

// land advances the branch to a commit.
func (b *branch) land(ctx context.Context, commit git.OID) error {
	err := b.repo.Land(ctx, git.LandRequest{Head: b.head, Commit: commit})
	if err == nil {
		b.head.Commit = commit
	}
	return err
}

// store returns the change that writes a manifest.
func store(m *manifest.Manifest) (git.Change, error) {
	text, err := m.Marshal()
	return git.Change{Path: manifest.Path, Text: text}, err
}

func refuse(format string, args ...any) *aherr.Error {
	return aherr.New(aherr.VendorRefused, format, args...)
}

// asRefusal relabels the error for a write that was refused before any merge began.
// Its original label would look like a verdict, although nothing was checked.
func asRefusal(err error) error {
	if !aherr.Has(err, aherr.MergeAborted) {
		return err
	}
	refusal := aherr.From(err)
	refusal.Code = aherr.VendorRefused
	return refusal
}

// first names one path and counts the rest.
func first(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("%s and %s", paths[0], phrase.Count(len(paths)-1, "other"))
}
