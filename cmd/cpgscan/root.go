package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cpgscan/cpgscan/annotate/pipeline"
	"github.com/cpgscan/cpgscan/internal/version"
)

func newRootCommand() *cobra.Command {
	root := newScanCommand()
	root.Version = version.Number()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("cpgscan {{.Version}}\n")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return &pipeline.ConfigError{Err: err} })
	root.SetUsageFunc(printUsage)
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { fmt.Fprint(cmd.OutOrStdout(), formatHelp(cmd)) })
	root.PersistentFlags().BoolP("quiet", "q", false, "print nothing but errors on standard error")
	root.PersistentFlags().BoolP("help", "h", false, "print this help")
	root.Flags().Bool("version", false, "print the version")
	root.AddCommand(newAnnotateCommand(), newTrainCommand(), newModelCommand(), newSimulateCommand())
	addCompletionCommand(root)
	root.AddCommand(newManCommand())
	return root
}

// addCompletionCommand adds cobra's completion command, and makes it reject an unknown shell.
// By default it would print its help, which the caller would save as a script.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"}) // It has just been added.
	cmd.Use, cmd.Long = "completion SHELL", ""
	cmd.Short = "Print the script that completes cpgscan's arguments in a shell"
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(*cobra.Command, []string) error {
		return usageErrorf("name a shell: bash, fish, powershell or zsh")
	}
	for _, shell := range cmd.Commands() {
		shell.Args = wrapArgsError(cobra.NoArgs)
	}
}

// groupKey is the annotation that gives a flag its heading in the help.
const groupKey = "group"

// addFlagGroup puts the flags that add defines under a heading.
func addFlagGroup(cmd *cobra.Command, heading string, add func(*pflag.FlagSet)) {
	flags := cmd.Flags()
	flags.SortFlags = false
	add(flags)
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Annotations[groupKey] == nil {
			_ = flags.SetAnnotation(f.Name, groupKey, []string{heading}) // The flag exists.
		}
	})
}

func formatHelp(cmd *cobra.Command) string {
	return strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short)) + "\n\n" + cmd.UsageString()
}

// helpWidth is the number of columns at which the descriptions of flags wrap.
const helpWidth = 120

func printUsage(cmd *cobra.Command) error {
	w := cmd.OutOrStderr()
	fmt.Fprintf(w, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", cmd.Example)
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprint(w, "\nCommands:\n")
		for _, subcommand := range listSubcommands(cmd) {
			fmt.Fprintf(w, "  %-12s%s\n", subcommand.Name(), subcommand.Short)
		}
	}
	for _, group := range groupFlags(cmd) {
		fmt.Fprintf(w, "\n%s:\n%s", group.heading, group.flags.FlagUsagesWrapped(helpWidth))
	}
	return nil
}

// listSubcommands returns the subcommands that the help of cmd shows.
func listSubcommands(cmd *cobra.Command) []*cobra.Command {
	isUnavailable := func(subcommand *cobra.Command) bool { return !subcommand.IsAvailableCommand() }
	return slices.DeleteFunc(slices.Clone(cmd.Commands()), isUnavailable)
}

// A flagGroup holds the flags that the help shows under one heading.
type flagGroup struct {
	heading string
	flags   *pflag.FlagSet
}

// groupFlags returns the flags of cmd, inherited ones included, by heading and in order of definition.
func groupFlags(cmd *cobra.Command) []flagGroup {
	var groups []flagGroup
	cmd.InheritedFlags() // This call merges them into cmd.Flags.
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		heading := cmp.Or(strings.Join(flag.Annotations[groupKey], ""), "Flags")
		index := slices.IndexFunc(groups, func(group flagGroup) bool { return group.heading == heading })
		if index < 0 {
			index = len(groups)
			groups = append(groups, flagGroup{heading, pflag.NewFlagSet(heading, pflag.ContinueOnError)})
			groups[index].flags.SortFlags = false
		}
		groups[index].flags.AddFlag(hideBoolArgument(flag))
	})
	return groups
}

// hideBoolArgument returns a copy of flag that pflag prints without "[=true|false]".
func hideBoolArgument(flag *pflag.Flag) *pflag.Flag {
	clone := *flag
	if flag.Value.Type() == "bool" {
		clone.Value = struct{ pflag.Value }{flag.Value} // The wrapper has no IsBoolFlag method.
	}
	return &clone
}

// wrapArgsError makes a failed check of the arguments a usage error.
func wrapArgsError(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return &pipeline.ConfigError{Err: err}
		}
		return nil
	}
}
