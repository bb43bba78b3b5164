package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/tool"
)

type panicsOnStop struct{}

func (panicsOnStop) Call(_ context.Context, call tool.Call, _ func(string)) tool.Result {
	if call.Tool == tool.StopTask {
		panic("boom")
	}
	return tool.Result{Text: "hello " + call.Client}
}

func TestJunkAndPanicsDoNotEndTheSession(t *testing.T) {
	stdin, typed := io.Pipe()
	printed, stdout := io.Pipe()
	ended := make(chan error)
	server := New(Options{Tools: tool.All(), Backend: panicsOnStop{}, Log: zap.NewNop(), LogPath: "the.log"})
	go func() { ended <- ServeStdio(t.Context(), server, stdin, stdout) }()
	answers := bufio.NewReader(printed)

	for _, c := range []struct{ line, want string }{
		{"\uFEFF" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\r", `"tabhand"`},
		{`hello`, "not a JSON-RPC 2.0 message"},
		{`{"id":2}`, "not a JSON-RPC 2.0 message"},
		{`[]`, "not a JSON-RPC 2.0 message"},
		{`[{"jsonrpc":"2.0","id":9,"method":"ping"}]`, "not a JSON-RPC 2.0 message"},
		{strings.Repeat("x", 17<<20), "longer than 16 MB"},
		{`{"jsonrpc":"2.0","method":"ping","params":{"a":"` + strings.Repeat("x", 17<<20) + `"},"id":21}`, `"id":21,"error"`},
		{`{"jsonrpc":"2.0","method":"ping","params":` + strings.Repeat("[", maxNesting) + strings.Repeat("]", maxNesting) + `,"id":22}`, `"id":22,"error":{"code":-32700,"message":"The message is nested`},
		{`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"stop_task"}}`, "bug of its own (boom)"},
		{`{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"get_status"}}`, "hello test"},
	} {
		fmt.Fprintln(typed, c.line)
		if answer, err := answers.ReadString('\n'); err != nil || !strings.Contains(answer, c.want) {
			t.Fatalf("%.80s: got %s, %v", c.line, answer, err)
		}
	}
	typed.Close()
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
}
