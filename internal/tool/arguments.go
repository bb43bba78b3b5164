package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/text/coerce"
	"github.com/tabhand/tabhand/internal/text/spelling"
)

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
	if raw = coerce.Unwrap(raw); len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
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
	converted, ok := coerce.To(s.Type, value)
	switch {
	case s.Enum != nil:
		word := strings.ToLower(strings.TrimSpace(coerce.Text(value)))
		converted, _ = json.Marshal(word) // A string always encodes.
		return converted, slices.Contains(s.Enum, word)
	case s.Type != "array":
		return converted, ok || s.holdsJSON
	case ok:
		return converted, s.Items.Type != "string" || json.Unmarshal(converted, new([]string)) == nil
	case s.Items.Type == "string":
		items, _ := json.Marshal(strings.FieldsFunc(strings.TrimSpace(coerce.Text(converted)), func(r rune) bool { return r == ',' || r == ' ' }))
		return items, bytes.HasPrefix(converted, []byte(`"`))
	}
	return slices.Concat([]byte("["), converted, []byte("]")), s.Items.Type == "object" && bytes.HasPrefix(converted, []byte("{"))
}

func (s Schema) expectation() string {
	switch {
	case s.Enum != nil:
		return "one of " + strings.Join(s.Enum, ", ")
	case s.Type == "array":
		return "a list of " + s.Items.Type + "s"
	}
	return coerce.Wanted(s.Type)
}

func excerpt(value json.RawMessage) string {
	const most = 80
	if len(value) > most {
		return strings.ToValidUTF8(string(value[:most]), "") + "…"
	}
	return string(value)
}
