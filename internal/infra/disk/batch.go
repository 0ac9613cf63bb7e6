package disk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Apply makes all of the changes below dir, or none. Whatever their order in
// the list, it rewrites first, then removes, moves and creates, so files can
// swap names. Folders are made as needed, and pruned once the batch empties them.
//
// A process that is killed midway leaves each file whole, in its old or its new
// state, and the originals in a folder named .ah-tmp-*.
func Apply(ctx context.Context, dir string, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	t, err := open(dir)
	if err != nil {
		return err
	}
	defer t.close()
	b := &batch{transaction: t, changes: slices.Clone(changes)}
	slices.SortStableFunc(b.changes, func(x, y Change) int { return cmp.Compare(x.op, y.op) })
	if err := b.run(ctx); err != nil {
		return t.rollBack(err)
	}
	b.tidy()
	return nil
}

type batch struct {
	*transaction
	changes []Change
	staging string          // holds new contents until they are installed, and the originals until the end
	claimed map[string]bool // the destinations of moves, in lower case
}

func (b *batch) run(ctx context.Context) error {
	if err := b.makeStaging(); err != nil {
		return err
	}
	// Only stage needs disk space or takes long. The other steps are renames.
	for _, phase := range []func(int, Change) error{b.stage, b.vacate, b.place} {
		for i, c := range b.changes {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := phase(i, c); err != nil {
				return b.failure(c.op.verb(), c.name, err)
			}
		}
	}
	return nil
}

// makeStaging uses the deepest folder that holds all of the changes, which is
// the likeliest to be writable and on their file system.
func (b *batch) makeStaging() error {
	b.claimed = map[string]bool{}
	common := path.Dir(b.changes[0].name)
	for _, c := range b.changes {
		names := []string{c.name}
		if c.op == opMove {
			names = append(names, c.target)
			b.claimed[strings.ToLower(c.target)] = true
		}
		for _, name := range names {
			if _, err := b.lstat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return b.failure(c.op.verb(), name, err)
			}
			for common != "." && !strings.HasPrefix(name, common+"/") {
				common = path.Dir(common)
			}
		}
	}
	b.staging = tempName(common)
	if err := b.makeFolder(b.staging); err != nil {
		return b.failure("write in", common, err)
	}
	return nil
}

func (b *batch) staged(i int) string { return path.Join(b.staging, strconv.Itoa(i)+".new") }

func (b *batch) saved(i int) string { return path.Join(b.staging, strconv.Itoa(i)+".old") }

func (b *batch) stage(i int, c Change) error {
	switch {
	case c.op == opCreate && c.target != "":
		b.undo = append(b.undo, func() error { return b.discard(b.staged(i)) })
		return b.root.Symlink(filepath.FromSlash(c.target), b.staged(i))
	case c.op == opCreate:
		return b.writeNew(b.staged(i), c.to, c.perm, nil)
	case c.op == opReplace:
		info, err := b.expect(c)
		if err != nil {
			return err
		}
		if err := b.writeNew(b.staged(i), c.to, 0, info); err != nil {
			return err
		}
		if b.root.Link(c.name, b.saved(i)) != nil { // not every file system has hard links
			return b.writeNew(b.saved(i), c.from, 0, info)
		}
		b.undo = append(b.undo, func() error { return b.discard(b.saved(i)) })
	}
	return nil
}

// expect checks that the file or link has not changed since the caller read it.
func (b *batch) expect(c Change) (fs.FileInfo, error) {
	changed := fmt.Errorf("it is %w: it changed after it was read", ErrUnexpected)
	if c.target != "" {
		if target, err := b.root.Readlink(c.name); err != nil || filepath.ToSlash(target) != c.target {
			return nil, changed
		}
		return b.lstat(c.name)
	}
	data, info, err := b.readFile(c.name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Equal(data, c.from) {
		return nil, changed
	}
	return info, err
}

// vacate runs every operation that refers to an old name, except for moves that
// can go straight to their destination.
func (b *batch) vacate(i int, c Change) error {
	if c.op == opReplace || c.op == opRemove {
		if _, err := b.expect(c); err != nil {
			return err
		}
	}
	switch {
	case c.op == opReplace:
		if err := b.root.Rename(b.staged(i), c.name); err != nil {
			return err
		}
		b.undo = append(b.undo, func() error { return b.root.Rename(b.saved(i), c.name) })
	case c.op == opRemove, c.op == opMove && b.claimed[strings.ToLower(c.name)]:
		return b.rename(c.name, b.saved(i))
	}
	return nil
}

func (b *batch) place(i int, c Change) error {
	switch {
	case c.op == opCreate:
		return b.rename(b.staged(i), c.name)
	case c.op == opMove && b.claimed[strings.ToLower(c.name)]:
		return b.rename(b.saved(i), c.target)
	case c.op == opMove:
		return b.rename(c.name, c.target)
	}
	return nil
}

// rename never overwrites.
func (b *batch) rename(from, to string) error {
	if _, err := b.lstat(from); err != nil {
		return err
	}
	if _, err := b.lstat(to); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fmt.Errorf("%s is %w: it already exists", to, ErrUnexpected))
	}
	if err := b.makeFolder(path.Dir(to)); err != nil {
		return err
	}
	if err := b.root.Rename(from, to); err != nil {
		return err
	}
	b.undo = append(b.undo, func() error { return b.root.Rename(to, from) })
	return nil
}

// tidy runs after all changes have succeeded, so a failure only leaves temporary files behind.
func (b *batch) tidy() {
	_ = b.root.RemoveAll(b.staging)
	for _, c := range b.changes {
		if c.op != opRemove && c.op != opMove {
			continue
		}
		for dir := path.Dir(c.name); dir != "."; dir = path.Dir(dir) {
			if info, err := b.lstat(dir); err != nil || !info.IsDir() || b.root.Remove(dir) != nil {
				break
			}
		}
	}
}
