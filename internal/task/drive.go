package task

import (
	"context"
	"errors"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
)

// reopen returns the live task of an id, reviving one that has ended. It returns nil for a completed
// task, unless there is a message for its model to follow up, and for any ended task of one call.
func (m *Manager) reopen(id, message string, settings config.Settings) (*Task, error) {
	m.admitting.Lock()
	defer m.admitting.Unlock()
	record, t, err := m.lookUp(id)
	if err != nil || t != nil {
		return t, err
	}
	if record.Source == store.FromCall || record.State == protocol.Completed && (record.Source != store.FromModel || message == "") {
		return nil, nil
	}
	if err := canDrive(record.Source, settings); err != nil {
		return nil, err
	}
	if record.State == protocol.Completed { // A crash may have come between its end and this.
		if err := m.dropInputs(id); err != nil {
			return nil, err
		}
	}
	if t, err = m.revive(record); err == nil {
		t.stand(func(*standing) {})
	}
	return t, err
}

// start sets the task going for a client, unless something drives it already.
func (t *Task) start(settings config.Settings, clientID string) error {
	source := t.source()
	if source == store.FromCaller {
		t.awaitCaller()
		return nil
	}
	t.mu.Lock()
	driven, err := t.driven, canDrive(source, settings)
	t.driven = driven || err == nil
	t.mu.Unlock()
	if driven {
		return nil
	}
	if err != nil {
		return err
	}
	t.configure(settings)
	t.update(func(record *store.Task) { record.ClientID = clientID })
	t.stand(func(s *standing) { s.interrupted = "" })
	t.manager.spawn(t, func() { t.drive(source) })
	return nil
}

// startFor is start for a tool call. A task that its caller drives becomes that client's open one.
func (t *Task) startFor(c call) error {
	if t.source() == store.FromCaller {
		t.adopt(c)
		return nil
	}
	return t.start(c.Settings, c.ClientID)
}

// drive supplies the task's steps to their end.
func (t *Task) drive(source store.Source) {
	run := t.runModel
	if source == store.FromList && t.spec.Replay != nil {
		run = t.runReplay
	} else if source == store.FromList {
		run = t.runList
	}
	state, summary, err := run()
	// Whatever cancelled the work is the real reason for its failure.
	if cause := context.Cause(t.ctx); cause != nil && state != protocol.Completed {
		err = cause
	}
	switch {
	case errors.Is(err, errEnded), errors.Is(err, errPassedOn):
	case err != nil:
		t.fail(err)
	default:
		t.end(state, summary)
	}
}
