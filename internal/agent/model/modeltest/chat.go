package modeltest

import (
	"encoding/json"
	"net/http"
	"strings"
)

// openAI holds what chat completions and Responses share.
type openAI struct{}

func (openAI) key(h http.Header) string {
	if key, ok := strings.CutPrefix(h.Get("Authorization"), "Bearer "); ok {
		return key
	}
	return ""
}

func (openAI) conversation(object) string { return "" }

func (openAI) failure(status int, message string) object {
	detail := object{"message": message, "type": "invalid_request_error", "param": nil, "code": nil}
	switch {
	case status == http.StatusUnauthorized:
		detail["code"] = "invalid_api_key"
	case status == http.StatusTooManyRequests:
		detail["type"], detail["code"] = "tokens", "rate_limit_exceeded"
	case status >= http.StatusInternalServerError:
		detail["type"] = "server_error"
	}
	return object{"error": detail}
}

// chat is every chat-completions provider at once: it wants back DeepSeek's reasoning_content,
// OpenRouter's reasoning_details and Gemini's extra_content, and refuses tool_choice, max_tokens and
// temperature as thinking models do.
type chat struct{ openAI }

func (chat) path() string { return "/v1/chat/completions" }

func (chat) optional() []string { return []string{"stream_options", "prompt_cache_key"} }

func (c chat) read(_ http.Header, body object, issued func(string) (string, bool)) (turn Turn, err error) {
	if err := checkFields(body, "model messages tools stream stream_options prompt_cache_key reasoning_effort max_completion_tokens"); err != nil {
		return turn, err
	}
	if body["stream_options"] != nil && body["stream"] != true {
		return turn, invalid("The 'stream_options' parameter is only allowed when 'stream' is enabled.")
	}
	for i, entry := range objects(body["messages"]) {
		m, err := c.readMessage(entry, issued)
		switch {
		case err != nil:
			return turn, invalid("messages[%d]: %v", i, err)
		case m.Role == "system" && i == 0:
			turn.System = m.Text
		case m.Role == "user" || m.Role == "assistant" || m.Role == "tool":
			turn.Messages = append(turn.Messages, m)
		default:
			return turn, invalid("messages[%d]: the role %q is not allowed here.", i, m.Role)
		}
	}
	turn.Tools, err = readTools(body, func(tool object) (string, object) {
		if tool["type"] != "function" {
			return "", nil
		}
		return text(fields(tool["function"])["name"]), fields(fields(tool["function"])["parameters"])
	})
	return turn, err
}

func (chat) readMessage(entry object, issued func(string) (string, bool)) (Message, error) {
	m := Message{Role: text(entry["role"]), Text: text(entry["content"]), CallID: text(entry["tool_call_id"])}
	if err := checkFields(entry, "role content tool_calls tool_call_id reasoning_content reasoning_details"); err != nil {
		return m, err
	}
	for _, part := range objects(entry["content"]) {
		switch {
		case part["type"] == "text":
			m.Text += text(part["text"])
		case part["type"] == "image_url" && m.Role == "user":
			m.Images++
			if err := checkImageURL(text(fields(part["image_url"])["url"])); err != nil {
				return m, err
			}
		default:
			return m, invalid("A part of type %v is not allowed in a message with role '%s'.", part["type"], m.Role)
		}
	}
	for _, call := range objects(entry["tool_calls"]) {
		id, function := text(call["id"]), fields(call["function"])
		arguments := text(function["arguments"])
		if call["type"] != "function" || json.Unmarshal([]byte(arguments), new(object)) != nil {
			return m, invalid("A tool call needs type 'function' and a JSON object in a string as its arguments.")
		}
		if _, ours := issued(id); ours {
			switch {
			case entry["reasoning_content"] != Reasoning:
				return m, invalid("The `reasoning_content` in the thinking mode must be passed back to the API.")
			case encode(entry["reasoning_details"]) != encode([]object{reasoningDetail(Reasoning, "signed")}):
				return m, invalid("The reasoning_details blocks must be preserved in each request.")
			case encode(call["extra_content"]) != encode(thoughtSignature(id)):
				return m, invalid("Function call is missing a thought_signature in functionCall parts.")
			}
		}
		m.Calls = append(m.Calls, ToolCall{ID: id, Name: text(function["name"]), Arguments: arguments})
	}
	if entry["content"] == nil && len(m.Calls) == 0 {
		return m, invalid("Invalid value for 'content': expected a string, got null.")
	}
	return m, nil
}

func thoughtSignature(id string) object {
	return object{"google": object{"thought_signature": digest(id)}}
}

func reasoningDetail(thought, signature string) object {
	return object{"type": "reasoning.text", "index": 0, "text": thought, "signature": signature}
}

func (chat) reply(body object, a Answer, u usage) (object, []object) {
	message := object{
		"role": "assistant", "content": nil, "refusal": nil,
		"reasoning_content": Reasoning, "reasoning_details": []object{reasoningDetail(Reasoning, "signed")},
	}
	deltas := []object{{"role": "assistant", "content": ""}}
	for _, piece := range halves(Reasoning) {
		deltas = append(deltas, object{"content": nil, "reasoning_content": piece, "reasoning_details": []object{reasoningDetail(piece, "")}})
	}
	deltas = append(deltas, object{"reasoning_details": []object{reasoningDetail("", "signed")}})
	if a.Text != "" {
		message["content"] = a.Text
		for _, piece := range halves(a.Text) {
			deltas = append(deltas, object{"content": piece})
		}
	}
	finish := "stop"
	var calls []object
	for i, call := range a.Calls {
		head := func(arguments string) object {
			return object{
				"index": i, "id": call.ID, "type": "function", "extra_content": thoughtSignature(call.ID),
				"function": object{"name": call.Name, "arguments": arguments},
			}
		}
		calls = append(calls, head(call.Arguments))
		finish, message["tool_calls"] = "tool_calls", calls
		deltas = append(deltas, object{"tool_calls": []object{head("")}})
		for _, piece := range halves(call.Arguments) {
			deltas = append(deltas, object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
	if a.Truncated {
		finish = "length"
	}
	counts := object{"prompt_tokens": u.input, "completion_tokens": u.output, "prompt_tokens_details": object{"cached_tokens": u.cached}}
	wrap := func(kind string, usage any, choices ...object) object {
		return object{"id": "chatcmpl-1", "object": kind, "model": body["model"], "choices": append([]object{}, choices...), "usage": usage}
	}
	const chunk = "chat.completion.chunk"
	var events []object
	for _, delta := range deltas {
		events = append(events, wrap(chunk, nil, object{"index": 0, "delta": delta, "finish_reason": nil}))
	}
	events = append(events, wrap(chunk, nil, object{"index": 0, "delta": object{}, "finish_reason": finish}))
	if fields(body["stream_options"])["include_usage"] == true {
		events = append(events, wrap(chunk, counts))
	}
	return wrap("chat.completion", counts, object{"index": 0, "message": message, "finish_reason": finish}), events
}
