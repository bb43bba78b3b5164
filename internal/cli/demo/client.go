package demo

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/config/version"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const pollSeconds = 45

// outcome is a task's result.
type outcome struct {
	text       string
	screenshot *mcp.ImageContent
}

// execute is the demo's MCP client. It starts the task, prints its steps, and waits until it stops running.
func execute(ctx context.Context, server *exec.Cmd, arguments map[string]any, out io.Writer) (outcome, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "tabhand demo", Version: version.Number}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			fmt.Fprintf(out, "  %s\n", plaintext.Printable(request.Params.Message))
		},
	})
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return outcome{}, fmt.Errorf("starting tabhand mcp: %w", err)
	}
	// Closing waits for the handler above, so the last step is printed before the result.
	defer session.Close()

	result, err := call(ctx, session, "execute_task", arguments)
	for err == nil && strings.HasPrefix(result.text, "Task running.") {
		result, err = call(ctx, session, "get_status", map[string]any{"task_id": result.taskID(), "wait_seconds": pollSeconds})
	}
	return result, err
}

func call(ctx context.Context, session *mcp.ClientSession, tool string, arguments map[string]any) (outcome, error) {
	params := &mcp.CallToolParams{Name: tool, Arguments: arguments}
	params.SetProgressToken("demo")
	answer, err := session.CallTool(ctx, params)
	if err != nil {
		return outcome{}, fmt.Errorf("calling %s: %w", tool, err)
	}
	var result outcome
	for _, block := range answer.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			result.text += block.Text
		case *mcp.ImageContent:
			result.screenshot = block
		}
	}
	return result, nil
}

func (o outcome) taskID() (id string) {
	for line := range strings.Lines(o.text) {
		if value, found := strings.CutPrefix(line, "task_id:"); found {
			id = strings.TrimSpace(value)
		}
	}
	return id
}
