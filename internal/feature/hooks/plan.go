// Package hooks sets a clone up so that plain git commands run ah: the hooks
// that report on a merge, and the merge driver.
//
// One [Plan] compares what is there with what should be. Installing applies
// it, a dry run prints it, and the doctor reports each step as a problem.
package hooks

import (
	"context"
	"fmt"
	"path/filepath"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/infra/git"
)

// A Step is one change to a file or a setting.
type Step struct {
	// Action is "create", "update", "move", "remove", "set" or "unset".
	Action string `json:"action"`
	// Subject is a path, from the root of the work tree if it is inside, or a
	// key of git's config.
	Subject string `json:"subject"`
	// Reason says what is missing, stale or left over.
	Reason string `json:"reason"`
}

// A Plan lists the changes needed to install or uninstall. It has no steps if nothing needs to change.
type Plan struct {
	Steps    []Step
	Warnings []string
	// ToCommit lists the changed paths of the work tree, for other clones to get.
	ToCommit []string

	repo     *git.Repo
	blockers []*aherr.Error // what the user must fix before the plan can be applied
	inactive *aherr.Error   // why git would not run the hooks even once installed
	batches  []*batch
	settings []setting // an empty value unsets
}

type setting struct{ key, value string }

func settingsFor(binary string) []setting {
	binary = filepath.ToSlash(binary)
	return []setting{
		{binaryKey, binary},
		{"merge.ah.name", fmt.Sprintf("ah: merges specs by row (format %d)", scriptVersion)},
		{"merge.ah.driver", driverLine(binary)},
	}
}

// Install plans the set-up of a clone, for the ah at the absolute path binary.
func Install(ctx context.Context, repo *git.Repo, binary string) (*Plan, error) {
	p, err := planInstall(ctx, repo, binary)
	if err != nil {
		return nil, err
	}
	if p.inactive != nil {
		p.Warnings = append(p.Warnings, p.inactive.Message+"; run `"+p.inactive.Remediation[0].Command+"`")
	}
	return p.unlessBlocked()
}

func planInstall(ctx context.Context, repo *git.Repo, binary string) (*Plan, error) {
	p := &Plan{repo: repo, Steps: []Step{}}
	hooks, err := p.findFolder(ctx)
	if err != nil {
		return nil, err
	}
	if hooks != nil {
		hooks.install()
	}
	p.installAttributes(ctx)
	for _, want := range settingsFor(binary) {
		switch have, ok, err := repo.LocalConfig(ctx, want.key); {
		case err != nil:
			return nil, err
		case !ok:
			p.configure("set", want, "it is missing from git's config")
		case have != want.value:
			p.configure("set", want, "it was set for another ah")
		}
	}
	return p, nil
}

// Uninstall plans the removal of all that [Install] wrote.
func Uninstall(ctx context.Context, repo *git.Repo) (*Plan, error) {
	p := &Plan{repo: repo, Steps: []Step{}}
	hooks, err := p.findFolder(ctx)
	if err != nil {
		return nil, err
	}
	p.blockers = nil // a folder that cannot have hooks has none to remove
	if hooks != nil {
		hooks.uninstall()
	}
	p.uninstallAttributes()
	for _, s := range settingsFor("") {
		switch _, ok, err := repo.LocalConfig(ctx, s.key); {
		case err != nil:
			return nil, err
		case ok:
			p.configure("unset", setting{key: s.key}, "ah set it")
		}
	}
	return p.unlessBlocked()
}

func (p *Plan) unlessBlocked() (*Plan, error) {
	if len(p.blockers) > 0 {
		return nil, p.blockers[0]
	}
	return p, nil
}

// Apply carries the plan out. The hooks change all together or not at all, and
// a new plan finishes whatever a failure left undone.
func (p *Plan) Apply(ctx context.Context) error {
	for _, b := range p.batches {
		if err := disk.Apply(ctx, b.root, b.changes); err != nil {
			return err
		}
	}
	for _, s := range p.settings {
		var err error
		if s.value == "" {
			err = p.repo.UnsetConfig(ctx, s.key)
		} else {
			err = p.repo.SetConfig(ctx, s.key, s.value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) configure(action string, s setting, reason string) {
	p.settings = append(p.settings, s)
	p.Steps = append(p.Steps, Step{action, s.key, reason})
}

func (p *Plan) refuse(command, why, format string, args ...any) {
	p.blockers = append(p.blockers, aherr.New(aherr.SetupIncomplete, format, args...).Hint(command, why))
}

// inWorkTree reports whether git could track the file at an absolute path.
func (p *Plan) inWorkTree(path string) bool {
	return within(p.repo.Root(), path) && !within(p.repo.CommonDir(), path)
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return dir != "" && err == nil && filepath.IsLocal(rel)
}
