package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/logging"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/catalog"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/text/spelling"
	"github.com/tabhand/tabhand/internal/tool"
)

// serverRow is a server as it is listed. It leaves out all that may hold a key: the arguments, the
// environment, the headers, and what follows an address's host.
type serverRow struct {
	Name        string            `json:"name"`
	Mode        config.ServerMode `json:"mode"`
	OfferedAs   string            `json:"offered_as"`
	Command     string            `json:"command,omitempty"`
	Host        string            `json:"host,omitempty"`
	Description string            `json:"description,omitempty"`
	// Tools is nil for a server that has never been seen.
	Tools    *int     `json:"tools"`
	Disabled bool     `json:"disabled,omitempty"`
	Problem  string   `json:"problem,omitempty"`
	Ignored  []string `json:"ignored_keys,omitempty"`
}

func serversCommand(app *app) *cobra.Command {
	command := listing[serverRow]{
		fetch: func(context.Context) (rows []serverRow, err error) {
			settings, err := app.withServers()
			for _, server := range settings.Servers {
				rows = append(rows, rowOf(settings.Home, server))
			}
			return rows, err
		},
		header: "NAME\tOFFERED AS\tTOOLS\tAT\tDESCRIPTION",
		none:   "There are no servers. `tabhand servers add NAME URL`, or `add NAME -- COMMAND…`, adds one.",
		row:    serverRow.cells,
	}.command("servers", "List, add, show or remove the MCP servers that become agents", "tabhand servers show notes")
	command.AddCommand(addServerCommand(app), removeServerCommand(app), showServerCommand(app))
	return command
}

// withServers returns the settings if the servers can be read, whatever else is wrong with them.
func (a *app) withServers() (config.Config, error) {
	settings, err := a.reachable()
	if err == nil {
		settings.Servers, err = config.ReadServers(settings.Home)
	}
	return settings, err
}

func rowOf(home config.Home, server config.Server) serverRow {
	row := serverRow{
		Name: server.Name, Mode: server.Mode, OfferedAs: offeredAs(server), Command: server.Command,
		Description: server.Description, Disabled: server.Disabled, Ignored: server.Ignored,
	}
	if address, err := url.Parse(server.URL); err == nil {
		row.Host = address.Host
	}
	if server.Problem != nil {
		row.Problem = server.Problem.Error()
	} else if profile, seen := broker.Remembered(home, server); seen {
		row.Tools, row.Description = new(len(profile.Tools)), cmp.Or(row.Description, profile.Description)
	}
	return row
}

func offeredAs(server config.Server) string {
	if server.Mode == config.ServerTools {
		return server.Slug + "_*"
	}
	return server.AgentTool()
}

func (r serverRow) cells() []string {
	count, about := "not seen", tool.OneLine(r.Description, 80)
	if r.Tools != nil {
		count = fmt.Sprint(*r.Tools)
	}
	if len(r.Ignored) > 0 {
		about += " (ignored: " + tool.OneLine(strings.Join(r.Ignored, ", "), 80) + ")"
	}
	if r.Problem != "" {
		count, about = "broken", plaintext.Printable(r.Problem)
	}
	if r.Disabled {
		r.OfferedAs = "disabled"
	}
	return []string{tool.OneLine(r.Name, 60), r.OfferedAs, count, tool.OneLine(cmp.Or(r.Command, r.Host), 60), strings.TrimSpace(about)}
}

func findServer(servers config.Servers, name string) (config.Server, error) {
	if server, found := servers.Find(name); found {
		return server, nil
	}
	if len(servers) == 0 {
		return config.Server{}, fmt.Errorf("there is no server %.60q, nor any other; `tabhand servers add` adds one", name)
	}
	return config.Server{}, fmt.Errorf("there is no server %.60q. %s", name, spelling.Hint(name, servers.Slugs()))
}

