// Package task owns the state of tasks. It takes each task's steps from a model, a list or the MCP
// caller, sends them to a Hub, and journals every one before its input is sent.
package task

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

// How long an ending task waits for its last screenshot. A Hub answers as soon as it can, so
// only one that is stuck uses up the first. Stopping must feel immediate; its picture may come later.
const (
	finishSightBound = time.Minute
	stopSightBound   = 350 * time.Millisecond
)

// errEnded is the cause with which an ending task cancels its own work.
var errEnded = errors.New("the task has ended")

// Task is one stretch of a task's life, from its start or resumption to an end:
//
//	running ⇄ waiting → completed | failed | stopped
//
// Resuming an ended task makes a new Task from its stored record.
type Task struct {
	id      string
	spec    spec
	manager *Manager
	log     *zap.Logger
	link    *link
	tracer  tracer
	ctx     context.Context
	cancel  context.CancelCauseFunc
	ending  sync.Once
	// turn is held by whoever is using the browser, asking by the open ask, and admitting while a site is decided.
	turn, asking, admitting chan struct{}
	// logging is held while the model's log is written.
	logging sync.Mutex

	mu       sync.Mutex
	record   store.Task
	standing standing
	waits    waitClock
	settings config.Settings
	view     *browser.View
	hasSlot  bool
	// driven is set while a goroutine supplies the steps. It is not for a caller's task, or after a restart.
	driven bool
	// told is set once a caller has heard of the present wait.
	told bool
	// changed is closed and replaced at each change of state.
	changed     chan struct{}
	watchers    map[chan string]struct{}
	corrections []string
	thought     thought
	// typed holds the passwords that were typed and that the database does not know.
	typed []string
	// passed counts the steps of a list that will not be run again.
	passed int
	// unheard holds results of browser calls whose caller had stopped waiting.
	unheard []tool.Result

	recovery recovery
	// After a crash of the daemon, orphaned is set until something drives the task, and restarted until its
	// model is told. unasked is set while a list that nobody has resumed finds its place.
	orphaned, restarted, unasked bool

	paused *pause
	pauses int
	// handled is set from the person's taking over until the page is looked at again.
	handled bool
	// sites holds the sites that the person allowed or denied for this task alone.
	sites    map[string]bool
	approved approval

	answers answers
	// child is the agent's task for which this one waits, and parent the task that waits for this one.
	child, parent *Task
}

// snapshot returns the record, and a channel that closes when it next changes.
func (t *Task) snapshot() (store.Task, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.record, t.changed
}

// update changes the record, stores it and tells everyone who watches.
func (t *Task) update(change func(*store.Task)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := t.record
	change(&t.record)
	t.record.ShowSource()
	if t.record == before {
		return
	}
	t.record.Updated = time.Now().UnixMilli()
	t.waits.note(t.record.State)
	t.manager.keepTask(t.record)
	if t.record.State.Ended() && !before.State.Ended() {
		t.tidy()
	}
	if t.record.State != before.State || t.record.Summary != before.Summary || askID(t.record) != askID(before) {
		t.told = false
		close(t.changed)
		t.changed = make(chan struct{})
	}
	t.manager.broadcast(protocol.Event{Tasks: []protocol.TaskView{t.record.TaskView}})
}

func askID(record store.Task) string {
	if record.Ask == nil {
		return ""
	}
	return record.Ask.ID
}

// end ends the task, unless it has ended already, and returns once it has. The caller must not hold the turn.
func (t *Task) end(state protocol.State, summary string) {
	t.ending.Do(func() {
		t.cancel(errEnded)
		bound := finishSightBound
		if state == protocol.Stopped {
			bound = stopSightBound
		}
		t.turn <- struct{}{} // Never given back: the journal is final from here.
		t.stopChildren()
		t.manager.keepLastSight(t.id, nil) // That of an earlier end is out of date.
		sight := t.link.release(bound)
		if state == protocol.Stopped && t.source() == store.FromCall {
			summary = t.manager.callStopped(t.id)
		}
		t.manager.box.Release(t.id)
		if state != protocol.Completed {
			summary += t.manager.doubt(t.id)
		} else {
			summary = t.withUnread(t.withSaved(t.withDoubt(summary)))
		}
		summary = t.manager.vault.Redact(summary)
		t.update(func(record *store.Task) {
			record.State, record.Hold, record.Ask, record.Summary = state, "", nil, summary
			t.freeSlot()
			if sight.URL != "" {
				record.URL = sight.URL
			}
		})
		t.manager.forget(t)
		t.log.Info("task ended", zap.String("state", string(state)))
	})
}

// browse runs one use of the browser, when it is its turn.
func (t *Task) browse(ctx context.Context, use func(*browser.View) tool.Result) tool.Result {
	release, err := enter(ctx, t.turn)
	if err != nil {
		return tool.Errorf("Not run, because %v.", err)
	}
	defer release()
	t.mu.Lock()
	if t.view == nil {
		t.view = browser.New(t.runner(), t.settings.Workspace, t.manager.Home)
	}
	view := t.view
	t.mu.Unlock()
	result := use(view)
	// Reports are redacted as they arrive, but printing can join a value that the page had split.
	result.Text = t.manager.vault.Redact(result.Text)
	return result
}

// watch returns the task's progress lines from now on, and the function that ends them.
func (t *Task) watch() (<-chan string, func()) {
	const backlog = 256
	lines := make(chan string, backlog)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watchers[lines] = struct{}{}
	return lines, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.watchers, lines)
	}
}

// progress tells the watchers. One that does not keep up misses lines and delays nothing.
func (t *Task) progress(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for watcher := range t.watchers {
		offer(watcher, line)
	}
}

func (t *Task) source() store.Source {
	record, _ := t.snapshot()
	return record.Source
}
