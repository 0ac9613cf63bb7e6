package main

import (
	"context"

	"github.com/spf13/cobra"

	"ah/internal/feature/check"
	"ah/internal/feature/vendoring"
	"ah/internal/infra/git"
	"ah/internal/report"
)

func (a *app) vendorCommand() *cobra.Command {
	cmd := group("vendor", "Keep another repository's specs as ordinary files, and merge its updates")
	cmd.AddCommand(a.vendorAddCommand(), a.vendorUpdateCommand(), a.vendorStatusCommand(), a.vendorNoteCommand())
	return cmd
}

func (a *app) vendorAddCommand() *cobra.Command {
	var req vendoring.AddRequest
	cmd := &cobra.Command{
		Use:   "add URL[@REF][#SUBDIR] DEST",
		Short: "Copy a folder of another repository, pin it and commit both",
		Long: `Add copies a repository's tree, or one folder of it, to DEST, pins it in
.ah/vendor.yaml and commits both. Without REF it follows upstream's default
branch. It needs a branch and a clean work tree.

It takes any URL or path that git does, and records no credentials.`,
		Example: "  ah vendor add git@example.com:finance/specs.git@main#pack specs/vendor/tax",
		Args:    cobra.ExactArgs(2),
		PreRunE: func(cmd *cobra.Command, args []string) error { return rejectEmpty(cmd, args[1:], "name", "ref") },
		Run: a.run(a.inRepo(new(bool), func(ctx context.Context, checker *check.Checker, args []string) (report.Outcome, error) {
			req.Source, req.Destination = args[0], args[1]
			added, err := vendoring.Add(ctx, checker, req)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.VendorAdded(added), nil
		})),
	}
	cmd.Flags().StringVar(&req.Name, "name", "", "call the copy by this `name` (default: the last part of DEST)")
	cmd.Flags().StringVar(&req.Ref, "ref", "", "follow this `ref`, where it or the URL's path holds an @")
	return cmd
}

func (a *app) vendorUpdateCommand() *cobra.Command {
	var flags mergeFlags
	var recoverBase bool
	cmd := &cobra.Command{
		Use:   "update NAME",
		Short: "Merge what upstream has changed, keeping local edits and links",
		Long: `Update fetches the ref that a copy follows, and merges it into HEAD with the
pristine copy as the ancestor. It needs a branch and a clean work tree.

A merge that needs no human decision is committed. Others stay in progress, with
the verdict and exit status of ah merge check: continue with ah merge approve and
ah merge apply, or abandon it with git merge --abort.

--recover-base fetches the pinned commit, and commits the pristine copy and then
your edits; git merge --abort leaves those two commits. If upstream no longer
has the pinned commit, remove the copy and add it again.`,
		Args:    cobra.ExactArgs(1),
		PreRunE: func(cmd *cobra.Command, args []string) error { return rejectEmpty(cmd, args, "conflicts-dir") },
		Run: a.run(a.inRepo(new(bool), func(ctx context.Context, checker *check.Checker, args []string) (report.Outcome, error) {
			req := vendoring.UpdateRequest{Name: args[0], RecoverBase: recoverBase, Packages: flags.packages}
			updated, err := vendoring.Update(ctx, checker, req)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.VendorUpdated(updated), nil
		})),
	}
	flags.addConflictsDir(cmd)
	cmd.Flags().BoolVar(&recoverBase, "recover-base", false, "if no commit has the pristine copy, as after a squash, fetch it and commit it again")
	return cmd
}

func (a *app) vendorStatusCommand() *cobra.Command {
	var fetch bool
	cmd := &cobra.Command{
		Use:   "status [NAME...]",
		Short: "List each copy with its pin, its local edits and its notes",
		Long:  "Status lists the copies that HEAD has, or those named. It changes nothing, and\nuses the network only with --fetch.",
		Args:  cobra.ArbitraryArgs,
		Run: a.run(withRepo(func(ctx context.Context, repo *git.Repo, names []string) (report.Outcome, error) {
			listing, err := vendoring.Status(ctx, repo, names, fetch)
			if err != nil {
				return report.Outcome{}, err
			}
			return report.VendorStatus(listing), nil
		})),
	}
	cmd.Flags().BoolVar(&fetch, "fetch", false, "also say whether each upstream has moved")
	return cmd
}

func (a *app) vendorNoteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "note NAME TEXT",
		Short: "Record why a copy has a local edit",
		Long: `Note adds TEXT to the copy's notes in .ah/vendor.yaml, and commits that file
alone. Notes are shown whenever an update of the copy needs a human decision.`,
		Example: `  ah vendor note tax "We round half up: the auditor asked for it."`,
		Args:    cobra.ExactArgs(2),
		Run: a.run(withRepo(func(ctx context.Context, repo *git.Repo, args []string) (report.Outcome, error) {
			noted, err := vendoring.Note(ctx, repo, args[0], args[1])
			if err != nil {
				return report.Outcome{}, err
			}
			return report.VendorNoted(noted), nil
		})),
	}
}
