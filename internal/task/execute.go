package task

import (
	"context"
	"errors"
	"time"

	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	// joinWindow is how long a task whose caller never heard of it can be collected by the same call.
	// After that, the same call means the same errand again.
	joinWindow = time.Hour
	// cutOffGrace covers a client that calls again before its cancellation has arrived.
	cutOffGrace = 200 * time.Millisecond
	cutOffPoll  = 10 * time.Millisecond
)

const joinedNote = "The same call was cut off earlier, so this one joined its task instead of starting another."

func (m *Manager) executeTask(ctx context.Context, c call) (tool.Result, error) {
	asked, err := parseSpec(c.Args)
	if err != nil {
		return tool.Result{}, err
	}
	return m.execute(ctx, c, asked)
}

// execute starts the task that a call asks for, or joins it, and waits for its result.
func (m *Manager) execute(ctx context.Context, c call, asked spec) (tool.Result, error) {
	asked.Goal, asked.Guidance = m.vault.Redact(asked.Goal), m.vault.Redact(asked.Guidance)
	id, fresh, err := m.admit(ctx, c, asked)
	if err != nil {
		return tool.Result{}, err
	}
	defer m.countWaiter(id, -1)
	if fresh != nil {
		return m.await(ctx, c, id, c.wait(defaultWait), func() error { return fresh.startFor(c) })
	}
	// The client that was cut off may be gone, and this one must be able to drive and stop the task.
	if t := m.find(id); t != nil && t.source() == store.FromCaller {
		t.adopt(c)
	} else if t != nil {
		t.update(func(record *store.Task) { record.ClientID = c.ClientID })
	}
	result, err := m.await(ctx, c, id, c.wait(defaultWait), nil)
	return withNote(result, joinedNote), err
}

// admit returns the id of the task that a call stands for, with the call counted as its waiter.
// A task that was made for it is returned too.
func (m *Manager) admit(ctx context.Context, c call, asked spec) (string, *Task, error) {
	graceEnds := time.Now().Add(cutOffGrace)
	for {
		m.admitting.Lock()
		id, contested, err := m.cutOffTask(c, asked)
		if err == nil && contested && time.Now().Before(graceEnds) {
			m.admitting.Unlock()
			time.Sleep(cutOffPoll)
			continue
		}
		var fresh *Task
		if err == nil && id == "" {
			if err = ctx.Err(); err == nil {
				asked, err = m.withSkills(asked) // Only now, so that a call joins its task even if the skill is gone.
			}
			if err == nil {
				fresh, err = m.create(c.Request, asked, asked.sourceFor(c.Request), true)
			}
			if err == nil {
				id = fresh.id
			}
		}
		if err == nil {
			m.countWaiter(id, 1)
		}
		m.admitting.Unlock()
		return id, fresh, err
	}
}

// cutOffTask finds the task that this call, or an equal one, made without hearing back.
// contested means that there is none yet, but an equal call is still waiting.
func (m *Manager) cutOffTask(c call, asked spec) (id string, contested bool, err error) {
	if record, err := m.Store.TaskOfCall(c.ID); !errors.Is(err, store.ErrNotFound) {
		return record.ID, false, err
	}
	// A call marks its task as heard of before it stops counting as a waiter, and none can do
	// either between these two readings.
	m.mu.Lock()
	defer m.mu.Unlock()
	records, err := m.Store.AwaitedTasks(asked.fingerprint(c.Request), time.Now().Add(-joinWindow).UnixMilli())
	for _, record := range records {
		if m.waiters[record.ID] == 0 {
			return record.ID, false, nil
		}
	}
	return "", len(records) > 0, err
}

func (m *Manager) countWaiter(id string, change int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.waiters[id] += change; m.waiters[id] == 0 {
		delete(m.waiters, id)
	}
}
