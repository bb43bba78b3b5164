package model

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/text/coerce"
)

// References can multiply without end. Past these limits, a part of a schema takes any value.
const (
	maxSchemaDepth  = 32
	maxMergedParts  = 32
	maxInlinedBytes = 256 << 10
)

// PortableSchema rewrites a tool's schema into what every provider takes: an object at the root, with
// no references, constants or lists of types. The result may allow more than the original, since the
// tool still checks its own arguments.
func PortableSchema(schema json.RawMessage) json.RawMessage {
	r := schemaRewriter{portable: true, root: schema, budget: maxInlinedBytes, open: []string{"#"}, parsed: map[string]node{}}
	root := r.rewrite(schema, 0)
	if choices := parseList(root.remove("anyOf")); choices != nil {
		widenProperties(&root, choices)
	}
	return encodeRoot(root)
}

// MendedSchema makes only those changes without which a provider would reject the schema, and with it a
// client's whole request. One with references, or with alternatives at the root, becomes portable.
func MendedSchema(schema json.RawMessage) json.RawMessage {
	var r schemaRewriter
	root := r.rewrite(schema, 0)
	if r.refers || root.get("anyOf") != nil || root.get("oneOf") != nil || root.get("allOf") != nil {
		return PortableSchema(root.encode())
	}
	return encodeRoot(root)
}

func encodeRoot(root node) json.RawMessage {
	root.remove("enum")
	root.remove("not")
	root.set("type", marshal("object"))
	if root.get("properties") == nil {
		root.set("properties", json.RawMessage("{}"))
	}
	return root.encode()
}

type schemaRewriter struct {
	portable, refers bool
	root             json.RawMessage
	budget           int
	// open holds the references being inlined, which must not be entered again.
	open   []string
	parsed map[string]node
}

func (r *schemaRewriter) rewrite(schema json.RawMessage, depth int) (out node) {
	if depth > maxSchemaDepth {
		return out
	}
	in := parseNode(schema)
	if in.keys == nil && typeName(schema) != nil { // A bare type, as in "count": "int".
		in.set("type", schema)
	}
	for _, key := range in.keys {
		if value := r.keyword(key, in.get(key), depth+1); value != nil {
			out.set(key, value)
		}
	}
	if r.portable {
		r.simplify(&out, depth)
	}
	if out.get("items") == nil && bytes.Contains(out.get("type"), []byte(`"array"`)) {
		out.set("items", json.RawMessage("{}"))
	}
	return out
}

// keyword returns a keyword's value as it should be, or nil if it is to be left out.
func (r *schemaRewriter) keyword(key string, value json.RawMessage, depth int) json.RawMessage {
	keptIf := func(sound bool) json.RawMessage {
		if sound {
			return value
		}
		return nil
	}
	switch key {
	case "properties", "$defs", "definitions":
		if value[0] != '{' || r.portable && key != "properties" {
			return nil
		}
		children := parseNode(value)
		for _, name := range children.keys {
			children.set(name, r.rewrite(children.get(name), depth).encode())
		}
		return children.encode()
	case "anyOf", "oneOf", "allOf":
		list := parseList(value)
		for i, child := range list {
			list[i] = r.rewrite(child, depth).encode()
		}
		return encodeList(list)
	case "items", "additionalProperties":
		if key == "items" && value[0] == '[' {
			value = marshal(object{"anyOf": value})
		} else if key != "items" && (value[0] == 't' || value[0] == 'f') {
			return value
		}
		return r.rewrite(value, depth).encode()
	case "type":
		names := parseList(value)
		if names == nil {
			return typeName(value)
		}
		for i, name := range names {
			names[i] = typeName(name)
		}
		return distinctNames(names)
	case "required":
		return distinctNames(parseList(value))
	case "enum":
		return encodeList(slices.DeleteFunc(parseList(value), func(v json.RawMessage) bool { return r.portable && string(v) == "null" }))
	case "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "exclusiveMinimum", "exclusiveMaximum":
		_, err := strconv.ParseFloat(string(value), 64)
		return keptIf(err == nil && (!r.portable || !strings.HasPrefix(key, "exclusive")))
	case "description", "title", "pattern", "format", "$ref":
		r.refers = r.refers || key == "$ref"
		return keptIf(value[0] == '"')
	}
	return keptIf(key == "default" || key == "const" || !r.portable && string(value) != "null")
}

