// Package audit checks past merges and reports which of their faults remain.
package audit

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/merge"
	"ah/specgraph"
)

// A Request says what to audit.
type Request struct {
	// Range is REV, A..B or A...B, or "" for the default branch.
	Range string
	// ConfigFile replaces the settings that each merge had at the time.
	ConfigFile string
	NoCache    bool
	// Progress, if set, is told how many commits have been looked at. It is called concurrently.
	Progress func(done, total int)
}

// A Result is what an audit found.
type Result struct {
	// Commits is how many the range holds.
	Commits int `json:"commits"`
	// Unchecked is how many of them, the oldest, an interrupted audit did not get to.
	Unchecked int `json:"unchecked,omitzero"`
	// Today is the commit that was checked to see whether each fault remains.
	Today git.OID `json:"today"`
	// Merges are newest first.
	Merges     []Merge  `json:"merges"`
	ConfigFile string   `json:"config_file,omitempty"`
	Warnings   []string `json:"-"`

	asked string // the request's range
}

// A Merge is a merge commit that touched specs, or a non-merge commit that
// introduced a fault.
type Merge struct {
	Commit git.OID `json:"commit"`
	// Result is the commit that was checked: the last repair of Commit, or else Commit.
	Result  git.OID `json:"result"`
	Parents int     `json:"parents"`
	Subject string  `json:"subject"`
	Date    string  `json:"date"` // the committer's, in RFC 3339
	// Landed is the commit that brought a merge on a side branch to the main line.
	Landed git.OID `json:"landed,omitempty"`

	// Verdict depends only on Faults.
	Verdict merge.Verdict `json:"verdict"`
	Code    aherr.Code    `json:"code"`
	// Reason says why the merge is [check.Unavailable].
	Reason string  `json:"reason,omitempty"`
	Faults []Fault `json:"faults"`
	// InheritedErrors counts the errors that already existed before the merge.
	InheritedErrors int `json:"inherited_errors"`

	hints []aherr.Step
}

// An auditor visits commits. Each worker has a copy, with a checker of its own.
type auditor struct {
	ctx     context.Context
	repo    *git.Repo
	req     Request
	history *history
	// config is the content of req.ConfigFile, or nil.
	config       *config.Config
	storeOptions load.Options

	checker *check.Checker
	// checks and visits count the uses of checker.
	checks, visits int
	*present
}

// The present is what all workers look faults up in, one worker at a time.
type present struct {
	mu    sync.Mutex
	today *state
	// withTrailers are the commits that have a trailer of ah. It is nil until it is needed.
	withTrailers []git.Commit
}

// Run audits a range. An error means that the audit could not run at all; a single
// merge that cannot be checked is listed as [check.Unavailable]. If ctx ends among the
// checks, the result has those that were finished.
func Run(ctx context.Context, repo *git.Repo, req Request) (*Result, error) {
	a := &auditor{ctx: ctx, repo: repo, req: req, present: &present{}}
	a.storeOptions = load.Options{NoCache: req.NoCache, Shared: new(load.Documents)}
	if req.ConfigFile != "" {
		given, err := config.Load(req.ConfigFile)
		if err != nil {
			return nil, err
		}
		a.config = &given
	}
	var err error
	if a.history, err = readHistory(ctx, repo, req.Range); err != nil {
		return nil, err
	}
	res := &Result{Commits: len(a.history.commits), Today: a.history.today, ConfigFile: req.ConfigFile, asked: req.Range}
	if res.Merges, res.Unchecked, err = a.visitAll(); err != nil {
		return nil, err
	}
	if res.Unchecked > 0 {
		return res, nil
	}
	res.Warnings, err = a.warnings(res)
	return res, err
}

