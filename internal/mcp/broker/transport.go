package broker

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tabhand/tabhand/internal/config"
)

const (
	sessionHeader = "Mcp-Session-Id"
	// maxProgressBytes is the longest event that is looked into for progress.
	maxProgressBytes = 64 << 10
)

// authTransport is what every HTTP request to one server goes through. It adds the entry's headers, lets
// nothing out to another host, and notes how far a call got.
type authTransport struct {
	origin    *url.URL
	headers   map[string]string
	transport *http.Transport
	overhear  func(jsonrpc.Message)
	sse       atomic.Bool
	// status is that of the latest answer to a message, or zero if none came.
	status atomic.Int32
}

func newAuthTransport(server config.Server, overhear func(jsonrpc.Message)) (*authTransport, error) {
	origin, err := url.Parse(server.URL)
	if err != nil {
		return nil, &Error{Server: server.Name, What: `has a "url" that cannot be read`, Next: "Correct it in config.json"}
	}
	return &authTransport{origin: origin, headers: server.Headers, overhear: overhear, transport: http.DefaultTransport.(*http.Transport).Clone()}, nil
}

func (d *authTransport) allows(to *url.URL) bool {
	upgrade := to.Scheme == "https" && to.Port() == "" && d.origin.Port() == ""
	return strings.EqualFold(to.Hostname(), d.origin.Hostname()) && (upgrade || to.Scheme == d.origin.Scheme && portOf(to) == portOf(d.origin))
}

func portOf(address *url.URL) string {
	if port := address.Port(); port != "" {
		return port
	}
	if address.Scheme == "https" {
		return "443"
	}
	return "80"
}

func (d *authTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !d.allows(request.URL) {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, fmt.Errorf("it points to another host, %s, and nothing was sent there", request.URL.Host)
	}
	attempt := attemptOf(request.Context())
	first := attempt.claim()
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { attempt.sent.Store(true) }}
	request = request.Clone(httptrace.WithClientTrace(request.Context(), trace))
	for name, value := range d.headers {
		if request.Header.Get(name) == "" || strings.EqualFold(name, "Authorization") { // The protocol's own stand.
			request.Header.Set(name, strings.TrimSpace(value))
		}
	}
	response, err := d.transport.RoundTrip(request)
	status := 0
	if err == nil {
		status = response.StatusCode
	}
	if request.Method == http.MethodPost || d.sse.Load() {
		d.status.Store(int32(status)) //nolint:gosec // A status has three digits.
	}
	if err != nil {
		return nil, err
	}
	if first {
		attempt.answered(status, d.sse.Load() || request.Header.Get(sessionHeader) != "")
	}
	if to, err := response.Location(); err == nil && status/100 == 3 && !d.allows(to) {
		return nil, errors.Join(fmt.Errorf("it redirects to another host, %s, and nothing was sent there", to.Host), response.Body.Close())
	}
	if status == http.StatusOK && strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream") {
		response.Body = mendedEvents(response.Body, d.overhear)
	} else {
		response.Body = mendedMessage(http.MaxBytesReader(nil, response.Body, maxMessageBytes))
	}
	return response, nil
}

// mendedBody is an HTTP answer that is mended piece by piece, as it is read.
type mendedBody struct {
	io.Closer
	next   func() ([]byte, error)
	unread []byte
	err    error
}

func (b *mendedBody) Read(buffer []byte) (int, error) {
	if len(b.unread) == 0 && b.err == nil {
		b.unread, b.err = b.next()
	}
	if len(b.unread) == 0 {
		return 0, b.err
	}
	count := copy(buffer, b.unread)
	b.unread = b.unread[count:]
	return count, nil
}

func mendedMessage(body io.ReadCloser) io.ReadCloser {
	return &mendedBody{Closer: body, next: func() ([]byte, error) {
		data, err := io.ReadAll(body)
		if mended := mendEncoded(data); mended != nil {
			data = mended
		}
		return data, cmp.Or(err, io.EOF)
	}}
}

// mendedEvents also hands on the progress in an event stream, as it is read.
func mendedEvents(body io.ReadCloser, overhear func(jsonrpc.Message)) io.ReadCloser {
	lines := bufio.NewReader(body)
	var event []byte
	return &mendedBody{Closer: body, next: func() ([]byte, error) {
		line, err := readLine(lines)
		switch data, isData := bytes.CutPrefix(line, []byte("data:")); {
		case errors.Is(err, errTooLong):
			return line, nil // The SDK refuses it, as an event past its limit.
		case isData:
			event = append(event, data[:min(len(data), maxProgressBytes-len(event))]...)
			if mended := mendEncoded(data); mended != nil {
				line = fmt.Appendf(nil, "data: %s\n", mended)
			}
		case len(bytes.TrimSpace(line)) == 0:
			if bytes.Contains(event, []byte("progressToken")) {
				if message, err := jsonrpc.DecodeMessage(event); err == nil {
					overhear(message)
				}
			}
			event = nil
		}
		return line, err
	}}
}
