package git

import (
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// A Mode is the kind of a tree entry.
type Mode uint32

// The modes that git records.
const (
	ModeFile       Mode = 0o100644
	ModeExecutable Mode = 0o100755
	ModeSymlink    Mode = 0o120000 // its blob is the link's target
	ModeSubmodule  Mode = 0o160000 // its id is a commit of another repository
	ModeTree       Mode = 0o040000
)

// IsRegular reports whether the entry is an ordinary file, executable or not.
func (m Mode) IsRegular() bool { return m == ModeFile || m == ModeExecutable }

// String returns the mode in octal, as a tree stores it.
func (m Mode) String() string { return strconv.FormatUint(uint64(m), 8) }

// parseMode reads an octal mode. Like git, it reduces the permissions that
// some old tools recorded to the executable bit.
func parseMode(octal string) (Mode, bool) {
	n, err := strconv.ParseUint(octal, 8, 32)
	mode := Mode(n) & 0o170000
	if mode == 0o100000 {
		mode = ModeFile
		if n&0o100 != 0 {
			mode = ModeExecutable
		}
	}
	return mode, err == nil
}

// An Entry is one name in a tree. The zero value means no entry.
type Entry struct {
	Name string // the last part of the path
	Mode Mode
	ID   OID
}

// Exists reports whether e is not the zero Entry.
func (e Entry) Exists() bool { return e.ID != "" }

// subtree returns the entry's id if it is a folder, else "".
func (e Entry) subtree() OID {
	if e.Mode == ModeTree {
		return e.ID
	}
	return ""
}

// leaf returns the entry unless it is a folder.
func (e Entry) leaf() Entry {
	if e.Mode == ModeTree {
		return Entry{}
	}
	return e
}

func byName(a, b Entry) int { return cmp.Compare(a.Name, b.Name) }

// Tree returns a tree's entries, sorted by name. They are memoised, and the
// caller must not change them. Here, and wherever a method reads a tree, a
// commit's id stands for its tree and "" for the empty one.
func (r *Repo) Tree(ctx context.Context, id OID) ([]Entry, error) {
	if id == "" {
		return nil, nil
	}
	if entries, ok := r.trees.Load(id); ok {
		return entries.([]Entry), nil
	}
	tree, data, err := r.readTree(ctx, id)
	if err != nil {
		return nil, err
	}
	if tree != id {
		return r.Tree(ctx, tree)
	}
	entries, ok := parseTree(data, len(id)/2)
	if !ok {
		return nil, damaged("tree", id)
	}
	r.trees.Store(id, entries)
	return entries, nil
}

// ForgetTrees frees the memoised trees and their differences. Call it during a long
// walk through history.
func (r *Repo) ForgetTrees() {
	r.trees.Clear()
	r.diffs.Clear()
}

// readTree returns id and its data if it is a tree, or only the tree's id if it is a commit.
func (r *Repo) readTree(ctx context.Context, id OID) (tree OID, data string, err error) {
	if c, ok := r.commits.Load(id); ok {
		return c.(Commit).Tree, "", nil
	}
	o, err := r.read(ctx, id, NoLimit)
	if err != nil {
		return "", "", err
	}
	if o.kind == "commit" {
		c, err := r.rememberCommit(id, o)
		return c.Tree, "", err
	}
	data, err = o.as("tree", id)
	return id, data, err
}

// treeID returns the id of the tree that a tree, a commit or "" stands for.
func (r *Repo) treeID(ctx context.Context, id OID) (OID, error) {
	if id == "" {
		return r.EmptyTree(), nil
	}
	if _, isTree := r.trees.Load(id); isTree {
		return id, nil
	}
	tree, _, err := r.readTree(ctx, id)
	return tree, err
}

func parseTree(data string, idBytes int) ([]Entry, bool) {
	most := len(data) / (idBytes + len("40000 x\x00"))
	entries := make([]Entry, 0, most)
	var ids strings.Builder // one allocation for all of them
	ids.Grow(2 * idBytes * most)
	var digits [64]byte
	for data != "" {
		label, rest, _ := strings.Cut(data, "\x00")
		octal, name, _ := strings.Cut(label, " ")
		mode, ok := parseMode(octal)
		if !ok || name == "" || len(rest) < idBytes {
			return nil, false
		}
		ids.Write(hex.AppendEncode(digits[:0], []byte(rest[:idBytes])))
		entries = append(entries, Entry{name, mode, ids.String()[ids.Len()-2*idBytes:]})
		data = rest[idBytes:]
	}
	slices.SortFunc(entries, byName) // git sorts a folder as if its name ended in a slash
	return entries, true
}

// Entry returns what is at path in tree, or the zero Entry. It follows no
// symlink. The paths "" and "." name the tree itself.
func (r *Repo) Entry(ctx context.Context, tree OID, path string) (Entry, error) {
	if path == "" || path == "." {
		id, err := r.treeID(ctx, tree)
		return Entry{Mode: ModeTree, ID: id}, err
	}
	at := Entry{Mode: ModeTree, ID: tree}
	for name := range strings.SplitSeq(strings.TrimSuffix(path, "/"), "/") {
		entries, err := r.Tree(ctx, at.subtree())
		if err != nil {
			return Entry{}, err
		}
		i, ok := slices.BinarySearchFunc(entries, Entry{Name: name}, byName)
		if !ok {
			return Entry{}, nil
		}
		at = entries[i]
	}
	return at, nil
}

// child returns the path of name in dir, where "." is the root.
func child(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}
