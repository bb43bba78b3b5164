package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	mcpserver "github.com/tabhand/tabhand/internal/mcp/server"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/skills"
)

func toolsCommand(app *app) *cobra.Command {
	var asJSON, asSkill bool
	command := &cobra.Command{
		Use:               "tools [NAME]",
		Short:             "List the tools that are on, or show one tool's arguments",
		Example:           examples("tabhand tools", "tabhand tools browser_act", "tabhand tools --tools all --json"),
		ValidArgsFunction: first(app.toolNames),
		Args:              needs(0, 1),
		RunE: func(command *cobra.Command, names []string) error {
			out := command.OutOrStdout()
			if asSkill {
				_, err := io.WriteString(out, skills.Tabhand())
				return err
			}
			settings, err := app.config()
			if err != nil {
				return err
			}
			on, err := tool.Enabled(settings.Settings)
			if err != nil {
				return err
			}
			if len(names) == 0 {
				return printTools(out, command.ErrOrStderr(), append(on, serverTools(settings, command.ErrOrStderr())...), asJSON)
			}
			offered, err := knownTool(command.Context(), settings, names[0])
			if err != nil {
				return err
			}
			if tool.Check(settings.Settings, offered) != nil {
				fmt.Fprintf(command.ErrOrStderr(), "%s is off. It is on when TABHAND_TOOLS or --tools names it or %q, and nothing denies it.\n", offered.Name, offered.Set)
			}
			if string(offered.Passed) == "{}" {
				return fmt.Errorf("the server %[1]s offers no tool %[2]q; `tabhand servers show %[1]s` lists its tools", offered.Server, offered.Name)
			}
			if asJSON {
				return printJSON(out, mcpserver.Listing(offered))
			}
			fmt.Fprintf(out, "%s\n%s\n\n", offered.Name, plaintext.Printable(offered.Describe()))
			table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
			printArguments(table, offered.Input, "  ")
			return table.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, as tools/list gives it")
	command.Flags().BoolVar(&asSkill, "skill", false, "print a SKILL.md that teaches a coding agent to use the tools from a shell")
	return command
}

func printTools(out, notes io.Writer, on []tool.Tool, asJSON bool) error {
	if asJSON {
		listed := []*mcp.Tool{}
		for _, offered := range on {
			listed = append(listed, mcpserver.Listing(offered))
		}
		return printJSON(out, listed)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, offered := range on {
		summary, _, _ := strings.Cut(offered.Description, ". ")
		fmt.Fprintf(table, "%s\t%s\n", offered.Name, tool.OneLine(strings.TrimSuffix(summary, "."), 100))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintln(notes, "\n`tabhand tools NAME` shows a tool's arguments.")
	own := slices.DeleteFunc(slices.Clone(on), func(offered tool.Tool) bool { return offered.Set == tool.ServerSet })
	if off := len(tool.All()) - len(own); off > 0 {
		var sets []string
		for _, offered := range tool.All() {
			sets = append(sets, string(offered.Set))
		}
		fmt.Fprintf(notes, "%d more are off. TABHAND_TOOLS or --tools names the sets to turn on: %s, servers, or all.\n", off, strings.Join(slices.Compact(sets), ", "))
	}
	return nil
}

// printArguments lists the required arguments first, and the fields of a list's items under it.
func printArguments(table io.Writer, schema tool.Schema, indent string) {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(schema.Properties)), func(name string) bool { return slices.Contains(schema.Required, name) })
	for i, name := range slices.Concat(schema.Required, optional) {
		argument := schema.Properties[name]
		kind := argument.Type
		if argument.Items != nil {
			kind = "list of " + argument.Items.Type + "s"
		}
		if i < len(schema.Required) {
			kind += ", required"
		}
		fmt.Fprintf(table, "%s%s\t%s\t%s\n", indent, plaintext.Printable(name), plaintext.Printable(kind), tool.OneLine(strings.Join(argument.Enum, " | ")+" "+argument.Description, 1000))
		if argument.Items != nil {
			printArguments(table, *argument.Items, indent+"  ")
		}
	}
}
