package git

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Status lists what is not committed, as `git status` sees it. Each list is sorted.
type Status struct {
	Staged    []string // the index differs from HEAD, or is unmerged
	Modified  []string // the file differs from the index
	Untracked []string // neither tracked nor ignored; a whole folder ends with a slash
}

// Status returns what is not committed, without refreshing the index on disk.
// A bare repository has nothing.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	if r.root == "" {
		return Status{}, nil
	}
	return r.status(ctx, r.indexFile)
}

// status compares the paths, or else the whole work tree, with an index file.
func (r *Repo) status(ctx context.Context, index string, paths ...string) (s Status, err error) {
	args := []string{"status", "--porcelain=v1", "-z", "--no-renames", "--untracked-files=normal", "--"}
	if index != r.indexFile { // this cache holds only for the time at which the index was written
		args = append([]string{"-c", "core.untrackedCache=false"}, args...)
	}
	records, err := r.git(append(args, paths...)...).index(index).records(ctx)
	for _, record := range records {
		if len(record) < len("XY p") {
			return Status{}, unreadable("status", record)
		}
		path := record[3:]
		if record[0] == '?' {
			s.Untracked = append(s.Untracked, path)
			continue
		}
		if record[0] != ' ' {
			s.Staged = append(s.Staged, path)
		}
		if record[1] != ' ' {
			s.Modified = append(s.Modified, path)
		}
	}
	return s, err
}

// IsDirty reports whether [Repo.Status] lists anything, untracked files included.
func (r *Repo) IsDirty(ctx context.Context) (bool, error) {
	s, err := r.Status(ctx)
	return len(s.Staged)+len(s.Modified)+len(s.Untracked) > 0, err
}

// The fewest files that QuickStatus spares git reading, and the most that it names to git.
var minRacy, maxNamed = 1000, 200

// QuickStatus is [Repo.Status] for a warning, and is faster in a fresh checkout. It can
// miss an edit that was made while git was still checking files out.
//
// Git compares times in whole seconds, so it reads every file that is dated in the same
// second as the index ("racy git"), until a command rewrites the index. Here it gets a
// later copy of the index, and reads only the files that are really no older than the original.
func (r *Repo) QuickStatus(ctx context.Context) (Status, error) {
	later, written := r.copyRacyIndex()
	if later == "" {
		return r.Status(ctx)
	}
	var all, recent Status
	var group errgroup.Group
	group.Go(func() (err error) {
		all, err = r.status(ctx, later)
		return err
	})
	group.Go(func() error {
		paths, err := r.trackedSince(ctx, written)
		if err != nil || len(paths) == 0 {
			return err
		}
		if len(paths) > maxNamed {
			paths = nil
		}
		recent, err = r.status(ctx, r.indexFile, paths...)
		return err
	})
	err := group.Wait()
	all.Modified = slices.Compact(slices.Sorted(slices.Values(append(all.Modified, recent.Modified...))))
	return all, err
}

// copyRacyIndex returns a copy of the index and when the original was written, or
// nothing if a copy would not help. It leaves any failure for `git status` to report.
func (r *Repo) copyRacyIndex() (path string, written time.Time) {
	info, err := os.Stat(r.indexFile)
	if err != nil || r.root == "" {
		return "", written
	}
	data, err := os.ReadFile(r.indexFile)
	// An entry holds its second twice, as ctime and as mtime. An estimate is enough.
	second := binary.BigEndian.AppendUint32(nil, uint32(info.ModTime().Unix()))
	if err != nil || bytes.Count(data, second) < 2*minRacy {
		return "", written
	}
	if path, err = r.tempFile("index"); err != nil || os.WriteFile(path, data, 0o600) != nil {
		return "", written
	}
	return path, info.ModTime()
}

// trackedSince returns the tracked files that were modified at or after a time.
func (r *Repo) trackedSince(ctx context.Context, since time.Time) ([]string, error) {
	paths, err := r.git("ls-files", "-z", "--deduplicate").records(ctx)
	return slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Lstat(r.workPath(path))
		return err != nil || info.ModTime().Before(since)
	}), err
}
