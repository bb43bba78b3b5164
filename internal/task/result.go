package task

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
)

// await streams a task's progress until it ends, comes to wait for something new, or the time is up,
// and returns its result. begin, if set, runs once no progress can be missed.
func (m *Manager) await(ctx context.Context, c call, id string, wait time.Duration, begin func() error) (tool.Result, error) {
	record, t, err := m.lookUp(id)
	if err != nil {
		return tool.Result{}, err
	}
	if t == nil {
		if record.Awaited && ctx.Err() == nil {
			record.Awaited = false
			m.keepTask(record)
		}
		if own, ok := m.ownResult(c, record); ok {
			return own, nil
		}
		return m.resultOf(record), nil
	}
	lines, unwatch := t.watch()
	defer unwatch()
	if begin != nil {
		if err := begin(); err != nil {
			return tool.Result{}, err
		}
	}
	deadline := time.NewTimer(wait)
	defer deadline.Stop()
	for timeIsUp := false; ; {
		record, changed := t.snapshot()
		_, awaitsApproval := tool.ApprovalOf(&record.TaskView)
		if awaitsApproval && c.WillAsk {
			// Nobody has heard of the task yet, so a client that gives up meanwhile can still join it.
			flush(lines, c.progress)
			return m.resultOf(record), nil
		}
		if timeIsUp || t.hasNews(record) {
			flush(lines, c.progress)
			if err := ctx.Err(); err != nil {
				return tool.Result{}, err
			}
			if own, ok := m.ownResult(c, record); ok {
				return own, nil
			}
			if c.HeldUp != "" {
				return t.tellHeldUp(record, c.HeldUp), nil
			}
			return t.tell(record), nil
		}
		select {
		case <-changed:
		case line := <-lines:
			c.progress(line)
		case <-deadline.C:
			timeIsUp = true
		case <-ctx.Done():
			return tool.Result{}, ctx.Err()
		}
	}
}

func flush(lines <-chan string, progress func(string)) {
	for len(lines) > 0 {
		progress(<-lines)
	}
}

// hasNews reports whether a waiting caller should be answered now. A wait that it has heard of and
// that someone else can end is no news, so that a caller who polls does not spin.
func (t *Task) hasNews(record store.Task) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return record.State.Ended() || record.State == protocol.Waiting && (!t.told || record.Hold == protocol.HoldCaller || record.Hold == protocol.HoldInterrupted)
}

// tell returns a record's result, and notes that a caller has had it.
func (t *Task) tell(record store.Task) tool.Result {
	t.update(func(now *store.Task) {
		now.Awaited = false
		t.told = now.State == record.State && now.Summary == record.Summary && askID(*now) == askID(record)
	})
	if record.Hold == protocol.HoldCaller && t.spec.OutputSchema != nil {
		record.Summary += " Give finish_task `data` that matches output_schema."
	}
	if record.Hold == protocol.HoldCaller {
		record.Summary = t.skillNote(record.Steps) + record.Summary
	}
	result := t.manager.resultOf(record)
	if late := t.takeUnheard(); late.Text != "" {
		result = withNote(result, late.Text)
		result.Images = append(result.Images, late.Images...)
	}
	return result
}

// resultOf words a task's state in the form that every task tool returns.
func (m *Manager) resultOf(record store.Task) tool.Result {
	summary := record.Summary
	if record.State == protocol.Running {
		summary = m.recentSteps(record.ID) + either(record.Hold == protocol.HoldQueued, "It is queued behind other tasks. ", "") +
			"It goes on by itself. " + pollRunning
	}
	if record.IsCall && record.State.Ended() {
		summary = m.callResult(record).Text
	}
	result := tool.Result{
		Text:    fmt.Sprintf("Task %s.\n\n%s\n\ntask_id: %s\nurl: %s", record.State, summary, record.ID, cmp.Or(record.URL, "(none)")),
		IsError: record.State == protocol.Failed,
		Task:    &record.TaskView,
	}
	if record.State.Ended() {
		result.Text += m.fileLines(record.ID)
		var screenshot *protocol.Image
		if err := m.Store.Attached(record.ID, store.Screenshot, &screenshot); err != nil {
			m.Log.Warn("cannot read the screenshot", zap.String("task", record.ID), zap.Error(err))
		} else if screenshot != nil {
			result.Images = []protocol.Image{*screenshot}
		}
	}
	return result
}

// withNote adds a paragraph to a task's result, between its summary and its closing lines.
func withNote(result tool.Result, note string) tool.Result {
	if at := strings.LastIndex(result.Text, "\n\ntask_id: "); at >= 0 && note != "" {
		result.Text = result.Text[:at] + "\n\n" + note + result.Text[at:]
	}
	return result
}
