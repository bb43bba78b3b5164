package store

import (
	"database/sql"
	"encoding/json"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// Step is a journalled step, with its place in the order that carried it.
type Step struct {
	protocol.StepView
	Order int
	Index int
	// Place counts from 1 in the task's list of steps, if it has one.
	Place int
}

// SaveStep writes or rewrites a step. A start is flushed to the disk, since input follows it.
func (s *Store) SaveStep(step Step) error {
	step.Writes = nil // They have rows of their own.
	view, err := json.Marshal(step.StepView)
	if err != nil {
		return err
	}
	write := func() error {
		return s.sealed(step.TaskID, func(k seal) error {
			_, err := s.db.Exec("INSERT OR REPLACE INTO steps VALUES (?,?,?,?,?,?,?)", step.TaskID, step.Number, step.Order, step.Index, step.Status, string(k.json(view, k.certain)), step.Place)
			return err
		})
	}
	if step.Status == protocol.StepStarted {
		return s.flushed(write)
	}
	return write()
}

// Step returns the step at a place in an order, or ErrNotFound.
func (s *Store) Step(taskID string, order, index int) (Step, error) {
	return first(s.steps("WHERE task_id = ? AND order_id = ? AND position = ?", taskID, order, index))
}

// Steps returns a task's last steps, oldest first. A negative limit means all.
func (s *Store) Steps(taskID string, limit int) ([]Step, error) {
	return s.StepsBefore(taskID, 0, limit)
}

func (s *Store) steps(clause string, args ...any) ([]Step, error) {
	return collect(s, func(rows *sql.Rows) (Step, error) {
		var step Step
		var view, writes []byte
		var pictured bool
		if err := rows.Scan(&step.TaskID, &step.Order, &step.Index, &step.Place, &view, &pictured, &writes); err != nil {
			return step, err
		}
		err := json.Unmarshal(s.unsealJSON(step.TaskID, view), &step.StepView)
		if step.HasPicture = pictured; err == nil && writes != nil {
			err = json.Unmarshal(writes, &step.Writes)
		}
		return step, err
	}, `SELECT task_id, order_id, position, place, view,
		EXISTS (SELECT 1 FROM thumbnails t WHERE t.task_id = steps.task_id AND t.number = steps.number),
		(SELECT nullif(json_group_array(json_object('method', method, 'url', url, 'operation', operation, 'fate', fate, 'status', r.status) ORDER BY r.rowid), '[]')
			FROM receipts r WHERE r.task_id = steps.task_id AND r.step = steps.number)
		FROM steps `+clause, args...)
}

// AppendMessage adds to a task's conversation with its model.
func (s *Store) AppendMessage(taskID string, body json.RawMessage) error {
	return s.sealed(taskID, func(k seal) error {
		_, err := s.db.Exec("INSERT INTO messages SELECT ?1, coalesce(max(number), 0) + 1, ?2 FROM messages WHERE task_id = ?1", taskID, string(k.json(body, k.all)))
		return err
	})
}

// Messages returns the part of a task's conversation that follows a number, oldest first. A negative limit means all.
func (s *Store) Messages(taskID string, after, limit int) ([]json.RawMessage, error) {
	return collect(s, func(rows *sql.Rows) (json.RawMessage, error) {
		var body []byte
		err := rows.Scan(&body)
		return s.unsealJSON(taskID, body), err
	}, "SELECT body FROM messages WHERE task_id = ? AND number > ? ORDER BY number LIMIT ?", taskID, after, limit)
}
