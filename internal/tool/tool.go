// Package tool owns the names, descriptions and schemas of the tools, and reads their arguments.
// MCP clients and the configured model are offered the same definitions.
package tool

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"
)

// Schema is the flat part of JSON Schema that every client and provider accepts.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	// holdsJSON marks a string for which an object or array is accepted too, and encoded.
	holdsJSON bool
}

// Tool is a tool's definition. Every word of it is paid for in each request of each conversation.
type Tool struct {
	Name        string
	Description string
	Input       Schema
	ReadOnly    bool
	// Set is filled in by All, Named and Enabled.
	Set Set
	// Server is the slug of the server that the tool is of, or is the agent of.
	Server string
	// Passed, if set, is a server's own tool as tools/list shows it. Its arguments are not tabhand's to check.
	Passed json.RawMessage
}

// Call is one use of a tool by an MCP client or the command line.
type Call struct {
	// Client is the name that the caller gave for itself.
	Client string          `json:"client"`
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	// WillAsk means that an approval in the result is put to the person, and the result not passed on.
	WillAsk bool `json:"will_ask,omitempty"`
	// HeldUp, on get_status, names the tool that an approval held up, and whose result is due.
	HeldUp string `json:"held_up,omitempty"`
	// Own marks a task tool that tabhand calls for the person, whichever tools their clients are offered.
	Own bool `json:"own,omitempty"`
	// Via names the tabhands that the call has come through, if its client is a broker.
	Via []string `json:"via,omitempty"`
	// Env is the caller's environment, for the commands that the call starts. It is never stored.
	Env []string `json:"env,omitempty"`
}

// Without returns the tool less one argument.
func (t Tool) Without(argument string) Tool {
	t.Input.Properties = maps.Clone(t.Input.Properties)
	delete(t.Input.Properties, argument)
	return t
}

// All returns every tool that a client can be offered, for checking calls. Enabled has those to list.
func All() []Tool { return slices.Clone(definitions()) }

// definitions are built once, since every call is checked against them.
var definitions = sync.OnceValue(func() []Tool { return catalogue(false) })

// Named returns one of All.
func Named(name string) (Tool, bool) {
	for _, tool := range definitions() {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{}, false
}

func catalogue(confined bool) []Tool {
	return slices.Concat(in(TaskSet, Tasks()), in(BrowserSet, Browser()), in(FileSet, Files()), in(TerminalSet, Terminal(confined)), in(DocumentSet, Documents()))
}

func in(set Set, members []Tool) []Tool {
	for i := range members {
		members[i].Set = set
	}
	return members
}

type fields = map[string]Schema

func object(properties fields, required ...string) Schema {
	return Schema{Type: "object", Properties: properties, Required: required}
}

func text(description string) Schema    { return Schema{Type: "string", Description: description} }
func integer(description string) Schema { return Schema{Type: "integer", Description: description} }
func number(description string) Schema  { return Schema{Type: "number", Description: description} }
func flag(description string) Schema    { return Schema{Type: "boolean", Description: description} }
func choice(values ...string) Schema    { return Schema{Type: "string", Enum: values} }

func jsonText(description string) Schema {
	return Schema{Type: "string", Description: description, holdsJSON: true}
}

func list(description string, item Schema) Schema {
	return Schema{Type: "array", Description: description, Items: &item}
}
