package task

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

// browserTool runs a browser tool for the MCP caller. The work outlives the wait, and a result that
// comes too late is given with the next one.
func (m *Manager) browserTool(ctx context.Context, c call) (tool.Result, error) {
	t, err := m.callersTask(c, true)
	if err != nil {
		return tool.Result{}, err
	}
	if record, _ := t.snapshot(); awaitsPerson(record) {
		result := withNote(t.tell(record), "This "+c.Tool+" was not run.")
		result.IsError = true
		return result, nil
	}
	if said := t.takeCorrections(); len(said) > 0 {
		return tool.Errorf("Not run, so that you can read this first.\n%s", strings.Join(said, "\n")), nil
	}
	lines, unwatch := t.watch()
	defer unwatch()
	results := make(chan tool.Result)
	listening, stopListening := context.WithCancel(ctx)
	defer stopListening()
	m.spawn(t, func() { t.serve(listening, c, results) })
	deadline := time.NewTimer(defaultWait)
	defer deadline.Stop()
	for {
		record, changed := t.snapshot()
		if awaitsPerson(record) {
			flush(lines, c.progress)
			return t.tellHeldUp(record, c.Tool), nil
		}
		select {
		case <-changed:
		case result := <-results:
			flush(lines, c.progress)
			if late := t.takeUnheard(); late.Text != "" {
				result.Text = late.Text + "\n\nThis call:\n" + result.Text
			}
			return result, nil
		case line := <-lines:
			c.progress(line)
		case <-deadline.C:
			record, _ := t.snapshot()
			return t.tell(record), nil
		case <-t.ctx.Done():
			return m.cutShort(ctx, c, t)
		case <-ctx.Done():
			return tool.Result{}, ctx.Err()
		}
	}
}

// tellHeldUp answers for a browser tool that has had to wait for the person: with its own result, once that is in.
func (t *Task) tellHeldUp(record store.Task, toolName string) tool.Result {
	if awaitsPerson(record) {
		return withNote(t.tell(record), "Do not send this "+toolName+" again: it goes on by itself"+pollHeldUp)
	}
	if own, alone := t.takeOnlyUnheard(); alone {
		return own
	}
	return t.tell(record)
}

// serve runs a caller's browser tool, and sends its result if the caller is still listening.
func (t *Task) serve(listening context.Context, c call, results chan<- tool.Result) {
	t.browse(t.ctx, func(view *browser.View) tool.Result {
		result := tool.Errorf("Not run, because it was still queued behind another call.")
		if listening.Err() == nil {
			t.setIdle(false)
			if c.work != nil {
				result = c.work(t.ctx, view)
			} else {
				result = view.Call(t.ctx, c.Tool, c.Args)
			}
		}
		// Whoever sees the task waiting again must find its result ready, and the other way round.
		if listening.Err() == nil {
			t.setIdle(true)
			select {
			case results <- result:
				return result
			case <-listening.Done():
			}
		}
		t.keepUnheard(c.Tool, result)
		t.setIdle(true)
		return result
	})
}

// cutShort answers a browser tool whose task was ended under it.
func (m *Manager) cutShort(ctx context.Context, c call, t *Task) (tool.Result, error) {
	if cause := context.Cause(t.ctx); !errors.Is(cause, errEnded) {
		return tool.Result{}, fmt.Errorf("%w during this call, which may have taken effect in part; look at the page before repeating it", cause)
	}
	for {
		record, changed := t.snapshot()
		if record.State.Ended() {
			m.dropOpen(c.ClientID, t)
			result := m.resultOf(record)
			result.IsError = true
			return result, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return tool.Result{}, ctx.Err()
		}
	}
}

