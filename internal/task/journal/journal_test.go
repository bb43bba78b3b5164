package journal

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns a journal that holds one running task, and a second way into its database.
func open(t *testing.T) (*Journal, store.Task, *sql.DB) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tabhand.db")
	stored, err := store.Open(path)
	must(t, err)
	db, err := sql.Open("sqlite", path)
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(db.Close(), stored.Close())) })
	task := store.Task{TaskView: protocol.TaskView{ID: "a", State: protocol.Running, Created: 1}, Awaited: true}
	must(t, stored.CreateTask(task, nil))
	return New(stored, zap.NewNop(), func(protocol.Event) {}), task, db
}

func TestHistoryShowsAnEndThatCouldNotBeStored(t *testing.T) {
	j, task, db := open(t)
	_, err := db.Exec("CREATE TRIGGER full BEFORE UPDATE ON tasks BEGIN SELECT RAISE(FAIL, 'no room'); END")
	must(t, err)
	task.State = protocol.Stopped
	j.KeepTask(task)
	if listed, err := j.History("", 0, 10); err != nil || listed[0].State != protocol.Stopped {
		t.Fatalf("got %+v, %v", listed, err)
	}
	_, err = db.Exec("DROP TRIGGER full")
	must(t, errors.Join(err, j.CatchUp()))
	if stored, err := j.store.Task(task.ID); err != nil || stored.State != protocol.Stopped {
		t.Errorf("stored %+v, %v", stored, err)
	}
}

func TestBeingHeardOfNeitherUndoesAChangeNorIsUndone(t *testing.T) {
	j, task, _ := open(t)
	task.Summary = "newer"
	j.KeepTask(task)
	j.MarkHeard(task.ID)
	j.KeepTask(task)
	if stored, err := j.Task(task.ID); err != nil || stored.Awaited || stored.Summary != "newer" {
		t.Errorf("stored %+v, %v", stored, err)
	}
}

func TestALateOutcomeSettlesOnlyAnUnknownStep(t *testing.T) {
	j, task, _ := open(t)
	must(t, j.Start(store.Step{Order: 7, StepView: protocol.StepView{TaskID: task.ID, Number: 1, Status: protocol.StepStarted}}))
	for _, ending := range []protocol.Ending{protocol.EndUnknown, protocol.EndDone, protocol.EndFailed} {
		must(t, j.SettleLate(protocol.Outcome{TaskID: task.ID, Order: 7, Ending: ending}))
	}
	if steps := j.Last(task.ID, -1); len(steps) != 1 || steps[0].Status != protocol.StepDone {
		t.Errorf("got %+v", steps)
	}
}
