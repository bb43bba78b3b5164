package model

import (
	"bytes"
	"encoding/json"
	"slices"
)

// node is a JSON object that keeps the order of its keys. Models write arguments in the schema's order.
type node struct {
	keys   []string
	values map[string]json.RawMessage
}

// parseNode returns an empty node for anything but an object.
func parseNode(data json.RawMessage) (n node) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return node{}
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return node{}
		}
		n.set(str(key), value)
	}
	return n
}

// parseList returns nil for anything but an array.
func parseList(data json.RawMessage) (list []json.RawMessage) {
	_ = json.Unmarshal(data, &list)
	return list
}

// encodeList returns nil for an empty list.
func encodeList(list []json.RawMessage) json.RawMessage {
	if len(list) == 0 {
		return nil
	}
	return marshal(list)
}

func (n *node) set(key string, value json.RawMessage) {
	if n.values == nil {
		n.values = map[string]json.RawMessage{}
	}
	if n.values[key] == nil {
		n.keys = append(n.keys, key)
	}
	n.values[key] = value
}

func (n *node) remove(key string) (removed json.RawMessage) {
	removed = n.values[key]
	delete(n.values, key)
	n.keys = slices.DeleteFunc(n.keys, func(k string) bool { return k == key })
	return removed
}

func (n node) get(key string) json.RawMessage { return n.values[key] }

// text returns "" for anything but a string.
func (n node) text(key string) (text string) {
	_ = json.Unmarshal(n.get(key), &text)
	return text
}

func (n node) encode() json.RawMessage {
	members := make([][]byte, len(n.keys))
	for i, key := range n.keys {
		members[i] = slices.Concat(marshal(key), []byte(":"), n.values[key])
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}
