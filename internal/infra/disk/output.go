package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	aherr "ah/errors"
)

// WriteOutput writes to a path that the user gave, which may therefore be a link.
// A plain file is replaced atomically. A device, a pipe or an inherited
// descriptor cannot be, and is appended to.
func WriteOutput(path string, data []byte) error {
	info, err := os.Stat(path)
	if special := err == nil && !info.Mode().IsRegular(); special || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
		return Append(path, data)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir, name := filepath.Split(path)
	return WriteFile(filepath.Clean(dir), name, data, 0o666)
}

// Append adds data to the end of a path that the user gave.
func Append(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		_, err = f.Write(data)
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return aherr.New(aherr.FileAccess, "cannot write the output: %w", err).
			Hint(aherr.Command("ls", "-ld", "--", path), "make sure that it can be written to")
	}
	return nil
}

// SameFile reports whether two paths lead to one file or folder. It follows links.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
