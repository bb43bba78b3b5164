package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/text/spelling"
)

// nameList is a list of names, written as an array or as one comma-separated string.
type nameList []string

func (l *nameList) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*l = splitNames(joined)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(l))
}

func splitNames(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == ',' || r == ' ' })
}

// toggle is a setting that is on or off, written as a JSON boolean or as its variable would be.
type toggle string

func (t *toggle) UnmarshalJSON(data []byte) error {
	if text, err := strconv.Unquote(string(data)); err == nil {
		*t = toggle(text)
	} else if string(data) != "null" {
		*t = toggle(data)
	}
	return nil
}

func parseToggle(env Lookup, variable string, saved toggle) (bool, error) {
	switch value := cmp.Or(env.get(variable), string(saved)); strings.ToLower(strings.TrimSpace(value)) {
	case "on", "true", "yes", "1":
		return true, nil
	case "", "off", "false", "no", "0":
		return false, nil
	default:
		return false, fmt.Errorf("%s cannot be %.40q; give on or off, there or in config.json", variable, value)
	}
}

// parseCount reads a number from 1 to most. With an error it returns zero.
func parseCount(variable, text string, usual, most int) (int, error) {
	if text == "" {
		return usual, nil
	}
	count, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil || count < 1 || count > most {
		return 0, fmt.Errorf("%s cannot be %q; give a number from 1 to %d, there or in config.json", variable, text, most)
	}
	return count, nil
}

// oneOf returns the choice that value names; the first choice is the default.
func oneOf[T ~string](variable, value string, choices ...T) (T, error) {
	value = strings.ToLower(strings.TrimSpace(value))
	if value == "" || slices.Contains(choices, T(value)) {
		return cmp.Or(T(value), choices[0]), nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return choices[0], fmt.Errorf("%s cannot be %q. %s", variable, value, spelling.Hint(value, names))
}
