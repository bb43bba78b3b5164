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

// setting is a value as it was given, with the name under which an error can point to it.
type setting struct{ name, value string }

// sources are the two places where a setting may be given.
type sources struct {
	env  Lookup
	file string
}

// pick returns the first of the variables that is set, or else the value saved under a key of the file.
func (s sources) pick(key, saved string, variables ...string) setting {
	for _, variable := range variables {
		if value := s.env.get(variable); value != "" {
			return setting{variable, value}
		}
	}
	return setting{fmt.Sprintf("%s: %q", s.file, key), strings.TrimSpace(saved)}
}

func parseToggle(given setting) (bool, error) {
	switch strings.ToLower(given.value) {
	case "on", "true", "yes", "1":
		return true, nil
	case "", "off", "false", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s cannot be %.40q; give on or off", given.name, given.value)
}

// parseCount reads a number from 1 to most. With an error it returns zero.
func parseCount(given setting, usual, most int) (int, error) {
	if given.value == "" {
		return usual, nil
	}
	count, err := strconv.Atoi(strings.TrimSuffix(given.value, ".0"))
	if err != nil || count < 1 || count > most {
		return 0, fmt.Errorf("%s cannot be %q; give a number from 1 to %d", given.name, given.value, most)
	}
	return count, nil
}

// oneOf returns the choice that a setting names; the first choice is the default.
func oneOf[T ~string](given setting, choices ...T) (T, error) {
	value := strings.ToLower(strings.TrimSpace(given.value))
	if value == "" || slices.Contains(choices, T(value)) {
		return cmp.Or(T(value), choices[0]), nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return choices[0], fmt.Errorf("%s cannot be %q. %s", given.name, value, spelling.Hint(value, names))
}
