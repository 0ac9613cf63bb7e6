// Package probe checks each pair in a set of branches, to find out early which of
// them will not merge safely.
package probe

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"ah/internal/feature/check/selection"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/merge"
)

// A Request says what to probe.
type Request struct {
	// Branches are paired in this order. If empty, the unmerged branches are used. A
	// single branch is paired with the default branch.
	Branches []string
	// Remote, if set, is where the branches are looked for.
	Remote string
	// SpecsOnly leaves out the branches that change no spec.
	SpecsOnly bool
	// AgainstDefault pairs each branch with the default branch, and with no other.
	AgainstDefault bool
	// Recheck is the file of a saved result, whose pairs are probed again.
	Recheck string

	// Timeout limits each pair, unless it is 0.
	Timeout time.Duration
	Budget  Budget

	ConfigFile string
	NoCache    bool
	// Progress, if set, is told how many pairs are done. It is called concurrently.
	Progress func(done, total int)
}

// formatVersion is the format version of a saved [Result].
const formatVersion = 1

// A Result is the outcome of a probe. It can be saved and rechecked later.
type Result struct {
	Version    int    `json:"format_version"`
	GitVersion string `json:"git_version"`
	// MergeConfigDigest covers the attributes and settings that affect git's merge.
	MergeConfigDigest string   `json:"merge_config_digest"`
	Branches          []string `json:"branches"`
	Pairs             []Pair   `json:"pairs"`
	ConfigFile        string   `json:"config_file,omitempty"`
	// Recheck compares the pairs with the saved ones, if there were any.
	Recheck  *Recheck `json:"recheck,omitempty"`
	Warnings []string `json:"-"`

	specsOnly bool
}

// A Pair is the merge of B into A.
type Pair struct {
	A       string  `json:"a"`
	B       string  `json:"b"`
	ACommit git.OID `json:"a_commit"`
	BCommit git.OID `json:"b_commit"`

	Textual Textual `json:"textual"`
	// Tree is what `git merge-tree --write-tree A B` gives, or "" if Textual is
	// [TextUnavailable].
	Tree            git.OID  `json:"tree"`
	ConflictedPaths []string `json:"conflicted_paths"`

	Verdict merge.Verdict `json:"verdict"`
	Reason  string        `json:"reason"`
	Clashes []Clash       `json:"clashes"`

	warnings []string
}

// Textual is the outcome of git's text merge.
type Textual string

// The outcomes of git's merge.
const (
	TextClean       Textual = "textual_clean"
	TextConflicted  Textual = "conflicted"
	TextUnavailable Textual = "unavailable"
)

// Run probes the branches. An error means that it could not start. A single pair
// that cannot be probed is [check.Unavailable], and the others are still checked.
func Run(ctx context.Context, repo *git.Repo, req Request) (*Result, error) {
	p, stop := newProber(ctx, repo, req)
	defer stop()
	res := &Result{Version: formatVersion, GitVersion: repo.Version(), Branches: []string{}, ConfigFile: req.ConfigFile, specsOnly: req.SpecsOnly}
	if req.ConfigFile != "" {
		if _, err := config.Load(req.ConfigFile); err != nil {
			return nil, err
		}
	}
	var saved *Result
	var pairs [][2]selection.Tip
	var err error
	if req.Recheck != "" {
		if saved, err = readSaved(req.Recheck); err == nil {
			pairs, res.Warnings = p.savedPairs(saved)
		}
	} else {
		pairs, err = p.chosenPairs()
	}
	if err != nil {
		return nil, err
	}
	var commits []git.OID
	for _, tip := range tipsOf(pairs) {
		res.Branches, commits = append(res.Branches, tip.Name), append(commits, tip.Commit)
	}
	if res.MergeConfigDigest, err = configDigest(ctx, repo, commits); err != nil {
		return nil, err
	}
	var background sync.WaitGroup
	var dirty []string
	background.Go(func() { dirty = dirtyWorktreeWarnings(ctx, repo) })
	if len(pairs) > 2 { // it takes two processes
		limited, stop := p.pairContext()
		repo.Survey(limited, commits)
		stop()
	}
	res.Pairs = p.probeAll(pairs)
	if background.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if saved != nil {
		res.Recheck = compare(saved, res)
	}
	res.Warnings = slices.Concat(res.Warnings, dirty, warningsOf(res.Pairs))
	return res, nil
}

// tipsOf returns each tip of the pairs once, in order.
func tipsOf(pairs [][2]selection.Tip) []selection.Tip {
	var tips []selection.Tip
	seen := map[string]bool{}
	for _, pair := range pairs {
		for _, tip := range pair {
			if !seen[tip.Name] {
				seen[tip.Name], tips = true, append(tips, tip)
			}
		}
	}
	return tips
}

func dirtyWorktreeWarnings(ctx context.Context, repo *git.Repo) (warnings []string) {
	dirty, err := repo.DirtyWorktrees(ctx)
	for _, dir := range dirty {
		warnings = append(warnings, fmt.Sprintf("the worktree %s is dirty: a probe sees committed work only, and not what is uncommitted there", dir))
	}
	if err != nil {
		warnings = append(warnings, fmt.Sprintf("a probe sees committed work only, and cannot tell whether a worktree is dirty: %v", err))
	}
	return warnings
}

// warningsOf returns each warning of the pairs once, in order.
func warningsOf(pairs []Pair) (warnings []string) {
	for _, pair := range pairs {
		for _, warning := range pair.warnings {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
