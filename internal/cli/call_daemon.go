package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/daemon/client"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/tool"
)

// shellCall is one call to the daemon, with the approvals that it runs into.
type shellCall struct {
	daemon     *client.Client
	call       tool.Call
	isTaskTool bool
	notes      io.Writer
}

// runUntilCtrlC stops the task that the call handed over. SIGTERM, which is how a script's time-out
// comes, ends only the wait, as an MCP client's does.
func (s shellCall) runUntilCtrlC(ctx context.Context) tool.Result {
	pressed := make(chan os.Signal, 1)
	signal.Notify(pressed, os.Interrupt)
	began := time.Now().UnixMilli()
	result := s.run(ctx)
	signal.Stop(pressed)
	if len(pressed) == 0 || s.call.Tool != tool.ExecuteTask && !tool.IsAgent(s.call.Tool) {
		return result
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), interruptBound)
	defer cancel()
	var asked struct{ Task string }
	_ = json.Unmarshal(s.call.Args, &asked) // They have passed the schema.
	status, _ := s.daemon.Status(ctx)       // With no answer there is no task to stop.
	// Other shells share this client's name, and their tasks must go on.
	own := slices.DeleteFunc(status.Tasks, func(task protocol.TaskView) bool {
		return task.Client != s.call.Client || task.Created < began || !strings.HasPrefix(task.Task, strings.TrimSpace(asked.Task))
	})
	if len(own) == 0 {
		return result
	}
	stop := tool.Call{Client: s.call.Client, Tool: tool.StopTask, Own: true}
	stop.Args, _ = json.Marshal(map[string]string{"task_id": own[0].ID}) // A string always encodes.
	return s.daemon.Call(ctx, stop, s.progress)
}

func (s shellCall) run(ctx context.Context) tool.Result {
	result := s.daemon.Call(ctx, s.call, s.progress)
	var answers <-chan string
	for prompted := ""; ctx.Err() == nil; {
		approval, awaited := tool.ApprovalOf(result.Task)
		if !awaited || result.IsError || !atTerminal() {
			break
		}
		if answers == nil {
			answers = typedLines()
		}
		if approval.AskID != prompted {
			prompted = approval.AskID
			discardTypedAhead(answers)
			promptFor(s.notes, approval)
		}
		result = s.await(ctx, approval, answers)
	}
	return result
}

// progress is for a person. An agent would pay to read lines that the result repeats.
func (s shellCall) progress(line string) {
	if isTerminal(os.Stderr) {
		fmt.Fprintln(s.notes, plaintext.Printable(line))
	}
}

// await returns what comes of the call once the person has decided, here or in the Hub.
func (s shellCall) await(ctx context.Context, approval tool.Approval, answers <-chan string) tool.Result {
	status := tool.Call{Client: s.call.Client, Tool: tool.GetStatus, Own: true}
	status.Args, _ = json.Marshal(map[string]any{"task_id": approval.TaskID, "wait_seconds": followSeconds}) // These always encode.
	if !s.isTaskTool {
		status.HeldUp = s.call.Tool
	}
	results := make(chan tool.Result, 1)
	go func() { results <- s.daemon.Call(ctx, status, s.progress) }()
	for {
		select {
		case result := <-results:
			return result
		case answer := <-answers:
			follower{daemon: s.daemon, notes: s.notes}.decide(ctx, approval, answer)
		}
	}
}
