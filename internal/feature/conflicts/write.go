package conflicts

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/infra/git"
)

const (
	// digestFileName is the file that holds the digest of a package as it was written. It
	// shows whether the package has been edited since.
	digestFileName = ".digest"
	// defaultDir holds the packages for which no folder was named, below the git directory.
	defaultDir = "ah/conflicts"
	// retention is how long an unedited package stays there.
	retention = 30 * 24 * time.Hour
)

var errInUse = errors.New("it holds other files, or a package that was edited")

// WritePackage writes the package for a merge that cannot be committed yet, and adds it
// to the result's hints. If no folder was named, it writes a package only when
// resolvers gave answers, because a person must be able to approve exactly those.
func (s *Settlement) WritePackage(ctx context.Context) error {
	sameFolder := s.opts.Resolution != "" && filepath.Clean(s.opts.Dir) == filepath.Clean(s.opts.Resolution)
	if wantsNewPackage := s.opts.Dir != "" && !sameFolder; !s.hasNewAnswers && !wantsNewPackage {
		return nil
	}
	if err := s.load(ctx); err != nil || len(s.files) == 0 {
		return err
	}
	files, err := s.pack()
	if err != nil {
		return err
	}
	dir := s.opts.Dir
	if dir == "" {
		dir, err = s.writeToDefaultDir(ctx, files)
	} else {
		err = files.write(ctx, dir)
	}
	if err != nil {
		return aherr.New(aherr.FileAccess, "cannot write the conflict package to %s: %w", dir, err).
			Hint(aherr.Command("ls", "-la", "--", dir), "give --conflicts-dir a new folder, or use this one with --resolution")
	}
	s.written = dir
	s.addPackageToHints(dir)
	return nil
}

func (s *Settlement) writeToDefaultDir(ctx context.Context, files contents) (dir string, err error) {
	home := filepath.Join(s.checker.Repo.CommonDir(), defaultDir)
	prune(home, time.Now().Add(-retention))
	first := filepath.Join(home, git.Short(s.unresolved.Ours)+"-"+git.Short(s.unresolved.Theirs))
	if here, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(here, first); err == nil && len(rel) < len(first) {
			first = rel
		}
	}
	dir = first
	for n := 2; ; n++ {
		if err := files.write(ctx, dir); !errors.Is(err, errInUse) {
			return dir, err
		}
		dir = fmt.Sprintf("%s-%d", first, n)
	}
}

// prune removes the unedited packages in a folder that are older than a given
// time. It leaves whatever it cannot read or remove.
func prune(home string, before time.Time) {
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		dir := filepath.Join(home, entry.Name())
		if info, err := os.Lstat(filepath.Join(dir, digestFileName)); err != nil || !entry.IsDir() || !info.ModTime().Before(before) {
			continue
		}
		if _, err := readUntouched(dir); err == nil {
			_ = os.RemoveAll(dir)
		}
	}
}

// write puts the package into a folder that is new, is empty, or holds an unedited
// package.
func (c contents) write(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	old, err := readUntouched(dir)
	if err != nil {
		return err
	}
	changes := []disk.Change{disk.Create(digestFileName, c.digest(), 0o666)}
	for name, data := range old {
		changes = append(changes, disk.Remove(name, data))
	}
	for name, data := range c {
		changes = append(changes, disk.Create(name, data, 0o666))
	}
	return disk.Apply(ctx, dir, changes)
}

func readUntouched(dir string) (contents, error) {
	if entries, err := os.ReadDir(dir); err != nil || len(entries) == 0 {
		return nil, err
	}
	digest, err := disk.ReadFile(dir, digestFileName)
	if err != nil {
		return nil, errInUse
	}
	found := contents{}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != digestFileName {
			found[name], err = readPart(dir, name)
		}
		return err
	})
	if err != nil || !slices.Equal(digest, found.digest()) {
		return nil, errInUse
	}
	found[digestFileName] = digest
	return found, nil
}

func (c contents) digest() []byte {
	var list []byte
	for _, name := range slices.Sorted(maps.Keys(c)) {
		list = fmt.Appendf(list, "%x %q\n", sha256.Sum256(c[name]), name)
	}
	return fmt.Appendf(nil, "%x\n", sha256.Sum256(list))
}
