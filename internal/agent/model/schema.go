package model

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// References can multiply without end. Past these limits, a part of a schema takes any value.
const (
	maxSchemaDepth  = 24
	maxMergedParts  = 32
	maxInlinedBytes = 256 << 10
)

// PortableSchema rewrites a tool's schema into what every provider takes: an object at the root, with
// no references, constants or lists of types. The result may allow more than the original, since the
// tool still checks its own arguments.
func PortableSchema(schema json.RawMessage) json.RawMessage {
	r := schemaRewriter{root: schema, budget: maxInlinedBytes, open: []string{"#"}}
	root := r.rewrite(schema, 0)
	if choices := parseList(root.get("anyOf")); choices != nil {
		root.remove("anyOf")
		widenProperties(&root, choices)
	}
	root.remove("enum")
	root.set("type", marshal("object"))
	if root.get("properties") == nil {
		root.set("properties", json.RawMessage("{}"))
	}
	return root.encode()
}

type schemaRewriter struct {
	root   json.RawMessage
	budget int
	// open holds the references being inlined, which must not be entered again.
	open    []string
	targets map[string]json.RawMessage
}

func (r *schemaRewriter) rewrite(schema json.RawMessage, depth int) (out node) {
	if depth > maxSchemaDepth {
		return out
	}
	in := parseNode(schema)
	for _, key := range in.keys {
		switch value := in.get(key); key {
		case "properties":
			var properties node
			children := parseNode(value)
			for _, name := range children.keys {
				properties.set(name, r.rewrite(children.get(name), depth+1).encode())
			}
			out.set(key, properties.encode())
		case "items":
			out.set(key, r.rewrite(value, depth+1).encode())
		case "additionalProperties":
			if value[0] == '{' {
				value = r.rewrite(value, depth+1).encode()
			}
			out.set(key, value)
		case "const":
			out.set("enum", marshal([]json.RawMessage{value}))
			if value[0] == '"' {
				out.set("type", marshal("string"))
			}
		case "required", "enum":
			if list := slices.DeleteFunc(parseList(value), func(v json.RawMessage) bool { return string(v) == "null" }); len(list) > 0 {
				out.set(key, marshal(list))
			}
		case "type", "description", "title", "default", "format", "pattern", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems":
			out.set(key, value)
		}
	}
	choices := slices.Concat(parseList(in.get("anyOf")), parseList(in.get("oneOf")))
	if types := parseList(in.get("type")); types != nil {
		out.remove("type")
		if types = slices.DeleteFunc(types, func(t json.RawMessage) bool { return string(t) == `"null"` }); len(types) == 1 {
			out.set("type", types[0])
		} else if choices == nil {
			for _, kind := range types {
				choices = append(choices, marshal(object{"type": kind}))
			}
		}
	}
	r.addChoices(&out, choices, depth)
	parts := parseList(in.get("allOf"))
	for _, part := range parts[:min(len(parts), maxMergedParts)] {
		mergeSchema(&out, r.rewrite(part, depth+1))
	}
	if ref := in.text("$ref"); ref != "" {
		mergeSchema(&out, r.inline(ref, depth))
	}
	if out.text("type") == "array" && out.get("items") == nil {
		out.set("items", json.RawMessage("{}"))
	}
	return out
}

// addChoices leaves out null: a model leaves out an argument that it has no value for.
func (r *schemaRewriter) addChoices(out *node, choices []json.RawMessage, depth int) {
	var kept []json.RawMessage
	for _, choice := range choices {
		if n := r.rewrite(choice, depth+1); n.text("type") != "null" {
			kept = append(kept, n.encode())
		}
	}
	if len(kept) == 1 {
		mergeSchema(out, parseNode(kept[0]))
	} else if len(kept) > 1 {
		out.set("anyOf", marshal(kept))
	}
}

func (r *schemaRewriter) inline(ref string, depth int) (out node) {
	target := r.lookUp(ref)
	if r.budget -= len(target); r.budget < 0 || slices.Contains(r.open, ref) {
		return out
	}
	r.open = append(r.open, ref)
	out = r.rewrite(target, depth+1)
	r.open = r.open[:len(r.open)-1]
	return out
}

// lookUp follows a JSON pointer into the schema. Any other reference leads nowhere.
func (r *schemaRewriter) lookUp(ref string) json.RawMessage {
	cut := strings.LastIndexByte(ref, '/')
	if ref == "#" {
		return r.root
	}
	if _, known := r.targets[ref]; !known && cut > 0 && strings.Count(ref, "/") <= maxSchemaDepth {
		// All the children of the parent are noted at once, so that each part is parsed once.
		parentRef := ref[:cut]
		if _, read := r.targets[parentRef+"/"]; !read {
			parent := r.lookUp(parentRef)
			if r.targets == nil {
				r.targets = map[string]json.RawMessage{}
			}
			r.targets[parentRef+"/"] = nil
			escape := strings.NewReplacer("~", "~0", "/", "~1")
			for key, value := range parseNode(parent).values {
				r.targets[parentRef+"/"+escape.Replace(key)] = value
			}
			for i, value := range parseList(parent) {
				r.targets[parentRef+"/"+strconv.Itoa(i)] = value
			}
		}
	}
	return r.targets[ref]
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
			var names node
			for _, name := range slices.Concat(parseList(into.get(key)), parseList(from.get(key))) {
				names.set(argumentText(name), name)
			}
			into.set(key, marshal(names.keys))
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
