package task

import (
	"fmt"
	"sync"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/task/store"
)

// backlog holds what has happened and could not be stored, as on a full disk, until it can be.
type backlog struct {
	mu    sync.Mutex
	tasks map[string]store.Task
	steps []store.Step
}

// unwritable words a failed write as the reason to go no further.
func (m *Manager) unwritable(err error) halt {
	return halt{fmt.Sprintf("The disk that holds %s is full or failing, so the journal cannot be written (%v) and no further input is sent. Free some space on it", m.Home, err)}
}

// keepTask stores a record, now or later.
func (m *Manager) keepTask(record store.Task) {
	m.backlog.mu.Lock()
	defer m.backlog.mu.Unlock()
	delete(m.backlog.tasks, record.ID)
	if err := m.Store.UpdateTask(record); err != nil {
		m.Log.Error("cannot store the task", zap.String("task", record.ID), zap.Error(err))
		m.backlog.tasks[record.ID] = record
	}
}

// keepStep stores a step's outcome, now or later, and reports whether it is stored already.
func (m *Manager) keepStep(step store.Step) bool {
	m.backlog.mu.Lock()
	m.backlog.steps = append(m.backlog.steps, step)
	m.backlog.mu.Unlock()
	err := m.catchUp()
	if err != nil {
		m.Log.Error("cannot journal an outcome", zap.String("task", step.TaskID), zap.Error(err))
	}
	return err == nil
}

// catchUp stores the backlog. Until it has, the journal is no ground for another step.
func (m *Manager) catchUp() error {
	m.backlog.mu.Lock()
	defer m.backlog.mu.Unlock()
	for ; len(m.backlog.steps) > 0; m.backlog.steps = m.backlog.steps[1:] {
		// Any other failure, such as a deleted task's, would never pass.
		if err := m.Store.SaveStep(m.backlog.steps[0]); store.IsUnwritable(err) {
			return err
		} else if err != nil {
			m.Log.Error("cannot journal an outcome", zap.Error(err))
		}
	}
	for id, record := range m.backlog.tasks {
		if err := m.Store.UpdateTask(record); store.IsUnwritable(err) {
			return err
		}
		delete(m.backlog.tasks, id)
	}
	return nil
}

// storedTask returns a task's latest record, even if that has yet to reach the store.
func (m *Manager) storedTask(id string) (store.Task, error) {
	m.backlog.mu.Lock()
	defer m.backlog.mu.Unlock()
	if record, owed := m.backlog.tasks[id]; owed {
		return record, nil
	}
	return m.Store.Task(id)
}
