package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
)

func TestHistoryStaysWithinItsBounds(t *testing.T) {
	t.Parallel()
	const day, manySteps = 24 * time.Hour, 450
	world := harness.NewWorld(t)
	home := config.Home(world.Home)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(path string, size int) {
		must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, make([]byte, size), 0o600)))
	}
	tasks, err := store.Open(home.Database())
	must(err)
	// Each task takes a megabyte: half in the store, and half as a recording.
	for id, age := range map[string]time.Duration{"ancient": 40 * day, "older": 3 * day, "old": 2 * day, "recent": day, "latest": 0, "live": 0} {
		at := time.Now().Add(-age).UnixMilli()
		task := store.Task{TaskView: protocol.TaskView{ID: id, Task: "\x1b[2J" + id, State: protocol.Completed, Created: at, Updated: at}, Source: store.FromCaller}
		if id == "live" {
			task.State, task.Created = protocol.Waiting, 1
		}
		must(errors.Join(tasks.CreateTask(task, struct{}{}), tasks.Attach(id, store.Screenshot, protocol.Image{Data: make([]byte, 3<<17)})))
		write(home.Recording(id), 1<<19)
	}
	for number := 1; number <= manySteps; number++ {
		must(tasks.SaveStep(store.Step{Order: number, StepView: protocol.StepView{TaskID: "latest", Number: number, Status: protocol.StepDone, Text: "Press Tab"}}))
	}
	must(tasks.Close())
	skill := filepath.Join(world.Home, "skills", "kept", "notes.txt")
	write(skill, 1)
	must(os.Chtimes(filepath.Dir(skill), time.Unix(1, 0), time.Unix(1, 0)))

	wantKept := func(setting string, storeBytes int64, want ...string) {
		t.Helper()
		world.Run(t, "stop").Want(t)
		harness.Eventually(t, "only "+strings.Join(want, ", ")+" to be left, in a smaller file", func() bool {
			var listed []protocol.TaskView
			must(json.Unmarshal([]byte(world.With(setting).Run(t, "tasks", "--json").Want(t).Stdout), &listed))
			folders, _ := os.ReadDir(home.TasksDir())
			info, err := os.Stat(home.Database())
			return err == nil && info.Size() < storeBytes && len(folders) == len(want) &&
				slices.EqualFunc(listed, want, func(task protocol.TaskView, id string) bool { return task.ID == id })
		})
	}
	wantKept("TABHAND_HISTORY_DAYS=30", 3<<20, "live", "latest", "recent", "old", "older")
	wantKept("TABHAND_HISTORY_MB=4", 2<<20, "live", "latest", "recent")
	wantKept("TABHAND_HISTORY_MB=1", 3<<19, "live", "latest")
	_, err = os.Stat(skill)
	must(err)

	t.Run("show prints a timeline of any length, and no control code", func(t *testing.T) {
		shown := world.Run(t, "tasks", "show", "latest").Want(t, "\n1  ", "\n450  ").Stdout
		if strings.Count(shown, "Press Tab") != manySteps || strings.Index(shown, "\n250  ") > strings.Index(shown, "\n251  ") || strings.Contains(shown, "\x1b") {
			t.Errorf("got:\n%s", shown)
		}
	})
}
