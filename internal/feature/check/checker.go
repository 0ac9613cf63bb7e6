// Package check runs the merge lifecycle on a repository: it gathers the input from
// git and calls [merge.Check]. Package selection says which merge to check, and
// package advice says what to do about the result.
package check

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	aherr "ah/errors"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/config"
	"ah/internal/infra/crash"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/numbers"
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
	// Keep declines rewrites, each given as PATH or PATH:LINE from the current folder.
	Keep []string
	// Numbers are the numbers that a person chose for entries that must move.
	Numbers []numbers.Override
	// Claims are numbers to avoid besides those of live branches, such as another result's.
	Claims []numbers.Claim
	// ConfigFile replaces the repository's settings.
	ConfigFile string

	// Resolutions resolve conflicts in the merged tree.
	Resolutions []git.Change
	// Package is where the resolutions come from, and Verify is the command that apply
	// must run. The check ignores both; advice repeats them in its commands.
	Package Package
	Verify  string
	// VerifyTimeout limits that command's run. Zero means apply's default.
	VerifyTimeout time.Duration
	// Committed leaves out the approvals that are only in the work tree.
	Committed bool
	// SpecsOnly gives [ErrNoSpecChanged], before any spec is parsed, for a merge in
	// which no spec and no setting differs.
	SpecsOnly bool
	// WarnInherited checks as with `inherited_errors: warn`, whatever the settings say.
	WarnInherited bool
	// ErrorsOnly may leave out warnings, for a caller that shows none.
	ErrorsOnly bool
	// NoAdvice skips [Result.InspectClone], for a caller that shows no next steps.
	NoAdvice bool
	// AnyNumbers skips the search for numbers that are free on other branches too,
	// for a caller that neither makes nor shows the repairs.
	AnyNumbers bool
	// ReadStatus starts `git status` beside the check, for [Result.WarnOfUncommitted].
	ReadStatus bool
}

func (r Request) names() selection.Request {
	return selection.Request{Theirs: r.Theirs, Into: r.Into, Commit: r.Commit, Result: r.Result, Base: r.Base}
}

// command returns the line that checks the same merge, with flags in place of its --keep.
func (r Request) command(flags ...string) string {
	words := []string{"ah", "merge", "check"}
	add := func(prefix, value string) {
		if value != "" {
			words = append(words, prefix+value)
		}
	}
	add("", r.Theirs)
	add("--into=", r.Into)
	add("--commit=", r.Commit)
	add("--result=", r.Result)
	add("--base=", r.Base)
	add("--config=", r.ConfigFile)
	add("--resolution=", r.Package.Dir)
	for _, hint := range r.Renames {
		add("--rename=", hint.From+"="+hint.To)
	}
	for _, number := range r.Numbers {
		add("--number=", number.String())
	}
	return aherr.Command(append(words, flags...)...)
}

// A Package is a folder of resolutions for a merge's conflicts. Suggested commands
// must name it, or they would check a different merge.
type Package struct {
	Dir string
	// Results maps a conflict's path to the package's file that resolves it.
	Results map[string]string
	// Proposed says that an answer is a model's, and lands only with --verify.
	Proposed bool
}

// A Checker checks merges of one repository, and shares what it parses among them.
type Checker struct {
	selection.Selector
	Store *load.Store

	ctx context.Context
	// wrote caches whether a commit's author changed specs in it.
	wrote *sync.Map
	// status asks git only once.
	status func() (git.Status, error)
}

// New returns a checker that works for as long as ctx and repo do.
func New(ctx context.Context, repo *git.Repo, opts load.Options) *Checker {
	status := guardedOnce(func() (git.Status, error) { return repo.QuickStatus(ctx) })
	return &Checker{selection.New(ctx, repo), load.NewStore(ctx, repo, opts), ctx, new(sync.Map), status}
}

// guardedOnce is [sync.OnceValues] for a job that may run in the background. Every
// caller gets its panic as an error.
func guardedOnce[T any](job func() (T, error)) func() (T, error) {
	return sync.OnceValues(func() (value T, err error) {
		err = crash.Guard(func() (err error) {
			value, err = job()
			return err
		})()
		return value, err
	})
}

// WithContext returns a checker whose git commands end with ctx, and that shares
// all that c has parsed. A check that ctx cuts short may leave the Store failed.
func (c *Checker) WithContext(ctx context.Context) *Checker {
	return &Checker{c.Selector.WithContext(ctx), c.Store, ctx, c.wrote, c.status}
}

// Unavailable is the verdict, in a list of merges, on one that could not be checked.
const Unavailable merge.Verdict = "unavailable"

