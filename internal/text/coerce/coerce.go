// Package coerce reads JSON as models write it: a number in a string, a list encoded twice, a trailing
// comma. It accepts a slip only where the meaning is certain.
package coerce

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// maxEncodings is how many times over a model may have wrapped a value in a JSON string.
const maxEncodings = 3

// To converts a value to one of JSON Schema's types, and reports whether it could.
func To(kind string, value json.RawMessage) (json.RawMessage, bool) {
	if kind == "string" {
		return quote(Text(value)), !bytes.HasPrefix(value, []byte("{")) && !bytes.HasPrefix(value, []byte("["))
	}
	value = Unwrap(value)
	switch kind {
	case "boolean":
		truth, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(Text(value))))
		return strconv.AppendBool(nil, truth), err == nil
	case "integer", "number":
		n, err := strconv.ParseFloat(strings.TrimSpace(Text(value)), 64)
		ok := err == nil && math.Abs(n) < 1<<53 && (kind == "number" || n == math.Trunc(n))
		return strconv.AppendFloat(nil, n, 'f', -1, 64), ok
	case "array":
		return value, bytes.HasPrefix(value, []byte("["))
	}
	return value, bytes.HasPrefix(value, []byte("{"))
}

// Wanted says in words what To takes for a type.
func Wanted(kind string) string {
	switch kind {
	case "boolean":
		return "true or false"
	case "integer":
		return "a whole number"
	case "object":
		return "a JSON object"
	}
	return "a " + kind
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

// Text returns a JSON string's content, nothing for null, and any other value as written.
func Text(value json.RawMessage) (content string) {
	if json.Unmarshal(value, &content) != nil {
		return string(value)
	}
	return content
}

func quote(content string) json.RawMessage {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(content) // A string always encodes.
	return bytes.TrimSpace(quoted.Bytes())
}
