package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/tabhand/tabhand/internal/text/coerce"
)

var errNotAReply = errors.New("not a reply of this API")

// bearer is how chat completions and Responses take the key.
type bearer struct{}

func (bearer) authorize(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}

// chat is OpenAI's chat completions, as most providers and local servers speak it.
type chat struct{ bearer }

// chatRaw holds the fields that providers add to a message and its calls, and want back.
type chatRaw struct {
	Message object   `json:"message,omitempty"`
	Calls   []object `json:"calls,omitempty"`
}

func (chat) route() string { return "/chat/completions" }

func (c chat) encode(p prompt) []byte {
	parameters := object{"model": p.model, "stream": true, "stream_options": object{"include_usage": true}}
	if p.cacheKey != "" && p.host != hostGemini {
		parameters["prompt_cache_key"] = p.cacheKey
	}
	if p.host == hostOpenRouter && strings.HasPrefix(p.model, "anthropic/") {
		parameters["cache_control"] = cacheMark()
	}
	if p.has(noReasoning) {
		parameters["reasoning_effort"] = "none"
	}
	var tools, messages []object
	for _, tool := range p.tools {
		tools = append(tools, object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}})
		parameters["tools"] = tools
	}
	if p.system != "" {
		messages = append(messages, object{"role": "system", "content": p.system})
	}
	for _, m := range p.messages {
		entry := object{"role": m.Role, "content": m.Text}
		switch {
		case m.Role == Assistant:
			c.addCalls(entry, m, p.habits)
		case m.Role == ToolResult:
			entry["tool_call_id"] = m.CallID
		case len(m.Images) > 0:
			parts := []object{{"type": "text", "text": m.Text}}
			for _, image := range m.Images {
				parts = append(parts, object{"type": "image_url", "image_url": object{"url": image.dataURL()}})
			}
			entry["content"] = parts
		}
		messages = append(messages, entry)
	}
	return p.body(parameters, "messages", messages)
}

func (chat) addCalls(entry object, m Message, h habits) {
	var raw chatRaw
	_ = json.Unmarshal(m.Raw, &raw) // Without it there is nothing to echo.
	if h.has(forceEcho) {
		entry["reasoning_content"] = " "
	}
	maps.Copy(entry, raw.Message)
	var calls []object
	for i, call := range m.Calls {
		part := object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": string(call.Arguments)}}
		if h.has(fakeSignatures) && i == 0 {
			part["extra_content"] = object{"google": object{"thought_signature": "skip_thought_signature_validator"}}
		}
		if i < len(raw.Calls) {
			maps.Copy(part, raw.Calls[i])
		}
		calls = append(calls, part)
		entry["tool_calls"] = calls
	}
	if m.Text == "" {
		entry["content"] = nil
	}
}

func (chat) decoder(prompt) decoder { return &chatDecoder{slots: map[int]*chatCall{}, extra: object{}} }

// chatDelta is a whole message or a piece of one.
type chatDelta struct {
	Content          any
	Refusal          string
	Reasoning        any
	ReasoningContent *string         `json:"reasoning_content"`
	ReasoningDetails []object        `json:"reasoning_details"`
	ExtraContent     object          `json:"extra_content"`
	ToolCalls        []chatCallDelta `json:"tool_calls"`
}

type chatCallDelta struct {
	Index    int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage
	}
	ExtraContent object `json:"extra_content"`
}

