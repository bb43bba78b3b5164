package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/catalog"
	mcpserver "github.com/tabhand/tabhand/internal/mcp/server"
	"github.com/tabhand/tabhand/internal/tool"
)

// knownTool returns the tool of a name, tabhand's or a server's, whether it is on or off. A
// server's own tool comes with as much of its schema as a command line can use.
func knownTool(ctx context.Context, settings config.Config, name string) (tool.Tool, error) {
	if offered, own := tool.Named(name); own {
		return offered, nil
	}
	offer := catalog.New(settings.Home, settings.Settings, settings.Servers)
	offered, found := offer.Lookup(name)
	if !found {
		return mcpserver.Known(name, offer.Listed()...)
	}
	unseen := slices.DeleteFunc(offer.Unseen(), func(server config.Server) bool { return server.Slug != offered.Server })
	if failures := learn(ctx, settings, unseen); len(failures) > 0 {
		return offered, failures[0]
	}
	for _, listed := range offer.Listed() {
		if listed.Name == name {
			offered = listed
		}
	}
	if offered.Passed != nil {
		// What does not fit the flat schema is left out of it.
		_ = json.Unmarshal(offered.Passed, &struct{ InputSchema *tool.Schema }{&offered.Input})
	}
	return offered, nil
}

func learn(ctx context.Context, settings config.Config, servers config.Servers) (failures []error) {
	if len(servers) > 0 {
		withPool(settings, func(pool *broker.Pool) { failures = catalog.Learn(ctx, pool, servers) })
	}
	return failures
}

// serverTools returns the servers' tools that are on, and says which are missing.
func serverTools(settings config.Config, notes io.Writer) []tool.Tool {
	offer := catalog.New(settings.Home, settings.Settings, settings.Servers)
	for _, server := range offer.Unseen() {
		fmt.Fprintf(notes, "The tools of %[1]s are not known yet; `tabhand servers show %[1]s` learns them.\n", server.Slug)
	}
	return offer.Offered()
}

// typed turns the strings of key=value into the numbers, lists and so on that a server's schema asks for.
func typed(args json.RawMessage, schema tool.Schema) (json.RawMessage, error) {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(args, &given); err != nil {
		return nil, err
	}
	for name, value := range given {
		var text string
		if kind := schema.Properties[name].Type; kind != "" && kind != "string" && json.Unmarshal(value, &text) == nil && json.Valid([]byte(text)) {
			given[name] = json.RawMessage(text)
		}
	}
	return json.Marshal(given)
}
