package modellog

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// maxTextBytes is the most of one text that is logged.
const maxTextBytes = 256 << 10

// Redactor takes out of a text what must not be logged.
type Redactor func(string) string

// Scrub redacts what the log at path holds already, for a secret that has only now become known.
// A file that cannot be rewritten is removed.
func Scrub(path string, redact Redactor) error {
	return errors.Join(scrub(earlier(path), redact), scrub(path, redact))
}

func scrub(path string, redact Redactor) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var clean []byte
	for line := range bytes.Lines(text) {
		clean = append(clean, redactValues(line, redact)...)
	}
	if err == nil {
		err = os.WriteFile(path, clean, 0o600)
	}
	if err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// redactValues redacts and bounds the string values of a line of compact JSON, and keeps the rest as it is.
// A string that a crash cut short is dropped.
func redactValues(line []byte, redact Redactor) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for {
		start := bytes.IndexByte(line, '"')
		if start < 0 {
			return append(out.Bytes(), line...)
		}
		out.Write(line[:start])
		end := start + 1
		for ; end < len(line) && line[end] != '"'; end++ {
			if line[end] == '\\' {
				end++
			}
		}
		var text string
		if end >= len(line) || json.Unmarshal(line[start:end+1], &text) != nil {
			return append(out.Bytes(), '\n')
		}
		if line = line[end+1:]; !bytes.HasPrefix(line, []byte(":")) {
			text = bound(redact(text))
		}
		_ = encoder.Encode(text) // A string always encodes.
		out.Truncate(out.Len() - len("\n"))
	}
}

func bound(text string) string {
	if len(text) <= maxTextBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxTextBytes-len("…")], "") + "…"
}
