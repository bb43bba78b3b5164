package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestATaskAndItsJournalSurviveReopening(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "我的 home #1 100%")
	must(t, os.Mkdir(dir, 0o700))
	path := filepath.Join(dir, "tabhand.db")
	s, err := Open(path)
	must(t, err)
	task := Task{TaskView: protocol.TaskView{ID: "a", Task: "发布'; DROP TABLE tasks", State: protocol.Running, IsList: true, Created: 1, Updated: 2}, CallID: "call", Awaited: true, Source: FromList, NextRef: 7}
	must(t, s.CreateTask(task, map[string]string{"task": "x"}))
	step := Step{Order: 5, StepView: protocol.StepView{TaskID: "a", Number: 1, Status: protocol.StepStarted, Step: protocol.Step{Do: protocol.Back}}}
	must(t, s.SaveStep(step))
	step.Status = protocol.StepDone
	must(t, s.SaveStep(step))
	must(t, s.AppendMessage("a", []byte(`"one"`)))
	must(t, s.AppendMessage("a", []byte(`"two"`)))
	must(t, s.Close())

	s, err = Open(path)
	must(t, err)
	defer s.Close()
	live, err := s.LiveTasks()
	must(t, err)
	steps, err := s.Steps("a", -1)
	must(t, err)
	messages, err := s.Messages("a", 0, -1)
	must(t, err)
	if !reflect.DeepEqual(live, []Task{task}) || !reflect.DeepEqual(steps, []Step{step}) || len(messages) != 2 || string(messages[1]) != `"two"` {
		t.Fatalf("got %+v, %+v, %s", live, steps, messages)
	}
	if _, err := s.Task("b"); !errors.Is(err, ErrNotFound) {
		t.Fatalf("got %v", err)
	}
}

func TestAFileThatCannotBeUsedIsLeftUntouched(t *testing.T) {
	newer := filepath.Join(t.TempDir(), "newer.db")
	s, err := Open(newer)
	must(t, err)
	_, err = s.db.Exec("PRAGMA user_version = 999")
	must(t, errors.Join(err, s.Close()))
	junk := filepath.Join(t.TempDir(), "junk.db")
	must(t, os.WriteFile(junk, bytes.Repeat([]byte("not a database "), 100), 0o600))

	for path, want := range map[string]string{newer: "newer tabhand (format 999", junk: "move it away"} {
		before, err := os.ReadFile(path)
		must(t, err)
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s was changed", path)
		}
	}
}
