package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabhand/tabhand/internal/mcp/broker/catalog"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/tool"
)

func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh, fish or powershell",
		Long: "Prints a script that completes commands, flags, task ids, skills, tools, sites, secrets and servers.\n" +
			"Put the line for your shell in its start-up file. Bash needs the package bash-completion, and zsh compinit.",
		Example: examples(
			"source <(tabhand completion bash)",
			"source <(tabhand completion zsh)",
			"tabhand completion fish | source",
			"tabhand completion powershell | Out-String | Invoke-Expression"),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(needs(1, 1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, shells []string) error {
			switch root, out := command.Root(), command.OutOrStdout(); shells[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			default:
				return root.GenPowerShellCompletionWithDesc(out)
			}
		},
	}
}

// candidates lists what a word may be. It reads only files, so that a press of Tab starts no daemon
// and no server, and it passes over errors, which a shell has nowhere to show.
type candidates func() []cobra.Completion

func described(word, about string) cobra.Completion {
	return cobra.CompletionWithDesc(plaintext.Printable(word), tool.OneLine(about, 60))
}

func among(words ...string) candidates { return func() []cobra.Completion { return words } }

func (c candidates) anywhere(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	matches := slices.DeleteFunc(slices.Clone(c()), func(word string) bool { return !strings.HasPrefix(word, typed) })
	return matches, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// first completes a command's first argument, and no other.
func first(c candidates) cobra.CompletionFunc {
	return firstThen(c, cobra.NoFileCompletions)
}

func firstThen(c candidates, rest cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, words []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(words) > 0 {
			return rest(command, words, typed)
		}
		return c.anywhere(command, words, typed)
	}
}

func anyFile(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func completeFlag(command *cobra.Command, name string, c candidates) {
	_ = command.RegisterFlagCompletionFunc(name, c.anywhere) // It fails only for a flag that is not there.
}

// offerNoFiles keeps shells from offering file names to the commands that have not asked for them.
func offerNoFiles(command *cobra.Command) {
	if command.ValidArgsFunction == nil && command.ValidArgs == nil {
		command.ValidArgsFunction = cobra.NoFileCompletions
	}
	for _, sub := range command.Commands() {
		offerNoFiles(sub)
	}
}

func (a *app) readStore(read func(*store.Store)) {
	settings, err := a.reachable()
	if err != nil {
		return
	}
	if stored, err := store.OpenToRead(settings.Home.Database()); err == nil {
		defer stored.Close()
		read(stored)
	}
}

func (a *app) taskIDs() (ids []cobra.Completion) {
	const mostEnded = 100
	a.readStore(func(stored *store.Store) {
		live, _ := stored.LiveTasks()
		ended, _ := stored.History("", 0, mostEnded)
		ended = slices.DeleteFunc(ended, func(task store.Task) bool { return !task.State.Ended() })
		for _, task := range slices.Concat(live, ended) {
			ids = append(ids, described(task.ID, string(task.State)+": "+task.Task))
		}
	})
	return ids
}

func (a *app) siteNames() (sites []cobra.Completion) {
	a.readStore(func(stored *store.Store) {
		grants, _ := stored.Grants()
		for _, grant := range grants {
			sites = append(sites, grant.Site)
		}
	})
	slices.Sort(sites)
	return slices.Compact(sites)
}

func (a *app) skillNames() (names []cobra.Completion) {
	if library, err := a.skills(); err == nil {
		entries, _ := library.List()
		for _, entry := range entries {
			names = append(names, described(entry.Name, entry.Description))
		}
	}
	return names
}

func (a *app) secretNames() (names []cobra.Completion) {
	if vault, err := a.vault(); err == nil {
		stored, _ := vault.List()
		for _, secret := range stored {
			names = append(names, described(secret.Name, secret.Site))
		}
	}
	return names
}

func (a *app) serverNames() []cobra.Completion {
	settings, _ := a.withServers()
	return settings.Servers.Slugs()
}

// everyTool includes those that are off, since a flag later in the line may turn them on.
func (a *app) everyTool() []tool.Tool {
	settings, _ := a.config()
	return append(tool.All(), catalog.New(settings.Home, settings.Settings, settings.Servers).Offered()...)
}

func (a *app) toolNames() (names []cobra.Completion) {
	for _, tool := range a.everyTool() {
		names = append(names, described(tool.Name, tool.Description))
	}
	return names
}

// toolArguments completes the key=value words of `tabhand call`.
func toolArguments(_ *cobra.Command, words []string, typed string) (keys []cobra.Completion, _ cobra.ShellCompDirective) {
	offered, _ := tool.Named(words[0])
	for name, argument := range offered.Input.Properties {
		if strings.HasPrefix(name, typed) {
			keys = append(keys, described(name+"=", argument.Description))
		}
	}
	slices.Sort(keys)
	return keys, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
