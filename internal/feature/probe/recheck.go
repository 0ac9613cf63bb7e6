package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/merge"
)

// A Recheck compares a result with the saved one that it repeats.
type Recheck struct {
	// Status is the most serious status of any pair, or [ConfigChanged].
	Status                 Status `json:"status"`
	ConfigChanged          bool   `json:"config_changed"`
	SavedMergeConfigDigest string `json:"saved_merge_config_digest"`
	SavedGitVersion        string `json:"saved_git_version"`
	// Pairs are in the same order as [Result.Pairs].
	Pairs []Rechecked `json:"pairs"`
}

// Rechecked is the saved result for one pair.
type Rechecked struct {
	A            string        `json:"a"`
	B            string        `json:"b"`
	Status       Status        `json:"status"`
	SavedTree    git.OID       `json:"saved_tree"`
	SavedVerdict merge.Verdict `json:"saved_verdict"`
}

// A Status says whether a new result matches the saved one.
type Status string

// The statuses, most serious first.
const (
	TreeDiffers    Status = "tree_differs"    // another tree, from the same commits and configuration
	ConfigChanged  Status = "config_changed"  // the configuration differs, which may explain another tree
	VerdictDiffers Status = "verdict_differs" // the same tree, with a different verdict
	NotCompared    Status = "not_compared"    // unavailable, then or now
	Reproduced     Status = "reproduced"
)

var bySeriousness = []Status{TreeDiffers, ConfigChanged, VerdictDiffers, NotCompared, Reproduced}

func moreSerious(a, b Status) Status {
	return bySeriousness[min(slices.Index(bySeriousness, a), slices.Index(bySeriousness, b))]
}

func compare(saved, now *Result) *Recheck {
	r := &Recheck{
		Status: Reproduced, ConfigChanged: saved.MergeConfigDigest != now.MergeConfigDigest,
		SavedMergeConfigDigest: saved.MergeConfigDigest, SavedGitVersion: saved.GitVersion, Pairs: []Rechecked{},
	}
	if r.ConfigChanged {
		r.Status = ConfigChanged
	}
	for i, was := range saved.Pairs {
		status, is := Reproduced, now.Pairs[i]
		switch {
		case was.Tree == "" || is.Tree == "":
			status = NotCompared
		case was.Tree != is.Tree && r.ConfigChanged:
			status = ConfigChanged
		case was.Tree != is.Tree:
			status = TreeDiffers
		case was.Verdict == check.Unavailable || is.Verdict == check.Unavailable:
			status = NotCompared
		case was.Verdict != is.Verdict:
			status = VerdictDiffers
		}
		r.Status = moreSerious(r.Status, status)
		r.Pairs = append(r.Pairs, Rechecked{was.A, was.B, status, was.Tree, was.Verdict})
	}
	return r
}

// readSaved reads the output of `ah merge probe --json`, or its data alone.
func readSaved(file string) (*Result, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, aherr.New(aherr.FileAccess, "cannot read the saved probe: %w", err).Hint(saveCommand, "save one")
	}
	var envelope struct {
		Result
		Data *Result `json:"data"`
	}
	saved := &envelope.Result
	if err = json.Unmarshal(text, &envelope); err == nil {
		if envelope.Data != nil {
			saved = envelope.Data
		}
		err = saved.validate()
	}
	if err != nil {
		return nil, aherr.New(aherr.Usage, "%s is not a saved probe: %w", file, err).Hint(saveCommand, "save one")
	}
	return saved, nil
}

const saveCommand = "ah merge probe --json > probe.json"

func (r *Result) validate() error {
	if r.Version > formatVersion {
		return fmt.Errorf("it has format %d, and this ah reads %d", r.Version, formatVersion)
	}
	if r.Pairs == nil || r.MergeConfigDigest == "" {
		return errors.New("it lacks pairs or merge_config_digest")
	}
	for i, pair := range r.Pairs {
		if pair.A == "" || pair.B == "" || !git.IsID(pair.ACommit) || !git.IsID(pair.BCommit) {
			return fmt.Errorf("pair %d lacks a name or a full commit id", i+1)
		}
	}
	return nil
}

// savedPairs returns the saved commits under their names, and warns of each branch
// that has moved since.
func (p *prober) savedPairs(saved *Result) (pairs [][2]selection.Tip, warnings []string) {
	current := map[string]selection.Tip{}
	tip := func(name string, commit git.OID) selection.Tip {
		now, known := current[name]
		if !known {
			now, _ = p.resolve(name) // it may be gone
			if current[name] = now; now.Commit != commit {
				warnings = append(warnings, fmt.Sprintf("%s is no longer at %s, the saved commit that was probed", name, git.Short(commit)))
			}
		}
		return selection.Tip{Commit: commit, Name: name, Ref: now.Ref}
	}
	for _, pair := range saved.Pairs {
		pairs = append(pairs, [2]selection.Tip{tip(pair.A, pair.ACommit), tip(pair.B, pair.BCommit)})
	}
	return pairs, warnings
}
