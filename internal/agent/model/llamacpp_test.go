package model

import (
	"strings"
	"testing"
)

// The shapes here are those of llama.cpp b9222.

func TestLlamaCppStreamsACallTokenByToken(t *testing.T) {
	chunk := func(finish, delta string) string {
		return `{"choices":[{"finish_reason":` + finish + `,"index":0,"delta":` + delta + `}],"system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}`
	}
	events := []string{
		chunk("null", `{"role":"assistant","content":null}`),
		chunk("null", `{"content":"Task:\n"}`),
		chunk("null", `{"tool_calls":[{"index":0,"id":"Cs71LlcR","type":"function","function":{"name":"type","arguments":"{"}}]}`),
	}
	for _, token := range []string{`"`, "text", `":`, ` "`, "hi", `"`, "}"} {
		events = append(events, chunk("null", `{"tool_calls":[{"index":0,"function":{"arguments":`+string(marshal(token))+`}}]}`))
	}
	events = append(events, chunk(`"tool_calls"`, "{}"),
		`{"choices":[],"usage":{"completion_tokens":58,"prompt_tokens":2451,"prompt_tokens_details":{"cached_tokens":2391}},"timings":{"cache_n":2391}}`, "[DONE]")
	c, _ := provider(t, apiChat, always(200, stream(events...)))
	reply, err := c.Complete(t.Context(), opening())
	if err != nil || reply.Message.Text != "Task:" || describe(reply.Message.Calls) != `type{"text":"hi"}` || reply.Usage != (Usage{2451, 58, 2391}) {
		t.Errorf("reply = %+v, %v", reply, err)
	}
}

func TestLlamaCppOverflowsAlikeOverEachAPI(t *testing.T) {
	overEachAPI(t, func(t *testing.T, api string) {
		c, count := provider(t, api, always(400, `{"error":{"code":400,"message":"request (4882 tokens) exceeds the available context size `+
			`(4096 tokens), try increasing it","type":"exceed_context_size_error","n_prompt_tokens":4882,"n_ctx":4096}}`))
		if _, err := c.Complete(t.Context(), opening()); KindOf(err) != Overflow || count.Load() != 1 || !strings.Contains(err.Error(), "4096") {
			t.Errorf("%s after %d requests: %v", KindOf(err), count.Load(), err)
		}
	})
}
