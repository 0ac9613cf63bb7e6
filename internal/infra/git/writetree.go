package git

import (
	"cmp"
	"context"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	aherr "ah/errors"
)

// A Change sets or deletes one path of a tree.
type Change struct {
	Path string

	// Mode zero keeps the mode of the regular file that is there, or means
	// ModeFile. ModeTree, with an ID, puts a whole tree at Path.
	Mode Mode
	ID   OID    // an existing object, or "" to store Text
	Text string // as stored: no filter or line-end conversion is applied

	Delete bool // remove the file or folder, if it is there
}

// changeTo returns the change that puts e at path, or deletes path for the zero Entry.
func changeTo(path string, e Entry) Change {
	return Change{Path: path, Mode: e.Mode, ID: e.ID, Delete: !e.Exists()}
}

// WriteTree returns base with the changes made, as a scratch tree. Deletions
// come first, and of two changes that set one path the later wins. A folder
// left empty disappears. A file and a folder at one path are an error.
func (r *Repo) WriteTree(ctx context.Context, base OID, changes []Change) (OID, error) {
	if len(changes) == 0 {
		return r.treeID(ctx, base)
	}
	root := new(edit)
	for _, c := range changes {
		if err := root.add(c); err != nil {
			return "", err
		}
	}
	id, err := r.editTree(ctx, ".", base, root)
	if err == nil && id == "" {
		return r.store("tree", "")
	}
	return id, err
}

// An edit is all that changes at one path and below it.
type edit struct {
	remove bool
	set    *Change
	below  map[string]*edit
}

func (e *edit) add(c Change) error {
	for name := range strings.SplitSeq(c.Path, "/") {
		if name == "" || name == "." || name == ".." || strings.EqualFold(name, ".git") || strings.Contains(name, "\x00") {
			return aherr.New(aherr.Usage, "%q is not a path that a repository can hold", c.Path)
		}
		if e.below == nil {
			e.below = map[string]*edit{}
		}
		if e.below[name] == nil {
			e.below[name] = new(edit)
		}
		e = e.below[name]
	}
	if c.Delete {
		e.remove = true
	} else {
		e.set = &c
	}
	return nil
}

// editTree returns the id of the edited tree, or "" if it is empty.
func (r *Repo) editTree(ctx context.Context, dir string, base OID, e *edit) (OID, error) {
	old, err := r.Tree(ctx, base)
	if err != nil {
		return "", err
	}
	entries := make(map[string]Entry, len(old))
	for _, entry := range old {
		entries[entry.Name] = entry
	}
	for name, below := range e.below {
		entry, err := r.editEntry(ctx, child(dir, name), entries[name], below)
		if err != nil {
			return "", err
		}
		delete(entries, name)
		if entry.Name = name; entry.Exists() {
			entries[name] = entry
		}
	}
	if len(entries) == 0 {
		return "", nil
	}
	return r.storeTree(slices.Collect(maps.Values(entries)))
}

func (r *Repo) editEntry(ctx context.Context, path string, at Entry, e *edit) (Entry, error) {
	if e.remove {
		at = Entry{}
	}
	setsTree := e.set != nil && e.set.Mode == ModeTree
	var err error
	if setsTree {
		if at, err = r.Entry(ctx, e.set.ID, ""); err != nil || at.ID == r.EmptyTree() {
			at = Entry{}
		}
	}
	if err == nil && len(e.below) > 0 {
		var id OID
		if id, err = r.editTree(ctx, path, at.subtree(), e); id != "" && at.leaf().Exists() {
			return Entry{}, fileAndFolder(path)
		} else if !at.leaf().Exists() {
			at = Entry{Mode: ModeTree, ID: id}
		}
	}
	if err != nil || e.set == nil || setsTree {
		return at, err
	}
	if at.subtree() != "" {
		return Entry{}, fileAndFolder(path)
	}
	return r.leafFor(*e.set, at)
}

// leafFor returns the entry that c puts in the place of old.
func (r *Repo) leafFor(c Change, old Entry) (Entry, error) {
	entry := Entry{Mode: c.Mode, ID: c.ID}
	if c.Mode == 0 {
		entry.Mode = ModeFile
		if old.Mode.IsRegular() {
			entry.Mode = old.Mode
		}
	}
	if c.ID != "" {
		return entry, checkIDs(c.ID)
	}
	var err error
	entry.ID, err = r.store("blob", c.Text)
	return entry, err
}

func fileAndFolder(path string) error {
	return aherr.New(aherr.MergeAborted, "%s would be both a file and a folder", path).
		Hint(aherr.Command("git", "mv", "--", path, path+".old"), "move one of them out of the way, and commit")
}

func (r *Repo) storeTree(entries []Entry) (OID, error) {
	key := func(e Entry) string {
		if e.Mode == ModeTree {
			return e.Name + "/"
		}
		return e.Name
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(key(a), key(b)) })
	var data []byte
	for _, e := range entries {
		var err error
		if data, err = hex.AppendDecode(append(data, e.Mode.String()+" "+e.Name+"\x00"...), []byte(e.ID)); err != nil {
			return "", err
		}
	}
	return r.store("tree", string(data))
}
