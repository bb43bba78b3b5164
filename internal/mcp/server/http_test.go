package server

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/tool"
)

// stage is a server on HTTP. Its get_status names the caller, stop_task fails, and resume_task waits to be cancelled.
type stage struct {
	*testing.T
	server             *Server
	handler            *HTTP
	url                string
	client             *http.Client
	waiting, cancelled chan struct{}
	ended              chan string
}

type stageCaller struct {
	*stage
	id string
}

func (c stageCaller) Call(ctx context.Context, call tool.Call, _ func(string)) tool.Result {
	switch call.Tool {
	case tool.StopTask:
		return tool.Errorf("no luck")
	case tool.ResumeTask:
		c.waiting <- struct{}{}
		<-ctx.Done()
		c.cancelled <- struct{}{}
	}
	return tool.Result{Text: c.id}
}

func newStage(t *testing.T) *stage {
	t.Parallel()
	s := &stage{T: t, waiting: make(chan struct{}, 1), cancelled: make(chan struct{}, 1), ended: make(chan string, 2*maxSessions)}
	s.server = New(Options{Tools: tool.In(tool.TaskSet), Log: zap.NewNop(), BackendFor: func(caller Caller) Backend { return stageCaller{s, caller.ID} }})
	s.handler = NewHTTP(s.server, time.Hour, func(id string) { s.ended <- id })
	listener := httptest.NewServer(s.handler)
	t.Cleanup(listener.Close)
	t.Cleanup(s.handler.Close)
	// Any test server that closes also closes the default client's connections, even under an answer.
	s.url, s.client = listener.URL, listener.Client()
	return s
}

func (s *stage) connect(name, protocol, query string, options *mcp.ClientOptions) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, options).
		Connect(s.Context(), &mcp.StreamableClientTransport{Endpoint: s.url + query, HTTPClient: s.client, MaxRetries: -1}, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { session.Close() })
	return session
}

