package check

import (
	"context"
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/yamlfile"
	"ah/linter"
	"ah/specgraph"
)

// RuleInvalidConfig is the finding of a merge that leaves the config unusable.
const RuleInvalidConfig = "invalid_config"

// readConfig takes the settings from the target, so that a branch cannot relax its
// own check. The merged config can only add spec folders.
func (r *run) readConfig() error {
	m := r.merge
	target, targetErr := ConfigAt(r.ctx, r.Repo, m.TargetTip().Commit)
	merged, mergedErr := ConfigAt(r.ctx, r.Repo, m.Result.Tree)
	for _, err := range []error{targetErr, mergedErr} {
		if err != nil && !aherr.Has(err, aherr.BadConfig) {
			return err
		}
	}
	conflicted := slices.ContainsFunc(m.Result.Conflicts, func(c git.Conflict) bool { return c.Path == config.Path })
	if mergedErr == nil {
		r.moreSpecs = slices.DeleteFunc(merged.Specs, func(dir string) bool { return slices.Contains(target.Specs, dir) })
	} else if targetErr == nil && !conflicted {
		r.faults = append(r.faults, linter.Finding{
			Rule: RuleInvalidConfig, Severity: specgraph.Error, ID: config.Path, Location: specgraph.Location{Path: config.Path, Line: 1, Column: 1},
			Message: "the merge leaves the config invalid: " + mergedErr.Error(), Cure: aherr.From(mergedErr).Remediation[0].Description,
		})
	}
	switch {
	case r.req.ConfigFile != "":
		var err error
		r.config, err = config.Load(r.req.ConfigFile)
		r.moreSpecs = nil
		r.warnings = append(r.warnings, fmt.Sprintf("the settings come from %s, not from %s", r.req.ConfigFile, m.TargetTip().Name))
		return err
	case targetErr == nil:
		r.config = target
	case mergedErr == nil:
		r.config = config.Default()
		r.warnings = append(r.warnings, fmt.Sprintf("the config on %s is invalid and this merge fixes it, so the check used the default settings: %v", m.TargetTip().Name, targetErr))
	default:
		return fmt.Errorf("on %s, %w", m.TargetTip().Name, targetErr)
	}
	return nil
}

// ConfigAt returns the settings of a commit or a tree.
func ConfigAt(ctx context.Context, repo *git.Repo, tree git.OID) (config.Config, error) {
	text, found, err := readFile(ctx, repo, tree, config.Path, yamlfile.DefaultMaxBytes)
	switch {
	case aherr.Has(err, aherr.LimitExceeded) || aherr.Has(err, aherr.FileAccess):
		return config.Config{}, aherr.New(aherr.BadConfig, "%s: %v", config.Path, err).
			Hint("${EDITOR:-vi} "+config.Path, "make it a regular file that contains only the settings")
	case err != nil:
		return config.Config{}, err
	case !found:
		return config.Default(), nil
	}
	return config.Parse(config.Path, []byte(text))
}

// readFile returns the text of a file in a commit or a tree.
func readFile(ctx context.Context, repo *git.Repo, tree git.OID, path string, maxBytes int64) (text string, found bool, err error) {
	e, err := repo.Entry(ctx, tree, path)
	if err != nil || !e.Exists() {
		return "", false, err
	}
	if !e.Mode.IsRegular() {
		return "", true, aherr.New(aherr.FileAccess, "not a regular file")
	}
	text, err = repo.ReadBlob(ctx, e.ID, maxBytes)
	return text, true, err
}
