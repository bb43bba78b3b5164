package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	bareExample = `Send, for example, {"method": "tools/list"} or {"method": "tools/call", "params": {"name": "get_status", "arguments": {}}}.`
	// codeToolFailed is the first of the codes that JSON-RPC leaves to servers.
	codeToolFailed = -32000
)

// bareKey holds a bare request's own context, whose end the SDK does not pass on to a handler.
type bareKey struct{}

// message is a request, of which a bare one has only the method and the params.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params,omitempty"`
}

// answer is a JSON-RPC response with what scripts written for AIO Sandbox read: a tool's text at
// the top, and an error beside the result when the tool failed.
type answer struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Text    *string         `json:"text,omitempty"`
	Error   *jsonrpc.Error  `json:"error,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
}

// serveBare completes a request that comes with no session, so that the one server answers it.
func (h *HTTP) serveBare(w http.ResponseWriter, r *http.Request, sent message) {
	if strings.HasPrefix(sent.Method, "notifications/") {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	whole, _ := json.Marshal(message{"2.0", json.RawMessage("1"), sent.Method, sent.Params}) // Its parts have been decoded.
	inner := r.Clone(context.WithValue(r.Context(), bareKey{}, r.Context()))
	inner.Body = io.NopCloser(bytes.NewReader(whole))
	inner.Header.Set("Accept", "*/*")
	inner.Header.Del(versionHeader)
	inner.Header.Del(sessionHeader)
	recorded := recorder{header: http.Header{}}
	h.bare.ServeHTTP(&recorded, inner)

	var reply answer
	status := http.StatusOK
	if json.Unmarshal(recorded.Bytes(), &reply) != nil {
		status = max(recorded.status, http.StatusBadRequest)
		reply.Error = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: strings.TrimSpace(recorded.String()) + ". " + bareExample}
	}
	reply.ID = sent.ID
	if sent.Method == "tools/call" {
		reply.liftText()
	}
	writeAnswer(w, status, reply)
}

func (a *answer) liftText() {
	var result struct {
		Content []struct{ Type, Text string }
		IsError bool
	}
	if json.Unmarshal(a.Result, &result) != nil {
		return
	}
	var texts []string
	for _, block := range result.Content {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	text := strings.Join(texts, "\n")
	a.Text = &text
	if result.IsError {
		a.Error = &jsonrpc.Error{Code: codeToolFailed, Message: text}
	}
}

func writeAnswer(w http.ResponseWriter, status int, reply answer) {
	reply.Version = "2.0"
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // It fails only if the caller has gone.
}

// recorder keeps the SDK's response, to be reworded.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
