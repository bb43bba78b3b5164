// Package catalog is the servers as a caller sees them: the tools that stand for them in a list, the
// search of their tools, and the way from a name to a server's tool.
package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/text/spelling"
	"github.com/tabhand/tabhand/internal/tool"
)

// Catalog is the servers that one caller may use.
type Catalog struct {
	Servers config.Servers
	home    config.Home
	policy  tool.Policy
	// all holds the denied and the disabled too, so that every caller knows a tool by the same name.
	all config.Servers
}

// New returns those of the servers that the settings permit.
func New(home config.Home, settings config.Settings, servers config.Servers) Catalog {
	policy, _ := tool.PolicyOf(settings) // With an error, no server is permitted.
	return Catalog{Servers: tool.Permitted(settings, servers), home: home, policy: policy, all: servers}
}

// Listed returns the tools that stand for the servers. It reads the disk, and starts nothing.
func (c Catalog) Listed() (listed []tool.Tool) {
	for _, server := range c.Servers {
		// A broken entry has no tools to pass, and its agent's tool says why.
		if !passes(server) {
			listed = append(listed, tool.Agent(server, c.describe(server)))
			continue
		}
		profile, _ := broker.Remembered(c.home, server)
		for _, offered := range c.Named(server, profile) {
			listed = append(listed, passed(server, offered))
		}
	}
	if len(c.Servers) > 0 {
		listed = append(listed, tool.Finders()...)
	}
	return listed
}

func passes(server config.Server) bool {
	return server.Mode == config.ServerTools && server.Problem == nil
}

func passed(server config.Server, offered broker.Tool) tool.Tool {
	listing := offered.Listing()
	if offered.Destructive {
		listing.OutputSchema = nil // Clients would refuse the answer that the call waits for the person.
	}
	data, _ := json.Marshal(listing) // Its schemas have been decoded.
	definition := tool.Passed(server, offered.Alias, data)
	definition.Description, definition.ReadOnly = offered.Description, offered.ReadOnly
	return definition
}

// Named returns those of a server's tools that are not denied, each with the Alias by which callers know it.
func (c Catalog) Named(server config.Server, profile broker.Profile) []broker.Tool {
	named, own := slices.Clone(profile.Tools), make([]string, len(profile.Tools))
	for i, offered := range named {
		own[i] = offered.Name
	}
	for i, name := range tool.PassedNames(server.Slug, own, c.all.Slugs()) {
		named[i].Alias = name
	}
	// The entry cannot exclude a tool that is denied by a name that ends in a digest.
	return slices.DeleteFunc(named, func(offered broker.Tool) bool { return c.policy.Denies(strings.ToLower(offered.Alias)) })
}

// Only returns the catalog without any server but one.
func (c Catalog) Only(name string) Catalog {
	c.Servers = slices.DeleteFunc(slices.Clone(c.Servers), func(server config.Server) bool { return server.Name != name })
	return c
}

// Agent returns the server whose agent a tool is.
func (c Catalog) Agent(name string) (config.Server, bool) {
	for _, server := range c.Servers {
		if server.AgentTool() == name {
			return server, true
		}
	}
	return config.Server{}, false
}

// Lookup returns enough of a tool to check and send a call of it, whether it is on or off. It takes
// the word of a name that has the form NAME_TOOL, since the server may never have been seen.
func (c Catalog) Lookup(name string) (tool.Tool, bool) {
	enabled := c.all.Enabled()
	for _, finder := range tool.Finders() {
		if finder.Name == name {
			return finder, len(enabled) > 0
		}
	}
	for _, server := range enabled {
		if server.AgentTool() == name && !passes(server) {
			return tool.Agent(server, ""), true
		}
	}
	for _, server := range owners(enabled, name) {
		if server.Mode == config.ServerTools {
			return tool.Passed(server, name, json.RawMessage("{}")), true
		}
	}
	return tool.Tool{}, false
}

// owners returns the servers that a name could be a tool of, the likeliest first.
func owners(servers config.Servers, name string) config.Servers {
	found := slices.DeleteFunc(slices.Clone(servers), func(server config.Server) bool { return !tool.MayBePassed(name, server.Slug) })
	slices.SortStableFunc(found, func(a, b config.Server) int { return len(b.Slug) - len(a.Slug) })
	return found
}

// Resolve returns the tool that a caller means by NAME_TOOL, or by its own name if only one server
// has a tool of that name. It connects to that tool's server.
func (c Catalog) Resolve(ctx context.Context, pool *broker.Pool, name string) (config.Server, broker.Tool, error) {
	name = strings.TrimSpace(name)
	// A denied name must not come to mean another tool, whose own name it is.
	if c.policy.Denies(strings.ToLower(name)) {
		return config.Server{}, broker.Tool{}, fmt.Errorf("tabhand's settings deny %.80s; do not try to do its work another way", name)
	}
	var known []string
	var failure error
	var own []broker.Tool
	for _, server := range owners(c.Servers, name) {
		profile, err := pool.Load(ctx, server)
		failure = cmp.Or(failure, err)
		for _, tool := range c.Named(server, profile) {
			if tool.Alias == name {
				return server, tool, nil
			}
			// Many servers begin their tools' names with their own, as in git_status.
			if known = append(known, tool.Alias); tool.Name == name {
				own = append(own, tool)
			}
		}
	}
	if failure != nil {
		return config.Server{}, broker.Tool{}, failure
	}
	if len(own) == 1 {
		server, _ := c.Servers.Find(own[0].Server)
		return server, own[0], nil
	}
	if len(known) == 0 || len(own) > 1 {
		return c.resolveOwn(ctx, pool, name)
	}
	return config.Server{}, broker.Tool{}, unknown(name, known)
}

func (c Catalog) resolveOwn(ctx context.Context, pool *broker.Pool, name string) (config.Server, broker.Tool, error) {
	all, missing := c.gather(ctx, pool, func([]broker.Tool) bool { return false })
	var known, meant []string
	var owner string
	for _, tool := range all {
		if known = append(known, tool.Alias); tool.Name == name {
			meant, owner = append(meant, tool.Alias), tool.Server
		}
	}
	switch {
	case len(meant) == 0:
		return config.Server{}, broker.Tool{}, unknown(name, known)
	case len(meant) > 1 || len(missing) > 0: // A server that did not answer may be the one that is meant.
		return config.Server{}, broker.Tool{}, fmt.Errorf("%.80q does not say which server's tool is meant; use its whole name: %s", name, strings.Join(meant, " or "))
	}
	server, _ := c.Servers.Find(owner)
	profile, err := pool.Load(ctx, server)
	for _, tool := range c.Named(server, profile) {
		if tool.Name == name {
			return server, tool, nil
		}
	}
	return config.Server{}, broker.Tool{}, cmp.Or(err, unknown(name, nil))
}

func unknown(name string, known []string) error {
	const mostHinted = 60
	hint := ""
	if len(known) > 0 && len(known) <= mostHinted {
		hint = spelling.Hint(name, known) + " "
	}
	return fmt.Errorf("no server has a tool %.80q, or the settings deny it. %s%s gives the names", name, hint, tool.FindTools)
}
