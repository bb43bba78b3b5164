package harness

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/tabhand/tabhand/launcher/devtools"
)

// devToolsPortFile is where, in its profile, a browser says how to reach it.
const devToolsPortFile = "DevToolsActivePort"

// devToolsAddress reads that file. It returns "" until the browser has written it.
func devToolsAddress(portFile string) string {
	content, _ := os.ReadFile(portFile)
	if address := strings.Fields(string(content)); len(address) == 2 {
		return "ws://127.0.0.1:" + address[0] + address[1]
	}
	return ""
}

// devTools is a CDP connection whose every call is bounded.
type devTools struct{ conn *devtools.Conn }

type devToolsSocket struct{ *websocket.Conn }

func (s devToolsSocket) Send(ctx context.Context, message []byte) error {
	return s.Write(ctx, websocket.MessageText, message)
}

func (s devToolsSocket) Receive() ([]byte, error) {
	_, message, err := s.Read(context.Background())
	return message, err
}

func dialDevTools(t testing.TB, address string) *devTools {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, address, nil) //nolint:bodyclose // The socket owns the body.
	if err != nil {
		t.Fatalf("connecting to the browser: %v", err)
	}
	socket.SetReadLimit(-1)
	d := &devTools{devtools.Connect(devToolsSocket{socket})}
	t.Cleanup(func() {
		_ = socket.CloseNow() // The browser may have closed it first.
		<-d.conn.Done()
	})
	return d
}

func (d *devTools) send(ctx context.Context, session, method string, params Args, result any) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	return d.conn.Call(ctx, session, method, params, result)
}
