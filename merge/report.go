package merge

import (
	aherr "ah/errors"
	"ah/linter"
	"ah/merge/approval"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// A Report is all that a check found. Its lists are sorted and never nil, and
// its ids are the ancestor's unless a field says otherwise. Its methods are for
// a report that [Check] returned.
type Report struct {
	Verdict Verdict `json:"verdict"`
	// Code is the label that goes with the verdict, or "" for a pass.
	Code aherr.Code `json:"-"`
	// Compared is false if there was no fork point, so that the result could
	// only be linted and repaired.
	Compared bool `json:"compared"`
	// Waived names the relaxed settings that made a difference.
	Waived []string `json:"waived"`

	Base   string `json:"base"`
	Ours   string `json:"ours"`
	Theirs string `json:"theirs"`
	// Names are what the user calls the two sides.
	Names  BySide[string] `json:"names"`
	States []State        `json:"states"`

	Radii      approval.Radii `json:"radii"`
	Changes    []Change       `json:"changes"`
	Renames    []Rename       `json:"renames"`
	Doubts     []Doubt        `json:"doubts"`
	Collisions []Collision    `json:"collisions"`
	Overlaps   []Overlap      `json:"overlaps"`
	Repairs    []Repair       `json:"repairs"`
	Conflicts  []Conflict     `json:"conflicts"`
	Findings   []Finding      `json:"findings"`
	Reviews    []Review       `json:"reviews"`
	// Kept are the links that would be rewritten, had a person not declined that.
	Kept []specgraph.Location `json:"kept"`
	// Clashes say why each entry is renumbered, in the order of their numbers.
	Clashes []Clash `json:"clashes"`

	sides      *comparison // only after Check
	priorNodes []overlapNodes
	obstacle   error
	plan       Plan
	// Only after Recall:
	unfinished unfinished
	nodes      overlapNodes
}

// BySide holds a value for each side.
type BySide[T any] struct {
	Ours   T `json:"ours"`
	Theirs T `json:"theirs"`
}

func bySide[T any](value func(overlap.Side) T) BySide[T] {
	return BySide[T]{value(overlap.Ours), value(overlap.Theirs)}
}

// Of returns a side's value.
func (b BySide[T]) Of(s overlap.Side) T {
	if s == overlap.Ours {
		return b.Ours
	}
	return b.Theirs
}

// A Change is what one side did to one id.
type Change struct {
	Side   overlap.Side `json:"side"`
	ID     string       `json:"id"`
	Action Action       `json:"action"`
	// To is the new id of a renamed node.
	To string `json:"to,omitempty"`
	// Before is in the ancestor and After in the side's tip, each at the first
	// field that differs. Either is nil where there is no such node.
	Before *specgraph.Location `json:"before,omitempty"`
	After  *specgraph.Location `json:"after,omitempty"`
}

// An Action is a kind of change.
type Action string

// The actions. With Amended and Cited, After is a link to the id from elsewhere.
const (
	Added   Action = "added"
	Removed Action = "removed"
	Renamed Action = "renamed"
	Changed Action = "changed"
	Amended Action = "amended"
	Cited   Action = "cited"
	Kept    Action = "kept"
)

// A Rename is an id that a side changed.
type Rename struct {
	Side     overlap.Side    `json:"side"`
	From     string          `json:"from"`
	To       string          `json:"to"`
	Evidence rename.Evidence `json:"evidence"`
}

// A Doubt is an id that a side removed, and may have renamed to one of several.
type Doubt struct {
	Side overlap.Side `json:"side"`
	rename.Doubt
}

// A Collision is an id that both sides claim, for different things.
type Collision struct {
	ID    string        `json:"id"`
	Cause overlap.Cause `json:"cause"`
	// Equal says that the two definitions have the same content.
	Equal  bool       `json:"equal"`
	Ours   Definition `json:"ours"`
	Theirs Definition `json:"theirs"`
	// Within is the colliding id of the file that holds this one, if there is
	// one. Renaming that fixes both.
	Within string `json:"within,omitempty"`
	// Number is the one that both definitions have, if they are numbered entries.
	Number int `json:"-"`
}

// A Definition is a node of a tip, under the id that it has there.
type Definition struct {
	ID string `json:"id"`
	specgraph.Location
}

// An Overlap is an id that both sides' changes affect.
type Overlap struct {
	ID   string       `json:"id"`
	Kind overlap.Kind `json:"kind"`
	// Ours and Theirs are the paths from each side's change to the id. The middle
	// of a very long one is left out, as [overlap.Gap].
	Ours   []string `json:"ours"`
	Theirs []string `json:"theirs"`
	// Causes say what each side did. One is nil if only the other had a part.
	Causes BySide[*Cause] `json:"causes"`
	// Why is set if something besides the radii makes this an overlap.
	Why Why `json:"why,omitempty"`
	// At is where the id is defined in the repaired result, or else was.
	At          specgraph.Location `json:"at"`
	NeedsReview bool               `json:"needs_review"`
	// Digest is that of the review that covers the overlap, if it needs one.
	Digest string `json:"digest,omitempty"`
	// Earlier says that the changes met in an earlier merge into the branch.
	Earlier bool `json:"earlier,omitempty"`
	// SplitAdvice is the number of unrelated specs that depend on the id, if
	// they are so many that splitting it would spare future reviews.
	SplitAdvice int `json:"split_advice,omitempty"`
}

// A Cause is the change at the start of a side's path to an overlap.
type Cause struct {
	Change
	Relation overlap.Relation `json:"relation"`
}

// Why is a reason for an overlap other than the radii.
type Why string

// The reasons.
const (
	NeedsReplay  Why = "replay"    // one side renamed it, and the other cites the old name
	CitesRetired Why = "retired"   // one side superseded it, and the other began to cite it
	Lost         Why = "lost"      // the result lacks a side's change to it
	SameName     Why = "same_name" // both sides gave out the name, one at least in a pending change

	// With these, the overlap is a line and not a node, and its id quotes the line.

	LostEntry     Why = "lost_entry"     // the result lacks a changelog entry or an index row
	UnionRestored Why = "union_restored" // `merge=union` brought back a deleted line
	UnionDropped  Why = "union_dropped"  // `merge=union` dropped a line that both sides added
)

// IsAboutLine reports whether the overlap is a line that the merge lost or brought back.
func (w Why) IsAboutLine() bool { return w == LostEntry || w == UnionRestored || w == UnionDropped }

// A Repair is one thing that apply will do.
type Repair struct {
	Kind RepairKind `json:"kind"`
	// Location is in the result as it stands. It has no line for a whole file.
	specgraph.Location
	From string `json:"from"`
	To   string `json:"to"`
	// Citation says that a link follows, where otherwise a definition moves.
	Citation bool `json:"citation,omitempty"`
}

// A RepairKind is a kind of repair.
type RepairKind string

// The kinds of repair.
const (
	Replay    RepairKind = "replay"    // a link follows the other side's rename
	Renumber  RepairKind = "renumber"  // an entry, a citation of it or a counter takes another number
	Combine   RepairKind = "combine"   // a textual conflict is settled by rows, or a copy is removed
	Unrelease RepairKind = "unrelease" // a bullet goes back under Unreleased
	Regroup   RepairKind = "regroup"   // a changelog's group that both sides opened becomes one
	Recount   RepairKind = "recount"   // an index's count of its rows is corrected
	Restore   RepairKind = "restore"   // a file that `merge=union` got wrong is merged by rows
	Record    RepairKind = "record"    // an approval joins the result
)

// A Conflict is a file that is left to a person.
type Conflict struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	// Entry is the id of the numbered entry, if each side added a different one at this path.
	Entry string `json:"entry,omitempty"`
	// From is git's path for it, which differs if git did not follow a move.
	From string `json:"-"`
	// Hunks are what combining left open. There are none if it was not tried or
	// could not read the file: the conflict is then git's alone.
	Hunks []Hunk `json:"hunks"`
	// Text is the file with markers around just those hunks.
	Text string `json:"-"`
}

