package modeltest

import (
	"maps"
	"net/http"
	"strings"
)

// responses is OpenAI's Responses API with a reasoning model, on an account that stores nothing.
type responses struct{ openAI }

func (responses) path() string { return "/v1/responses" }

func (responses) optional() []string { return []string{"prompt_cache_key", "store"} }

func (r responses) read(_ http.Header, body object, issued func(string) (string, bool)) (turn Turn, err error) {
	if err := checkFields(body, "model instructions input tools stream store include prompt_cache_key reasoning max_output_tokens"); err != nil {
		return turn, err
	}
	turn.System = text(body["instructions"])
	items := objects(body["input"])
	reasoned := false
	for i, item := range items {
		var m Message
		switch item["type"] {
		case "reasoning":
			if item["encrypted_content"] != digest(item["id"]) || item["summary"] == nil {
				return turn, invalid("The encrypted content for item %v could not be verified.", item["id"])
			}
			if i+1 == len(items) || (items[i+1]["type"] != "function_call" && items[i+1]["role"] != "assistant") {
				return turn, invalid("Item '%v' of type 'reasoning' was provided without its required following item.", item["id"])
			}
			reasoned = true
			continue
		case "function_call":
			call := ToolCall{ID: text(item["call_id"]), Name: text(item["name"]), Arguments: text(item["arguments"])}
			if _, ours := issued(call.ID); (ours || item["id"] != nil) && !reasoned {
				return turn, invalid("Item '%v' of type 'function_call' was provided without its required 'reasoning' item.", item["id"])
			}
			if call.Arguments == "" {
				return turn, invalid("Missing required parameter: 'input[%d].arguments'.", i)
			}
			m = Message{Role: "assistant", Calls: []ToolCall{call}}
		case "function_call_output":
			m, err = r.readContent("tool", item["output"])
			m.CallID = text(item["call_id"])
		case "message", nil:
			m, err = r.readContent(text(item["role"]), item["content"])
		default:
			err = invalid("Invalid value: %v.", item["type"])
		}
		if err != nil {
			return turn, invalid("input[%d]: %v", i, err)
		}
		reasoned = reasoned && m.Role == "assistant"
		if last := len(turn.Messages) - 1; m.Role == "assistant" && last >= 0 && turn.Messages[last].Role == m.Role {
			turn.Messages[last].Text += m.Text
			turn.Messages[last].Calls = append(turn.Messages[last].Calls, m.Calls...)
			continue
		}
		turn.Messages = append(turn.Messages, m)
	}
	turn.Tools, err = readTools(body, func(tool object) (string, object) {
		// Left to itself the API is strict, and makes every optional argument required.
		if tool["type"] != "function" || tool["strict"] != false {
			return "", nil
		}
		return text(tool["name"]), fields(tool["parameters"])
	})
	return turn, err
}

func (responses) readContent(role string, content any) (Message, error) {
	m := Message{Role: role, Text: text(content)}
	if content == nil {
		return m, invalid("Missing required parameter: content or output.")
	}
	for _, part := range objects(content) {
		switch kind := text(part["type"]); {
		case kind == "output_text" && role == "assistant", kind == "input_text" && role != "assistant":
			m.Text += text(part["text"])
		case kind == "input_image" && role != "assistant":
			m.Images++
			if err := checkImageURL(text(part["image_url"])); err != nil {
				return m, err
			}
		default:
			return m, invalid("Invalid value: '%s' for the role '%s'.", kind, role)
		}
	}
	return m, nil
}

func (responses) reply(body object, a Answer, u usage) (object, []object) {
	id := digest(body["input"])
	events := []object{{"type": "response.created", "response": object{"id": "resp_" + id, "status": "in_progress", "error": nil, "output": []object{}}}}
	var output []object
	add := func(item, empty object, deltaType, content string) {
		started := maps.Clone(item)
		maps.Copy(started, empty)
		events = append(events, object{"type": "response.output_item.added", "output_index": len(output), "item": started})
		for _, piece := range halves(content) {
			events = append(events, object{"type": deltaType, "output_index": len(output), "item_id": item["id"], "delta": piece})
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": len(output), "item": item})
		output = append(output, item)
	}
	reasoning := object{"type": "reasoning", "id": "rs_" + id, "summary": []object{{"type": "summary_text", "text": Reasoning}}}
	if strings.Contains(encode(body["include"]), `"reasoning.encrypted_content"`) {
		reasoning["encrypted_content"] = digest(reasoning["id"])
	}
	add(reasoning, object{"summary": []object{}}, "response.reasoning_summary_text.delta", Reasoning)
	if a.Text != "" {
		add(object{
			"type": "message", "id": "msg_" + id, "role": "assistant", "status": "completed",
			"content": []object{{"type": "output_text", "text": a.Text, "annotations": []object{}}},
		}, object{"content": []object{}, "status": "in_progress"}, "response.output_text.delta", a.Text)
	}
	for _, call := range a.Calls {
		add(object{
			"type": "function_call", "id": "fc_" + digest(call.ID), "call_id": call.ID, "status": "completed",
			"name": call.Name, "arguments": call.Arguments,
		}, object{"arguments": "", "status": "in_progress"}, "response.function_call_arguments.delta", call.Arguments)
	}
	whole := object{
		"id": "resp_" + id, "object": "response", "status": "completed", "error": nil, "output": output,
		"usage": object{"input_tokens": u.input, "output_tokens": u.output, "input_tokens_details": object{"cached_tokens": u.cached}},
	}
	if a.Truncated {
		whole["status"], whole["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return whole, append(events, object{"type": "response." + text(whole["status"]), "response": whole})
}