type chatChunk struct {
	Choices []struct {
		Delta, Message *chatDelta
		FinishReason   string `json:"finish_reason"`
		Error          object
	}
	Fingerprint string `json:"system_fingerprint"`
	Usage       *struct {
		Input   int `json:"prompt_tokens"`
		Output  int `json:"completion_tokens"`
		Hits    int `json:"prompt_cache_hit_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
}

type chatCall struct {
	id, name  string
	arguments strings.Builder
	extra     object
}

type chatDecoder struct {
	text, reasoning strings.Builder
	// reasoningField is the name under which the reasoning came, and goes back.
	reasoningField string
	details        []object
	extra          object
	calls          []*chatCall
	slots          map[int]*chatCall
	result         draft
	began, ended   bool
}

func (d *chatDecoder) event(data []byte) (bool, error) {
	if string(data) == "[DONE]" {
		d.ended = d.began
		return true, nil
	}
	return false, d.add(data)
}

func (d *chatDecoder) whole(data []byte) error {
	if err := d.add(data); err != nil {
		return err
	}
	if d.ended = d.began; !d.began {
		return errNotAReply
	}
	return nil
}

func (d *chatDecoder) add(data []byte) error {
	var chunk chatChunk
	if err := json.Unmarshal(data, &chunk); err != nil {
		return err
	}
	if u := chunk.Usage; u != nil {
		d.result.usage = Usage{u.Input, u.Output, max(u.Details.Cached, u.Hits)}
	}
	d.result.cutsPrompts = d.result.cutsPrompts || chunk.Fingerprint == "fp_ollama"
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	if len(choice.Error) > 0 || choice.FinishReason == "error" {
		return refusal(http.StatusOK, nil, marshal(object{"error": choice.Error, "message": "the provider failed in mid-reply"}))
	}
	d.began = true
	if choice.FinishReason != "" {
		d.ended = true
		d.result.truncated, d.result.filtered = choice.FinishReason == "length", choice.FinishReason == "content_filter"
	}
	delta := cmp.Or(choice.Delta, choice.Message, &chatDelta{})
	d.text.WriteString(str(delta.Content) + joinField(objectsIn(delta.Content), "text", "text") + delta.Refusal)
	if delta.ReasoningContent != nil {
		d.reasoningField = "reasoning_content"
		d.reasoning.WriteString(*delta.ReasoningContent)
	} else if thought := str(delta.Reasoning); thought != "" {
		d.reasoningField = "reasoning"
		d.reasoning.WriteString(thought)
	}
	d.details = append(d.details, delta.ReasoningDetails...)
	if delta.ExtraContent != nil {
		d.extra["extra_content"] = delta.ExtraContent
	}
	for i, piece := range delta.ToolCalls {
		if choice.Delta == nil {
			piece.Index = i
		}
		d.addCall(piece)
	}
	return nil
}

func (d *chatDecoder) addCall(piece chatCallDelta) {
	call := d.slots[piece.Index]
	arguments := coerce.Text(piece.Function.Arguments)
	// Gemini gives every call the index 0, and at times no id.
	another := call != nil && call.name != "" && piece.Function.Name != "" &&
		((piece.ID != "" && piece.ID != call.id) || (strings.HasPrefix(arguments, "{") && json.Valid([]byte(call.arguments.String()))))
	if call == nil || another {
		call = &chatCall{}
		d.slots[piece.Index], d.calls = call, append(d.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, piece.ID), cmp.Or(call.name, piece.Function.Name)
	call.arguments.WriteString(arguments)
	if piece.ExtraContent != nil {
		call.extra = object{"extra_content": piece.ExtraContent}
	}
}

func (d *chatDecoder) draft() (draft, bool) {
	out := d.result
	out.text, out.reasoning = d.text.String(), d.reasoning.String()
	raw := chatRaw{Message: d.extra}
	if d.reasoningField != "" {
		raw.Message[d.reasoningField] = out.reasoning
	}
	if len(d.details) > 0 {
		raw.Message["reasoning_details"] = joinDetails(d.details)
	}
	for _, call := range d.calls {
		out.calls = append(out.calls, draftCall{call.id, call.name, call.arguments.String()})
		raw.Calls = append(raw.Calls, call.extra)
	}
	out.raw = marshal(raw)
	return out, d.ended
}

// joinDetails puts OpenRouter's reasoning blocks together again: a signature covers a block's whole text.
func joinDetails(pieces []object) []object {
	var out []object
	for len(pieces) > 0 {
		kind, index := str(pieces[0]["type"]), string(marshal(pieces[0]["index"]))
		field := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[kind]
		block, n := pieces[0], 1
		for ; field != "" && n < len(pieces) && pieces[n]["type"] == kind && string(marshal(pieces[n]["index"])) == index; n++ {
			for key, value := range pieces[n] {
				if key != field && str(value) != "" {
					block[key] = value
				}
			}
		}
		if n > 1 {
			block[field] = joinField(pieces[:n], kind, field)
		}
		out, pieces = append(out, block), pieces[n:]
	}
	return out
}
