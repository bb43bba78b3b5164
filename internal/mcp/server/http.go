package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// maxBodyBytes is what a message over stdio may take.
	maxBodyBytes = mcp.DefaultMaxLineLength
)

// HTTP serves a Server over streamable HTTP, and to bare POSTs. It checks no credential.
//
// No one mode of the SDK serves every client in full: without sessions the older protocols lose
// elicitation and cancellation, and the new one has none. So each request goes to one of three.
type HTTP struct {
	legacy, current, bare http.Handler
	server                *Server
	sessions              *sessions
}

// NewHTTP returns the handler. A session ends after idle with no request and no open stream; ended
// is then given its Caller.ID.
func NewHTTP(server *Server, idle time.Duration, ended func(callerID string)) *HTTP {
	handler := func(options mcp.StreamableHTTPOptions) http.Handler {
		options.MaxRequestBodyBytes = -1 // ServeHTTP has applied the limit.
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server.sdk }, &options)
	}
	return &HTTP{
		legacy:   handler(mcp.StreamableHTTPOptions{}),
		current:  handler(mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}),
		bare:     handler(mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}),
		server:   server,
		sessions: newSessions(server.sdk, idle, ended),
	}
}

// Close ends every session, and cuts off the calls in progress.
func (h *HTTP) Close() {
	h.server.end()
	h.sessions.close()
}

func (h *HTTP) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if name := sessionName(r); name != "" {
		if err := CheckSessionName(name); err != nil {
			refuseHTTP(w, http.StatusBadRequest, jsonrpc.CodeInvalidRequest, err.Error())
			return
		}
		r.Header.Set(nameHeader, name)
	}
	var body []byte
	if r.Method == http.MethodPost {
		var ok bool
		if body, ok = readBody(w, r); !ok {
			return
		}
	}
	isCurrent := r.Header.Get(versionHeader) >= firstRoundTripVersion
	if id := r.Header.Get(sessionHeader); id != "" && !isCurrent {
		defer h.sessions.use(id)()
		h.legacy.ServeHTTP(w, r)
		return
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		refuseHTTP(w, http.StatusMethodNotAllowed, jsonrpc.CodeInvalidRequest, "Without a session, this endpoint takes only POST. "+bareExample)
		return
	}
	var sent message
	if err := json.Unmarshal(body, &sent); err != nil || sent.Method == "" {
		refuseMessage(w, err)
		return
	}
	switch whole := sent.Version == "2.0"; {
	case whole && isCurrent:
		h.current.ServeHTTP(w, r)
	case whole && sent.Method == "initialize" && strings.Contains(strings.Join(r.Header.Values("Accept"), ","), "text/event-stream"):
		h.legacy.ServeHTTP(w, r)
		h.sessions.add(w.Header().Get(sessionHeader))
	default:
		h.serveBare(w, r, sent)
	}
}

// readBody reads a POST's body and leaves it to be read again, or else answers why it cannot.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		refuseHTTP(w, http.StatusRequestEntityTooLarge, jsonrpc.CodeInvalidRequest, tooLongReason())
		return nil, false
	}
	if err != nil {
		refuseMessage(w, err)
		return nil, false
	}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.Header.Set("Content-Type", "application/json") // curl -d calls anything a form.
	return body, true
}

func tooLongReason() string {
	return fmt.Sprintf("The message is longer than %d MB; put large content in a workspace file.", maxBodyBytes>>20)
}

func refuseMessage(w http.ResponseWriter, cause error) {
	code, reason := int64(jsonrpc.CodeInvalidRequest), `The body must be one JSON object with a "method". `
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](cause); cause != nil && !wrongType {
		code, reason = jsonrpc.CodeParseError, fmt.Sprintf("The body is not JSON (%v). ", cause)
	}
	refuseHTTP(w, http.StatusBadRequest, code, reason+bareExample)
}

// Refuse answers a request that may not reach the handler, in the JSON that a script expects.
func Refuse(w http.ResponseWriter, status int, reason string) {
	refuseHTTP(w, status, jsonrpc.CodeInvalidRequest, reason)
}

func refuseHTTP(w http.ResponseWriter, status int, code int64, reason string) {
	writeAnswer(w, status, answer{Error: &jsonrpc.Error{Code: code, Message: reason}})
}
