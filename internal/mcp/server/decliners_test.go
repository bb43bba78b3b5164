package server

import (
	"context"
	"fmt"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/tool"
)

// oneAsk is a task that waits until it is given a choice.
type oneAsk struct {
	choice atomic.Value
	last   atomic.Pointer[tool.Call]
}

func (b *oneAsk) view() protocol.TaskView {
	if b.choice.Load() != nil {
		return protocol.TaskView{ID: "t", State: protocol.Failed}
	}
	return protocol.TaskView{ID: "t", State: protocol.Waiting, Ask: &protocol.Ask{ID: "a", Kind: protocol.AskSite}}
}

func (b *oneAsk) Call(_ context.Context, call tool.Call, _ func(string)) tool.Result {
	b.last.Store(&call)
	return tool.Result{Text: string(b.view().State), Task: new(b.view())}
}

func (b *oneAsk) Request(_ context.Context, request protocol.Request) (protocol.Reply, error) {
	if request.Kind == protocol.RequestDecide {
		b.choice.Store(request.Choice)
	}
	return protocol.Reply{Tasks: []protocol.TaskView{b.view()}}, nil
}

// decliningClient declines each question after a delay, and counts them.
type decliningClient struct {
	*mcp.ClientSession
	asked atomic.Int32
}

func connectDecliner(t *testing.T, transport mcp.Transport, version string, delay time.Duration) *decliningClient {
	t.Helper()
	client := &decliningClient{}
	decline := func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		client.asked.Add(1)
		time.Sleep(delay)
		return &mcp.ElicitResult{Action: "decline"}, nil
	}
	var err error
	client.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: fmt.Sprint("after ", delay)}, &mcp.ClientOptions{ElicitationHandler: decline}).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

func (c *decliningClient) wantState(t *testing.T, want protocol.State) {
	t.Helper()
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: tool.ExecuteTask, Arguments: map[string]any{"task": "Look around"}})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Content[0].(*mcp.TextContent).Text; got != string(want) || c.asked.Load() != 1 {
		t.Fatalf("the task is %s after %d questions, want %s after one", got, c.asked.Load(), want)
	}
}

func inMemory(t *testing.T, server *Server) mcp.Transport {
	t.Helper()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.sdk.Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	return clientEnd
}

func overHTTP(t *testing.T, server *Server) mcp.Transport {
	handler := NewHTTP(server, time.Hour, func(string) {})
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	t.Cleanup(handler.Close)
	return &mcp.StreamableClientTransport{Endpoint: listener.URL, HTTPClient: listener.Client(), MaxRetries: -1}
}

func TestOnlyAConsideredDeclineDenies(t *testing.T) {
	t.Parallel()
	for name, reach := range map[string]func(*testing.T, *Server) mcp.Transport{"a stream": inMemory, "HTTP": overHTTP} {
		for _, version := range []string{"2025-06-18", "2025-11-25", firstRoundTripVersion} {
			t.Run(version+" over "+name, func(t *testing.T) {
				t.Parallel()
				backend := &oneAsk{}
				server := New(Options{Tools: tool.In(tool.TaskSet), Backend: backend, Log: zap.NewNop()})
				blind := connectDecliner(t, reach(t, server), version, 0)
				blind.wantState(t, protocol.Waiting)
				blind.wantState(t, protocol.Waiting)
				if backend.last.Load().WillAsk {
					t.Error("the daemon was told that the client will ask")
				}
				connectDecliner(t, reach(t, server), version, leastReading).wantState(t, protocol.Failed)
				if got := backend.choice.Load(); got != protocol.Deny {
					t.Errorf("the choice was %v", got)
				}
			})
		}
	}
}

func TestADeclinerThatCannotPollWaitsForTheHub(t *testing.T) {
	backend := &oneAsk{}
	tools := slices.DeleteFunc(tool.In(tool.TaskSet), func(one tool.Tool) bool { return one.Name == tool.GetStatus })
	connectDecliner(t, inMemory(t, New(Options{Tools: tools, Backend: backend, Log: zap.NewNop()})), firstRoundTripVersion, 0).wantState(t, protocol.Waiting)
	if last := backend.last.Load(); string(last.Args) != `{"task_id":"t","wait_seconds":45}` || last.WillAsk {
		t.Errorf("the last call was %s %s", last.Tool, last.Args)
	}
}
