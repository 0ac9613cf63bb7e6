// Package update repairs the branches of a remote, without a checkout, so that they
// pass their check against the default branch.
package update

import (
	"context"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/numbers"
)

// A Request says which branches to repair.
type Request struct {
	Remote string
	// Branches are names on the remote. None means every live branch.
	Branches []string
	Push     bool
	// ConfigFile replaces the default branch's settings.
	ConfigFile string
	// Progress, if set, is told how many branches have been checked.
	Progress func(done, total int)
}

// A Result is what became of each branch, in the order of their names.
type Result struct {
	Remote string `json:"remote"`
	// Target is the default branch, and TargetCommit is what the branches were checked against.
	Target       string   `json:"target"`
	TargetCommit git.OID  `json:"target_commit"`
	Branches     []Branch `json:"branches"`

	// Idle counts the branches that were not checked because they are not live.
	Idle     int      `json:"-"`
	Warnings []string `json:"-"`
	request  Request
}

// A Branch is what became of one branch.
type Branch struct {
	Name   string `json:"branch"`
	Action Action `json:"action"`
	// Commit is the new tip of a branch that was repaired, and else the one that was checked.
	Commit git.OID `json:"commit"`
	Reason string  `json:"reason"`
	// MergesTarget says that the repair merges the default branch in.
	MergesTarget bool `json:"merges_target"`

	repaired git.OID // the scratch commit to push
}

// An Action is what update did with a branch.
type Action string

// The actions.
const (
	Unchanged   Action = "unchanged"
	WouldRepair Action = "would_repair"
	Repaired    Action = "repaired"
	NeedsPerson Action = "needs_person"
	Refused     Action = "refused"
)

// Run makes every repair, and only then pushes them, one branch at a time. So an
// error other than an interruption means that nothing was pushed.
func Run(ctx context.Context, repo *git.Repo, req Request) (*Result, error) {
	if err := req.validate(); err != nil {
		return nil, err
	}
	mirror, err := repo.Mirror(ctx, git.MirrorRequest{Remote: req.Remote, Unsigned: !req.Push})
	if err != nil {
		return nil, err
	}
	defer func() { _ = mirror.Close() }() // it only removes scratch files
	target, branches, err := choose(ctx, mirror, req)
	if err != nil {
		return nil, err
	}
	chosen := len(branches)
	if len(req.Branches) == 0 {
		if branches, err = onlyLive(ctx, mirror, target, branches); err != nil {
			return nil, err
		}
	}

	res := &Result{Remote: req.Remote, Target: target.Name, TargetCommit: target.Commit, Branches: []Branch{}, Idle: chosen - len(branches), request: req}
	r := &repairer{mirror: mirror, target: target, configFile: req.ConfigFile}
	for i, branch := range branches {
		if res.Branches = append(res.Branches, r.visit(ctx, branch)); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if req.Progress != nil {
			req.Progress(i+1, len(branches))
		}
	}
	res.Warnings = slices.Compact(slices.Sorted(slices.Values(r.warnings)))

	for i, branch := range branches {
		b := &res.Branches[i]
		if !req.Push || b.Action != WouldRepair {
			continue
		}
		switch err := mirror.Push(ctx, branch, b.repaired); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			b.Action, b.Reason = Refused, err.Error()
		default:
			b.Action, b.Commit = Repaired, b.repaired
		}
	}
	return res, nil
}

func (req Request) validate() error {
	if req.Push && len(req.Branches) == 0 {
		return aherr.New(aherr.Usage, "--push needs the branches by name, since git cannot tell a pull request from a release branch").
			Hint(req.command(false, nil), "see which branches need a repair")
	}
	if req.ConfigFile == "" {
		return nil
	}
	_, err := config.Load(req.ConfigFile)
	return err
}

// choose returns the default branch, and the named branches or else all others, in the
// order of their names.
func choose(ctx context.Context, mirror *git.Mirror, req Request) (target git.Branch, chosen []git.Branch, err error) {
	list := aherr.Command("git", "ls-remote", "--symref", "--", req.Remote, "HEAD", "refs/heads/*")
	def, err := mirror.DefaultBranch(ctx)
	if err != nil {
		return target, nil, err
	}
	if target = def.Local; target.Commit == "" {
		return target, nil, aherr.New(aherr.UnknownRevision, "%s has no default branch: its HEAD names none, and it has no main or master", req.Remote).
			Hint(list, "see its branches, and make one of them its HEAD")
	}
	all, err := mirror.Branches(ctx, "")
	if err != nil {
		return target, nil, err
	}
	for _, name := range req.Branches {
		if slices.ContainsFunc(all, func(b git.Branch) bool { return b.Name == name }) {
			continue
		}
		hint := "list its branches"
		if strings.HasPrefix(name, req.Remote+"/") || strings.HasPrefix(name, "refs/") {
			hint += ", and give the name alone, with no remote or refs/heads/ before it"
		}
		return target, nil, aherr.New(aherr.UnknownRevision, "%s has no branch %q", req.Remote, name).Hint(list, hint)
	}
	return target, slices.DeleteFunc(all, func(b git.Branch) bool {
		if len(req.Branches) > 0 {
			return !slices.Contains(req.Branches, b.Name)
		}
		return b == target
	}), nil
}

func onlyLive(ctx context.Context, mirror *git.Mirror, target git.Branch, branches []git.Branch) ([]git.Branch, error) {
	tip, err := mirror.Commit(ctx, target.Commit)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(branches, func(b git.Branch) bool {
		// A branch that cannot be read stays, so that its check reports the cause.
		live, err := numbers.IsLive(ctx, mirror.Repo, b.Commit, tip)
		return !live && err == nil
	}), nil
}
