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

// kept returns where a hook goes when it cannot take a block: it is a link, is
// turned off, or is not a shell script.
func (f *folder) kept(name string) string { return path.Join(f.dir+keptSuffix, name) }

func (f *folder) linkBack(name string) string { return path.Join("..", path.Base(f.dir), name) }

func (f *folder) isLinkBack(name string) bool {
	target, _ := os.Readlink(f.abs(f.kept(name)))
	return filepath.ToSlash(target) == f.linkBack(name)
}

func (f *folder) isKept(name string) bool { return f.exists(f.kept(name)) && !f.isLinkBack(name) }

// keep plans to move the hook at name out of the way.
func (f *folder) keep(h hook, name string) {
	kept := f.kept(h.name)
	if f.isKept(h.name) {
		f.obstruct(aherr.Command("ls", "-l", "--", f.abs(name), f.abs(kept)), "delete the one that is no longer wanted",
			"%s must move to %s, where an earlier hook still is", f.show(name), f.show(kept))
	} else if f.exists(kept) {
		f.changes = append(f.changes, disk.RemoveLink(kept, f.linkBack(h.name)))
	}
	f.add(disk.Move(name, kept), "move", name, "it cannot take ah's block, and runs from "+f.show(kept))
	f.touch(f.kept(""))
}

// mirror links the other files of the hooks folder into the kept one, so that a
// kept hook still finds what was beside it. wrapped holds the hooks that are
// kept. Making a link on Windows takes a privilege, so there it is not done.
func (f *folder) mirror(wrapped map[string]bool) {
	if runtime.GOOS == "windows" || !slices.ContainsFunc(allHooks, func(h hook) bool { return wrapped[h.name] }) {
		return
	}
	names := f.list(f.dir)
	for _, h := range allHooks {
		names = append(names, path.Base(f.slot(h))) // perhaps about to be created
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !wrapped[name] && name != clonesFile && !strings.HasSuffix(name, ".sample") && !f.exists(f.kept(name)) {
			f.add(disk.CreateLink(f.kept(name), f.linkBack(name)), "create", f.kept(name), "a moved hook may look for it there")
		}
	}
}

func (f *folder) unmirror() {
	for _, name := range f.list(f.kept("")) {
		if f.isLinkBack(name) {
			f.add(disk.RemoveLink(f.kept(name), f.linkBack(name)), "remove", f.kept(name), "ah created it")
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
