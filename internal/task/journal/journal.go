// Package journal owns the writing of tasks and their steps. What cannot be stored, as on a full
// disk, it holds until it can be, and until then it lets no step start.
package journal

import (
	"sync"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// Journal writes to the store, and publishes what it wrote. Its methods may be called concurrently.
type Journal struct {
	store   *store.Store
	log     *zap.Logger
	publish func(protocol.Event)

	mu sync.Mutex
	// tasks, steps and receipts are the backlog.
	tasks    map[string]store.Task
	steps    []store.Step
	receipts []store.Receipt
}

// New returns the journal of a store.
func New(to *store.Store, log *zap.Logger, publish func(protocol.Event)) *Journal {
	return &Journal{store: to, log: log, publish: publish, tasks: map[string]store.Task{}}
}

// KeepTask stores a record, now or later.
func (j *Journal) KeepTask(record store.Task) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.tasks, record.ID)
	if err := j.store.UpdateTask(record); err != nil {
		j.log.Error("cannot store the task", zap.String("task", record.ID), zap.Error(err))
		j.tasks[record.ID] = record
	}
}

// MarkHeard notes that a caller has been told of a task. Unlike KeepTask, it needs no current record.
func (j *Journal) MarkHeard(id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if owed, ok := j.tasks[id]; ok {
		owed.Awaited = false
		j.tasks[id] = owed
	}
	if err := j.store.MarkHeard(id); err != nil {
		j.log.Error("cannot store that the task was heard of", zap.String("task", id), zap.Error(err))
	}
}

// Task returns a task's latest record, even if that has yet to reach the store.
func (j *Journal) Task(id string) (store.Task, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if record, owed := j.tasks[id]; owed {
		return record, nil
	}
	return j.store.Task(id)
}

// History is the store's, with each task's latest record.
func (j *Journal) History(search string, before int64, limit int) ([]store.Task, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	records, err := j.store.History(search, before, limit)
	for i, record := range records {
		if owed, ok := j.tasks[record.ID]; ok {
			records[i] = owed
		}
	}
	return records, err
}

// CatchUp stores the backlog. Until it has, the journal is no ground for another step.
func (j *Journal) CatchUp() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	for ; len(j.steps) > 0; j.steps = j.steps[1:] {
		// Any other failure, such as a deleted task's, would never pass.
		if err := j.store.SaveStep(j.steps[0]); store.IsUnwritable(err) {
			return err
		} else if err != nil {
			j.log.Error("cannot journal an outcome", zap.Error(err))
		}
	}
	for ; len(j.receipts) > 0; j.receipts = j.receipts[1:] {
		if err := j.store.SaveReceipt(j.receipts[0]); store.IsUnwritable(err) {
			return err
		}
	}
	for id, record := range j.tasks {
		if err := j.store.UpdateTask(record); store.IsUnwritable(err) {
			return err
		}
		delete(j.tasks, id)
	}
	return nil
}
