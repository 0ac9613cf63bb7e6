package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	aherr "ah/errors"
	"ah/internal/feature/hooks"
	"ah/internal/infra/git"
	"ah/internal/report"
)

// An installation holds the flags of `merge install` and its report.
type installation struct {
	DryRun    bool         `json:"dry_run"`
	Uninstall bool         `json:"uninstall"`
	Changes   []hooks.Step `json:"changes"`
}

func (a *app) installCommand() *cobra.Command {
	var in installation
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Set up this clone's hooks and merge driver",
		Long: `Install makes plain git commands run ah in this clone. The post-merge,
post-commit and post-rewrite hooks report on a merge or rebase, and never block
one. The merge driver combines rows where git's own merge conflicts.

Existing hooks keep running. A second run changes nothing.

Git's config records this binary's path as you called it. A symbolic link stays
one, so an upgrade by a package manager needs no new install. A binary made by
go run is refused.`,
		Args: cobra.NoArgs,
		Run:  a.run(withRepo(in.run)),
	}
	cmd.Flags().BoolVarP(&in.DryRun, "dry-run", "n", false, "list the changes without making them")
	cmd.Flags().BoolVar(&in.Uninstall, "uninstall", false, "remove everything that install wrote")
	return cmd
}

func (in *installation) run(ctx context.Context, repo *git.Repo, _ []string) (report.Outcome, error) {
	plan, err := in.plan(ctx, repo)
	if err != nil {
		return report.Outcome{}, err
	}
	in.Changes = plan.Steps
	outcome := report.Outcome{Data: in, Warnings: plan.Warnings, Text: in.print}
	if in.DryRun {
		return outcome, nil
	}
	if len(plan.ToCommit) > 0 && !in.Uninstall {
		add := []string{"git", "add", "--"}
		if repo.Prefix() != "" {
			add = slices.Insert(add, 1, "-C", repo.Root())
		}
		outcome.Hints = []aherr.Step{{
			Command:     aherr.Command(append(add, plan.ToCommit...)...),
			Description: "stage this for your next commit; it does nothing in a clone that is not set up",
		}}
	}
	return outcome, plan.Apply(ctx)
}

func (in *installation) plan(ctx context.Context, repo *git.Repo) (*hooks.Plan, error) {
	if in.Uninstall {
		return hooks.Uninstall(ctx, repo)
	}
	binary, err := hooks.Binary()
	if err != nil {
		return nil, err
	}
	return hooks.Install(ctx, repo, binary)
}

func (in *installation) print(p *report.Printer) {
	done := "installed"
	if in.Uninstall {
		done = "uninstalled"
	}
	switch {
	case len(in.Changes) == 0:
		p.Linef("%s: nothing to change", report.Good(done))
	case in.DryRun:
		p.Linef("%s: nothing was changed", report.Warn("dry run"))
	default:
		p.Linef("%s", report.Good(done))
	}
	for _, step := range in.Changes {
		if step.Action == "move" {
			p.Linef("  %-6s %s: %s", step.Action, step.Subject, step.Reason)
		} else {
			p.Linef("  %-6s %s", step.Action, step.Subject)
		}
	}
}