func (m *Manager) finishTask(_ context.Context, c call) (tool.Result, error) {
	var finish agent.Finish
	if err := json.Unmarshal(c.Args, &finish); err != nil {
		return tool.Result{}, err
	}
	t, err := m.callersTask(c, false)
	if err != nil {
		return tool.Result{}, err
	}
	summary, err := t.spec.Accept(finish)
	if err != nil {
		return tool.Result{}, err
	}
	state := protocol.Failed
	if finish.Success {
		t.mu.Lock()
		unfinished, unread := !t.standing.idle || t.standing.ask != nil, len(t.unheard) > 0
		t.mu.Unlock()
		if unfinished || unread {
			return tool.Result{}, fmt.Errorf("the task goes on, because you have not seen how an earlier browser call ended; call get_status with task_id %s and wait_seconds first", t.id)
		}
		state = protocol.Completed
	}
	m.dropOpen(c.ClientID, t)
	t.end(state, summary)
	record, _ := t.snapshot()
	return t.tell(record), nil
}

// callersTask returns the task that a call drives: the one that it names, or else the client's open one.
func (m *Manager) callersTask(c call, mayCreate bool) (*Task, error) {
	m.admitting.Lock()
	defer m.admitting.Unlock()
	if c.TaskID != "" {
		return m.namedTask(c)
	}
	m.mu.Lock()
	t := m.open[c.ClientID]
	m.mu.Unlock()
	if t == nil {
		if !mayCreate {
			return nil, errors.New("this client drives no task; give a task_id, or start one with execute_task or browser_navigate")
		}
		var err error
		if t, err = m.create(c.Request, spec{Brief: agent.Brief{Goal: "Browsing for " + c.Client}}, store.FromCaller, false); err != nil {
			return nil, err
		}
		m.setOpen(c.ClientID, t)
	}
	// Quietly opening another task would undo the person's Stop.
	if record, _ := t.snapshot(); record.State.Ended() {
		m.dropOpen(c.ClientID, t)
		return nil, endedError(record)
	}
	return t, nil
}

// namedTask returns a task for the caller to drive. It may take over one that failed or lost its driver.
func (m *Manager) namedTask(c call) (*Task, error) {
	record, t, err := m.lookUp(c.TaskID)
	switch {
	case err != nil:
		return nil, err
	case record.Source == store.FromCall:
		return nil, fmt.Errorf("task %s is one call of a tool, and has no tab; leave task_id out to browse in a task of your own", record.ID)
	case record.Server != "":
		return nil, fmt.Errorf("task %s belongs to the agent of %q, and has no tab; steer it with resume_task, or leave task_id out to browse in a task of your own", record.ID, record.Server)
	case t == nil && record.State != protocol.Failed:
		return nil, endedError(record)
	case t == nil:
		if t, err = m.revive(record); err != nil {
			return nil, err
		}
	}
	t.mu.Lock()
	driven := t.driven
	t.mu.Unlock()
	if driven {
		return nil, fmt.Errorf("task %s is driving itself; steer it with resume_task, end it with stop_task, or leave task_id out to browse in a task of your own", t.id)
	}
	if record.Source != store.FromCaller || record.State.Ended() || record.ClientID == hubClient {
		t.adopt(c)
	}
	return t, nil
}

func endedError(record store.Task) error {
	next := "Without task_id, the next call opens a new task"
	if record.State == protocol.Stopped {
		next = "Go on only if the person wants it. " + next
	}
	return fmt.Errorf("not run, because task %s has ended as %s: %s\n%s", record.ID, record.State, clip(record.Summary, 300), next+".")
}

// adopt makes the task the one that a client's browser tools use.
func (t *Task) adopt(c call) {
	t.configure(c.Settings)
	t.update(func(record *store.Task) { record.Source, record.ClientID = store.FromCaller, c.ClientID })
	t.awaitCaller()
	t.manager.setOpen(c.ClientID, t)
}

// awaitCaller marks the task as idle, unless a browser call is under way.
func (t *Task) awaitCaller() {
	if offer(t.turn, struct{}{}) {
		t.setIdle(true)
		<-t.turn
	}
}

func (m *Manager) setOpen(clientID string, t *Task) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.open[clientID] = t
}

func (t *Task) setIdle(idle bool) { t.stand(func(s *standing) { s.idle, s.interrupted = idle, "" }) }

func (m *Manager) dropOpen(clientID string, t *Task) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open[clientID] == t {
		delete(m.open, clientID)
	}
}
