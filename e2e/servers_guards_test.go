package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
)

func configOfServers(entries harness.Args) string {
	encoded, _ := json.Marshal(harness.Args{"mcpServers": entries})
	return string(encoded)
}

func TestALoopOfBrokersIsRefused(t *testing.T) {
	t.Parallel()
	worlds := []*harness.World{harness.NewWorld(t), harness.NewWorld(t)}
	for i, world := range worlds {
		world.Serve(t)
		token := strings.TrimSpace(world.Run(t, "token").Want(t).Stdout)
		worlds[1-i].WriteConfig(t, configOfServers(harness.Args{
			"next": harness.Args{"url": world.URL("/mcp"), "headers": harness.Args{"Authorization": "Bearer " + token}},
			"me":   harness.Args{"command": harness.Binary(), "args": []string{"mcp", "--home", worlds[1-i].Home}},
		}))
	}
	client := worlds[0].Client(t)
	other := worlds[1].HTTPClient(t, strings.TrimSpace(worlds[1].Run(t, "token").Stdout), harness.ClientOptions{})
	harness.Eventually(t, "the other tabhand offers its servers", func() bool { return offersTool(t, other, "call_tool") })
	client.Call(t, "call_tool", harness.Args{"name": "next_get_status"}).Want(t)
	client.Call(t, "call_tool", harness.Args{"name": "next_call_tool", "arguments": harness.Args{"name": "next_get_status"}}).WantError(t, "loop of brokers")
	client.Call(t, "call_tool", harness.Args{"name": "me_get_status"}).WantError(t, `"me"`, "this same tabhand")
}

func TestAServerIsFoundByTheClientsPathAndEndsWithTheDaemon(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("it looks for processes in /proc")
	}
	world, entry := harness.NewWorld(t), brokertest.Stdio(t, "odd", "stubborn")
	world.WriteConfig(t, configOfServers(harness.Args{"odd": harness.Args{"command": filepath.Base(entry.Command), "args": entry.Args}}))
	world.Serve(t)
	client := world.Client(t, "PATH="+filepath.Dir(entry.Command))
	for _, end := range []func(){func() { world.KillDaemon(t) }, func() { world.Run(t, "stop").Want(t) }} {
		// Unlike call_tool, this call is sent again if it meets the connection to the killed daemon.
		client.Call(t, "get_status", nil).Want(t)
		helper := "/proc/" + client.Call(t, "call_tool", harness.Args{"name": "odd_helper"}).Want(t).Text
		if _, err := os.Stat(helper); err != nil {
			t.Fatal(err)
		}
		end()
		harness.Eventually(t, "the server's own child is gone", func() bool {
			_, err := os.Stat(helper)
			return err != nil
		})
	}
}