// A Result is a checked merge.
type Result struct {
	*merge.Report
	// ConfigFile is the file that replaced the repository's settings, if one did.
	ConfigFile string `json:"config_file,omitempty"`
	// Notes say why a vendored copy has local edits, if the merge updates one.
	Notes []string `json:"notes,omitzero"`
	// Read counts what the check read in the merged tree.
	Read []specgraph.Count `json:"read"`

	Request  Request          `json:"-"`
	Merge    *selection.Merge `json:"-"`
	Config   config.Config    `json:"-"`
	Warnings []string         `json:"-"`
	// Reader reads files as the check did.
	Reader specgraph.Reader `json:"-"`
	Graphs Graphs           `json:"-"`
	Clone  Clone            `json:"-"`
	// KeepTrailers record the request's Keep, for a commit.
	KeepTrailers []string `json:"-"`
	// Claims are the numbers that the repairs take.
	Claims []numbers.Claim `json:"-"`

	run *run
}

// Graphs are the specs that a check read.
type Graphs struct{ Base, Ours, Theirs, Result *specgraph.Graph }

// Unapproved returns the overlaps that still wait for a person.
func (r *Result) Unapproved() []merge.Overlap {
	pending := r.Pending()
	return slices.DeleteFunc(slices.Clone(r.Overlaps), func(o merge.Overlap) bool {
		return !slices.ContainsFunc(pending, func(review merge.Review) bool { return review.Digest == o.Digest })
	})
}

// Check checks the merge that req names. An error means that it could not.
func (c *Checker) Check(req Request) (*Result, error) {
	var ahead sync.WaitGroup
	defer ahead.Wait()
	readStatus := sync.OnceFunc(func() { ahead.Go(func() { _, _ = c.status() }) })
	if req.ReadStatus && req.Into == "" && req.Commit == "" { // HEAD is then a side
		readStatus()
	}
	m, err := c.Select(req.names())
	if err != nil {
		return nil, err
	}
	if req.ReadStatus && involvesHead(m) {
		readStatus()
	}
	return c.Judge(req, m)
}

// AfterHook checks the merge, squash or rebase that made git run a hook. The result
// is nil if that did not combine two sides, or if no spec differs between them.
func (c *Checker) AfterHook(h selection.Hook) (*Result, error) {
	req, m, err := c.SelectAfter(h)
	if m == nil || err != nil {
		return nil, err
	}
	res, err := c.Judge(Request{Theirs: req.Theirs, Into: req.Into, Commit: req.Commit, Result: req.Result, Base: req.Base, SpecsOnly: true}, m)
	if errors.Is(err, ErrNoSpecChanged) {
		return nil, nil
	}
	return res, err
}

// Judge is Check for a merge that is already selected.
func (c *Checker) Judge(req Request, m *selection.Merge) (*Result, error) {
	r := &run{Checker: c, req: req, merge: m, usedRenames: map[rename.Hint]bool{}}
	in, err := r.input()
	if err != nil {
		return nil, err
	}
	report := merge.Check(in)
	if err := c.Store.Err(); err != nil {
		return nil, err
	}
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	r.warnings = append(r.warnings, r.set.Layout.Unmatched(in.Result, in.Base, in.Tips[0].Graph, in.Tips[1].Graph)...)
	r.warnOfStrays(in)
	if err := r.warnOfNoSpecs(in); err != nil {
		return nil, err
	}
	claims, err := r.finishNumbers(in, report)
	if err != nil {
		return nil, err
	}
	notes, err := r.notes()
	if err != nil {
		return nil, err
	}
	leftBehind, err := r.leftBehind(report)
	if err != nil {
		return nil, err
	}
	res := &Result{
		Report: report, ConfigFile: req.ConfigFile, Notes: notes, Request: req, Merge: r.merge, Config: r.config,
		Warnings: slices.Concat(r.warnings, r.set.Warnings(), leftBehind), Reader: r.set.Layout, Claims: claims, run: r,
		Graphs: Graphs{in.Base, in.Tips[overlap.Ours].Graph, in.Tips[overlap.Theirs].Graph, in.Result},
		Read:   specgraph.Census(in.Result.Files()),
		Clone:  Clone{prefix: c.Repo.Prefix()},
	}
	res.Clone.Default, _ = c.DefaultBranch() // selection has reported any error
	// A file with an open conflict has no rewrites yet.
	if res.KeepTrailers, err = r.keep.Trailers(report.Kept, req.command); err != nil && len(report.Conflicts) == 0 {
		return nil, err
	}
	if res.Verdict != merge.Merged && !req.NoAdvice {
		res.InspectClone()
	}
	return res, nil
}
