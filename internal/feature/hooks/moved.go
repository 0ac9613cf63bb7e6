package hooks

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/disk"
)

// movedPath returns where a hook is moved if no block can be added to it: it is a
// symlink, is disabled, or is not a shell script.
func (f *folder) movedPath(name string) string { return path.Join(f.dir+movedSuffix, name) }

func (f *folder) linkBack(name string) string { return path.Join("..", path.Base(f.dir), name) }

func (f *folder) isLinkBack(name string) bool {
	target, _ := os.Readlink(f.abs(f.movedPath(name)))
	return filepath.ToSlash(target) == f.linkBack(name)
}

func (f *folder) isMoved(name string) bool { return f.exists(f.movedPath(name)) && !f.isLinkBack(name) }

// moveAside plans to move the hook at name out of the way.
func (f *folder) moveAside(h hook, name string) {
	moved := f.movedPath(h.name)
	if f.isMoved(h.name) {
		f.refuse(aherr.Command("ls", "-l", "--", f.abs(name), f.abs(moved)), "delete the one that is no longer wanted",
			"%s must move to %s, where an earlier hook still is", f.displayName(name), f.displayName(moved))
	} else if f.exists(moved) {
		f.changes = append(f.changes, disk.RemoveLink(moved, f.linkBack(h.name)))
	}
	f.add(disk.Move(name, moved), "move", name, "ah's block cannot be added to it, so it runs from "+f.displayName(moved))
	f.markToCommit(f.movedPath(""))
}

// linkSiblings symlinks the other files of the hooks folder next to the moved
// hooks, so that they still find the files that were beside them. wrapped holds the
// moved hooks. It does nothing on Windows, where a symlink needs a privilege.
func (f *folder) linkSiblings(wrapped map[string]bool) {
	if runtime.GOOS == "windows" || !slices.ContainsFunc(allHooks, func(h hook) bool { return wrapped[h.name] }) {
		return
	}
	names := f.list(f.dir)
	for _, h := range allHooks {
		names = append(names, path.Base(f.scriptFor(h))) // perhaps about to be created
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !wrapped[name] && name != clonesFile && !strings.HasSuffix(name, ".sample") && !f.exists(f.movedPath(name)) {
			f.add(disk.CreateLink(f.movedPath(name), f.linkBack(name)), "create", f.movedPath(name), "a moved hook may look for it there")
		}
	}
}

func (f *folder) unlinkSiblings() {
	for _, name := range f.list(f.movedPath("")) {
		if f.isLinkBack(name) {
			f.add(disk.RemoveLink(f.movedPath(name), f.linkBack(name)), "remove", f.movedPath(name), "ah created it")
		}
	}
}

// list returns the names in a folder, which need not exist.
func (f *folder) list(dir string) []string {
	entries, _ := os.ReadDir(f.abs(dir))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
