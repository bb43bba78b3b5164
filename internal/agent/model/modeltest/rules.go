package modeltest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxTools = 128

var identifier = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// ruleError is a fault of the client, as opposed to a refusal that the script asked for.
type ruleError string

func (e ruleError) Error() string { return string(e) }

func invalid(format string, args ...any) error { return ruleError(fmt.Sprintf(format, args...)) }

// checkFields refuses a field that is not among the space-separated names.
func checkFields(o object, names string) error {
	for name := range o {
		if !slices.Contains(strings.Fields(names), name) {
			return invalid("Unknown parameter: '%s'.", name)
		}
	}
	return nil
}

// checkPairs holds each call to exactly one result, straight after the message that made it.
func checkPairs(messages []Message) error {
	if len(messages) == 0 {
		return invalid("messages: at least one message is required")
	}
	var open []string
	seen := map[string]bool{}
	for i, m := range messages {
		if m.Role == "tool" {
			at := slices.Index(open, m.CallID)
			if at < 0 {
				return invalid("messages.%d: no tool call found for the result with id %q.", i, m.CallID)
			}
			open = slices.Delete(open, at, at+1)
			continue
		}
		if len(open) > 0 {
			break
		}
		for _, call := range m.Calls {
			if seen[call.ID] || !identifier.MatchString(call.ID) || !identifier.MatchString(call.Name) {
				return invalid("messages.%d: the call %q of %q needs a unique id, and both must match %s.", i, call.ID, call.Name, identifier)
			}
			seen[call.ID] = true
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return invalid("Tool calls were found without results immediately after: %s.", strings.Join(open, ", "))
	}
	return nil
}

// readTools checks the definitions and returns their names.
func readTools(body object, definition func(tool object) (name string, schema object)) ([]string, error) {
	tools := objects(body["tools"])
	if _, given := body["tools"]; given && (len(tools) == 0 || len(tools) > maxTools) {
		return nil, invalid("Invalid 'tools': expected an array of 1 to %d items.", maxTools)
	}
	var names []string
	for i, tool := range tools {
		name, schema := definition(tool)
		if !identifier.MatchString(name) || slices.Contains(names, name) {
			return nil, invalid("tools.%d: the name %q must be unique and match %s.", i, name, identifier)
		}
		if schema["type"] != "object" || schema["oneOf"] != nil || schema["anyOf"] != nil || schema["allOf"] != nil {
			return nil, invalid("tools.%d: the schema must have type 'object' and no oneOf, allOf or anyOf at the top level.", i)
		}
		if err := checkSchema(name, schema); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// checkSchema applies the limits of the strictest providers.
func checkSchema(path string, schema object) error {
	for _, keyword := range []string{"const", "$ref", "$defs", "$schema"} {
		if _, found := schema[keyword]; found {
			return invalid("Invalid JSON payload received. Unknown name %q at '%s'.", keyword, path)
		}
	}
	if _, list := schema["type"].([]any); list {
		return invalid("Invalid JSON payload received. Field 'type' at '%s' is not repeating, cannot start list.", path)
	}
	if schema["type"] == "array" && schema["items"] == nil {
		return invalid("Invalid schema at '%s': array schema missing items.", path)
	}
	children := object{"items": schema["items"]}
	for name, child := range fields(schema["properties"]) {
		children["properties."+name] = child
	}
	for i, child := range objects(schema["anyOf"]) {
		children[fmt.Sprint("anyOf.", i)] = child
	}
	for name, child := range children {
		if child == nil {
			continue
		}
		if err := checkSchema(path+"."+name, fields(child)); err != nil {
			return err
		}
	}
	return nil
}
