package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/logging"
	"github.com/tabhand/tabhand/internal/guard/secrets"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool/toolbox"
)

// waitingLifetime is how long a task may wait before it expires as stopped but resumable.
const waitingLifetime = time.Hour

// Hubs finds the browser for a task.
type Hubs interface {
	// Get returns a connected Hub. While that needs the person, it says so through waiting.
	Get(ctx context.Context, browser config.Browser, waiting func(problem string)) (*bridge.Hub, error)
	Connected() []*bridge.Hub
}

// Options are what a Manager works with.
type Options struct {
	Store *store.Store
	Log   *zap.Logger
	Home  config.Home
	// Port is the daemon's own, which no task may open.
	Port int
	// MaxTasks is how many tasks run at once.
	MaxTasks int
	// Pool holds the connections to MCP servers. Its owner closes it, after the Manager.
	Pool *broker.Pool
	// Settings returns the daemon's own, which a task that is started in the Hub gets.
	Settings func() (config.Settings, error)
}

// Manager holds the live tasks, answers the task and browser tools, and is the bridge's handler.
type Manager struct {
	Options
	hubs    Hubs
	vault   *secrets.Vault
	box     *toolbox.Box
	work    sync.WaitGroup
	backlog backlog
	// slots holds one element for each running task.
	slots chan struct{}
	// models holds, by hash, the models with a credential that this daemon has been given.
	models sync.Map
	// admitting is held while a call decides whether to make, join or revive a task.
	admitting sync.Mutex

	mu     sync.Mutex
	closed bool
	live   map[string]*Task
	// open holds, for each client, the task that its browser tools use when they name none.
	open map[string]*Task
	// waiters counts the execute_task calls that are waiting on each task.
	waiters map[string]int
}

// NewManager takes up the tasks that were live when the store was last used.
func NewManager(options Options) (*Manager, error) {
	m := &Manager{
		Options: options, vault: secrets.Open(options.Home), slots: make(chan struct{}, cmp.Or(options.MaxTasks, config.DefaultMaxTasks)),
		live: map[string]*Task{}, open: map[string]*Task{}, waiters: map[string]int{}, backlog: backlog{tasks: map[string]store.Task{}},
	}
	m.box = toolbox.New(m.Home, m.vault)
	records, err := m.Store.LiveTasks()
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		if err := m.takeUp(record); err != nil {
			return nil, fmt.Errorf("taking up task %s: %w", record.ID, err)
		}
	}
	return m, nil
}

// UseHubs must come before the first call. It is apart from NewManager because the Hubs need their handler first.
func (m *Manager) UseHubs(hubs Hubs) { m.hubs = hubs }

func (m *Manager) logPath() string { return logging.Path(m.Home, logging.Daemon) }

// Live returns the tasks that have not ended, oldest first, and whether any of them is running.
func (m *Manager) Live() (views []protocol.TaskView, busy bool) {
	views = []protocol.TaskView{}
	for _, t := range m.liveTasks() {
		if record, _ := t.snapshot(); !record.State.Ended() {
			views = append(views, record.TaskView)
			busy = busy || record.State == protocol.Running
		}
	}
	slices.SortFunc(views, func(a, b protocol.TaskView) int { return cmp.Compare(a.Created, b.Created) })
	return views, busy
}

// InUse reports whether any command or task runs, or a task awaits the person.
func (m *Manager) InUse() bool {
	return m.box.Busy() || slices.ContainsFunc(m.liveTasks(), func(t *Task) bool {
		record, _ := t.snapshot()
		return record.State == protocol.Running || awaitsPerson(record)
	})
}

// Expire stops the tasks that have waited too long, and forgets clients' tasks that ended as long ago.
func (m *Manager) Expire(now time.Time) {
	_ = m.catchUp() // The next sweep tries again.
	m.box.Expire(now)
	isStale := func(t *Task) (protocol.State, bool) {
		record, _ := t.snapshot()
		return record.State, now.Sub(time.UnixMilli(record.Updated)) > waitingLifetime
	}
	m.mu.Lock()
	open := maps.Clone(m.open)
	m.mu.Unlock()
	for client, t := range open {
		if state, stale := isStale(t); stale && state.Ended() {
			m.dropOpen(client, t)
		}
	}
	for _, t := range m.liveTasks() {
		if state, stale := isStale(t); stale && state == protocol.Waiting && !t.endsWithParent() {
			t.end(protocol.Stopped, "It expired after waiting for an hour. resume_task continues it.")
		}
	}
}

// Close stops the tasks that drive themselves and waits for all work to end. A task that its caller
// drives stays open for the next daemon.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	var stopping sync.WaitGroup
	for _, t := range m.liveTasks() {
		if t.source() == store.FromCaller {
			t.cancel(errors.New("the daemon was stopped"))
			continue
		}
		if !t.endsWithParent() {
			stopping.Go(func() { t.end(protocol.Stopped, "The daemon was stopped. resume_task continues this task.") })
		}
	}
	stopping.Wait()
	m.box.Close()
	m.work.Wait()
	if err := m.catchUp(); err != nil {
		m.Log.Error("cannot store how the tasks stand", zap.Error(err))
	}
}

// spawn runs a task's work in the background. A panic fails that task alone.
func (m *Manager) spawn(t *Task, work func()) {
	m.background(work, func(cause any) {
		t.fail(fmt.Errorf("tabhand hit a bug of its own (%v); please report it with the log", cause))
	})
}

// background runs work in a goroutine that Close waits for, and panicked if the work does.
func (m *Manager) background(work func(), panicked func(cause any)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return
	}
	m.work.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				m.Log.Error("panic", zap.Any("cause", cause), zap.Stack("stack"))
				panicked(cause)
			}
		}()
		work()
	})
}
