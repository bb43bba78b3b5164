package broker

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/agent/model"
)

// maxSchemaDepth is where a part of a schema starts to take any value.
const maxSchemaDepth = 32

// inputSchema returns a tool's schema with only those changes without which a provider would reject
// it, and with it the client's whole request. The server still checks the arguments by its own.
func inputSchema(given any) json.RawMessage {
	var mender schemaMender
	root, _ := mender.mend(detached(given), 0).(map[string]any)
	if root == nil {
		root = map[string]any{}
	}
	delete(root, "not")
	delete(root, "enum")
	root["type"] = "object"
	if root["properties"] == nil {
		root["properties"] = map[string]any{}
	}
	encoded, _ := json.Marshal(root) // It came from JSON.
	if mender.refers || root["anyOf"] != nil || root["oneOf"] != nil || root["allOf"] != nil {
		return model.PortableSchema(encoded)
	}
	return encoded
}

// outputSchema keeps a schema that clients of every version take.
func outputSchema(given any) json.RawMessage {
	if root, _ := given.(map[string]any); root["type"] != "object" {
		return nil
	}
	encoded, _ := json.Marshal(given) // It came from JSON.
	return encoded
}

// detached copies a decoded value, which the SDK keeps in its cache.
func detached(value any) (copied any) {
	encoded, _ := json.Marshal(value)
	_ = json.Unmarshal(encoded, &copied) // It came from JSON.
	return copied
}

type schemaMender struct{ refers bool }

func (m *schemaMender) mend(given any, depth int) any {
	schema, ok := given.(map[string]any)
	if !ok || depth > maxSchemaDepth {
		if name, isName := given.(string); isName && typeName(name) != "" { // As in "count": "int".
			return m.mend(map[string]any{"type": name}, 0)
		}
		return map[string]any{}
	}
	for key, value := range schema {
		if value = m.mendKeyword(key, value, depth); value == nil && key != "default" && key != "const" {
			delete(schema, key)
		} else {
			schema[key] = value
		}
	}
	if kinds, _ := schema["type"].([]any); schema["items"] == nil && (schema["type"] == "array" || slices.Contains(kinds, "array")) {
		schema["items"] = map[string]any{}
	}
	return schema
}

// mendKeyword returns a keyword's value, or nil if it is past mending.
func (m *schemaMender) mendKeyword(key string, value any, depth int) any {
	list, isList := value.([]any)
	switch key {
	case "properties", "$defs", "definitions":
		children, ok := value.(map[string]any)
		if !ok {
			return nil
		}
		for name, child := range children {
			children[name] = m.mend(child, depth+1)
		}
	case "anyOf", "oneOf", "allOf":
		if len(list) == 0 {
			return nil
		}
		for i, child := range list {
			list[i] = m.mend(child, depth+1)
		}
	case "items":
		if isList {
			value = map[string]any{"anyOf": list}
		}
		return m.mend(value, depth+1)
	case "additionalProperties":
		if _, isFlag := value.(bool); !isFlag {
			return m.mend(value, depth+1)
		}
	case "type":
		if !isList {
			list = []any{value}
		}
		return mendNames(list, typeName, !isList)
	case "required":
		return mendNames(list, func(name string) string { return name }, false)
	case "enum":
		if len(list) == 0 {
			return nil
		}
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems":
		if _, ok := value.(float64); !ok {
			return nil
		}
	case "description", "title", "pattern", "format", "$ref":
		m.refers = m.refers || key == "$ref"
		if _, ok := value.(string); !ok {
			return nil
		}
	}
	return value
}

// mendNames returns the distinct names of a list as spell has them, or nil if there are none.
func mendNames(list []any, spell func(string) string, single bool) any {
	var names []any
	seen := map[string]bool{"": true}
	for _, item := range list {
		name, _ := item.(string)
		if name = spell(name); !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	switch {
	case len(names) == 0:
		return nil
	case single:
		return names[0]
	}
	return names
}

// typeName returns JSON Schema's name for a type that may be spelt as in a programming language.
func typeName(name string) string {
	switch name = strings.ToLower(name); name {
	case "string", "number", "integer", "boolean", "array", "object", "null":
		return name
	case "str", "text":
		return "string"
	case "float", "double":
		return "number"
	case "int", "long":
		return "integer"
	case "bool":
		return "boolean"
	case "list":
		return "array"
	case "dict", "map":
		return "object"
	}
	return ""
}
