// Package check runs the merge lifecycle on a repository. It works out which
// merge a call means, gathers from git all that the lifecycle needs, and says
// what to run next.
package check

import (
	"context"
	"sync"

	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/merge"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// A Request names a merge, as the arguments of `ah merge check` do.
type Request struct {
	Theirs, Into string
	Commit       string
	Result, Base string
	// Renames are declared for whichever side made them.
	Renames []rename.Hint
	// ConfigFile replaces the repository's settings.
	ConfigFile string

	// Resolutions settle conflicts of the merged tree from outside.
	Resolutions []git.Change
	// Package holds those, and Verify is the command that apply must run. A check
	// only repeats the two in the commands that it suggests.
	Package Package
	Verify  string
	// Committed leaves out the approvals that are only in the work tree.
	Committed bool
	// SpecsOnly gives [ErrNoSpecChanged], before any spec is parsed, for a merge in
	// which no spec and no setting differs.
	SpecsOnly bool
	// WarnInherited judges as with `inherited_errors: warn`, whatever the settings say.
	WarnInherited bool
}

// A Checker checks merges of one repository, and shares what it parses among them.
type Checker struct {
	Repo  *git.Repo
	Store *load.Store

	ctx           context.Context
	defaultBranch func() (git.DefaultBranch, error)
	// history holds git's answers about commits, which never change.
	history *sync.Map
}

// New returns a checker that works for as long as ctx and repo do.
func New(ctx context.Context, repo *git.Repo, opts load.Options) *Checker {
	return &Checker{
		Repo: repo, Store: load.NewStore(ctx, repo, opts), ctx: ctx, history: new(sync.Map),
		defaultBranch: sync.OnceValues(func() (git.DefaultBranch, error) { return repo.DefaultBranch(ctx) }),
	}
}

// A Result is a checked merge.
type Result struct {
	*merge.Report
	// ConfigFile is the file that replaced the repository's settings, if one did.
	ConfigFile string `json:"config_file,omitempty"`
	// Notes say why a vendored copy has local edits, if the merge updates one.
	Notes []string `json:"notes,omitzero"`

	Request  Request       `json:"-"`
	Merge    *Merge        `json:"-"`
	Config   config.Config `json:"-"`
	Warnings []string      `json:"-"`
	// Reader reads files as the check did.
	Reader specgraph.Reader `json:"-"`

	run *run
}

// Check judges the merge that req names. An error means that it could not.
func (c *Checker) Check(req Request) (*Result, error) {
	m, err := c.Select(req)
	if err != nil {
		return nil, err
	}
	return c.Judge(req, m)
}

// Judge is Check for a merge that is already selected.
func (c *Checker) Judge(req Request, m *Merge) (*Result, error) {
	r := &run{Checker: c, req: req, merge: m, usedRenames: map[rename.Hint]bool{}}
	in, err := r.input()
	if err != nil {
		return nil, err
	}
	r.in = in
	report := merge.Check(in)
	if err := c.Store.Err(); err != nil {
		return nil, err
	}
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	if err := r.warnOfNoSpecs(in); err != nil {
		return nil, err
	}
	notes, err := r.notes()
	if err != nil {
		return nil, err
	}
	return &Result{
		Report: report, ConfigFile: req.ConfigFile, Notes: notes, Request: req, Merge: r.merge, Config: r.config,
		Warnings: append(r.warnings, r.set.Warnings()...), Reader: r.set.Layout, run: r,
	}, nil
}

// A Merge is the trees of one merge, and how they stand to the repository.
type Merge struct {
	Tips [2]Tip // by side
	// Keeper is the side whose numbers and settings apply: the default branch, if
	// KeeperIsDefault, and otherwise ours.
	Keeper          overlap.Side
	KeeperIsDefault bool
	// Base is the ancestor, or the first of several, and BaseTree is their merge.
	Base, BaseTree git.OID
	// Result is the tree that is judged.
	Result git.MergeResult

	Stage Stage
	// Commit is the merge commit of a committed merge, and ResultCommit the commit
	// whose tree is judged, if one is.
	Commit, ResultCommit git.OID
	// Index is the index of a merge in progress, as a tree.
	Index git.OID
	// Head is where HEAD was.
	Head git.Head

	// declared are the renames that the merge's own commits record.
	declared []rename.Hint
	// rewritten says that Commit holds the merge without being a merge commit, as
	// after a rebase.
	rewritten bool
	// update is set if the incoming side is the next version of a vendored copy.
	update *update
	// bases are all the best common ancestors of the tips, where they are known.
	bases []git.OID
	// contained marks a side whose whole history the other has.
	contained [2]bool
}

// A Tip is one side's commit.
type Tip struct {
	Commit git.OID
	// Name is what a person would call it, and Ref the full name of its ref, if any.
	Name, Ref string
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

// keeper and incoming return the two tips by their parts in the merge.
func (m *Merge) keeper() Tip   { return m.Tips[m.Keeper] }
func (m *Merge) incoming() Tip { return m.Tips[m.Keeper.Other()] }

// Rewritten reports whether Commit holds the merge without being a merge commit,
// as after a rebase.
func (m *Merge) Rewritten() bool { return m.rewritten }

// Contains reports whether one side holds all of the other's history.
func (m *Merge) Contains(s overlap.Side) bool { return m.contained[s.Other()] }
