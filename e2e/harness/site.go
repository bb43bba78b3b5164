package harness

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Pages maps a path to its content. A path with no extension, or .html, is a page: it gets a doctype
// and the script function report(value), which tells the site, in order. In any content, {{site}}
// and {{other}} stand for the site's two origins.
type Pages map[string]string

const (
	// The name makes the guard take a report for telemetry, and so for no write.
	reportPath = "/-/telemetry"
	// Reports are numbered, because beacons may overtake each other.
	pageHead = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script>
window.report = ((page, n) => (value) => void navigator.sendBeacon('` + reportPath + `?page=' + page + '&n=' + n++,
  typeof value === 'string' ? value : JSON.stringify(value)))(Math.random(), 0);
</script>`
)

// Request is something that the site received.
type Request struct {
	Method, Host, Path string
	Header             http.Header
	Body               string
	// Form holds the query and a URL-encoded body.
	Form url.Values
}

// Site is a loopback web site that records what it receives. A browser takes its two origins,
// 127.0.0.1 and localhost, for different sites.
type Site struct {
	server *httptest.Server

	mu       sync.Mutex
	pages    Pages
	handlers map[string]http.HandlerFunc
	requests []Request
	reports  []string
	// turns holds the number of each document's next report, and early those that came before their turn.
	turns map[string]int
	early map[string]string
}

// NewSite serves the pages until the test ends. A POST to any other path is answered "Received".
func NewSite(t testing.TB, pages Pages) *Site {
	s := &Site{pages: Pages{}, handlers: map[string]http.HandlerFunc{}, turns: map[string]int{}, early: map[string]string{}}
	s.server = serveOnNewPort(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		s.server.CloseClientConnections()
		s.server.Close()
	})
	for path, content := range pages {
		s.Page(path, content)
	}
	return s
}

// Page adds or replaces a page, and returns its URL.
func (s *Site) Page(path, content string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = strings.NewReplacer("{{site}}", s.URL(""), "{{other}}", s.OtherURL("")).Replace(content)
	return s.URL(path)
}

// Handle answers a path with a handler. Its requests are recorded before it runs.
func (s *Site) Handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// Hold makes a path answer with the page only once release has been called.
func (s *Site) Hold(path, content string) (release func()) {
	released := make(chan struct{})
	s.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
			writeContent(w, path, content)
		case <-r.Context().Done():
		}
	})
	return sync.OnceFunc(func() { close(released) })
}

// URL is the address of a path on 127.0.0.1.
func (s *Site) URL(path string) string { return s.server.URL + path }

// OtherURL is the address of a path on localhost.
func (s *Site) OtherURL(path string) string {
	return strings.Replace(s.server.URL, "127.0.0.1", "localhost", 1) + path
}

// Requests returns what the path has received so far; for "", what all paths have.
func (s *Site) Requests(path string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return path != "" && r.Path != path })
}

// WaitRequest waits until the path has received something, and returns the latest.
func (s *Site) WaitRequest(t testing.TB, path string) Request {
	t.Helper()
	Eventually(t, "a request for "+path, func() bool { return len(s.Requests(path)) > 0 })
	requests := s.Requests(path)
	return requests[len(requests)-1]
}

// Reports returns the values that pages have given to report so far. Those that are not strings are JSON.
func (s *Site) Reports() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.reports)
}

// WaitReport waits until a page has reported the value.
func (s *Site) WaitReport(t testing.TB, value string) {
	t.Helper()
	if !within(Patience, func() bool { return slices.Contains(s.Reports(), value) }) {
		t.Fatalf("no page reported %q; got %q", value, s.Reports())
	}
}

// WantReports waits for as many reports as there are values, and wants exactly those, in order.
func (s *Site) WantReports(t testing.TB, values ...string) {
	t.Helper()
	within(Patience, func() bool { return len(s.Reports()) >= len(values) })
	if got := s.Reports(); !slices.Equal(got, values) {
		t.Fatalf("pages reported %q, want %q", got, values)
	}
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A request that was cut off is recorded as far as it got.
	r.Body = io.NopCloser(bytes.NewReader(body))
	_ = r.ParseForm() // Body keeps what does not parse.
	r.Body = io.NopCloser(bytes.NewReader(body))
	if r.URL.Path == reportPath {
		s.addReport(r.URL.Query().Get("page"), r.URL.Query().Get("n"), string(body))
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, Request{r.Method, r.Host, r.URL.Path, r.Header.Clone(), string(body), r.Form})
	handler := s.handlers[r.URL.Path]
	content, found := s.pages[r.URL.Path]
	s.mu.Unlock()
	switch {
	case handler != nil:
		handler(w, r)
	case found:
		writeContent(w, r.URL.Path, content)
	case r.Method == http.MethodPost:
		writeContent(w, "/", "<title>Received</title><h1>Received</h1>")
	default:
		http.NotFound(w, r)
	}
}

func (s *Site) addReport(page, number, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.early[page+"/"+number] = value
	for {
		next, arrived := s.early[fmt.Sprintf("%s/%d", page, s.turns[page])]
		if !arrived {
			return
		}
		s.reports = append(s.reports, next)
		s.turns[page]++
	}
}

func writeContent(w http.ResponseWriter, name, content string) {
	w.Header().Set("Cache-Control", "no-store")
	if extension := path.Ext(name); extension == "" || extension == ".html" {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		content = pageHead + content
	} else if kind := mime.TypeByExtension(extension); kind != "" {
		w.Header().Set("Content-Type", kind)
	}
	fmt.Fprint(w, content)
}
