package model

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/text/coerce"
)

// anthropic is Anthropic's Messages API.
type anthropic struct{}

// anthropicRaw is a reply's blocks, with a digest of the prompt that they answered. A thinking block
// is valid only behind that very prompt. Leaving out stale ones here needs no beta header, so it also
// works through gateways.
type anthropicRaw struct {
	Content []object `json:"content"`
	Prompt  string   `json:"prompt"`
}

func cacheMark() object { return object{"type": "ephemeral"} }

func (anthropic) route() string { return "/messages" }

func (anthropic) authorize(header http.Header, key string) {
	header.Set("Anthropic-Version", "2023-06-01")
	if key != "" {
		header.Set("X-Api-Key", key)
	}
}

func (a anthropic) encode(p prompt) []byte {
	parameters := object{"model": p.model, "stream": true, "max_tokens": p.maxTokens, "cache_control": cacheMark()}
	var tools []object
	for _, tool := range p.tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema})
		parameters["tools"] = tools
	}
	if p.system != "" {
		system := object{"type": "text", "text": p.system}
		if !p.has(noCacheMarks) {
			// With a mark of their own, the tools and the system prompt stay cached from task to task.
			system["cache_control"] = cacheMark()
		}
		parameters["system"] = []object{system}
	}
	messages, _ := a.messages(p)
	if p.has(noAutoCache) && !p.has(noCacheMarks) {
		blocks := messages[len(messages)-1]["content"].([]object)
		blocks[len(blocks)-1]["cache_control"] = cacheMark()
	}
	return p.body(parameters, "messages", messages)
}

// messages returns the conversation, and the digest of the whole prompt.
func (a anthropic) messages(p prompt) ([]object, string) {
	sum := sha256.New()
	sum.Write(marshal([]any{p.model, p.system, p.tools}))
	digest := func() string { return hex.EncodeToString(sum.Sum(nil)[:16]) }
	var out []object
	for _, m := range p.messages {
		var blocks []object
		role := User
		switch m.Role {
		case Assistant:
			role, blocks = Assistant, a.assistant(m, digest(), p.habits)
		case ToolResult:
			blocks = []object{{"type": "tool_result", "tool_use_id": m.CallID, "content": a.content(m), "is_error": m.IsError}}
		case User:
			blocks = a.content(m)
		}
		sum.Write(marshal(blocks))
		if last := len(out) - 1; last >= 0 && out[last]["role"] == role {
			out[last]["content"] = append(out[last]["content"].([]object), blocks...)
		} else {
			out = append(out, object{"role": role, "content": blocks})
		}
	}
	return out, digest()
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

func (anthropic) content(m Message) []object {
	blocks := []object{textBlock(m.Text)}
	for _, image := range m.Images {
		blocks = append(blocks, object{"type": "image", "source": object{"type": "base64", "media_type": image.Type, "data": image.base64()}})
	}
	return blocks
}

func (anthropic) assistant(m Message, before string, h habits) []object {
	var raw anthropicRaw
	_ = json.Unmarshal(m.Raw, &raw) // Without it there is nothing to echo.
	if raw.Prompt != before && !h.has(forceEcho) {
		raw.Content = slices.DeleteFunc(raw.Content, func(block object) bool {
			return block["type"] == "thinking" || block["type"] == "redacted_thinking"
		})
	}
	return weave(m, raw.Content, "tool_use",
		func(block object) (string, bool) { return str(block["text"]), block["type"] == "text" },
		textBlock,
		func(call Call, _ object) object {
			return object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": call.Arguments}
		})
}

func (a anthropic) decoder(p prompt) decoder {
	_, digest := a.messages(p)
	return &anthropicDecoder{prompt: digest, byIndex: map[int]*anthropicBlock{}}
}

type anthropicUsage struct {
	Input   int `json:"input_tokens"`
	Output  int `json:"output_tokens"`
	Read    int `json:"cache_read_input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
}

type anthropicBlock struct {
	fields object
	// input keeps the order of keys and the digits of numbers, which fields does not.
	input  json.RawMessage
	deltas map[string]*strings.Builder
}

func (b *anthropicBlock) UnmarshalJSON(data []byte) error {
	var call struct{ Input json.RawMessage }
	if err := json.Unmarshal(data, &call); err != nil {
		return err
	}
	b.input, b.deltas = call.Input, map[string]*strings.Builder{}
	return json.Unmarshal(data, &b.fields)
}

type anthropicDecoder struct {
	prompt  string
	blocks  []*anthropicBlock
	byIndex map[int]*anthropicBlock
	usage   anthropicUsage
	stop    string
	ended   bool
}

func (d *anthropicDecoder) event(data []byte) (bool, error) {
	var event struct {
		Type    string
		Index   int
		Block   *anthropicBlock `json:"content_block"`
		Delta   object
		Message struct{ Usage *anthropicUsage }
		Usage   *anthropicUsage
	}
	// Counts are running totals, and each event overwrites only those that it has.
	event.Message.Usage, event.Usage = &d.usage, &d.usage
	if err := json.Unmarshal(data, &event); err != nil {
		return false, err
	}
	switch block := d.byIndex[event.Index]; {
	case event.Type == "content_block_start" && event.Block != nil:
		d.byIndex[event.Index], d.blocks = event.Block, append(d.blocks, event.Block)
	case event.Type == "content_block_delta" && block != nil:
		for _, field := range []string{"text", "thinking", "signature", "partial_json"} {
			if piece := str(event.Delta[field]); piece != "" {
				if block.deltas[field] == nil {
					block.deltas[field] = &strings.Builder{}
				}
				block.deltas[field].WriteString(piece)
			}
		}
	case event.Type == "message_delta":
		d.stop = str(event.Delta["stop_reason"])
		d.ended = d.stop != ""
	case event.Type == "message_stop":
		d.ended = true
		return true, nil
	}
	return false, nil
}

func (d *anthropicDecoder) whole(data []byte) error {
	var message struct {
		Content    []*anthropicBlock
		StopReason string `json:"stop_reason"`
		Usage      anthropicUsage
	}
	if json.Unmarshal(data, &message) != nil || message.Content == nil || slices.Contains(message.Content, nil) {
		return errNotAReply
	}
	d.blocks, d.stop, d.usage, d.ended = message.Content, message.StopReason, message.Usage, true
	return nil
}

func (d *anthropicDecoder) draft() (draft, bool) {
	out := draft{
		usage:     Usage{d.usage.Input + d.usage.Read + d.usage.Written, d.usage.Output, d.usage.Read},
		truncated: d.stop == "max_tokens" || d.stop == "model_context_window_exceeded",
		filtered:  d.stop == "refusal",
	}
	raw := anthropicRaw{Prompt: d.prompt}
	for _, block := range d.blocks {
		arguments := coerce.Text(block.input)
		for field, pieces := range block.deltas {
			if field == "partial_json" {
				arguments = pieces.String()
			} else {
				block.fields[field] = str(block.fields[field]) + pieces.String()
			}
		}
		if block.fields["type"] == "tool_use" {
			out.calls = append(out.calls, draftCall{str(block.fields["id"]), str(block.fields["name"]), arguments})
			delete(block.fields, "input")
		}
		raw.Content = append(raw.Content, block.fields)
	}
	out.text, out.reasoning, out.raw = joinField(raw.Content, "text", "text"), joinField(raw.Content, "thinking", "thinking"), marshal(raw)
	return out, d.ended
}
