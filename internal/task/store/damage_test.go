package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
)

func TestDamageBehindAWholeHeaderIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tabhand.db")
	task := func(n int) Task {
		return Task{TaskView: protocol.TaskView{ID: fmt.Sprint(n), Task: strings.Repeat("words ", 100), State: protocol.Running}}
	}
	s, err := Open(path)
	must(t, err)
	var firstPage int
	must(t, s.db.QueryRow("SELECT rootpage FROM sqlite_schema WHERE name = 'tasks'").Scan(&firstPage))
	for n := range 20 {
		must(t, s.CreateTask(task(n), nil))
	}
	must(t, s.Verify(t.Context()))
	must(t, s.Close())

	const pageSize = 4096
	data, err := os.ReadFile(path)
	must(t, err)
	clear(data[(firstPage-1)*pageSize:][:pageSize])
	must(t, os.WriteFile(path, data, 0o600))
	s, err = Open(path)
	must(t, err)
	defer s.Close()
	_, readErr := s.LiveTasks()
	for what, err := range map[string]error{"verifying": s.Verify(t.Context()), "reading": readErr, "writing": s.Explain(s.CreateTask(task(20), nil))} {
		if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), DamageRemedy) {
			t.Errorf("%s: got %v", what, err)
		}
	}
}
