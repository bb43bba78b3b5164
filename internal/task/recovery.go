package task

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/task/store"
)

// A task recovers by itself at most this often in this time, since it may be what causes the crashes.
const (
	mostRecoveries = 5
	recoveryWindow = 10 * time.Minute
)

const daemonEnded = "The daemon ended while this task ran."

// recovery is what a task must remember of its crashes through the next one.
type recovery struct {
	// Times holds when it lately went on by itself, in Unix milliseconds.
	Times []int64 `json:"times,omitempty"`
	// PageLost is set from the loss of its page until its driver has been told, or its list opens another.
	PageLost bool `json:"page_lost,omitempty"`
	// Waits is why it waits for resume_task, which a restart must not stand in for.
	Waits string `json:"waits,omitempty"`
	// WithParent is set while the task is stopped only because its parent is.
	WithParent bool `json:"with_parent,omitempty"`
}

// interruption is the error with which a task comes to wait for resume_task.
type interruption struct{ summary string }

func (i interruption) Error() string { return i.summary }

// halt is the error with which a task stops, though nothing is wrong with its work.
type halt struct{ reason string }

func (h halt) Error() string { return h.reason }

// deadEnd is the error with which a list fails for good, so that only taking it over can help.
type deadEnd struct{ summary string }

func (d deadEnd) Error() string { return d.summary }

// storeRecovery is called with the task's mutex held.
func (t *Task) storeRecovery() {
	if err := t.manager.Store.Attach(t.id, store.Recovery, t.recovery); err != nil {
		t.log.Error("cannot store the task's recoveries", zap.Error(err))
	}
}

// mayRecover counts one more recovery. Past the bound it refuses, and starts a new count for whoever resumes.
func (t *Task) mayRecover() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.storeRecovery()
	now := time.Now()
	t.recovery.Times = slices.DeleteFunc(t.recovery.Times, func(at int64) bool { return now.Sub(time.UnixMilli(at)) > recoveryWindow })
	if len(t.recovery.Times) >= mostRecoveries {
		t.recovery.Times = nil
		return false
	}
	t.recovery.Times = append(t.recovery.Times, now.UnixMilli())
	return true
}

func tooManyCrashes() string {
	return fmt.Sprintf("It has already recovered %d times in %.0f minutes, and may itself be the cause.", mostRecoveries, recoveryWindow.Minutes())
}

// suspend leaves the task waiting, with nothing to drive it until it is resumed or taken over.
func (t *Task) suspend(summary string) {
	t.stand(func(s *standing) {
		s.interrupted, t.recovery.Waits, t.driven = summary, summary, false
		t.storeRecovery()
	})
}

// takeUp registers a task that was live when the daemon last ended.
func (m *Manager) takeUp(record store.Task) error {
	last, err := m.Store.Steps(record.ID, 1)
	if err != nil {
		return err
	}
	for _, step := range last {
		if step.Status == protocol.StepStarted {
			step.Status, step.Failure = protocol.StepUnknown, protocol.FailDisconnected
			m.keepStep(step)
		}
	}
	if record.Source == store.FromCall {
		record.State, record.Steps, record.Summary = protocol.Stopped, len(last), daemonEnded+" "+m.callStopped(record.ID)+m.doubt(record.ID)
		m.keepTask(record)
		return nil
	}
	t, err := m.revive(record)
	if err != nil {
		return err
	}
	switch {
	case record.Source == store.FromCaller:
		t.standing.idle = true
		m.setOpen(record.ClientID, t)
	case t.recovery.Waits != "":
		t.standing.interrupted = t.recovery.Waits
	case t.endsWithParent(): // Which, being older, has been taken up already.
		t.standing.interrupted = daemonEnded + " It goes on with task " + record.Parent + ", of which it is a part." + m.doubt(record.ID)
		t.restarted = true
	default:
		t.standing.interrupted = daemonEnded + " It goes on at the next call from a client that has its settings, or with resume_task." + m.doubt(record.ID)
		t.orphaned, t.restarted = true, true
	}
	// Not through stand, which would count as a change and put off the task's expiry.
	t.record.State, t.record.Hold, t.record.Summary = t.standing.describe()
	m.keepTask(t.record)
	return nil
}

