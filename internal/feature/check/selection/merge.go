package selection

import (
	"ah/internal/infra/git"
	"ah/merge/overlap"
	"ah/rename"
)

// A Merge is the trees of one merge, and how they relate to the repository.
type Merge struct {
	Tips [2]Tip // by side
	// Target is the side whose numbers and settings apply: the default branch if
	// TargetIsDefault, and otherwise ours.
	Target          overlap.Side
	TargetIsDefault bool
	// Base is the merge base, or the first of several, and BaseTree is their merge.
	Base, BaseTree git.OID
	// Result is the tree to check.
	Result git.MergeResult

	Stage Stage
	// Commit is the merge commit of a committed merge. ResultCommit is the commit
	// that has the Result tree, if there is one.
	Commit, ResultCommit git.OID
	// Rewritten means that Commit combines the tips but is not a merge commit, as
	// after a rebase.
	Rewritten bool
	// Index is the index of a merge in progress, as a tree.
	Index git.OID
	// Head is where HEAD was.
	Head git.Head

	// Renames are those that the merge commit and its repairs record.
	Renames []rename.Hint
	// Update is set if the incoming side is the next version of a vendored copy.
	Update *Update

	// bases are all the merge bases of the tips, where they are known.
	bases []git.OID
	// contained marks a side whose whole history the other has.
	contained [2]bool
}

// Stage says how far a merge has come.
type Stage int

// The stages.
const (
	Proposed Stage = iota
	InProgress
	Committed
	Squashing // `git merge --squash` has staged it
)

// TargetTip returns the tip that is merged into.
func (m *Merge) TargetTip() Tip { return m.Tips[m.Target] }

// IncomingTip returns the tip that is merged into the target.
func (m *Merge) IncomingTip() Tip { return m.Tips[m.Target.Other()] }

// Contains reports whether one side holds all of the other's history.
func (m *Merge) Contains(s overlap.Side) bool { return m.contained[s.Other()] }
