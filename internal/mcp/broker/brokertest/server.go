// Package brokertest has MCP servers for tests, good and bad, on loopback or as child processes.
package brokertest

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/config"
)

// Server is an MCP server that notes its calls.
type Server struct {
	// SDK may be given more to offer.
	SDK *mcp.Server

	mu               sync.Mutex
	calls, cancelled []string
	crash            func()
}

// New returns a server that offers nothing yet. options may be nil.
func New(name string, options *mcp.ServerOptions) *Server {
	return &Server{SDK: mcp.NewServer(&mcp.Implementation{Name: name, Version: "1"}, options)}
}

// Calls returns the calls so far, each as the tool's name, a space and its arguments.
func (s *Server) Calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Cancelled returns the names of the tools whose calls were cancelled.
func (s *Server) Cancelled() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.cancelled)
}

// Crash ends the process, or over HTTP drops its connections.
func (s *Server) Crash() {
	s.mu.Lock()
	crash := s.crash
	s.mu.Unlock()
	crash()
}

// Handler answers a call whose arguments are not checked.
type Handler func(ctx context.Context, request *mcp.CallToolRequest, args map[string]any) *mcp.CallToolResult

// Add offers a tool. Each argument is given as NAME or NAME:TYPE.
func (s *Server) Add(tool *mcp.Tool, handle Handler, arguments ...string) {
	if tool.InputSchema == nil {
		properties := map[string]any{}
		for _, argument := range arguments {
			name, kind, typed := strings.Cut(argument, ":")
			if !typed {
				kind = "string"
			}
			properties[name] = map[string]any{"type": kind}
		}
		tool.InputSchema = map[string]any{"type": "object", "properties": properties}
	}
	s.SDK.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.mu.Lock()
		s.calls = append(s.calls, tool.Name+" "+string(request.Params.Arguments))
		s.mu.Unlock()
		var args map[string]any
		_ = json.Unmarshal(request.Params.Arguments, &args) // A call may have none.
		result := handle(ctx, request, args)
		if ctx.Err() != nil {
			s.mu.Lock()
			s.cancelled = append(s.cancelled, tool.Name)
			s.mu.Unlock()
		}
		return result, nil
	})
}

// AddPrompt offers a prompt, which needs the given arguments.
func (s *Server) AddPrompt(name, text string, required ...string) {
	prompt := &mcp.Prompt{Name: name}
	for _, argument := range required {
		prompt.Arguments = append(prompt.Arguments, &mcp.PromptArgument{Name: argument, Required: true})
	}
	s.SDK.AddPrompt(prompt, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
	})
}

// AddResource offers a text.
func (s *Server) AddResource(uri, description, text string) {
	s.SDK.AddResource(&mcp.Resource{URI: uri, Name: uri, Description: description}, serveText(text))
}

func serveText(text string) mcp.ResourceHandler {
	return func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: request.Params.URI, Text: text}}}, nil
	}
}

// Text is a result of one text.
func Text(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// Says returns a handler that always gives one text.
func Says(text string) Handler {
	return func(context.Context, *mcp.CallToolRequest, map[string]any) *mcp.CallToolResult { return Text(text) }
}

// Streamable returns a handler for the new protocol, or else for the legacy ones, with sessions.
func (s *Server) Streamable(current bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.SDK },
		&mcp.StreamableHTTPOptions{Stateless: current, PropagateRequestCancellation: current})
}

// HTTP serves the new protocol on loopback until the test ends, and returns the entry for it.
func (s *Server) HTTP(t testing.TB, name string) config.Server {
	t.Helper()
	return s.Behind(t, name, s.Streamable(true))
}

// Behind is HTTP with a handler of the test's choice.
func (s *Server) Behind(t testing.TB, name string, handler http.Handler) config.Server {
	t.Helper()
	life, end := context.WithCancel(context.Background())
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(life, cancel)() // A client may hold a stream open past the test's end.
		handler.ServeHTTP(w, r.WithContext(ctx))
	}))
	s.mu.Lock()
	s.crash = web.CloseClientConnections
	s.mu.Unlock()
	t.Cleanup(func() {
		end()
		web.CloseClientConnections()
		web.Close()
	})
	return config.Server{Name: name, Slug: name, Mode: config.ServerAgent, URL: web.URL + "/mcp"}
}
