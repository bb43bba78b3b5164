package jsonc

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// format writes a value in the document's manner, for a line that has the given indentation.
func (d *Document) format(value any, indent string) (string, error) {
	var written strings.Builder
	encoder := json.NewEncoder(&written)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, d.indentUnit())
	err := encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSuffix(written.String(), "\n"), "\n", lineEnd(d.text)), err
}

// indentUnit is the indentation of the outermost members or comments, or two spaces if they show none.
func (d *Document) indentUnit() string {
	for _, member := range members(d.root) {
		if at := member.Name.StartOffset; d.startsLine(at) && d.indentAt(at) != "" {
			return d.indentAt(at)
		}
	}
	if object, ok := d.root.Value.(*hujson.Object); ok {
		for _, line := range strings.Split(string(object.AfterExtra), "\n")[1:] {
			if indent, _, isComment := strings.Cut(line, "//"); isComment && indent != "" && strings.TrimSpace(indent) == "" {
				return indent
			}
		}
	}
	return "  "
}

func (d *Document) lineBefore(offset int) string {
	return d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
}

func (d *Document) indentAt(offset int) string {
	line := d.lineBefore(offset)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *Document) startsLine(offset int) bool { return d.lineBefore(offset) == d.indentAt(offset) }

func lineEnd(text string) string {
	if first, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}
