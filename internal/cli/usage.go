package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabhand/tabhand/internal/text/spelling"
)

// usageError marks a command line as wrong, where only the command can tell.
func usageError(cause error) error { return &exitError{exitUsage, cause} }

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

func examples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }

// onlySubcommands refuses any other word, and names the nearest subcommand.
func onlySubcommands(command *cobra.Command, words []string) error {
	if len(words) == 0 {
		return nil
	}
	var names []string
	for _, sub := range command.Commands() {
		if !sub.Hidden {
			names = append(names, sub.Name())
		}
	}
	return fmt.Errorf("unknown command %.60q for %q. %s", words[0], command.CommandPath(), spelling.Hint(words[0], names))
}

// needs takes from least to most words, and otherwise shows the command's form. A negative most is no bound.
func needs(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, words []string) error {
		form := strings.TrimSuffix(command.UseLine(), " [flags]")
		switch {
		case len(words) < least:
			return fmt.Errorf("an argument is missing; the form is `%s`", form)
		case most >= 0 && len(words) > most:
			return fmt.Errorf("%.60q is one argument too many; the form is `%s`", words[most], form)
		}
		return nil
	}
}

// helpCommand stands in for cobra's, which succeeds on an unknown topic.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]...",
		Short:   "Show a command's flags and examples",
		Example: examples("tabhand help tasks export"),
		ValidArgsFunction: func(command *cobra.Command, words []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if topic, rest, err := command.Root().Find(words); err == nil && len(rest) == 0 {
				for _, sub := range topic.Commands() {
					if sub.IsAvailableCommand() {
						names = append(names, described(sub.Name(), sub.Short))
					}
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, words []string) error {
			topic, rest, err := command.Root().Find(words)
			if err == nil && topic.HasSubCommands() {
				err = onlySubcommands(topic, rest)
			}
			if err != nil {
				return usageError(err)
			}
			topic.InitDefaultHelpFlag()
			topic.InitDefaultVersionFlag()
			return topic.Help()
		},
	}
}
