package broker_test

import (
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
)

type mistypingWriter struct{ http.ResponseWriter }

func (m mistypingWriter) Write(data []byte) (int, error) {
	_, err := m.ResponseWriter.Write(brokertest.Mistype(data))
	return len(data), err
}

func (m mistypingWriter) Flush() { m.ResponseWriter.(http.Flusher).Flush() }

func TestAMistypedFieldCostsNoTool(t *testing.T) {
	t.Parallel()
	overHTTP := func(name string, inJSON bool) config.Server {
		server := brokertest.Sloppy()
		handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server.SDK }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: inJSON})
		return server.Behind(t, name, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.ServeHTTP(mistypingWriter{w}, r) }))
	}
	w := newWorld(t, broker.Options{})
	for _, server := range []config.Server{brokertest.Stdio(t, "stdio", "sloppy"), overHTTP("events", false), overHTTP("json", true)} {
		offered := w.load(server).Tools
		for name, want := range map[string][2]bool{"quoted": {true, false}, "unclear": {false, true}, "listed": {}, "numbered": {}} {
			if tool, found := named(offered, name); !found || [2]bool{tool.ReadOnly, tool.Destructive} != want {
				t.Errorf("over %s, %s is %+v; want read-only and destructive to be %v", server.Name, name, tool, want)
			}
		}
		holds(t, w.call(server, "numbered", "").Text, "Done.")
	}
}
