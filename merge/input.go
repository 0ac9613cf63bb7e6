package merge

import (
	"iter"

	"ah/linter"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// Input is a merge to be judged. Its graphs must hold every file, spec or not,
// that differs between any two of them.
type Input struct {
	Base       *specgraph.Graph
	BaseCommit string
	Tips       [2]Tip // by side
	// Result is the merged tree as it stands, and Conflicts are the files in it
	// that the text merge left open.
	Result    *specgraph.Graph
	Conflicts []TextConflict
	// Reader reads the files that a repair rewrites.
	Reader specgraph.Reader
	// LooseSpecs says that some specs are of a format that any file may link to.
	LooseSpecs bool

	// Keeper is the target: the side whose numbers stay, and KeeperIsDefault says that it
	// is the default branch, whose errors a merge inherits.
	Keeper          overlap.Side
	KeeperIsDefault bool
	// Forkless says that the ancestor is the target itself, as after a rebase.
	Forkless bool
	// Squashed says that the incoming tip is itself what landed, or will. The result then
	// comes after it, and has edited, not lost, whatever it has otherwise.
	Squashed bool
	// ErrorsOnly lets the check leave out the warnings that are slow to find.
	ErrorsOnly bool
	// Trial marks an earlier merge that only tries the branch on the target, as a
	// forge's merge of a pull request does. Its collisions are still to be fixed.
	Trial    bool
	Settings Settings

	// Earlier are the reports of the merges of the target into the other side,
	// oldest first. What they left pending is pending in this one.
	Earlier []*Report
	// Past yields the states before the ancestor, newest first. It is used only
	// if a new link dangles, and may be nil.
	Past iter.Seq[Past]
	// History tells what the graphs cannot. Without it, a citation is taken to be
	// written by the side whose tip has it, and a copy is known only by its text.
	History History
	// Declined, if set, reports whether the links on a line of a file must not be rewritten.
	Declined func(*specgraph.File, specgraph.Location) bool
	// IsUnion, if set, reports whether git merges a file with `merge=union`.
	IsUnion func(path string) bool
	// Carried reports whether the id that both tips added is one definition, as when
	// one commit brought it to both. It may be nil.
	Carried func(id string) bool
	// Separated are the colliding ids that a fix, made after the merge was
	// committed, says it fixes. Their changes overlap as any others do.
	Separated []string
	// Approval looks up the decision on a review. It may be nil.
	Approval func(Review) Decision

	// Relint, if set, returns the findings of a graph, as [linter.Lint] would
	// for all of its files, but perhaps from what is known of a similar one.
	Relint func(*specgraph.Graph, linter.Options) []linter.Finding
	// Faults are the result's errors that no graph shows, such as a bad config.
	Faults []linter.Finding
}

// A Tip is one side of a merge.
type Tip struct {
	Graph  *specgraph.Graph
	Commit string
	// Name is what the user calls the side, such as a branch's name.
	Name string
	// Hints are the side's declared renames, from the ancestor's ids to its own.
	Hints []rename.Hint
}

// A Past is an earlier state of the specs.
type Past struct {
	Graph *specgraph.Graph
	// Hints are the declared renames from this state to the next newer one.
	Hints []rename.Hint
}

// A TextConflict is a file that the text merge left open.
type TextConflict struct {
	Path string
	// Kind is git's word for it, such as "content" or "modify-delete".
	Kind string
	// Textual says that the conflict is about a file's text alone, and not about
	// its place or its mode, so that combining rows might settle it.
	Textual bool
}

// Settings relax the gate. The zero value is the strictest.
type Settings struct {
	// Weakest is the weakest kind of overlap that needs review; "" means any.
	Weakest overlap.Kind
	// AllowIdentical exempts equal definitions of one new id from colliding.
	AllowIdentical bool
	// WarnInherited makes warnings of the errors that the merge did not bring.
	WarnInherited bool
	// SplitAdvice is the number of unrelated specs that must depend on an
	// overlap for the report to advise splitting it; 0 means never.
	SplitAdvice int
}

// A Decision is what is on record for a review.
type Decision struct {
	// By is the approver, or "" if no valid approval exists.
	By string
	// Unlanded is the text of the record, if the result has yet to include it.
	Unlanded string
	// Refusals say why each record that exists does not count.
	Refusals []string
}
