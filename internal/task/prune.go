package task

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
)

// Prune deletes ended tasks, those that ended first before the others, until history is within its
// bounds, and returns how many. Size alone never takes the task that ended last, nor one whose caller
// has yet to hear its result.
func (m *Manager) Prune(ctx context.Context, bounds config.History, now time.Time) (pruned int, err error) {
	ended, err := m.Store.Ended()
	if err != nil {
		return 0, err
	}
	isOld := func(changed time.Time) bool { return bounds.Age > 0 && now.Sub(changed) > bounds.Age }
	fileBytes := m.weighFiles(isOld)
	defer func() {
		if pruned > 0 {
			err = errors.Join(err, m.Store.Shrink())
		}
	}()
	for i, task := range ended {
		stored, err := m.Store.Size()
		if err != nil || ctx.Err() != nil {
			return pruned, err
		}
		if changed := time.UnixMilli(task.Updated); !isOld(changed) {
			if bounds.Bytes == 0 || stored+fileBytes <= bounds.Bytes || i == len(ended)-1 {
				break
			}
			if task.Awaited && now.Sub(changed) < waitingLifetime {
				continue
			}
		}
		size := folderSize(m.Home.TaskDir(task.ID))
		deleted, err := m.deleteUnchanged(task)
		if err != nil {
			return pruned, err
		}
		if deleted {
			pruned, fileBytes = pruned+1, fileBytes-size
		}
	}
	return pruned, nil
}

// deleteUnchanged deletes a task unless it has been resumed since it was listed.
func (m *Manager) deleteUnchanged(task store.EndedTask) (bool, error) {
	m.admitting.Lock() // No task is revived meanwhile.
	defer m.admitting.Unlock()
	record, err := m.Store.Task(task.ID)
	if errors.Is(err, store.ErrNotFound) || m.find(task.ID) != nil {
		return false, nil
	}
	if err != nil || record.Updated != task.Updated {
		return false, err
	}
	deleted, err := m.Store.DeleteEnded(task.ID)
	if err := m.dropFiles(deleted); err != nil { // A player may hold one open. It goes when it is old.
		m.Log.Warn(err.Error())
	}
	return len(deleted) > 0, err
}

// dropFiles removes the files of tasks that have left the store, and tells the Hubs.
func (m *Manager) dropFiles(deleted []string) (err error) {
	if len(deleted) == 0 {
		return nil
	}
	for _, id := range deleted {
		err = errors.Join(err, os.RemoveAll(m.Home.TaskDir(id)))
	}
	m.broadcast(protocol.Event{Deleted: deleted})
	return err
}

// weighFiles returns the size of the stored tasks' files. On its way it removes old folders whose task is gone.
func (m *Manager) weighFiles(isOld func(time.Time) bool) (total int64) {
	folders, _ := os.ReadDir(m.Home.TasksDir()) // There is none until a task has a file.
	for _, folder := range folders {
		path := m.Home.TaskDir(folder.Name())
		if _, err := m.Store.Task(folder.Name()); !errors.Is(err, store.ErrNotFound) {
			total += folderSize(path)
		} else if info, err := folder.Info(); err == nil && info.IsDir() && isOld(info.ModTime()) {
			_ = os.RemoveAll(path) // The next pruning tries again.
		}
	}
	return total
}

func folderSize(path string) (total int64) {
	files, _ := os.ReadDir(path) // Most tasks have no folder.
	for _, file := range files {
		total += sizeOf(filepath.Join(path, file.Name()))
	}
	return total
}

func (m *Manager) deleteHistory(request protocol.Request) error {
	m.admitting.Lock() // No task is revived meanwhile.
	defer m.admitting.Unlock()
	id := ""
	if request.Kind == protocol.RequestDelete {
		_, live, err := m.lookUp(request.TaskID)
		if err != nil {
			return err
		}
		if live != nil {
			return errors.New("this task has not ended; stop it first")
		}
		id = request.TaskID
	}
	deleted, err := m.Store.DeleteEnded(id)
	return errors.Join(err, m.dropFiles(deleted), m.Store.Shrink())
}

// tidy drops what an ended task no longer needs, once its end is stored. It is called with the task's mutex held.
func (t *Task) tidy() {
	if t.manager.catchUp() != nil {
		return
	}
	t.settlePasswords()
	if t.record.State == protocol.Completed && t.spec.hasInputs() {
		if err := t.manager.dropInputs(t.id); err != nil {
			t.log.Warn("cannot drop the task's steps and parameters", zap.Error(err))
		}
	}
}

func (s spec) hasInputs() bool { return len(s.Steps) > 0 || len(s.Params) > 0 || s.SaveAs != "" }

// dropInputs forgets a completed task's steps and parameters, which may hold a password. It also forgets
// the skill that it saved or repaired, of which a follow-up is no part.
func (m *Manager) dropInputs(id string) error {
	var finished spec
	if err := m.Store.Attached(id, store.Spec, &finished); err != nil || !finished.hasInputs() {
		return err
	}
	finished.Steps, finished.Params, finished.Replay, finished.SaveAs = nil, nil, nil, ""
	return m.Store.Attach(id, store.Spec, finished)
}
