package disk

import "io/fs"

// A Change is one part of a batch for [Apply].
type Change struct {
	op       operation
	name     string
	target   string // of a move or a link
	from, to []byte
	perm     fs.FileMode
}

// operation lists the kinds of change in the order in which they are made.
type operation uint8

const (
	opReplace operation = iota
	opRemove
	opMove
	opCreate
)

func (op operation) verb() string { return [...]string{"rewrite", "remove", "move", "create"}[op] }

// Create makes a file that must not exist yet, with perm less the umask.
func Create(name string, data []byte, perm fs.FileMode) Change {
	return Change{op: opCreate, name: name, to: data, perm: perm}
}

// Replace rewrites a file whose content must be from, and keeps its mode.
func Replace(name string, from, to []byte) Change {
	return Change{op: opReplace, name: name, from: from, to: to}
}

// Remove deletes a file whose content must be data.
func Remove(name string, data []byte) Change {
	return Change{op: opRemove, name: name, from: data}
}

// Move renames a file, a link or a whole folder to a name that is free, or that
// the batch frees. To rewrite it as well, add a [Replace] under its old name.
func Move(from, to string) Change {
	return Change{op: opMove, name: from, target: to}
}

// CreateLink makes a symbolic link that must not exist yet.
func CreateLink(name, target string) Change {
	return Change{op: opCreate, name: name, target: target}
}

// RemoveLink deletes a symbolic link that points to target.
func RemoveLink(name, target string) Change {
	return Change{op: opRemove, name: name, target: target}
}
