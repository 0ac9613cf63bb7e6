package probe

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"ah/internal/infra/disk"
	"ah/internal/infra/git"
)

// mergeSettings are the git settings that affect a text merge.
var mergeSettings = []string{"merge.renames", "merge.renameLimit", "diff.renames", "diff.renameLimit", "merge.conflictStyle"}

func isAttributes(file string) bool { return path.Base(file) == ".gitattributes" }

// configDigest returns the digest of the settings, and of every tracked attributes
// file: those in the work tree, which git's merge reads, and those of the commits,
// which it reads once they are checked out.
func configDigest(ctx context.Context, repo *git.Repo, commits []git.OID) (string, error) {
	lines := map[string]bool{}
	for _, key := range mergeSettings {
		if value, ok := repo.Config(key); ok {
			lines[fmt.Sprintf("setting %s %q", key, value)] = true
		}
	}
	work, err := workAttributes(ctx, repo)
	if err != nil {
		return "", err
	}
	for file, id := range work {
		lines[fmt.Sprintf("work %q %s", file, id)] = true
	}
	previous := ""
	for _, commit := range commits {
		if _, err := repo.Commit(ctx, commit); err != nil {
			continue // a saved commit that this clone lacks; its pairs report that
		}
		diff, err := repo.Diff(ctx, previous, commit)
		if err != nil {
			return "", err
		}
		for _, d := range diff {
			if d.New.Exists() && isAttributes(d.Path) {
				lines[fmt.Sprintf("commit %q %s", d.Path, d.New.ID)] = true
			}
		}
		previous = commit
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(slices.Sorted(maps.Keys(lines)), "\n")))), nil
}

// workAttributes returns the blob id of each tracked attributes file. It reads the
// file on disk, ignoring line endings, or else the index.
func workAttributes(ctx context.Context, repo *git.Repo) (map[string]git.OID, error) {
	ids := map[string]git.OID{}
	if repo.Root() == "" {
		return ids, nil
	}
	files, err := repo.WorkFiles(ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.ID == "" || !f.Mode.IsRegular() || !isAttributes(f.Path) {
			continue
		}
		switch data, err := disk.ReadFile(repo.Root(), f.Path); {
		case errors.Is(err, fs.ErrNotExist):
			ids[f.Path] = f.ID
		case err != nil:
			return nil, err
		default:
			ids[f.Path] = repo.BlobID(strings.ReplaceAll(string(data), "\r\n", "\n"))
		}
	}
	return ids, nil
}
