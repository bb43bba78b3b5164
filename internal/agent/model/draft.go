package model

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tabhand/tabhand/internal/text/coerce"
)

// draft is a reply as the provider gave it, before the model's slips are mended.
type draft struct {
	text, reasoning     string
	calls               []draftCall
	raw                 json.RawMessage
	usage               Usage
	truncated, filtered bool
	// cutsPrompts marks a server that drops what does not fit its context, without a word.
	cutsPrompts bool
}

type draftCall struct{ id, name, arguments string }

// check finds the failures that look like a reply.
func (d draft) check(p prompt) *failure {
	// Text runs to about four bytes a token, and no context is smaller than smallestContext.
	const mostBytesPerToken, smallestContext = 7, 2048
	if d.filtered {
		return &failure{kind: Refused, said: "the provider's content filter ended the reply", advice: "Reword the task, or set LLM_MODEL_NAME to another model."}
	}
	if d.cutsPrompts && d.usage.Input > 0 && p.textBytes() > max(d.usage.Input, smallestContext)*mostBytesPerToken {
		return &failure{
			kind:   Overflow,
			said:   fmt.Sprintf("Ollama read only %d tokens of a prompt of about %d", d.usage.Input, p.textBytes()/4),
			advice: "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more.",
		}
	}
	return nil
}

func (d draft) reply(request Request, api string) Reply {
	if before, after, found := strings.Cut(d.text, "</think>"); found && strings.HasPrefix(strings.TrimSpace(before), "<think>") {
		d.reasoning, d.text = d.reasoning+strings.Replace(before, "<think>", "", 1), after
	}
	tools := newToolset(request.Tools)
	if len(d.calls) == 0 && len(tools) > 0 && !d.truncated {
		d.calls, d.text = tools.writtenCalls(d.text, d.reasoning)
	}
	m := Message{Role: Assistant, Text: strings.TrimSpace(d.text), Raw: d.raw, RawAPI: api}
	taken := map[string]bool{"": true}
	for _, earlier := range request.Messages {
		for _, call := range earlier.Calls {
			taken[call.ID] = true
		}
	}
	for i, written := range d.calls {
		call := Call{ID: written.id, Name: written.name, Arguments: coerce.Repair(written.arguments)}
		for taken[call.ID] {
			call.ID = rand.Text()[:9] // Mistral takes ids of nine letters or digits only.
		}
		taken[call.ID] = true
		if tool, ok := tools.find(written.name); ok {
			call.Name = tool.Name
		}
		// Empty arguments at the cut were not yet written, which is not the same as none.
		if d.truncated && i == len(d.calls)-1 && string(call.Arguments) == "{}" {
			call.Arguments = marshal(written.arguments)
		}
		m.Calls = append(m.Calls, call)
	}
	return Reply{Message: m, Reasoning: strings.TrimSpace(d.reasoning), Usage: d.usage, Truncated: d.truncated}
}

// toolset finds the offered tools by the names that models call them.
type toolset map[string]Tool

func newToolset(tools []Tool) toolset {
	set := toolset{}
	for _, tool := range tools {
		set[tool.Name], set[portable(tool.Name, maxNameLength)] = tool, tool
	}
	return set
}

func (s toolset) find(name string) (Tool, bool) {
	name, _, _ = strings.Cut(name, "<|") // Some servers leak the template's next token.
	if tool, ok := s[strings.TrimSpace(name)]; ok {
		return tool, true
	}
	tool, ok := s[strings.TrimPrefix(strings.TrimPrefix(name, "functions."), "default_api.")]
	return tool, ok
}
