package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/hubtest"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/config"
)

func launcherMust[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestLauncherAccess(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t, "TABHAND_BROWSER=user")
	world.Serve(t)
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	status := func(t *testing.T, path, host, origin string) int {
		request := launcherMust(http.NewRequestWithContext(ctx, http.MethodGet, world.URL(path), nil))(t)
		request.Host = host
		if origin != "" {
			request.Header.Set("Origin", origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}

	t.Run("a web page and a foreign Host get nothing", func(t *testing.T) {
		for _, path := range []string{"/", "/launcher/launcher.js", "/healthz", "/hub", "/mcp"} {
			for _, from := range []struct{ host, origin string }{
				{origin: "https://example.com"}, {origin: "null"}, {origin: "http://127.0.0.1:1"},
				{host: fmt.Sprintf("rebound.example:%d", world.Port)},
			} {
				if got := status(t, path, from.host, from.origin); got != http.StatusForbidden {
					t.Errorf("%s with %+v got %d", path, from, got)
				}
			}
		}
		if got := status(t, "/launcher/launcher.js", "", ""); got != http.StatusOK {
			t.Errorf("the launcher's own script got %d", got)
		}
	})

	t.Run("a socket without the secret is refused", func(t *testing.T) {
		handshake := launcherMust(hubtest.NewHandshake(ctx, world.Port))(t)
		_, err := hubtest.Knock(ctx, world.Port, bridge.ExtensionOrigin, handshake, handshake.HubProof("a guess"))
		if refused, ok := errors.AsType[*hubtest.RefusedError](err); !ok || refused.Status != http.StatusUnauthorized {
			t.Errorf("got %v", err)
		}
	})

	t.Run("it listens on loopback alone", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("the bound address is read from /proc")
		}
		const listening, loopback = "0A", "0100007F"
		var bound []string
		// The tables change while they are read, so a line may be skipped or come twice.
		harness.Eventually(t, "the port to be listed", func() bool {
			for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
				sockets, _ := os.ReadFile(table) // A machine may have no IPv6.
				for line := range strings.Lines(string(sockets)) {
					fields := strings.Fields(line)
					if address, ours := strings.CutSuffix(fields[1], fmt.Sprintf(":%04X", world.Port)); ours && fields[3] == listening {
						bound = append(bound, address)
					}
				}
			}
			return len(bound) > 0
		})
		if !slices.Equal(slices.Compact(bound), []string{loopback}) {
			t.Errorf("the port is bound on %q", bound)
		}
	})

	t.Run("a malformed frame ends only the task that it names", func(t *testing.T) {
		hub := launcherMust(hubtest.Dial(ctx, config.Home(world.Home), world.Port))(t)
		defer hub.Close()
		launcherMust(hubtest.Expect[protocol.Event](ctx, hub))(t)
		client := world.Client(t)
		start := func(url string) (id string, wait func() harness.Result) {
			wait = client.Go(t, "execute_task", launcherVisit(url))
			return launcherMust(hubtest.Expect[protocol.Execute](ctx, hub))(t).TaskID, wait
		}
		spoilt, waitSpoilt := start("http://127.0.0.1/spoilt")
		other, waitOther := start("http://127.0.0.1/other")
		send := func(frame string) {
			if err := hub.SendRaw(ctx, []byte(frame)); err != nil {
				t.Fatal(err)
			}
		}
		answerStop := func() {
			send(`{"type":"result","task_id":"` + launcherMust(hubtest.Expect[protocol.Stop](ctx, hub))(t).TaskID + `"}`)
		}
		for _, frame := range []string{"{", `{"type":"next","task_id":"` + spoilt + `","report":7}`} {
			send(frame)
			if reply := launcherMust(hubtest.Expect[protocol.Error](ctx, hub))(t); !strings.Contains(reply.Message, "malformed") {
				t.Errorf("%s got %q", frame, reply.Message)
			}
		}
		answerStop()
		waitSpoilt().WantTask(t, "failed", "malformed")
		client.Call(t, "get_status", harness.Args{"task_id": other, "wait_seconds": 0}).WantTask(t, "running")
		stopped := client.Go(t, "stop_task", harness.Args{"task_id": other})
		answerStop()
		stopped()
		waitOther().WantTask(t, "stopped")
	})
}