// withPool gives use connections of this process's own, which end with it. They serve to look at a
// server without starting the daemon; calls go through the daemon's.
func withPool(settings config.Config, use func(*broker.Pool)) {
	log, closeLog := logging.Open(settings.Home, logging.Client)
	defer closeLog()
	pool := broker.New(broker.Options{Home: settings.Home, Port: settings.Port, Log: log})
	defer pool.Close()
	use(pool)
}

func loadServer(ctx context.Context, settings config.Config, server config.Server) (profile broker.Profile, err error) {
	withPool(settings, func(pool *broker.Pool) { profile, err = pool.Load(ctx, server) })
	return profile, err
}

// shownServer is what a server's agent is made of.
type shownServer struct {
	serverRow
	PromptName string      `json:"prompt_name,omitempty"`
	Prompt     string      `json:"prompt"`
	Skills     []shownPart `json:"skills"`
	Tools      []shownPart `json:"tools"`
	Notes      []string    `json:"notes,omitempty"`
}

type shownPart struct {
	Name        string `json:"name"`
	CalledAs    string `json:"called_as,omitempty"`
	Description string `json:"description"`
	Destructive bool   `json:"destructive,omitempty"`
}

// withServer returns the settings, and the entry of config.json that has a name.
func (a *app) withServer(name string) (config.Config, config.Server, error) {
	settings, err := a.withServers()
	if err != nil {
		return settings, config.Server{}, err
	}
	server, err := findServer(settings.Servers, name)
	return settings, server, err
}

func showServerCommand(app *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:               "show NAME",
		Short:             "Connect to a server, and print the prompt, skills and tools that its agent gets",
		Example:           examples("tabhand servers show notes"),
		ValidArgsFunction: first(app.serverNames),
		Args:              needs(1, 1),
		RunE: func(command *cobra.Command, names []string) error {
			settings, server, err := app.withServer(names[0])
			if err != nil {
				return err
			}
			server.Disabled = false // It is asked for by name.
			profile, err := loadServer(command.Context(), settings, server)
			if err != nil {
				return err
			}
			shown := shownServer{rowOf(settings.Home, server), profile.PromptName, profile.Prompt, []shownPart{}, []shownPart{}, profile.Notes}
			for _, skill := range profile.Skills {
				shown.Skills = append(shown.Skills, shownPart{Name: skill.Name, Description: skill.Description})
			}
			for _, tool := range catalog.New(settings.Home, settings.Settings, settings.Servers).Named(server, profile) {
				shown.Tools = append(shown.Tools, shownPart{tool.Name, tool.Alias, tool.Description, tool.Destructive})
			}
			if asJSON {
				return printJSON(command.OutOrStdout(), shown)
			}
			shown.print(command.OutOrStdout())
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (s shownServer) print(out io.Writer) {
	fmt.Fprintf(out, "%s, offered as %s\n", plaintext.Printable(s.Name), s.OfferedAs)
	if s.Description != "" {
		fmt.Fprintln(out, plaintext.Printable(s.Description))
	}
	title := "Prompt"
	if s.PromptName != "" {
		title += " (" + tool.OneLine(s.PromptName, 80) + ")"
	}
	fmt.Fprintf(out, "\n%s:\n  %s\n", title, strings.ReplaceAll(plaintext.Printable(cmp.Or(strings.TrimSpace(s.Prompt), "none")), "\n", "\n  "))
	printParts(out, "Skills", s.Skills)
	printParts(out, "Tools", s.Tools)
	for _, note := range s.Notes {
		fmt.Fprintln(out, "\nNote:", plaintext.Printable(note))
	}
}

func printParts(out io.Writer, title string, parts []shownPart) {
	fmt.Fprintf(out, "\n%s (%d):\n", title, len(parts))
	for _, part := range parts {
		mark := ""
		if part.Destructive {
			mark = " (destructive)"
		}
		fmt.Fprintf(out, "  %s%s: %s\n", tool.OneLine(part.Name, 200), mark, tool.OneLine(part.Description, 120))
	}
}
