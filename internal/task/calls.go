package task

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

const (
	// defaultWait is under the 60 s after which many clients give up on a call.
	defaultWait = 45 * time.Second
	longestWait = time.Hour
)

// call is one tool call in progress.
type call struct {
	tool.Request
	TaskID      string   `json:"task_id"`
	Message     string   `json:"message"`
	WaitSeconds *float64 `json:"wait_seconds"`
	progress    func(line string)
	// work, if set, is done in place of a browser tool.
	work func(context.Context, *browser.View) tool.Result
}

// wait returns how long the caller is willing to wait.
func (c call) wait(usually time.Duration) time.Duration {
	if c.WaitSeconds == nil {
		return usually
	}
	return time.Duration(min(max(*c.WaitSeconds, 0), longestWait.Seconds()) * float64(time.Second))
}

// Call answers a task tool or a browser tool, whose arguments must fit its schema. The end of ctx
// ends only the wait, never the work. progress is called from this goroutine.
func (m *Manager) Call(ctx context.Context, request tool.Request, progress func(line string)) tool.Result {
	var c call
	if err := json.Unmarshal(request.Args, &c); err != nil {
		return tool.Errorf("%s: unreadable arguments: %v", request.Tool, err)
	}
	c.Request, c.progress, c.TaskID = request, progress, strings.TrimSpace(c.TaskID)
	if m.learn(c.Settings.Model) {
		m.Recover()
	}
	answer := m.browserTool
	if offered, _ := tool.Named(c.Tool); tool.RunsOn[tool.TaskCall](offered) {
		answer = func(ctx context.Context, c call) (tool.Result, error) {
			return offered.Run(ctx, taskCall{m, c}, c.Args)
		}
	} else if tool.IsAgent(c.Tool) {
		answer = m.agentTask
	}
	result, err := answer(ctx, c)
	if err != nil {
		return failure(c.Tool, err)
	}
	return advise(request, result)
}

// lookUp returns a task's record, and the task too if it is live.
func (m *Manager) lookUp(id string) (store.Task, *Task, error) {
	if t := m.find(id); t != nil {
		if record, _ := t.snapshot(); !record.State.Ended() {
			return record, t, nil
		}
	}
	record, err := m.storedTask(id)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("there is no task %.60q; use the task_id of an earlier result, or call get_status with no arguments to list the live tasks", id)
	}
	return record, nil, err
}

func (m *Manager) getStatus(ctx context.Context, c call) (tool.Result, error) {
	if c.TaskID != "" {
		return m.await(ctx, c, c.TaskID, c.wait(0), nil)
	}
	type line struct {
		ID     string         `json:"task_id"`
		State  protocol.State `json:"state"`
		Task   string         `json:"task"`
		Client string         `json:"client"`
		Steps  int            `json:"steps"`
		URL    string         `json:"url,omitempty"`
		Server string         `json:"server,omitempty"`
		Parent string         `json:"parent,omitempty"`
	}
	views, busy := m.Live()
	lines := make([]line, len(views))
	for i, view := range views {
		lines[i] = line{view.ID, view.State, clip(view.Task, 200), view.Client, view.Steps, view.URL, view.Server, view.Parent}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	status := map[string]any{"connected": len(m.hubs.Connected()) > 0, "busy": busy, "tasks": lines}
	if skills := m.listSkills(); len(skills) > 0 {
		status["skills"] = skills
	}
	err := encoder.Encode(status)
	return tool.Result{Text: strings.TrimSpace(text.String())}, err
}

func (m *Manager) stopTask(_ context.Context, c call) (tool.Result, error) {
	var ids []string
	if c.TaskID != "" {
		ids = []string{c.TaskID}
	} else {
		for _, t := range m.liveTasks() {
			if record, _ := t.snapshot(); record.ClientID == c.ClientID {
				ids = append(ids, t.id)
			}
		}
	}
	var stopping sync.WaitGroup
	for _, id := range ids {
		if t := m.find(id); t != nil {
			m.dropOpen(c.ClientID, t)
			stopping.Go(func() { t.end(protocol.Stopped, "It was stopped with stop_task. resume_task continues it.") })
		}
	}
	stopping.Wait()

	var all tool.Result
	for _, id := range ids {
		record, _, err := m.lookUp(id)
		if err != nil {
			return all, err
		}
		one := m.resultOf(record)
		all.Text = strings.TrimSpace(all.Text + "\n\n" + one.Text)
		if len(ids) == 1 { // Several pictures could pass a client's size limit.
			all.Images, all.Task = one.Images, one.Task
		}
	}
	all.Text = cmp.Or(all.Text, "This client has no live task, so nothing was stopped. get_status lists the tasks of all clients.")
	return all, nil
}

// resumeTask neither approves anything nor ends the person's pause.
func (m *Manager) resumeTask(ctx context.Context, c call) (tool.Result, error) {
	// The caller has not seen what the crash left in doubt, so this call must not lift the wait for that.
	if c.Resent {
		result, err := m.await(ctx, c, c.TaskID, c.wait(defaultWait), nil)
		return withNote(result, "The daemon was restarted during this call"+either(c.Message == "", ".", ", and the message may not have reached the task.")), err
	}
	t, err := m.reopen(c.TaskID, c.Message, c.Settings)
	if err != nil {
		return tool.Result{}, err
	}
	if t == nil {
		result, err := m.await(ctx, c, c.TaskID, 0, nil)
		return withNote(result, either(c.Message == "", "", "The message was not read: this task is completed, and has no model to follow it up. Start a new one.")), err
	}
	var note string
	result, err := m.await(ctx, c, t.id, c.wait(defaultWait), func() error {
		note = t.passMessage(c.Message)
		return t.startFor(c)
	})
	return withNote(result, note), err
}
