// Package numbers chooses the number for an entry that is new or must move. It
// avoids the numbers that the tree holds or cites, and those that live branches
// claim. It uses only what the clone has, and never fetches.
package numbers

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// A Request says where the entries are, and what else their numbers must avoid.
type Request struct {
	// Graph holds the entries, and Layout is what it was read with.
	Graph  *specgraph.Graph
	Layout *layout.Layout
	// Sides are what Graph was merged from. New numbers are above theirs, too.
	Sides []*specgraph.Graph
	// Trees are searched for citations in the files that Graph leaves out. Claims follow
	// a folder that the first has moved.
	Trees []git.OID
	// Head is the commit of the first tree, if that has not been merged with Target.
	Head git.OID
	// Whole is set if Graph may lack some series. It returns a graph that has them all,
	// and is called only to see whether a citation is about one of those.
	Whole func() (*specgraph.Graph, error)

	// Target is the commit that branches are compared with, normally the default
	// branch's tip. Without one, no branch is read. TargetGraph defaults to Graph.
	Target      git.OID
	TargetGraph *specgraph.Graph
	// Receiver is the branch that the change will be committed to, if that may have
	// entries that Graph lacks. It counts however old it is.
	Receiver git.Branch
	// Worktrees also counts what the clone's worktrees have not committed to a branch.
	Worktrees bool

	// Claims are the caller's own, such as [Allocator.Assigned] for another branch.
	Claims []Claim
	// Overrides are the numbers that a person chose.
	Overrides []Override
}

// A Claim is a number that an entry holds, or is about to hold, outside the graph.
type Claim struct {
	Number int    `json:"number"`
	Branch string `json:"branch"`
	Path   string `json:"path"`
	// Worktree is the folder that has the entry, if that is not committed.
	Worktree string `json:"worktree,omitempty"`
	// Entry is the entry as that branch has it, perhaps under an earlier number.
	Entry specgraph.Ref `json:"-"`

	// landed means that the target has the entry, so the number is free for others.
	landed bool
	// byTarget means that the target has added the entry, in a place that the graph has moved.
	byTarget bool
	// tip is the commit of the branch that the claim was found on.
	tip git.OID
}

// An Allocator chooses numbers for one graph. It reads nothing until it is asked for one.
type Allocator struct {
	ctx  context.Context
	repo *git.Repo
	req  Request

	foundClaims func() ([]Claim, error)
	strays      []stray            // known once foundClaims has been called
	strayClaims map[string][]Claim // by sequence
	files       map[git.File]*specgraph.File
	mentions    map[mention][]*specgraph.File
	ownFork     func() (git.OID, error) // where the request's tree left the target
	moves       map[place]string        // see destination
	turnovers   map[span]turnover
	assigned    []Claim
	skipped     []Reservation
	used        map[Override]bool
	warnings    []string
}

// New returns an allocator. Outside a repository, repo is nil.
func New(ctx context.Context, repo *git.Repo, req Request) *Allocator {
	if req.TargetGraph == nil {
		req.TargetGraph = req.Graph
	}
	if req.Whole == nil {
		req.Whole = func() (*specgraph.Graph, error) { return req.Graph, nil }
	}
	a := &Allocator{
		ctx: ctx, repo: repo, req: req,
		files: map[git.File]*specgraph.File{}, mentions: map[mention][]*specgraph.File{}, used: map[Override]bool{},
		moves: map[place]string{}, turnovers: map[span]turnover{}, strayClaims: map[string][]Claim{},
	}
	a.foundClaims = sync.OnceValues(a.readClaims)
	a.ownFork = sync.OnceValues(func() (git.OID, error) { return a.forkOf(req.Head) })
	return a
}

// Assign returns a different number for each of the entries, which must move and
// are not consecutive ones. An entry takes the number that a person chose, else the
// one that another branch has moved it to, else the next free one.
func (a *Allocator) Assign(entries []specgraph.Ref) ([]int, error) {
	numbers := make([]int, len(entries))
	for _, choose := range []func(specgraph.Ref) (int, error){a.overridden, a.movedElsewhere, a.Next} {
		for i, entry := range entries {
			if numbers[i] != 0 {
				continue
			}
			n, err := choose(entry)
			if err != nil {
				return nil, err
			}
			if numbers[i] = n; n != 0 {
				a.assigned = append(a.assigned, Claim{Number: n, Path: entry.File.Path, Entry: entry})
			}
		}
	}
	return numbers, a.ctx.Err()
}

