// Package jsonc reads and edits JSON files that people also edit. It changes one member, and leaves
// comments, order, indentation, line ends and encoding as they were.
package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/scanner"

	"github.com/tailscale/hujson"
)

// Document is a JSON object that may hold comments and trailing commas. A path names a member by the keys that lead to it.
type Document struct {
	text string
	root *hujson.Value
}

// Parse reads a document. A text that is empty, or only comments, is an empty object.
func Parse(text string) (*Document, error) {
	d := &Document{}
	if err := checkDepth(text); err != nil {
		return d, err
	}
	err := d.replace(text)
	if err != nil && len(text) < maxBytes {
		end := lineEnd(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += end
		}
		if d.replace(text+"{}"+end) == nil {
			return d, nil
		}
	}
	return d, err
}

// maxDepth keeps the parser, which recurses without a bound, from overflowing the stack.
const maxDepth = 1000

// checkDepth counts the brackets outside strings and comments. All else is the parser's to judge.
func checkDepth(text string) error {
	tokens := new(scanner.Scanner).Init(strings.NewReader(text))
	tokens.Mode, tokens.Error = scanner.ScanStrings|scanner.ScanComments, func(*scanner.Scanner, string) {}
	for depth := 0; depth <= maxDepth; {
		switch tokens.Scan() {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case scanner.EOF:
			return nil
		}
	}
	return fmt.Errorf("line %d is nested more than %d deep, which no config is; check the file", tokens.Line, maxDepth)
}

func (d *Document) replace(text string) error {
	// The added line end closes a comment on the last line.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return fmt.Errorf("not valid JSON: %s; mend that line", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return errors.New("its content must stand inside { and }")
	}
	d.text, d.root = text, &root
	return nil
}

func (d *Document) String() string { return d.text }

// Keys returns the keys of the object at a path, in the file's order.
func (d *Document) Keys(path ...string) (keys []string) {
	if value, rest := d.walk(path); len(rest) == 0 {
		for _, member := range members(value) {
			keys = append(keys, keyOf(member))
		}
	}
	return keys
}

// Get returns the value at a path as plain JSON.
func (d *Document) Get(path ...string) (json.RawMessage, bool) {
	value, rest := d.walk(path)
	if len(rest) > 0 {
		return nil, false
	}
	plain := value.Clone()
	plain.Minimize()
	return plain.Pack(), true
}

// Set gives the member at a path a value, and makes the objects that lead to it. A new member comes last.
func (d *Document) Set(value any, path ...string) error {
	found, rest := d.walk(path)
	isObject := found.Value.Kind() == '{'
	if len(rest) > 0 && !isObject && found.Value.Kind() != 'n' {
		return fmt.Errorf("%q must be a JSON object; mend it, or remove it", strings.Join(path[:len(path)-len(rest)], "."))
	}
	key, adds := "", len(rest) > 0 && isObject
	if adds {
		key, rest = rest[0], rest[1:]
	}
	for _, inner := range slices.Backward(rest) {
		value = map[string]any{inner: value}
	}
	if adds {
		return d.add(found, key, value)
	}
	written, err := d.format(value, d.indentAt(found.StartOffset))
	if err != nil {
		return err
	}
	return d.replace(d.text[:found.StartOffset] + written + d.text[found.EndOffset:])
}

// add puts a member after the others, and after a comment that ends the last one's line.
func (d *Document) add(object *hujson.Value, key string, value any) error {
	others, closing := members(object), object.EndOffset-1
	outer, end := d.indentAt(object.StartOffset), lineEnd(d.text)
	indent, commaAt, comma, trailing := outer+d.indentUnit(), object.StartOffset+1, "", ""
	if len(others) > 0 {
		last := others[len(others)-1]
		if d.startsLine(last.Name.StartOffset) {
			indent = d.indentAt(last.Name.StartOffset)
		}
		if commaAt, comma = last.Value.EndOffset, ","; d.commaAfter(last) >= 0 {
			comma, trailing = "", ","
		}
	}
	name, _ := d.format(key, "") // A string always encodes.
	written, err := d.format(value, indent)
	if err != nil {
		return err
	}
	at := len(strings.TrimRight(d.text[:closing], " \t\r\n"))
	tail := d.text[at:closing]
	if !strings.Contains(tail, "\n") {
		tail = end + outer
	}
	return d.replace(d.text[:commaAt] + comma + d.text[commaAt:at] + end + indent + name + ": " + written + trailing + tail + d.text[closing:])
}

// Delete removes the member at a path, and reports whether there was one. Comments around it stay.
func (d *Document) Delete(path ...string) (deleted bool, err error) {
	// A key may have been written twice, and the earlier one must not come to life.
	for len(path) > 0 && err == nil {
		object, rest := d.walk(path[:len(path)-1])
		all := members(object)
		at := lastIndex(all, path[len(path)-1])
		if len(rest) > 0 || at < 0 {
			break
		}
		deleted, err = true, d.replace(d.without(all, at))
	}
	return deleted, err
}

func (d *Document) without(all []hujson.ObjectMember, at int) string {
	from, to := all[at].Name.StartOffset, all[at].Value.EndOffset
	before, after := d.text[:from], d.text[to:]
	if comma := d.commaAfter(all[at]); comma >= 0 {
		after = d.text[to:comma] + d.text[comma+1:]
	} else if at > 0 {
		comma = d.commaAfter(all[at-1])
		before = d.text[:comma] + d.text[comma+1:from]
	}
	if line, rest, ends := strings.Cut(after, "\n"); ends && d.startsLine(from) && strings.TrimSpace(line) == "" {
		before, after = strings.TrimRight(before, " \t"), rest
	}
	if open := strings.TrimRight(before, " \t\r\n"); len(all) == 1 && len(bytes.TrimSpace(all[0].Name.BeforeExtra)) == 0 && strings.HasPrefix(strings.TrimSpace(after), "}") {
		return open + strings.TrimLeft(after, " \t\r\n")
	}
	return before + after
}

// commaAfter returns where the comma after a member is, or -1.
func (d *Document) commaAfter(member hujson.ObjectMember) int {
	if at := member.Value.EndOffset + len(member.Value.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

// walk follows a path as far as it exists, and returns the keys that are left.
func (d *Document) walk(path []string) (*hujson.Value, []string) {
	value := d.root
	for ; len(path) > 0; path = path[1:] {
		all := members(value)
		at := lastIndex(all, path[0])
		if at < 0 {
			break
		}
		value = &all[at].Value
	}
	return value, path
}

func members(value *hujson.Value) []hujson.ObjectMember {
	if object, ok := value.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

// lastIndex finds the member that counts, if a key was written twice.
func lastIndex(all []hujson.ObjectMember, key string) int {
	for i, member := range slices.Backward(all) {
		if keyOf(member) == key {
			return i
		}
	}
	return -1
}

func keyOf(member hujson.ObjectMember) string {
	literal, _ := member.Name.Value.(hujson.Literal) // The parser allows no other name.
	return literal.String()
}
