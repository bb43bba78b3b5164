package task

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/tool"
)

//go:embed domain.md
var domainRole string

const (
	// A server's tools are searched instead of listed once they would take more than this part of the memory budget.
	listedShare = 10
	// mostListed keeps a request, with tabhand's own tools, within the 128 that providers take.
	mostListed = 90
)

// agentTask answers agent_NAME.
func (r *registry) agentTask(ctx context.Context, c call) (report, error) {
	server, err := r.server(strings.TrimPrefix(c.Tool, config.AgentPrefix), c.Settings)
	if err != nil {
		return report{}, err
	}
	if !c.Settings.Model.IsSet() {
		return report{}, fmt.Errorf("an agent needs a model, and none is set; use find_tools and call_tool to call the tools of %q yourself", server.Name)
	}
	asked, err := agentSpec(server, c.Args)
	if err != nil {
		return report{}, err
	}
	return r.execute(ctx, c, asked)
}

// agentSpec reads the arguments of agent_NAME.
func agentSpec(server config.Server, args json.RawMessage) (spec, error) {
	var given struct {
		Task string `json:"task"`
	}
	if err := json.Unmarshal(args, &given); err != nil {
		return spec{}, err
	}
	goalOnly, _ := json.Marshal(given) // It holds one string.
	asked, err := parseSpec(goalOnly)
	asked.Server = server.Name
	return asked, err
}

// server returns an entry of config.json as it is now, less what some settings deny.
func (s *services) server(name string, settings config.Settings) (config.Server, error) {
	servers, err := config.ReadServers(s.Home)
	if err != nil {
		return config.Server{}, err
	}
	server, found := tool.Permitted(settings, servers).Find(name)
	if !found {
		return server, fmt.Errorf("no server %.60q is in %s, turned on and not denied; `tabhand servers` lists them", name, s.Home.ConfigFile())
	}
	return server, server.Problem
}

// equipForServer makes a conversation that of one server's agent. Nothing of the browser's is in it.
func (t modelSource) equipForServer(conversation *agent.Agent) error {
	server, err := t.server(t.spec.Server, t.config.get())
	if err != nil {
		return err
	}
	profile, err := t.Pool.Load(t.ctx, server)
	if err != nil {
		return err
	}
	tools := serverTools{task: t.Task, only: server.Name}
	offer, err := tools.catalog()
	if err != nil {
		return err
	}
	own := []agent.Tool{t.askUserTool(), t.serverSkillTool()}
	taken := append(agent.OwnNames(), own[0].Name, own[1].Name)
	role := domainRole + fmt.Sprintf("\n## The server %q\n\n%s\n", server.Name, cmp.Or(profile.Prompt, "It gives no instructions."))

	aliased := broker.Aliased(offer.Named(server, profile), taken...)
	offered := tools.bind(aliased)
	if !t.canList(offered) {
		offered = tools.search()
		role += fmt.Sprintf("\nIts %d tools are too many to list. Look for those that you need with `find_tools`, and run them with `call_tool`.\n", len(aliased))
	} else {
		for _, tool := range aliased {
			if slices.Contains(taken, tool.Name) {
				role += fmt.Sprintf("\nWhere the server speaks of `%s`, call `%s`. The plain name is a tool of your own task.\n", tool.Name, tool.Alias)
			}
		}
	}
	for i, skill := range profile.Skills {
		role += either(i == 0, "\nIts skills say how such tasks are done. If one fits, call `read_skill` first.\n", "")
		role += "- " + skill.Name + ": " + clip(skill.Description, 300) + "\n"
	}
	conversation.Role, conversation.Tools = t.vault.Redact(role), slices.Concat(offered, own)
	return nil
}

func (t modelSource) canList(offered []agent.Tool) bool {
	return len(offered) <= mostListed && agent.Size(offered) <= cmp.Or(t.spec.MaxTokenSize, agent.DefaultMaxTokens)/listedShare
}

func (t modelSource) serverSkillTool() agent.Tool {
	return t.skillTool(func(ctx context.Context, name string) (string, error) {
		server, err := t.server(t.spec.Server, t.config.get())
		if err != nil {
			return "", err
		}
		return t.Pool.ReadSkill(ctx, server, name)
	})
}
