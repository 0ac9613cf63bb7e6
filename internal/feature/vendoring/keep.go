package vendoring

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ah/internal/infra/git"
)

// keepLocal returns the changes that restore the local state wherever git's merge
// left upstream's instead, and the updated conflicts. Git does that when upstream
// edits a file that was deleted locally, and when file types clash, in which case
// it moves one side to PATH~ours or PATH~theirs.
func keepLocal(ctx context.Context, repo *git.Repo, found []git.Conflict, base, ours, theirs git.OID) ([]git.Conflict, []git.Change, error) {
	conflicts := slices.Clone(found)
	var changes []git.Change
	for _, c := range found {
		if deletedLocally := c.Base.Exists() && c.Theirs.Exists() && !c.Ours.Exists(); deletedLocally && !isMovedAside(c) {
			changes = append(changes, git.Change{Path: c.Path, Delete: true})
		}
		if !isMovedAside(c) {
			continue
		}
		clash := git.Conflict{Path: c.Path[:strings.LastIndex(c.Path, "~")], Kind: c.Kind, Message: c.Message}
		var errs [3]error
		clash.Base, errs[0] = repo.Entry(ctx, base, clash.Path)
		clash.Ours, errs[1] = repo.Entry(ctx, ours, clash.Path)
		clash.Theirs, errs[2] = repo.Entry(ctx, theirs, clash.Path)
		if err := cmp.Or(errs[:]...); err != nil {
			return nil, nil, err
		}
		if !clash.Ours.Exists() || clash.Ours.Mode == git.ModeTree {
			continue // a local folder has stayed where it was
		}
		// The index cannot hold a folder. Drop the base too, or this would look like a deletion.
		if clash.Theirs.Mode == git.ModeTree {
			clash.Base, clash.Theirs = git.Entry{}, git.Entry{}
		} else if clash.Base.Mode == git.ModeTree {
			clash.Base = git.Entry{}
		}
		changes = append(changes,
			git.Change{Path: c.Path, Delete: true}, git.Change{Path: clash.Path, Delete: true},
			git.Change{Path: clash.Path, Mode: clash.Ours.Mode, ID: clash.Ours.ID})
		conflicts = append(slices.DeleteFunc(conflicts, func(other git.Conflict) bool {
			return other.Path == c.Path || strings.HasPrefix(other.Path+"/", clash.Path+"/")
		}), clash)
	}
	slices.SortFunc(conflicts, func(a, b git.Conflict) int { return cmp.Compare(a.Path, b.Path) })
	return conflicts, changes, nil
}

func isMovedAside(c git.Conflict) bool {
	return (c.Kind == git.ConflictMode || c.Kind == git.ConflictDirectory) &&
		(strings.HasSuffix(c.Path, "~ours") || strings.HasSuffix(c.Path, "~theirs"))
}
