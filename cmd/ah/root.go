package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ah/internal/infra/program"
)

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false // they are listed in the order of use
	root := group("ah", "Make merges of spec repositories safe")
	root.Long = `Git can merge two branches without a conflict and still break the specs: both
added the same id, one renamed what the other now cites, both took the next
number, or both changed things that one rule depends on. ah finds that, repairs
what has one right answer, and records a person's approval for the rest.

Exit status: 0 for a pass, 1 for a finding, 2 if the command could not run.`
	root.Example = `  ah demo                  see it work on a throwaway repository
  ah merge audit           did past merges break the specs?
  ah next                  which number should a new record take?
  ah merge check feature   would merging feature break the specs?`
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().BoolVarP(&a.json, "json", "j", false, "print one JSON envelope on stdout")
	root.PersistentFlags().BoolVar(&a.all, "all", false, "print long lists in full")

	merge := group("merge", "Check, approve and land merges")
	merge.AddCommand(
		a.checkCommand(),
		a.approveCommand(),
		a.applyCommand(),
		a.updateCommand(),
		a.probeCommand(),
		a.auditCommand(),
		a.trailCommand(),
		a.installCommand(),
		a.doctorCommand(),
		a.driverCommand(),
		a.resolveCommand(),
		a.hookCommand(),
		a.prePushCommand(),
	)
	root.AddCommand(
		merge,
		a.nextCommand(),
		a.lintCommand(),
		a.renameCommand(),
		a.graphCommand(),
		a.seriesCommand(),
		a.demoCommand(),
		a.vendorCommand(),
		a.versionCommand(),
		a.manCommand(),
	)
	addCompletions(root)
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: program.Name()}
	renameInHelp(root)
	return root
}

// renameInHelp makes the help's examples use the name that ah was run by.
func renameInHelp(cmd *cobra.Command) {
	cmd.Long, cmd.Example = program.Prose(cmd.Long), program.Prose(cmd.Example)
	for _, child := range cmd.Commands() {
		renameInHelp(child)
	}
}

// group returns a command that only has subcommands. By default cobra answers a
// misspelt subcommand with help and exit 0, which a CI job would read as a pass.
func group(name, short string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, SuggestionsMinimumDistance: 2,
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				if cmd.HasParent() || cmd.Flags().Changed("json") {
					return fmt.Errorf("%s needs one of these commands: %s", cmd.CommandPath(), strings.Join(commandNames(cmd), ", "))
				}
				return cmd.Help()
			}
			if meant := likelyCommand(cmd, args[0]); meant != "" {
				return fmt.Errorf("unknown command %q; did you mean %q?", args[0], meant)
			}
			return fmt.Errorf("unknown command %q for %q", args[0], cmd.CommandPath())
		},
	}
}

// likelyCommand returns the command that an unknown word after cmd may stand for: one
// of that name a level down, as in "ah audit", or else one with a similar name.
func likelyCommand(cmd *cobra.Command, word string) string {
	for _, sub := range cmd.Commands() {
		if slices.Contains(commandNames(sub), word) {
			return sub.CommandPath() + " " + word
		}
	}
	if near := cmd.SuggestionsFor(word); len(near) > 0 {
		return cmd.CommandPath() + " " + near[0]
	}
	return ""
}

func commandNames(cmd *cobra.Command) (names []string) {
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	return names
}
