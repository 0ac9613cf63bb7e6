// Package disk reads and writes files below a root folder. No write follows a
// symbolic link, leaves the root or enters a .git folder below it, and a write
// that fails leaves nothing behind.
//
// Names are slash-separated and relative to the root. The root itself is
// trusted, and may be reached through a link.
package disk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
)

// ErrUnexpected is wrapped by the error for a file that changed after the caller
// read it, or that exists where the caller expected none.
var ErrUnexpected = errors.New("not as expected")

// WriteFile creates or replaces one file atomically, with any folders that it
// needs. A file that exists keeps its mode; a new one gets perm, less the umask.
func WriteFile(dir, name string, data []byte, perm fs.FileMode) error {
	return writeOne(dir, name, data, perm, false)
}

// WriteUnsynced is like [WriteFile] but does not sync, so use it only for a file that
// a crash may damage without harm.
func WriteUnsynced(dir, name string, data []byte) error {
	return writeOne(dir, name, data, 0o666, true)
}

func writeOne(dir, name string, data []byte, perm fs.FileMode, unsynced bool) error {
	t, err := open(dir)
	if err != nil {
		return err
	}
	defer t.close()
	t.unsynced = unsynced
	if err := t.writeFile(name, data, perm); err != nil {
		return t.rollBack(t.failure("write", name, err))
	}
	return nil
}

// ReadFile reads a file under the same path restrictions as [WriteFile]. The error
// for a missing file wraps [fs.ErrNotExist].
func ReadFile(dir, name string) ([]byte, error) {
	t, err := open(dir)
	if err != nil {
		return nil, err
	}
	defer t.close()
	data, _, err := t.readFile(name)
	if err != nil {
		return nil, t.failure("read", name, err)
	}
	return data, nil
}

// A transaction makes changes below a root folder and records how to undo them.
type transaction struct {
	unsynced bool // writes skip fsync

	root *os.Root
	undo []func() error
}

func open(dir string) (*transaction, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, aherr.New(aherr.FileAccess, "%w", err).
			Hint(aherr.Command("ls", "-ld", "--", dir), "make sure that the folder exists and can be read")
	}
	return &transaction{root: root}, nil
}

func (t *transaction) close() { _ = t.root.Close() } // nothing is buffered

// rollBack undoes the steps so far and returns cause. It stops at a step that
// cannot be undone, as the earlier ones would delete the saved originals.
func (t *transaction) rollBack(cause error) error {
	for _, undo := range slices.Backward(t.undo) {
		if err := undo(); err != nil {
			return aherr.New(aherr.FileAccess, "%v; undoing the earlier changes failed too: %w", cause, err).
				Hint(aherr.Command("find", t.root.Name(), "-name", tempPrefix+"*"), "find the originals that were set aside")
		}
	}
	return cause
}

func (t *transaction) failure(verb, name string, err error) error {
	full := filepath.Join(t.root.Name(), name)
	// The system's errors name temporary files, which mean nothing to the user.
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	hint := "make sure that it is a plain file in a writable folder, and that the disk has room"
	if errors.Is(err, ErrUnexpected) {
		hint = "look at the file, move it away if it is in the way, and run the command again"
	}
	return aherr.New(aherr.FileAccess, "cannot %s %s: %w", verb, full, err).Hint(aherr.Command("ls", "-ld", "--", full), hint)
}

// lstat describes name without following a link anywhere in it.
func (t *transaction) lstat(name string) (fs.FileInfo, error) {
	parts := strings.Split(filepath.ToSlash(name), "/")
	if !filepath.IsLocal(name) || name == "." || path.Clean(name) != name {
		return nil, errors.New("the path is not a clean relative path inside " + t.root.Name())
	}
	if slices.ContainsFunc(parts, isGitDir) {
		return nil, errors.New("the path leads into git's own folder")
	}
	for i := 1; i < len(parts); i++ {
		parent := path.Join(parts[:i]...)
		switch info, err := t.root.Lstat(parent); {
		case err != nil:
			return nil, err
		case !info.IsDir():
			return nil, fmt.Errorf("%s is %s, not a folder", parent, describe(info))
		}
	}
	return t.root.Lstat(name)
}

// isGitDir also recognises the names that Windows and macOS treat as .git.
func isGitDir(part string) bool {
	part = strings.TrimRight(part, ". ")
	return strings.EqualFold(part, ".git") || strings.EqualFold(part, "git~1")
}

func describe(info fs.FileInfo) string {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return "a symbolic link"
	case info.IsDir():
		return "a folder"
	case info.Mode().IsRegular():
		return "a file"
	default:
		return "a special file"
	}
}

func (t *transaction) regular(name string) (fs.FileInfo, error) {
	info, err := t.lstat(name)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("it is %s, not a plain file", describe(info))
	}
	return info, err
}

func (t *transaction) readFile(name string) ([]byte, fs.FileInfo, error) {
	info, err := t.regular(name)
	if err != nil {
		return nil, nil, err
	}
	data, err := t.root.ReadFile(name)
	return data, info, err
}

func (t *transaction) writeFile(name string, data []byte, perm fs.FileMode) error {
	old, err := t.regular(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	temp := tempName(path.Dir(name))
	if err := t.writeNew(temp, data, perm, old); err != nil {
		return err
	}
	return t.root.Rename(temp, name)
}

const tempPrefix = ".ah-tmp-"

func tempName(dir string) string { return path.Join(dir, tempPrefix+rand.Text()[:10]) }

// writeNew creates a file that does not exist yet and syncs it. The file gets
// exactly the mode of like or, if that is nil, perm less the umask.
func (t *transaction) writeNew(name string, data []byte, perm fs.FileMode, like fs.FileInfo) error {
	if like != nil {
		perm = like.Mode().Perm()
	}
	f, err := t.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return t.discard(name) })
	_, err = f.Write(data)
	if err == nil && like != nil {
		err = f.Chmod(perm)
	}
	if err == nil && !t.unsynced {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

func (t *transaction) discard(name string) error {
	if err := t.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (t *transaction) makeFolder(dir string) error {
	if _, err := t.root.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.makeFolder(path.Dir(dir)); err != nil {
		return err
	}
	if err := t.root.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	t.undo = append(t.undo, func() error {
		_ = t.root.Remove(dir) // it stays if another process has written there since
		return nil
	})
	return nil
}