// A Hunk is one open part of a conflicted file.
type Hunk struct {
	ID     string `json:"id,omitempty"`
	Reason string `json:"reason"`
	Line   int    `json:"line"` // in the conflict's Text
	Base   string `json:"base"`
	Ours   string `json:"ours"`
	Theirs string `json:"theirs"`
}

// A Finding is a fault of the repaired result, under the ids that it has there.
type Finding struct {
	linter.Finding
	// Inherited says that the ancestor, or the default branch, had it too.
	Inherited bool `json:"inherited"`
	// Cause is the other change behind a link's fault, such as the removal of
	// its target, if a side made one.
	Cause *Change `json:"cause,omitempty"`
}

// The rules of the findings that only a merge has.
const (
	// RuleHiddenSpec is a spec that the result still holds, but no longer checks.
	RuleHiddenSpec = "hidden_spec"
	// RuleDoubtfulCitation is a number that may cite an entry that has moved.
	RuleDoubtfulCitation = rename.RuleDoubtfulCitation
	// RuleShippedRelease is a new bullet in a release that has shipped without it.
	RuleShippedRelease = "shipped_release"
	// RuleRemovedFromCopy warns of a file that the target changed, and that the
	// incoming side removed from its copy of a renumbered folder.
	RuleRemovedFromCopy = "removed_from_copy"
	// RulePossibleCopy warns of an incoming entry that is renumbered, although it may be
	// an earlier version of one that the target has.
	RulePossibleCopy = "possible_copy"
)

// A Review is one decision that a person must make, or has made.
type Review struct {
	Digest     string `json:"digest"`
	ApprovedBy string `json:"approved_by"`
	// Refusals say why each record that exists does not count.
	Refusals []string `json:"refusals,omitempty"`
	// Record is what an approval would store, less the decision itself.
	Record approval.Record `json:"-"`
}
