package browser

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/coerce"
	"github.com/tabhand/tabhand/internal/text/spelling"
)

const (
	maxSteps    = 1000
	stepExample = `{"do":"click","target":"e12"}`
)

// ParseSteps reads a list of steps and checks every one, so that a slip in the last costs no input.
// It accepts the slips of models whose meaning is plain.
func ParseSteps(raw json.RawMessage) ([]protocol.Step, error) {
	raw = coerce.Unwrap(raw)
	list := []json.RawMessage{raw}
	if !bytes.HasPrefix(raw, []byte("{")) && json.Unmarshal(raw, &list) != nil || len(list) == 0 {
		return nil, fmt.Errorf("steps must be a list of at least one step, such as [%s]", stepExample)
	}
	if len(list) > maxSteps {
		return nil, fmt.Errorf("there are %d steps; send at most %d in one call", len(list), maxSteps)
	}
	steps := make([]protocol.Step, len(list))
	for index, one := range list {
		var err error
		if steps[index], err = parseStep(one); err != nil {
			return nil, fmt.Errorf("step %d: %w", index+1, err)
		}
	}
	return steps, nil
}

// fields are a step's, as written.
type fields map[string]any

func parseStep(raw json.RawMessage) (protocol.Step, error) {
	var step protocol.Step
	var given fields
	decoder := json.NewDecoder(bytes.NewReader(coerce.Unwrap(raw)))
	decoder.UseNumber()
	if decoder.Decode(&given) != nil {
		return step, errors.New("it must be an object such as " + stepExample)
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	verb, err := given.takeVerb()
	if err != nil {
		return step, err
	}
	step.Do = verb
	given.mendSlips(verb)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := given[name]
		switch takes := verb.FieldNames(); {
		case slices.Contains(takes, name):
			if want := assign(step.Slot(name), value); want != "" {
				return step, fmt.Errorf("%q must be %s, not %.60q", name, want, fmt.Sprint(value))
			}
		case step.Slot(name) != nil && isBlank(value):
			// Some models fill in every field of the schema.
		case len(takes) == 0:
			return step, fmt.Errorf("%s takes no fields, but has %.40q", verb, name)
		default:
			return step, fmt.Errorf("%s has no field %.40q. %s", verb, name, strings.TrimSuffix(spelling.Hint(name, takes), "."))
		}
	}
	err = checkStep(&step)
	return step, err
}

func isBlank(value any) bool {
	return slices.Contains([]string{"", "0", "false", "[]"}, fmt.Sprint(value))
}

// assign stores a value in a step's field. If it cannot, it says what the field wants.
func assign(slot, value any) (want string) {
	raw, _ := json.Marshal(value) // It came from JSON.
	kind := "string"
	switch slot.(type) {
	case *bool, **bool:
		kind = "boolean"
	case *float64, **float64:
		kind = "number"
	case *int:
		kind = "integer"
	case *[]string:
		list, isList := coerce.To("array", raw)
		if !isList {
			list = fmt.Appendf(nil, "[%s]", raw)
		}
		if json.Unmarshal(list, slot) != nil {
			return "a list of paths"
		}
		return ""
	}
	// A blank is zero or false, except where false is a choice of its own.
	if _, isChoice := slot.(**bool); value == "" && kind != "string" && !isChoice {
		raw = []byte("0")
	}
	if converted, ok := coerce.To(kind, raw); !ok || json.Unmarshal(converted, slot) != nil {
		return coerce.Wanted(kind)
	}
	return ""
}