// visit checks one commit, and reports whether to list it.
func (a *auditor) visit(commit git.Commit) (m Merge, listed bool, err error) {
	m = Merge{
		Commit: commit.ID, Result: commit.ID, Parents: len(commit.Parents), Subject: commit.Subject(),
		Date: commit.Committer.When.Format(time.RFC3339), Landed: a.history.landing[commit.ID],
	}
	isMerge := len(commit.Parents) > 1
	if !isMerge && !a.history.mainline[commit.ID] {
		return m, false, nil
	}
	if repair, err := a.checker.IsRepair(commit); repair || err != nil {
		return m, false, err
	}
	if m.Result, err = a.history.withRepairs(a.checker, commit.ID); err != nil {
		return m, false, err
	}
	unrepairedRoot := len(commit.Parents) == 0 && m.Result == commit.ID
	needsCheck := func() bool {
		return isMerge || m.Result == commit.ID && a.changesPage(commit) || a.touches(slices.Concat(commit.Parents, []git.OID{commit.ID, m.Result})...)
	}
	if unrepairedRoot || !needsCheck() {
		return m, false, nil
	}
	res, err := a.check(m.Result)
	failedWithFullHistory := err != nil && !aherr.Has(err, aherr.ShallowClone)
	if errors.Is(err, check.ErrNoSpecChanged) || failedWithFullHistory && !a.touches(append([]git.OID{m.Result}, commit.Parents...)...) {
		return m, false, nil
	}
	if a.checks++; err == nil {
		err = a.judge(&m, res)
	}
	if err != nil || m.Verdict != merge.Merged || !isMerge {
		return m, m.Verdict != merge.Merged, err
	}
	// Changes to the specs that come only from the first parent do not count against this merge.
	g := res.Graphs
	listed = changesSpec(g.Ours, g.Result) || changesSpec(g.Base, g.Theirs)
	return m, listed, a.checker.Store.Err()
}

// check checks the merge that a commit completes, which a merge of it into itself selects.
func (a *auditor) check(commit git.OID) (*check.Result, error) {
	tip := selection.Tip{Commit: commit}
	m, err := a.checker.Propose(tip, tip)
	if err != nil {
		return nil, err
	}
	return a.checker.Judge(check.Request{
		Theirs: commit, Into: commit, ConfigFile: a.req.ConfigFile,
		Committed: true, NoAdvice: true, AnyNumbers: true, SpecsOnly: true, WarnInherited: true, ErrorsOnly: true,
	}, m)
}

// changesSpec reports whether a spec differs between two graphs. Unlike touches, it
// reads the files, because a folder of specs can also hold other Markdown.
func changesSpec(before, after *specgraph.Graph) bool {
	isSpec := func(f *specgraph.File) bool {
		return f != nil && !f.Guest && (f.Doc().Dialect != "" || len(f.Doc().Entries) > 0)
	}
	return slices.ContainsFunc(before.Changed(after), func(path string) bool { return isSpec(before.File(path)) || isSpec(after.File(path)) })
}

// changesPage reports whether a commit changes a Markdown file. Then
// touches is nearly always true, and the check finds out the rest.
func (a *auditor) changesPage(commit git.Commit) bool {
	diff, err := a.repo.Diff(a.ctx, commit.Parents[0], commit.ID)
	return err == nil && slices.ContainsFunc(diff, func(d git.Difference) bool { return specgraph.IsPage(d.Path) })
}

// touches reports whether a spec or the settings may differ among some trees. It
// starts no git process and parses nothing, so it is very cheap for most commits.
func (a *auditor) touches(trees ...git.OID) bool {
	first, err := a.repo.Entry(a.ctx, trees[0], config.Path)
	if err != nil {
		return true
	}
	for _, tree := range trees[1:] {
		if other, err := a.repo.Entry(a.ctx, tree, config.Path); err != nil || other != first {
			return true
		}
	}
	set, err := a.checker.Store.Set(a.configAt(trees[0]).Layout(), trees)
	return err != nil || set.TouchesSpecs()
}

// configAt returns the settings that say where the specs of a tree are.
func (a *auditor) configAt(tree git.OID) config.Config {
	if a.config != nil {
		return *a.config
	}
	c, err := check.ConfigAt(a.ctx, a.repo, tree)
	if err != nil {
		return config.Default() // the check itself reports it
	}
	return c
}
