package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/text/spelling"
)

// maxEncodings is how many times over a model may have wrapped a value in a JSON string.
const maxEncodings = 3

// Arguments checks a call's top-level arguments against the schema and returns them in the schema's
// types. It accepts the slips that models make, such as a number in a string or a list encoded twice.
func (t Tool) Arguments(raw json.RawMessage) (json.RawMessage, error) {
	if t.Passed != nil {
		if len(raw) == 0 || string(raw) == "null" {
			raw = json.RawMessage("{}")
		}
		return raw, nil
	}
	given := map[string]json.RawMessage{}
	if raw = Unwrap(raw); len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, fmt.Errorf("%s takes a JSON object of arguments, but got %s; send them again as an object", t.Name, excerpt(raw))
	}
	clean := map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := given[name]
		schema, known := t.Input.Properties[name]
		// Models fill the arguments that they do not need with null or "".
		if string(value) == "null" || string(value) == `""` && !slices.Contains(t.Input.Required, name) {
			continue
		}
		if !known {
			return nil, fmt.Errorf("%s has no argument %.60q. %s", t.Name, name, spelling.Hint(name, slices.Sorted(maps.Keys(t.Input.Properties))))
		}
		converted, ok := schema.convert(value)
		if !ok {
			return nil, fmt.Errorf("%s: %q must be %s, but got %s; correct it and call again", t.Name, name, schema.expectation(), excerpt(value))
		}
		clean[name] = converted
	}
	for _, name := range t.Input.Required {
		if clean[name] == nil {
			return nil, fmt.Errorf("%s needs the argument %q (%s); add it and call again", t.Name, name, t.Input.Properties[name].expectation())
		}
	}
	return json.Marshal(clean)
}

func (s Schema) convert(value json.RawMessage) (json.RawMessage, bool) {
	if s.Type == "string" {
		return s.convertString(value)
	}
	value = Unwrap(value)
	switch s.Type {
	case "boolean":
		truth, err := strconv.ParseBool(strings.ToLower(plain(value)))
		return strconv.AppendBool(nil, truth), err == nil
	case "integer", "number":
		n, err := strconv.ParseFloat(plain(value), 64)
		ok := err == nil && math.Abs(n) < 1<<53 && (s.Type == "number" || n == math.Trunc(n))
		return strconv.AppendFloat(nil, n, 'f', -1, 64), ok
	case "array":
		return s.convertList(value)
	default:
		return value, bytes.HasPrefix(value, []byte("{"))
	}
}

func (s Schema) convertString(value json.RawMessage) (json.RawMessage, bool) {
	if s.Enum != nil {
		word := strings.ToLower(plain(value))
		return quote(word), slices.Contains(s.Enum, word)
	}
	switch value[0] {
	case '"':
		return value, true
	case '{', '[':
		return quote(string(value)), s.holdsJSON
	default:
		return quote(string(value)), true
	}
}

func (s Schema) convertList(value json.RawMessage) (json.RawMessage, bool) {
	switch {
	case bytes.HasPrefix(value, []byte("[")):
		return value, s.Items.Type != "string" || json.Unmarshal(value, new([]string)) == nil
	case bytes.HasPrefix(value, []byte("{")) && s.Items.Type == "object":
		return slices.Concat([]byte("["), value, []byte("]")), true
	case bytes.HasPrefix(value, []byte(`"`)) && s.Items.Type == "string":
		items, err := json.Marshal(strings.FieldsFunc(plain(value), func(r rune) bool { return r == ',' || r == ' ' }))
		return items, err == nil
	}
	return nil, false
}

func (s Schema) expectation() string {
	if s.Enum != nil {
		return "one of " + strings.Join(s.Enum, ", ")
	}
	switch s.Type {
	case "boolean":
		return "true or false"
	case "integer":
		return "a whole number"
	case "array":
		return "a list of " + s.Items.Type + "s"
	case "object":
		return "a JSON object"
	}
	return "a " + s.Type
}

// Unwrap returns the JSON inside a JSON string, or else the value itself.
func Unwrap(value json.RawMessage) json.RawMessage {
	value = bytes.TrimSpace(value)
	for range maxEncodings {
		var inner string
		if !bytes.HasPrefix(value, []byte(`"`)) || json.Unmarshal(value, &inner) != nil {
			break
		}
		if inner = strings.TrimSpace(inner); inner != "" && !json.Valid([]byte(inner)) {
			break
		}
		value = json.RawMessage(inner)
	}
	return value
}

// plain returns a string's trimmed content, or any other value as written.
func plain(value json.RawMessage) string {
	var content string
	if json.Unmarshal(value, &content) != nil {
		return string(value)
	}
	return strings.TrimSpace(content)
}

func quote(content string) json.RawMessage {
	quoted, _ := json.Marshal(content) // A string always encodes.
	return quoted
}

func excerpt(value json.RawMessage) string {
	const most = 80
	if len(value) > most {
		return strings.ToValidUTF8(string(value[:most]), "") + "…"
	}
	return string(value)
}
