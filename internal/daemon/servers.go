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
	result, err := offered.Run(ctx, serverCall{d, offer, request, progress}, request.Args)
	if err != nil {
		return tool.Errorf("%s was not run: %v", offered.Name, err)
	}
	return result
}

// serverCall is what the servers' tools run on.
type serverCall struct {
	*daemon
	offer    catalog.Catalog
	request  tool.Request
	progress func(string)
}

var _ tool.ServerCall = serverCall{}

func (c serverCall) Find(ctx context.Context, query string) (tool.Result, error) {
	return c.offer.Find(ctx, c.servers, query), nil
}

func (c serverCall) Call(ctx context.Context, name string, args json.RawMessage) (tool.Result, error) {
	server, own, err := c.offer.Resolve(ctx, c.servers, name)
	if err != nil {
		return tool.Result{}, err
	}
	if args == nil {
		args = json.RawMessage("{}")
	}
	return c.tasks.CallServer(ctx, c.request, server, own, args, c.progress), nil
}

func (c serverCall) Delegate(ctx context.Context) (tool.Result, error) {
	server, _ := c.offer.Agent(c.request.Tool)
	switch {
	case server.Problem != nil:
		return tool.Result{}, server.Problem
	case !c.request.Settings.Model.IsSet():
		return tool.Errorf("%s was not run, because tabhand has no model of its own (LLM_MODEL_NAME). Do the task yourself: %s gives the tools of the server %q, and %s runs them.",
			c.request.Tool, tool.FindTools, server.Slug, tool.CallTool), nil
	}
	return c.tasks.Call(ctx, c.request, c.progress), nil
}
