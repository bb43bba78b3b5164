package task

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
)

// create stores and registers a new task. Nothing drives it yet.
func (m *Manager) create(request tool.Request, asked spec, source store.Source, awaited bool) (*Task, error) {
	now := time.Now().UnixMilli()
	record := store.Task{
		TaskView: protocol.TaskView{ID: newID(), Task: asked.Goal, Client: request.Client, State: protocol.Running, Created: now, Updated: now, Server: asked.Server, Parent: asked.Parent},
		ClientID: request.ClientID, CallID: request.ID, Fingerprint: asked.fingerprint(request), Awaited: awaited,
		Source: source, NextRef: 1,
	}
	record.ShowSource()
	if err := m.Store.CreateTask(record, asked.redacted(m.vault)); err != nil {
		if store.IsUnwritable(err) {
			err = m.unwritable(err)
		}
		return nil, fmt.Errorf("cannot store the task, so it was not started: %w", err)
	}
	t, err := m.register(record, asked, config.Settings{}, map[string]bool{})
	if err != nil {
		return nil, err
	}
	t.configure(request.Settings)
	t.log.Info("task started", zap.String("client", request.Client), zap.String("source", string(source)))
	m.broadcast(protocol.Event{Tasks: []protocol.TaskView{record.TaskView}})
	return t, nil
}

// newID returns 48 random bits, which a model can copy without a slip and at a third of a UUID's cost.
func newID() string { return strings.ReplaceAll(uuid.NewString()[:13], "-", "") }

// revive registers a stored task. Nothing drives it yet.
func (m *Manager) revive(record store.Task) (*Task, error) {
	var asked spec
	if err := m.Store.Attached(record.ID, store.Spec, &asked); err != nil {
		return nil, err
	}
	asked.Server, asked.Parent = record.Server, record.Parent
	settings, err := m.settingsOf(record.ID)
	if err != nil {
		return nil, err
	}
	sites := map[string]bool{}
	var hold protocol.Hold
	var crashes recovery
	var corrections []string
	for name, value := range map[store.Attachment]any{store.Sites: &sites, store.Pause: &hold, store.Recovery: &crashes, store.Corrections: &corrections} {
		if err := m.Store.AttachedIfAny(record.ID, name, value); err != nil {
			return nil, err
		}
	}
	last, err := m.Store.Steps(record.ID, 1)
	if err != nil {
		return nil, err
	}
	for _, step := range last {
		record.Steps = max(record.Steps, step.Number)
	}
	t, err := m.register(record, asked, settings, sites)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.recovery, t.corrections = crashes, corrections
	if crashes.WithParent {
		t.recovery.WithParent = false
		t.storeRecovery()
	}
	if hold != "" {
		t.paused, t.standing.pause, t.handled = newPause(hold), hold, hold == protocol.HoldTakenOver
	}
	return t, nil
}

func (m *Manager) register(record store.Task, asked spec, settings config.Settings, sites map[string]bool) (*Task, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, errors.New("the daemon is stopping; call again in a moment")
	}
	t := &Task{
		id: record.ID, spec: asked, record: record, manager: m, log: m.Log.With(zap.String("task", record.ID)),
		turn: make(chan struct{}, 1), asking: make(chan struct{}, 1), admitting: make(chan struct{}, 1),
		settings: settings, sites: sites, changed: make(chan struct{}), watchers: map[chan string]struct{}{},
	}
	t.ctx, t.cancel = context.WithCancelCause(context.Background())
	t.link = newLink(t)
	m.live[t.id] = t
	if earlier := m.open[record.ClientID]; earlier != nil && earlier.id == t.id {
		m.open[record.ClientID] = t
	}
	return t, nil
}

func (m *Manager) forget(t *Task) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.live[t.id] == t {
		delete(m.live, t.id)
	}
}

// find returns the live task with an id, or nil.
func (m *Manager) find(id string) *Task {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.live[id]
}

func (m *Manager) liveTasks() []*Task {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.live))
}
