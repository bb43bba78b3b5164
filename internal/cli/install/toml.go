package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlDocument edits TOML as text, so that all but the edited lines stay as they were. The keys
// that it writes need no quotes.
type tomlDocument struct {
	text       string
	values     map[string]any
	statements []statement
}

// statement is a table's header, or a key with its value.
type statement struct {
	// path is the full key, of which the first tableDepth parts come from a header.
	path       []string
	tableDepth int
	// from and to span its whole lines, and valueFrom and valueTo its value.
	from, to, valueFrom, valueTo int
}

func (s statement) isHeader() bool { return s.tableDepth == len(s.path) }

func parseTOML(text string) (*tomlDocument, error) {
	d := &tomlDocument{}
	return d, d.replace(text)
}

func (d *tomlDocument) replace(text string) error {
	values := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := placed.Position()
			cause = fmt.Sprintf("line %d, column %d: %s", line, column, cause)
		}
		return fmt.Errorf("not valid TOML: %s; mend that line", cause)
	}
	d.text, d.values, d.statements = text, values, nil
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		var keys []string
		var end int
		for key := node.Key(); key.Next(); {
			keys, end = append(keys, string(key.Node().Data)), int(key.Node().Raw.Offset+key.Node().Raw.Length)
		}
		found := statement{from: strings.LastIndexByte(text[:end], '\n') + 1, to: len(text)}
		if node.Kind == unstable.KeyValue {
			found.valueFrom = len(text) - len(strings.TrimLeft(text[end:], " \t="))
			end = int(node.Raw.Offset + node.Raw.Length)
		} else {
			table, keys = keys, nil
		}
		found.path, found.tableDepth, found.valueTo = slices.Concat(table, keys), len(table), end
		if length := strings.IndexByte(text[end:], '\n'); length >= 0 {
			found.to = end + length + 1
		}
		d.statements = append(d.statements, found)
	}
	return parser.Error()
}

func (d *tomlDocument) String() string { return d.text }

func (d *tomlDocument) Get(path ...string) (json.RawMessage, bool) {
	value := valueAt(d.values, path)
	written, _ := json.Marshal(value) // Only inf and nan fail, and then the caller finds no entry in it.
	return written, value != nil
}

func valueAt(value any, path []string) any {
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// with returns a value with another at a path inside it. A nil one is removed.
func with(outer any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	table := map[string]any{}
	if old, isTable := outer.(map[string]any); isTable {
		maps.Copy(table, old)
	}
	if table[path[0]] = with(table[path[0]], path[1:], value); table[path[0]] == nil {
		delete(table, path[0])
	}
	return table
}

func (d *tomlDocument) Set(value any, path ...string) error {
	for depth := 1; depth < len(path); depth++ {
		outer := valueAt(d.values, path[:depth])
		if _, isTable := outer.(map[string]any); outer != nil && !isTable {
			return fmt.Errorf("%q must be a table; mend it, or remove it", strings.Join(path[:depth], "."))
		}
	}
	parent := path[:len(path)-1]
	for _, s := range d.statements {
		if !s.isHeader() && hasPrefix(path, s.path) {
			return d.rewrite(s, with(valueAt(d.values, s.path), path[len(s.path):], value))
		}
	}
	if len(parent) <= 1 {
		return d.addTable(path, value)
	}
	for _, s := range slices.Backward(d.statements) {
		if hasPrefix(s.path, parent) && s.tableDepth <= len(parent) {
			written, err := assignments(map[string]any{"key": value})
			if err != nil {
				return err
			}
			return d.insert(s.to, strings.Join(path[s.tableDepth:], ".")+strings.TrimPrefix(written, "key"))
		}
	}
	return d.Set(with(nil, path[len(parent):], value), parent...)
}

func (d *tomlDocument) rewrite(s statement, value any) error {
	written, err := assignments(map[string]any{"key": value})
	if err != nil {
		return err
	}
	return d.replace(d.text[:s.valueFrom] + strings.TrimSpace(strings.TrimPrefix(written, "key =")) + d.text[s.valueTo:])
}

func (d *tomlDocument) addTable(path []string, value any) error {
	written, err := assignments(value)
	if err != nil {
		return err
	}
	written = "[" + strings.Join(path, ".") + "]\n" + written
	if d.text != "" {
		written = "\n" + written
	}
	return d.insert(len(d.text), written)
}

// insert adds whole lines, with the file's own line ends.
func (d *tomlDocument) insert(at int, lines string) error {
	if at > 0 && d.text[at-1] != '\n' {
		lines = "\n" + lines
	}
	if first, _, _ := strings.Cut(d.text, "\n"); strings.HasSuffix(first, "\r") {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return d.replace(d.text[:at] + lines + d.text[at:])
}

// Delete removes a table with all that is in it. Comments on lines of their own stay.
func (d *tomlDocument) Delete(path ...string) (bool, error) {
	if valueAt(d.values, path) == nil {
		return false, nil
	}
	text := d.text
	for _, s := range slices.Backward(d.statements) {
		if hasPrefix(s.path, path) {
			before := text[:s.from]
			if s.isHeader() && (strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n")) {
				before = strings.TrimSuffix(before[:len(before)-1], "\r")
			}
			text = before + text[s.to:]
		} else if !s.isHeader() && hasPrefix(path, s.path) {
			return true, d.rewrite(s, with(valueAt(d.values, s.path), path[len(s.path):], nil))
		}
	}
	return true, d.replace(text)
}

// assignments writes one line for each of a table's keys.
func assignments(table any) (string, error) {
	var written strings.Builder
	err := toml.NewEncoder(&written).SetTablesInline(true).Encode(table)
	return written.String(), err
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