// Recover sets going the tasks that the last daemon's end left without a driver. One whose model's key
// is not known stays as it is until a call brings that key.
func (m *Manager) Recover() {
	for _, t := range m.liveTasks() {
		t.mu.Lock()
		orphaned := t.orphaned
		t.mu.Unlock()
		if orphaned {
			t.recoverByItself()
		}
	}
}

func (t *Task) recoverByItself() {
	record, _ := t.snapshot()
	settings, err := t.manager.settingsOf(t.id)
	// A crash can come before the settings are stored, and no task may run in a browser that was not chosen for it.
	if err != nil || settings.Browser.Mode == "" || canDrive(record.Source, settings) != nil {
		return
	}
	t.mu.Lock()
	first := t.orphaned
	t.orphaned = false
	t.mu.Unlock()
	if !first {
		return
	}
	if !t.mayRecover() {
		t.suspend(daemonEnded + " " + tooManyCrashes() + " Call resume_task to continue it. Log: " + t.manager.logPath() + t.manager.doubt(t.id))
		return
	}
	t.mu.Lock()
	t.unasked = true
	t.mu.Unlock()
	t.log.Info("task goes on after a crash")
	if err := t.start(settings, record.ClientID); err != nil {
		t.log.Warn("cannot continue the task", zap.Error(err))
	}
}

// takeFlag reports whether one of the task's flags was set, and clears it.
func (t *Task) takeFlag(flag *bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	was := *flag
	*flag = false
	return was
}

// afterRestart tells a model, once, how far its steps got before the daemon ended, and shows it the page.
func (t *Task) afterRestart(ctx context.Context) []agent.News {
	if record, _ := t.snapshot(); !t.takeFlag(&t.restarted) || record.Steps == 0 {
		return nil
	}
	// The look comes first, since the Hub may bring the outcome of the last step with it.
	page := ""
	if slices.ContainsFunc(t.manager.lastSteps(t.id, -1), func(step store.Step) bool { return step.Tool == nil }) {
		page = "\nThe page now:\n" + t.browseForModel(ctx, "browser_snapshot", []byte("{}")).Text
	}
	steps := untrustedText(strings.TrimSuffix(t.manager.recentSteps(t.id), "\n"))
	return []agent.News{{Text: "tabhand was restarted. Do not repeat a step that was done, or that may have happened, unless you see that it had no effect. " +
		"The last steps in the journal:\n" + steps + page}}
}

// fail ends the task with a fault of tabhand's or of its surroundings, or has it wait if that is all it needs.
func (t *Task) fail(err error) {
	if waits, ok := errors.AsType[interruption](err); ok {
		t.suspend(waits.summary)
		return
	}
	if end, ok := errors.AsType[deadEnd](err); ok {
		t.end(protocol.Failed, end.summary)
		return
	}
	t.log.Warn("task cut short", zap.Error(err))
	if store.IsUnwritable(err) {
		err = t.manager.unwritable(err)
	}
	if stop, ok := errors.AsType[halt](err); ok {
		t.end(protocol.Stopped, sentence(stop.reason)+"\nresume_task continues this task. Log: "+t.manager.logPath())
		return
	}
	t.end(protocol.Failed, fmt.Sprintf("%s\nOnce that is mended, resume_task continues this task. Log: %s", sentence(err.Error()), t.manager.logPath()))
}

// giveUp stops a task that drives itself. A caller just gets the error, and decides.
func (t *Task) giveUp(reason halt) error {
	if t.source() != store.FromCaller {
		t.cancel(reason)
	}
	return reason
}
