package model

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/text/coerce"
)

// responses is OpenAI's Responses API. Nothing is stored with the provider: reasoning comes back
// encrypted and travels with the conversation.
type responses struct{ bearer }

func (responses) route() string { return "/responses" }

func (r responses) encode(p prompt) []byte {
	parameters := object{"model": p.model, "stream": true, "store": false, "include": []string{"reasoning.encrypted_content"}}
	if p.system != "" {
		parameters["instructions"] = p.system
	}
	if p.cacheKey != "" {
		parameters["prompt_cache_key"] = p.cacheKey
	}
	var tools, input []object
	for _, tool := range p.tools {
		// Strict mode is the default here, and would make the model fill in every optional argument.
		tools = append(tools, object{"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Schema, "strict": false})
		parameters["tools"] = tools
	}
	for _, m := range p.messages {
		switch m.Role {
		case Assistant:
			input = append(input, r.assistant(m)...)
		case ToolResult:
			input = append(input, object{"type": "function_call_output", "call_id": m.CallID, "output": r.content(m)})
		case User:
			input = append(input, object{"type": "message", "role": User, "content": r.content(m)})
		}
	}
	return p.body(parameters, "input", input)
}

func (responses) content(m Message) any {
	if len(m.Images) == 0 {
		return m.Text
	}
	parts := []object{{"type": "input_text", "text": m.Text}}
	for _, image := range m.Images {
		parts = append(parts, object{"type": "input_image", "image_url": image.dataURL(), "detail": "auto"})
	}
	return parts
}

func (responses) assistant(m Message) []object {
	var items []object
	_ = json.Unmarshal(m.Raw, &items) // Without it there is nothing to echo.
	// Reasoning without its content refers to a stored item, and ids tie the other items to it.
	hollow := func(item object) bool {
		return item["type"] == "reasoning" && str(item["encrypted_content"]) == "" && len(objectsIn(item["content"])) == 0
	}
	if slices.ContainsFunc(items, hollow) {
		items = nil
	}
	items = weave(m, items, "function_call", outputText,
		func(text string) object { return object{"type": "message", "role": Assistant, "content": text} },
		func(call Call, own object) object {
			if own == nil {
				own = object{"type": "function_call"}
			}
			own["call_id"], own["name"], own["arguments"] = call.ID, call.Name, string(call.Arguments)
			return own
		})
	// Reasoning is refused without the item that it led to.
	for len(items) > 0 && items[len(items)-1]["type"] == "reasoning" {
		items = items[:len(items)-1]
	}
	return items
}

func outputText(item object) (string, bool) {
	if item["type"] != "message" {
		return "", false
	}
	parts := objectsIn(item["content"])
	return joinField(parts, "output_text", "text") + joinField(parts, "refusal", "refusal"), true
}

func (responses) decoder(prompt) decoder { return &responsesDecoder{} }

type responseBody struct {
	Status     string
	Output     []object
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Usage      struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	}
}

// responsesDecoder needs no deltas: each item comes again whole when it is done.
type responsesDecoder struct {
	items []object
	final *responseBody
}

func (d *responsesDecoder) event(data []byte) (bool, error) {
	if string(data) == "[DONE]" {
		return true, nil
	}
	var event struct {
		Type     string
		Item     object
		Response *responseBody
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return false, err
	}
	switch event.Type {
	case "response.output_item.done":
		d.items = append(d.items, event.Item)
	case "response.completed", "response.incomplete", "response.done":
		d.final = event.Response
		return true, nil
	}
	return false, nil
}

func (d *responsesDecoder) whole(data []byte) error {
	var body responseBody
	if json.Unmarshal(data, &body) != nil || body.Output == nil {
		return errNotAReply
	}
	d.final = &body
	return nil
}

func (d *responsesDecoder) draft() (draft, bool) {
	if d.final == nil {
		return draft{}, false
	}
	items := d.final.Output
	if len(items) == 0 { // Some servers do not repeat the items at the end.
		items = d.items
	}
	u := d.final.Usage
	out := draft{usage: Usage{u.Input, u.Output, u.Details.Cached}, raw: marshal(items), filtered: d.final.Incomplete.Reason == "content_filter"}
	out.truncated = d.final.Status == "incomplete" && !out.filtered
	var text, reasoning strings.Builder
	for _, item := range items {
		written, _ := outputText(item)
		text.WriteString(written)
		switch item["type"] {
		case "reasoning":
			reasoning.WriteString(joinField(objectsIn(item["summary"]), "summary_text", "text"))
			reasoning.WriteString(joinField(objectsIn(item["content"]), "reasoning_text", "text"))
		case "function_call":
			out.calls = append(out.calls, draftCall{str(item["call_id"]), str(item["name"]), coerce.Text(marshal(item["arguments"]))})
		}
	}
	out.text, out.reasoning = text.String(), reasoning.String()
	return out, true
}