// Assigned returns what Assign has given out, for the Claims of another request.
func (a *Allocator) Assigned() []Claim { return slices.Clone(a.assigned) }

// A Reservation is an index row or a citation with a number that no entry has yet.
type Reservation struct {
	Number int    `json:"number"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
}

// Skipped returns the reserved numbers that [Allocator.Next] has passed over.
func (a *Allocator) Skipped() []Reservation { return a.skipped }

// warn adds a warning, once.
func (a *Allocator) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(a.warnings, warning) {
		a.warnings = append(a.warnings, warning)
	}
}

// Warnings name the branches and files that could not be read, and the chosen numbers that
// are already cited.
func (a *Allocator) Warnings() []string { return a.warnings }

// Next returns the next free number in the sequence of an entry of the graph.
func (a *Allocator) Next(like specgraph.Ref) (int, error) {
	sequence := like.Entry().Sequence
	claims, err := a.Claims(like)
	if err != nil {
		return 0, err
	}
	claimed, highest := map[int]bool{}, a.req.Graph.Highest(sequence)
	for _, c := range slices.Concat(claims, inSequence(a.assigned, sequence)) {
		if claimed[c.Number] = true; c.byTarget {
			highest = max(highest, c.Number)
		}
	}
	for _, side := range a.req.Sides {
		highest = max(highest, side.Highest(sequence))
	}
	for n := highest + 1; ; n++ {
		if claimed[n] {
			continue
		}
		if like.Entry().Together {
			return n, nil
		}
		link, err := a.reservation(like, n)
		if link.File == nil || err != nil {
			return n, err
		}
		a.skipped = append(a.skipped, Reservation{n, link.File.Path, link.Location().Line})
	}
}

// Claims returns the claims in the sequence of an entry, the caller's first.
// A consecutive sequence has none, since it must not have gaps.
func (a *Allocator) Claims(like specgraph.Ref) ([]Claim, error) {
	claims, err := a.allClaims(like)
	return slices.DeleteFunc(claims, func(c Claim) bool { return c.landed }), err
}

// BranchClaims returns every entry that a live branch or a worktree adds.
func (a *Allocator) BranchClaims() ([]Claim, error) { return a.foundClaims() }

func (a *Allocator) allClaims(like specgraph.Ref) ([]Claim, error) {
	if like.Entry().Together {
		return nil, nil
	}
	found, err := a.foundClaims()
	if err != nil {
		return nil, err
	}
	more, err := a.claimsOfStrays(like, found)
	return inSequence(slices.Concat(a.req.Claims, found, more), like.Entry().Sequence), err
}

func inSequence(claims []Claim, sequence string) []Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c Claim) bool { return c.Entry.Entry().Sequence != sequence })
}

// movedElsewhere returns the number that another branch has moved an entry to, or 0.
// Taking the same one keeps a stack of branches together.
func (a *Allocator) movedElsewhere(entry specgraph.Ref) (int, error) {
	claims, err := a.allClaims(entry)
	if err != nil {
		return 0, err
	}
	e := entry.Entry()
	// These are settled, unlike another branch's claim, which may yet move.
	settled := slices.Concat(inSequence(a.assigned, e.Sequence), inSequence(a.req.Claims, e.Sequence))
	for _, c := range claims {
		if a.req.Receiver.Commit != "" && c.Branch == a.req.Receiver.Name {
			settled = append(settled, c)
		}
	}
	for _, c := range claims {
		if c.Number <= e.Number || !a.isClaimOf(c, entry) || len(a.req.Graph.Holders(e.Sequence, c.Number)) > 0 {
			continue
		}
		isRival := func(other Claim) bool { return other.Number == c.Number && !a.isClaimOf(other, entry) }
		isGivenOut := func(other Claim) bool { return other.Number == c.Number }
		if !slices.ContainsFunc(settled, isRival) && !slices.ContainsFunc(inSequence(a.assigned, e.Sequence), isGivenOut) {
			return c.Number, nil
		}
	}
	return 0, nil
}

// Entries returns the numbered entries of some files.
func Entries(files ...*specgraph.File) (entries []specgraph.Ref) {
	for _, f := range files {
		if f == nil || f.Guest {
			continue
		}
		for _, e := range f.Doc().Entries {
			entries = append(entries, specgraph.Ref{File: f, Index: e.Node})
		}
	}
	return entries
}
