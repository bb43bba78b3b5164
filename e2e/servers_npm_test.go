package e2e

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

func npmServerScript(t *testing.T, name string) string {
	t.Helper()
	script, err := filepath.Abs("../node_modules/@modelcontextprotocol/" + name + "/dist/index.js")
	if _, missing := os.Stat(script); err != nil || missing != nil {
		t.Fatalf("%s is not installed; run npm ci", name)
	}
	return script
}

func offersTool(t *testing.T, client *harness.Client, name string) bool {
	t.Helper()
	return slices.ContainsFunc(client.Tools(t), func(tool *mcp.Tool) bool { return tool.Name == name })
}

func TestServersFromNPM(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	world.WriteConfig(t, "\uFEFF{\r\n\t// Mine.\r\n}\r\n")
	note := world.WriteFile(t, "note.txt", "lunch at noon")
	var changes atomic.Int64
	client := world.ClientWith(t, harness.ClientOptions{Protocol: "2025-06-18", MCP: mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changes.Add(1) },
	}})
	if offersTool(t, client, "find_tools") {
		t.Fatal("find_tools is offered with no server")
	}
	world.Run(t, "servers", "add", "disk", "--", "node", npmServerScript(t, "server-filesystem"), world.Workspace).Want(t, "agent_disk")
	harness.Eventually(t, "the client is told of the new tool", func() bool { return changes.Load() > 0 })
	world.Run(t, "servers", "add", "all", "--mode", "tools", "--env", "MINE=given", "--", "node", npmServerScript(t, "server-everything")).Want(t, "all_*")
	if saved, _ := os.ReadFile(filepath.Join(world.Home, "config.json")); !strings.HasPrefix(string(saved), "\uFEFF{\r\n\t// Mine.\r\n\t\"mcpServers\": {\r\n\t\t\"disk\"") {
		t.Errorf("config.json became %q", saved)
	}
	if !offersTool(t, client, "agent_disk") || !offersTool(t, client, "all_echo") || offersTool(t, client, "disk_read_text_file") || world.DaemonIsUp() {
		t.Fatalf("the list is wrong, or listing started the daemon: %s", world.Run(t, "tools"))
	}

	t.Run("tools pass through", func(t *testing.T) {
		client.Call(t, "all_echo", harness.Args{"message": "你好 <b>"}).Want(t, "Echo: 你好 <b>")
		client.Call(t, "all_get-sum", harness.Args{"a": "two", "b": 3}).WantError(t, "number")
		client.Call(t, "all_get-env", nil).Want(t, "given").WantNone(t, "TABHAND_APPROVALS")
		if result := client.Call(t, "all_get-tiny-image", nil); len(result.Images) != 1 || len(result.Raw.Content) != 3 {
			t.Errorf("the image did not come between its two texts: %s", result)
		}
		if result := client.Call(t, "all_get-structured-content", harness.Args{"location": "Chicago"}); result.Raw.StructuredContent == nil {
			t.Errorf("the structured content is lost: %s", result)
		}
		client.Call(t, "all_trigger-long-running-operation", harness.Args{"duration": 0.4, "steps": 4}).Want(t, "completed")
		harness.Eventually(t, "the server's own figures arrive", func() bool {
			return slices.ContainsFunc(client.Progress(), func(p mcp.ProgressNotificationParams) bool { return p.Total == 4 && p.Progress > 0 })
		})
		world.Run(t, "call", "all_get-sum", "a=2", "b=40").Want(t, "42")
	})
	t.Run("with no model the way in is the search", func(t *testing.T) {
		client.Call(t, "agent_disk", harness.Args{"task": "read my note"}).WantError(t, "find_tools", "call_tool")
		client.Call(t, "find_tools", harness.Args{"query": "read a text file"}).Want(t, "disk_read_text_file", `"path"`)
		client.Call(t, "call_tool", harness.Args{"name": "disk_read_text_file", "arguments": harness.Args{"path": note}}).Want(t, "lunch at noon")
		client.Call(t, "call_tool", harness.Args{"name": "read_text_file", "arguments": `{"path": "` + note + `"}`}).Want(t, "lunch at noon")
		client.Call(t, "call_tool", harness.Args{"name": "disk_read_txt_file"}).WantError(t, "disk_read_text_file")
	})
	t.Run("with a model the agent does the task", func(t *testing.T) {
		model := modeltest.Start(t, modeltest.Chat, modeltest.Sequence(
			modeltest.Call("write_file", harness.Args{"path": note + ".copy", "content": "by the agent"}), modeltest.Finish(true, "It is written.")))
		client := world.Client(t, model.Env()...)
		client.Await(t, client.Call(t, "agent_disk", harness.Args{"task": "write a copy"})).WantTask(t, "completed", "It is written.")
		if written, _ := os.ReadFile(note + ".copy"); string(written) != "by the agent" {
			t.Errorf("the file holds %q", written)
		}
	})
	t.Run("a destructive tool waits for the person", func(t *testing.T) {
		for answer, want := range map[string]string{"decline": "", "accept": "new"} {
			path := filepath.Join(world.Workspace, answer)
			client := world.With("TABHAND_APPROVALS=ask").ClientWith(t, harness.ClientOptions{MCP: mcp.ClientOptions{
				ElicitationHandler: func(ctx context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					if answer == "decline" {
						return readAndDecline(ctx)
					}
					return &mcp.ElicitResult{Action: answer}, nil
				},
			}})
			result := client.Call(t, "call_tool", harness.Args{"name": "disk_write_file", "arguments": harness.Args{"path": path, "content": "new"}})
			if written, _ := os.ReadFile(path); string(written) != want || result.IsError != (want == "") {
				t.Errorf("after %s the file holds %q: %s", answer, written, result)
			}
		}
	})
	t.Run("a denial holds on every way in", func(t *testing.T) {
		client := world.Client(t, "TABHAND_DENY_TOOLS=agent_disk,all_echo")
		client.Call(t, "agent_disk", harness.Args{"task": "read"}).WantError(t, "deny")
		client.Call(t, "all_echo", harness.Args{"message": "x"}).WantError(t, "deny")
		client.Call(t, "call_tool", harness.Args{"name": "all_echo", "arguments": harness.Args{"message": "x"}}).WantError(t, "deny")
		client.Call(t, "call_tool", harness.Args{"name": "disk_read_text_file", "arguments": harness.Args{"path": note}}).WantError(t, "deny")
		client.Call(t, "find_tools", harness.Args{"query": "echo sum file"}).Want(t, "all_get-sum").WantNone(t, "all_echo", "disk_")
	})
	t.Run("show and remove", func(t *testing.T) {
		world.Run(t, "servers", "show", "disk").Want(t, "Prompt", "Skills (0)", "write_file (destructive)")
		world.Run(t, "servers", "remove", "disk").Want(t, "Removed")
		if offersTool(t, client, "agent_disk") {
			t.Error("a removed server is still offered")
		}
	})
}