func (s *stage) idOf(session *mcp.ClientSession) string {
	result, err := session.CallTool(s.Context(), &mcp.CallToolParams{Name: tool.GetStatus})
	if err != nil {
		s.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text
}

// post returns the status and the body as one text, and the id of a session that the request opened.
func (s *stage) post(ctx context.Context, body string, header ...string) (answer, session string) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.url, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := s.client.Do(request)
	if err != nil {
		return err.Error(), ""
	}
	defer response.Body.Close()
	read, _ := io.ReadAll(response.Body)
	return response.Status + " " + string(read), response.Header.Get(sessionHeader)
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"n","version":"1"}}}`

func (s *stage) openSession() string {
	answer, session := s.post(s.Context(), initialize, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	if session == "" {
		s.Fatal(answer)
	}
	return session
}

func TestBareRequestsAreAnsweredInPlainJSON(t *testing.T) {
	s := newStage(t)
	const status = `"method":"tools/call","params":{"name":"get_status"}}`
	for _, c := range []struct {
		body, want string
		header     []string
	}{
		{`{` + status, `200 OK {"jsonrpc":"2.0","id":null,"text":"http:bare","result":{"content":[{"type":"text","text":"http:bare"}]}}`, nil},
		{"\uFEFF{" + status, `"text":"http:bare"`, []string{"Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html"}},
		{`{"id":"a",` + status, `"id":"a","text":"http:bare"`, []string{versionHeader, firstRoundTripVersion}},
		{`{"jsonrpc":"2.0","id":9007199254740993,` + status, `"id":9007199254740993,"text"`, []string{"Accept", "application/json, text/event-stream"}},
		{`{"jsonrpc":"2.0",` + status, `"text":"http:named:a"`, []string{nameHeader, "a"}},
		{`{` + status, "400 Bad Request", []string{nameHeader, strings.Repeat("a", 65)}},
		{`{"method":"tools/call","params":{"name":"stop_task"}}`, `"text":"no luck","error":{"code":-32000,"message":"no luck"},"result":{`, nil},
		{`{"method":"tools/call","params":{"name":"get_statos"}}`, `get_status`, nil},
		{`{"method":"tools/call","params":{"name":"file_read"}}`, `TABHAND_TOOLS`, nil},
		{`{"method":"tools/call"}`, `"error":{`, nil},
		{`{"method":"tools/call","params":[1]}`, `"error":{`, nil},
		{`{"method":"tools/lst"}`, `"error":{`, nil},
		{`{"method":"tools/list"}`, `"name":"execute_task"`, nil},
		{initialize, `"serverInfo"`, []string{"Accept", "application/json"}},
		{`{"method":"notifications/initialized"}`, "202", nil},
		{``, "not JSON", nil},
		{`method=tools/list`, "not JSON", nil},
		{`[{"method":"ping"}]`, "one JSON object", nil},
		{strings.Repeat("[", 100_000), "400 Bad Request", nil},
		{strings.Repeat(" ", maxBodyBytes+1), "longer than 16 MB", nil},
	} {
		if answer, _ := s.post(t.Context(), c.body, c.header...); !strings.Contains(answer, c.want) {
			t.Errorf("%.80s: want %s in %.400s", c.body, c.want, answer)
		}
	}
}

func TestCallersAreToldApart(t *testing.T) {
	s := newStage(t)
	seen := map[string]bool{}
	for _, c := range [][3]string{
		{"a", "2024-11-05"}, {"a", "2025-03-26"}, {"a", "2025-06-18"}, {"a", "2025-11-25"}, {"a", "2025-11-25"},
		{"a", firstRoundTripVersion}, {"b", firstRoundTripVersion}, {"a", firstRoundTripVersion, "?session=x"},
	} {
		session := s.connect(c[0], c[1], c[2], nil)
		id := s.idOf(session)
		if again := s.idOf(session); seen[id] || again != id {
			t.Errorf("%v is %s, then %s, after %v", c, id, again, seen)
		}
		seen[id] = true
	}
}

func TestEveryKindOfCallerCanCancel(t *testing.T) {
	s := newStage(t)
	viaSDK := func(protocol string) func(context.Context) {
		session := s.connect("a", protocol, "", nil)
		return func(ctx context.Context) {
			_, _ = session.CallTool(ctx, &mcp.CallToolParams{Name: tool.ResumeTask, Arguments: map[string]any{"task_id": "t"}})
		}
	}
	for _, call := range []func(context.Context){viaSDK("2025-11-25"), viaSDK(firstRoundTripVersion), func(ctx context.Context) {
		s.post(ctx, `{"method":"tools/call","params":{"name":"resume_task","arguments":{"task_id":"t"}}}`)
	}} {
		ctx, cancel := context.WithCancel(t.Context())
		go call(ctx)
		<-s.waiting
		cancel()
		<-s.cancelled
	}
}

func TestClientsHearThatTheToolsHaveChanged(t *testing.T) {
	s := newStage(t)
	for _, protocol := range []string{"2025-11-25", firstRoundTripVersion} {
		heard, hear := context.WithCancel(t.Context())
		session := s.connect("a", protocol, "", &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { hear() }})
		// The client opens its stream in the background, and misses what comes before.
		for heard.Err() == nil {
			s.server.Offer(tool.In(tool.TaskSet))
			s.server.Offer(tool.In(tool.TaskSet)[:1])
			select {
			case <-heard.Done():
			case <-time.After(100 * time.Millisecond):
			}
		}
		if listed, err := session.ListTools(t.Context(), nil); err != nil || len(listed.Tools) != 1 {
			t.Errorf("%s: got %v, %v", protocol, listed, err)
		}
	}
}

func TestOnlyIdleSessionsExpire(t *testing.T) {
	s := newStage(t)
	listening, left := s.openSession(), s.openSession()
	s.handler.sessions.use(left)()
	done := s.handler.sessions.use(listening)
	s.handler.sessions.mu.Lock()
	s.handler.sessions.idle = time.Millisecond
	s.handler.sessions.mu.Unlock()
	ping := func(session string) string {
		answer, _ := s.post(t.Context(), `{"jsonrpc":"2.0","id":2,"method":"ping"}`, sessionHeader, session, "Accept", "*/*")
		return answer
	}
	ping(listening)
	ping(left)
	if id := <-s.ended; id != sessionCaller(left) || !strings.HasPrefix(ping(listening), "200") {
		t.Errorf("%s ended, and the session in use answers %q", id, ping(listening))
	}
	// The SDK forgets a session a moment after ending it.
	for deadline := time.Now().Add(time.Minute); !strings.HasPrefix(ping(left), "404"); {
		if time.Now().After(deadline) {
			t.Fatalf("the ended session answers %q", ping(left))
		}
	}
	done()
	if id := <-s.ended; id != sessionCaller(listening) {
		t.Errorf("%s ended", id)
	}
}

func TestTheLongestIdleSessionMakesRoom(t *testing.T) {
	s := newStage(t)
	first := s.openSession()
	s.handler.sessions.add(first)
	for range maxSessions {
		s.openSession()
	}
	if id := <-s.ended; id != sessionCaller(first) {
		t.Errorf("%s ended", id)
	}
}
