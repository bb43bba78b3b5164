package coerce

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Repair mends an object's slips of syntax whose meaning is certain, and returns the rest as a JSON string.
// It never closes what is open: half of a list of steps, or half of a text, must not be acted on.
func Repair(written string) json.RawMessage {
	text := strings.TrimSpace(written)
	for range maxEncodings {
		text = strings.TrimSpace(Text(json.RawMessage(text)))
	}
	if text == "" || text == "null" {
		return json.RawMessage("{}")
	}
	text = strings.TrimSpace(strings.TrimPrefix(strings.Trim(text, "`"), "json"))
	if strings.HasPrefix(text, "{}{") { // A server put its placeholder before the stream.
		text = text[2:]
	}
	if value, length := LeadingObject(text); value != nil && strings.Trim(text[length:], "} \t\r\n") == "" {
		return value
	}
	return quote(written)
}

// LeadingObject reads the JSON object that a text begins with, forgiving trailing commas and raw line
// breaks in strings. It returns nil if there is none, and in any case how far it read.
func LeadingObject(text string) (json.RawMessage, int) {
	if !strings.HasPrefix(text, "{") {
		return nil, 0
	}
	var out []byte
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\' && i+1 < len(text):
			i++
			out = append(out, c, text[i])
		case quoted && c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		case c == '"' || quoted:
			quoted = quoted != (c == '"')
			out = append(out, c)
		case c == '{' || c == '[':
			depth++
			out = append(out, c)
		case c == '}' || c == ']':
			out = append(bytes.TrimSuffix(bytes.TrimRight(out, " \t\r\n"), []byte(",")), c)
			if depth--; depth > 0 {
				continue
			}
			var compact bytes.Buffer
			if json.Compact(&compact, out) != nil {
				return nil, i + 1
			}
			return compact.Bytes(), i + 1
		default:
			out = append(out, c)
		}
	}
	return nil, len(text)
}
