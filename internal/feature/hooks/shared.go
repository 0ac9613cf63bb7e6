package hooks

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"ah/internal/infra/disk"
)

// clonesFile lists the clones that were set up with a hooks folder that lies
// outside them, so that only the last to uninstall takes the blocks out. It has
// hashes and not paths, as such a folder is often published with a user's dotfiles.
const (
	clonesFile   = ".ah-clones"
	clonesHeader = "# ah (format 1): a hash of the git directory of each clone that uses these hooks\n"
)

func (p *Plan) isShared(dir string) bool {
	return !within(p.repo.Root(), dir) && !within(p.repo.CommonDir(), dir)
}

func (f *folder) cloneLine() string {
	return fmt.Sprintf("%x\n", sha256.Sum256([]byte(f.repo.CommonDir())))
}

func (f *folder) registerClone() {
	if !f.isShared(f.abs(f.dir)) {
		return
	}
	const reason = "this clone is not listed as a user of the shared hooks"
	switch list, ok := f.read(f.in(clonesFile)); {
	case !ok:
	case !list.exists:
		f.add(disk.Create(list.name, []byte(clonesHeader+f.cloneLine()), 0o666), "create", list.name, reason)
	case !strings.Contains(list.text, f.cloneLine()):
		f.add(disk.Replace(list.name, []byte(list.text), []byte(list.text+f.cloneLine())), "update", list.name, reason)
	}
}

// unregisterClone takes this clone off the list, and reports whether no other uses the hooks.
func (f *folder) unregisterClone() (last bool) {
	list, ok := f.read(f.in(clonesFile))
	if !list.exists {
		return ok
	}
	rest := strings.ReplaceAll(list.text, f.cloneLine(), "")
	if rest == clonesHeader {
		f.add(disk.Remove(list.name, []byte(list.text)), "remove", list.name, "no other clone uses the shared hooks")
		return true
	}
	if rest != list.text {
		f.add(disk.Replace(list.name, []byte(list.text), []byte(rest)), "update", list.name, "it lists this clone")
	}
	f.Warnings = append(f.Warnings, "the hooks in "+f.displayName(f.dir)+" keep ah's block for the other clones in "+clonesFile+"; it does nothing in this one")
	return false
}
