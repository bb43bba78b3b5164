package model

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tabhand/tabhand/internal/text/coerce"
)

const (
	// maxWrapping is how deep a written call may lie in objects such as {"tool_calls": [{"function": …}]}.
	maxWrapping = 3
	// A text past these limits is data, or a model that repeats itself, and holds no calls.
	maxWrittenBytes   = 512 << 10
	maxWrittenObjects = 256
)

// The forms that the chat templates of open models teach them, and that servers fail to parse.
var (
	taggedCall     = regexp.MustCompile(`(?s)<function=([^>]+)>(.*?)</function>|<invoke name="([^"]+)">(.*?)</invoke>|<tool_call>\s*([\w.-]+)\s*(<arg_key>.*?)?</tool_call>`)
	taggedArgument = regexp.MustCompile(`(?s)<parameter(?:=| name=")([^>"]+)"?>(.*?)</parameter>|<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>`)
	objectStart    = regexp.MustCompile(`(?:([\w.-]+)(?:\(|\[ARGS\]))?(\{)\s*["}]`)
	callWrapping   = regexp.MustCompile("</?(?:tool_calls?|function_calls)>|\\[TOOL_CALLS\\]|```\\w*[\\s\\[\\],)]*```")
)

// writtenCalls finds the calls that a model wrote as text, and returns them with the text that is left.
// Only a tool that was offered counts.
func (s toolset) writtenCalls(text, reasoning string) ([]draftCall, string) {
	if strings.TrimSpace(text) == "" {
		// Reasoning may weigh a call and drop it, so only calls at its very end count.
		for _, opening := range []string{"<tool_call>", "{"} {
			if at := strings.Index(reasoning, opening); at >= 0 {
				if calls, rest := s.callsIn(reasoning[at:]); strings.Trim(rest, "`") == "" {
					return calls, ""
				}
			}
		}
		return nil, ""
	}
	if calls, rest := s.callsIn(text); len(calls) > 0 {
		return calls, rest
	}
	return nil, text
}

func (s toolset) callsIn(text string) ([]draftCall, string) {
	if len(text) > maxWrittenBytes {
		return nil, text
	}
	if tool, ok := s[strings.TrimSuffix(strings.Trim(text, " \r\n\"`"), "()")]; ok {
		return []draftCall{{name: tool.Name}}, ""
	}
	calls, rest := s.taggedCalls(text)
	if len(calls) == 0 {
		calls, rest = s.jsonCalls(text)
	}
	return calls, strings.Trim(callWrapping.ReplaceAllString(rest, ""), " \t\r\n[],)")
}

func (s toolset) taggedCalls(text string) (calls []draftCall, rest string) {
	rest = taggedCall.ReplaceAllStringFunc(text, func(whole string) string {
		match := taggedCall.FindStringSubmatch(whole)
		tool, ok := s.find(match[1] + match[3] + match[5])
		if !ok {
			return whole
		}
		calls = append(calls, draftCall{name: tool.Name, arguments: taggedArguments(tool, match[2]+match[4]+match[6])})
		return ""
	})
	return calls, rest
}

// taggedArguments takes the types from the schema, since a tag does not say whether 42 is text.
func taggedArguments(tool Tool, body string) string {
	pairs := taggedArgument.FindAllStringSubmatch(body, -1)
	if pairs == nil {
		return body
	}
	properties := parseNode(parseNode(PortableSchema(tool.Schema)).get("properties"))
	var arguments node
	for _, pair := range pairs {
		name, value := pair[1]+pair[3], strings.TrimSuffix(strings.TrimPrefix(pair[2]+pair[4], "\n"), "\n")
		if parseNode(properties.get(name)).text("type") != "string" && json.Valid([]byte(value)) {
			arguments.set(name, json.RawMessage(value))
		} else {
			arguments.set(name, marshal(value))
		}
	}
	return string(arguments.encode())
}

// jsonCalls reads the text once: an object that is no call is passed over whole.
func (s toolset) jsonCalls(text string) (calls []draftCall, rest string) {
	var left strings.Builder
	whole := text
	for range maxWrittenObjects {
		at := objectStart.FindStringSubmatchIndex(text)
		if at == nil {
			return calls, left.String() + text
		}
		value, length := coerce.LeadingObject(text[at[4]:])
		start, end := at[4], at[4]+length
		found := s.callsOf(value, maxWrapping)
		if at[2] >= 0 && value != nil {
			if tool, ok := s.find(text[at[2]:at[3]]); ok {
				start, found = at[2], []draftCall{{name: tool.Name, arguments: string(value)}}
			}
		}
		if len(found) == 0 {
			start = end
		}
		left.WriteString(text[:start])
		calls, text = append(calls, found...), text[end:]
	}
	return nil, whole
}

func (s toolset) callsOf(value json.RawMessage, depth int) []draftCall {
	if depth == 0 {
		return nil
	}
	var calls []draftCall
	for _, item := range parseList(value) {
		calls = append(calls, s.callsOf(item, depth)...)
	}
	n := parseNode(value)
	for _, key := range []string{"name", "tool", "tool_name", "function", "action"} {
		if tool, ok := s.find(n.text(key)); ok {
			n.remove(key)
			arguments := cmp.Or(string(n.get("arguments")), string(n.get("parameters")), string(n.get("args")),
				string(n.get("input")), string(n.get("action_input")), string(n.encode()))
			return []draftCall{{name: tool.Name, arguments: arguments}}
		}
	}
	if len(n.keys) == 1 {
		if tool, ok := s.find(n.keys[0]); ok {
			return []draftCall{{name: tool.Name, arguments: string(n.get(n.keys[0]))}}
		}
	}
	for _, key := range []string{"tool_calls", "tool_call", "function", "action"} {
		calls = append(calls, s.callsOf(n.get(key), depth-1)...)
	}
	return calls
}
