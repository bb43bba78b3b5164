package daemon

import (
	"context"
	"encoding/json"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/version"
	"github.com/tabhand/tabhand/internal/mcp/broker/catalog"
	"github.com/tabhand/tabhand/internal/tool"
)

// callServers answers a call of any tool that is not tabhand's own, by the entries as they are now.
func (d *daemon) callServers(ctx context.Context, request tool.Request, progress func(string)) tool.Result {
	servers, err := config.ReadServers(d.Config.Home)
	if err != nil {
		return tool.Errorf("%.60s was not run: %v", request.Tool, err)
	}
	offer := catalog.New(d.Config.Home, request.Settings, servers)
	offered, known := offer.Lookup(request.Tool)
	if !known {
		return tool.Errorf("The running daemon (version %s) has no tool %.60q. If it is a server's, see `tabhand servers`; otherwise run `tabhand stop`, then call again.", version.Number, request.Tool)
	}
	if err = tool.Check(request.Settings, offered); err == nil {
		request.Args, err = offered.Arguments(request.Args)
	}
	if err != nil {
		return tool.Errorf("%v", err)
	}
	var given struct {
		Query, Name string
		Arguments   json.RawMessage
	}
	switch {
	case offered.Passed != nil:
		given.Name, given.Arguments = offered.Name, request.Args
	case tool.IsAgent(offered.Name):
		return d.callAgent(ctx, offer, request, progress)
	default:
		_ = json.Unmarshal(request.Args, &given) // They have passed the tool's schema.
	}
	if offered.Name == tool.FindTools {
		return offer.Find(ctx, d.servers, given.Query)
	}
	server, own, err := offer.Resolve(ctx, d.servers, given.Name)
	if err != nil {
		return tool.Errorf("%s was not run: %v", offered.Name, err)
	}
	if given.Arguments == nil {
		given.Arguments = json.RawMessage("{}")
	}
	return d.tasks.CallServer(ctx, request, server, own, given.Arguments, progress)
}

func (d *daemon) callAgent(ctx context.Context, offer catalog.Catalog, request tool.Request, progress func(string)) tool.Result {
	server, _ := offer.Agent(request.Tool)
	switch {
	case server.Problem != nil:
		return tool.Errorf("%s was not run: %v", request.Tool, server.Problem)
	case !request.Settings.Model.IsSet():
		return tool.Errorf("%s was not run, because tabhand has no model of its own (LLM_MODEL_NAME). Do the task yourself: %s gives the tools of the server %q, and %s runs them.",
			request.Tool, tool.FindTools, server.Slug, tool.CallTool)
	}
	return d.tasks.Call(ctx, request, progress)
}
