package server

import (
	"cmp"
	"encoding/json"
)

// maxMemberBytes is ample for an id or a method's name.
const maxMemberBytes = 1024

// envelope finds a request's id in a line that is too long or too deep to decode. The id may come last,
// so it reads the whole line, and keeps only the outermost object's short members.
type envelope struct {
	depth, deepest    int
	inString, escaped bool
	member            []byte
	id                json.RawMessage
	hasMethod         bool
}

func (e *envelope) read(part []byte) {
	for _, b := range part {
		switch {
		case e.escaped:
			e.escaped = false
		case e.inString:
			e.escaped, e.inString = b == '\\', b != '"'
		case b == '"':
			e.inString = true
		case e.depth == 1 && (b == ',' || b == '}'):
			e.endMember()
			continue
		case b == '{' || b == '[':
			e.depth++
			if e.deepest = max(e.deepest, e.depth); e.depth == 1 {
				continue
			}
		case b == '}' || b == ']':
			e.depth--
		}
		if e.depth > 0 && len(e.member) < maxMemberBytes {
			e.member = append(e.member, b)
		}
	}
}

func (e *envelope) endMember() {
	var member map[string]json.RawMessage
	if len(e.member) < maxMemberBytes && json.Unmarshal([]byte("{"+string(e.member)+"}"), &member) == nil {
		if id := member["id"]; id != nil && (id[0] == '"' || id[0] == '-' || '0' <= id[0] && id[0] <= '9') {
			e.id = id
		}
		e.hasMethod = e.hasMethod || member["method"] != nil
	}
	e.member = e.member[:0]
}

// requestID is the id to answer with, as JSON. That of a client's own answer belongs to another series, and is not used.
func (e *envelope) requestID() string {
	if !e.hasMethod {
		return "null"
	}
	return cmp.Or(string(e.id), "null")
}
