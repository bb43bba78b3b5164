package store

import (
	"database/sql"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// Receipt is a journalled write.
type Receipt struct {
	protocol.Receipt
	TaskID, ID string
	// Step is the number of the step that caused it, or zero.
	Step int
	// Exposed means that it is held where the browser would send it if the debugger went.
	Exposed bool
	// Aside means that it is no step's doing, or goes to another site than its page's, so that its failure is not the task's.
	Aside bool
}

const receiptColumns = "task_id, id, step, method, url, operation, fate, status, exposed, aside"

func (r *Receipt) columns() []any {
	return []any{&r.TaskID, &r.ID, &r.Step, &r.Method, &r.URL, &r.Operation, &r.Fate, &r.Status, &r.Exposed, &r.Aside}
}

// SaveReceipt writes a receipt, or its new fate. One that is about to leave is flushed to the disk.
func (s *Store) SaveReceipt(receipt Receipt) error {
	write := func() error {
		_, err := s.db.Exec("INSERT INTO receipts ("+receiptColumns+") VALUES (?,?,?,?,?,?,?,?,?,?) "+
			"ON CONFLICT DO UPDATE SET fate = excluded.fate, status = excluded.status", receipt.columns()...)
		return err
	}
	if receipt.Fate == protocol.FateSent {
		return s.flushed(write)
	}
	return write()
}

// Receipt returns one receipt, or ErrNotFound.
func (s *Store) Receipt(taskID, id string) (Receipt, error) {
	return first(s.receipts("task_id = ? AND id = ?", taskID, id))
}

// Receipts returns those of a task's steps from one number to another, oldest first.
func (s *Store) Receipts(taskID string, from, to int) ([]Receipt, error) {
	return s.receipts("task_id = ? AND step BETWEEN ? AND ?", taskID, from, to)
}

func (s *Store) receipts(condition string, args ...any) ([]Receipt, error) {
	return collect(s, func(rows *sql.Rows) (Receipt, error) {
		var receipt Receipt
		err := rows.Scan(receipt.columns()...)
		return receipt, err
	}, "SELECT "+receiptColumns+" FROM receipts WHERE "+condition+" ORDER BY rowid", args...)
}

// NumberedStep returns a task's step, or ErrNotFound.
func (s *Store) NumberedStep(taskID string, number int) (Step, error) {
	return first(s.steps("WHERE task_id = ? AND number = ?", taskID, number))
}
