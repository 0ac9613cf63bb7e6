package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/disk"
)

// A batch is the part of a plan below one folder. Its methods take
// slash-separated names from that folder.
type batch struct {
	*Plan
	root    string
	changes []disk.Change
}

func (p *Plan) newBatch(root string) *batch {
	b := &batch{Plan: p, root: root}
	p.batches = append(p.batches, b)
	return b
}

func (b *batch) abs(name string) string { return filepath.Join(b.root, filepath.FromSlash(name)) }

func (b *batch) exists(name string) bool {
	_, err := os.Lstat(b.abs(name))
	return err == nil
}

func (b *batch) isRegular(name string) bool {
	info, err := os.Lstat(b.abs(name))
	return err == nil && info.Mode().IsRegular()
}

// displayName returns name relative to the work tree, or absolute if it is outside.
func (b *batch) displayName(name string) string {
	if rel, err := filepath.Rel(b.repo.Root(), b.abs(name)); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return b.abs(name)
}

func (b *batch) add(change disk.Change, action, name, reason string) {
	b.changes = append(b.changes, change)
	b.Steps = append(b.Steps, Step{action, b.displayName(name), reason})
	b.markToCommit(name)
}

func (b *batch) markToCommit(name string) {
	if shown := b.displayName(name); b.inWorkTree(b.abs(name)) && !slices.Contains(b.ToCommit, shown) {
		b.ToCommit = append(b.ToCommit, shown)
	}
}

// A file is a regular file that has, or may get, ah's block.
type file struct {
	fenced
	name, text string
	exists     bool
}

// read loads a file. If it cannot be edited, read records a blocker and returns false.
func (b *batch) read(name string) (file, bool) {
	data, err := disk.ReadFile(b.root, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.blockers = append(b.blockers, aherr.From(err))
		return file{}, false
	}
	f := file{name: name, text: string(data), exists: err == nil}
	if f.fenced, err = splitFenced(f.text); err != nil {
		b.refuse("${EDITOR:-vi} "+aherr.Command(b.abs(name)), "delete what is left of the block", "%s: %w", b.displayName(name), err)
	}
	return f, err == nil
}

// putBlock plans to replace the file's block, or to insert one at offset if it has none.
func (b *batch) putBlock(f file, block string, version, offset int) {
	text, reason := f.with(block, offset), "ah's block in it is out of date"
	if f.block == "" {
		reason = "it lacks ah's block"
	}
	switch {
	case f.version > version:
		b.refuse("ah --version", "check this ah's version, and install a newer one",
			"%s has a block of format %d, from a newer ah", b.displayName(f.name), f.version)
	case text != f.text:
		b.add(disk.Replace(f.name, []byte(f.text), []byte(text)), "update", f.name, reason)
	}
}

// dropBlock plans to remove the file's block, and reports whether the whole file is removed.
func (b *batch) dropBlock(f file) (removed bool) {
	text, remove := f.without()
	switch {
	case remove:
		b.add(disk.Remove(f.name, []byte(f.text)), "remove", f.name, "ah created it")
	case f.block != "":
		b.add(disk.Replace(f.name, []byte(f.text), []byte(text)), "update", f.name, "it has ah's block")
	}
	return remove
}