// simplify replaces the keywords that some provider refuses. It leaves out null: a model leaves out an
// argument that it has no value for.
func (r *schemaRewriter) simplify(out *node, depth int) {
	if value := out.remove("const"); value != nil {
		if out.set("enum", marshal([]json.RawMessage{value})); value[0] == '"' {
			out.set("type", marshal("string"))
		}
	}
	choices := slices.Concat(parseList(out.remove("anyOf")), parseList(out.remove("oneOf")))
	if types := parseList(out.get("type")); types != nil {
		out.remove("type")
		if types = slices.DeleteFunc(types, func(t json.RawMessage) bool { return string(t) == `"null"` }); len(types) == 1 {
			out.set("type", types[0])
		} else if choices == nil {
			for _, kind := range types {
				choices = append(choices, r.rewrite(kind, depth).encode())
			}
		}
	}
	if choices = slices.DeleteFunc(choices, func(choice json.RawMessage) bool { return parseNode(choice).text("type") == "null" }); len(choices) == 1 {
		mergeSchema(out, parseNode(choices[0]))
	} else if len(choices) > 1 {
		out.set("anyOf", marshal(choices))
	}
	parts := parseList(out.remove("allOf"))
	for _, part := range parts[:min(len(parts), maxMergedParts)] {
		mergeSchema(out, parseNode(part))
	}
	ref := coerce.Text(out.remove("$ref"))
	target := r.lookUp(ref)
	if r.budget -= len(target); target != nil && r.budget >= 0 && !slices.Contains(r.open, ref) {
		r.open = append(r.open, ref)
		mergeSchema(out, r.rewrite(target, depth+1))
		r.open = r.open[:len(r.open)-1]
	}
}

// lookUp follows a JSON pointer into the schema. Any other reference leads nowhere.
func (r *schemaRewriter) lookUp(ref string) json.RawMessage {
	cut := strings.LastIndexByte(ref, '/')
	if ref == "#" {
		return r.root
	} else if cut < 0 || strings.Count(ref, "/") > maxSchemaDepth {
		return nil
	}
	parent, known := r.parsed[ref[:cut]]
	if !known {
		written := r.lookUp(ref[:cut])
		parent = parseNode(written)
		for i, item := range parseList(written) {
			parent.set(strconv.Itoa(i), item)
		}
		r.parsed[ref[:cut]] = parent
	}
	return parent.get(strings.ReplaceAll(strings.ReplaceAll(ref[cut+1:], "~1", "/"), "~0", "~"))
}

// distinctNames returns the strings of a list, each once, or nil if there are none.
func distinctNames(list []json.RawMessage) json.RawMessage {
	seen := map[string]bool{}
	return encodeList(slices.DeleteFunc(list, func(item json.RawMessage) bool {
		name := coerce.Text(item)
		drop := name == "" || item[0] != '"' || seen[name]
		seen[name] = seen[name] || !drop
		return drop
	}))
}

// typeName returns JSON Schema's name for a type that may be spelt as in a programming language, or nil.
func typeName(written json.RawMessage) json.RawMessage {
	name := strings.ToLower(coerce.Text(written))
	for _, spellings := range [][]string{
		{"string", "str", "text"}, {"number", "float", "double"}, {"integer", "int", "long"},
		{"boolean", "bool"}, {"array", "list"}, {"object", "dict", "map"}, {"null"},
	} {
		if slices.Contains(spellings, name) {
			return marshal(spellings[0])
		}
	}
	return nil
}

// mergeSchema adds to a schema what another one demands.
func mergeSchema(into *node, from node) {
	for _, key := range from.keys {
		switch {
		case into.get(key) == nil:
			into.set(key, from.get(key))
		case key == "properties":
			properties, more := parseNode(into.get(key)), parseNode(from.get(key))
			for _, name := range more.keys {
				if properties.get(name) == nil {
					properties.set(name, more.get(name))
				}
			}
			into.set(key, properties.encode())
		case key == "required":
			into.set(key, distinctNames(slices.Concat(parseList(into.get(key)), parseList(from.get(key)))))
		}
	}
}

// widenProperties lets the root take the properties of its alternatives, none of them required.
func widenProperties(root *node, choices []json.RawMessage) {
	var properties node
	variants := map[string][]json.RawMessage{}
	seen := map[[2]string]bool{}
	for _, schema := range append([]json.RawMessage{root.encode()}, choices...) {
		more := parseNode(parseNode(schema).get("properties"))
		for _, name := range more.keys {
			if variant := more.get(name); !seen[[2]string{name, string(variant)}] {
				seen[[2]string{name, string(variant)}] = true
				variants[name] = append(variants[name], variant)
				properties.set(name, variant)
			}
		}
	}
	for name, list := range variants {
		if len(list) > 1 {
			properties.set(name, marshal(object{"anyOf": list}))
		}
	}
	root.set("properties", properties.encode())
}
