package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ah/internal/feature/specs"
	"ah/internal/infra/git"
	"ah/internal/report"
)

// A completer lists the values that an argument may have. An error gives none.
type completer func(ctx context.Context, cmd *cobra.Command) ([]string, error)

// addCompletions gives each command's arguments and flags their completions, by the
// names that its usage has for them.
func addCompletions(cmd *cobra.Command) {
	byArgument := map[string]completer{
		"THEIRS": branchNames, "BRANCH": branchNames, "RANGE": branchNames, "OLD": ids(""), "SERIES": seriesNames,
	}
	byFlagValue := map[string]completer{
		"branch": branchNames, "revision": branchNames, "commit": branchNames, "id": ids(""), "OLD=NEW": ids("="), "ID=N": ids("="),
	}
	if usage := strings.Fields(cmd.Use); len(usage) > 1 && byArgument[strings.Trim(usage[1], "[.]")] != nil {
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 && !strings.Contains(usage[1], "...") {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return byArgument[strings.Trim(usage[1], "[.]")].complete(cmd, args, typed)
		}
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		value, _ := pflag.UnquoteUsage(flag)
		list := byFlagValue[value]
		if flag.Name == "remote" {
			list = remoteNames
		}
		if list != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, list.complete) // the flag exists
		}
	})
	for _, child := range cmd.Commands() {
		addCompletions(child)
	}
}

func (list completer) complete(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	values, _ := list(cmd.Context(), cmd)
	values = slices.DeleteFunc(values, func(value string) bool {
		// Names come from the repository, and a shell's script may expand what it is offered.
		isUnsafe := report.Escape(value) != value || strings.ContainsAny(value, "\t$`")
		return isUnsafe || !strings.HasPrefix(value, typed) || slices.Contains(args, value)
	})
	slices.Sort(values)
	directive := cobra.ShellCompDirectiveNoFileComp
	if len(values) > 0 && strings.HasSuffix(values[0], "=") {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return slices.Compact(values), directive
}

func allBranches(ctx context.Context) ([]git.Branch, error) {
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }() // it only removes scratch files
	return repo.AllBranches(ctx)
}

// branchNames lists every branch or, after --remote, that remote's by their names there.
func branchNames(ctx context.Context, cmd *cobra.Command) (names []string, err error) {
	remote, _ := cmd.Flags().GetString("remote")
	branches, err := allBranches(ctx)
	for _, b := range branches {
		if name, ok := strings.CutPrefix(b.Ref, "refs/remotes/"+remote+"/"); ok {
			names = append(names, name)
		} else if remote == "" {
			names = append(names, b.Name)
		}
	}
	return names, err
}

func remoteNames(ctx context.Context, _ *cobra.Command) (names []string, err error) {
	branches, err := allBranches(ctx)
	for _, b := range branches {
		if strings.HasPrefix(b.Ref, "refs/remotes/") {
			remote, _, _ := strings.Cut(b.Name, "/")
			names = append(names, remote)
		}
	}
	return names, err
}

// inSpecs returns a completer that reads the specs as the command would.
func inSpecs(list func(*specs.Tree) []string) completer {
	return func(ctx context.Context, cmd *cobra.Command) ([]string, error) {
		var req specs.Request
		req.Rev, _ = cmd.Flags().GetString("rev")
		req.ConfigFile, _ = cmd.Flags().GetString("config")
		tree, err := specs.Open(ctx, req)
		if err != nil {
			return nil, err
		}
		defer tree.Close()
		return list(tree), nil
	}
}

func ids(suffix string) completer {
	return inSpecs(func(tree *specs.Tree) []string {
		all := tree.IDs()
		for i := range all {
			all[i] += suffix
		}
		return all
	})
}

var seriesNames = inSpecs((*specs.Tree).SeriesNames)
