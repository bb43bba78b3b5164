package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/hubtest"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
)

// reading is the state of the daemon when it asks the model for a step.
type reading struct {
	at        time.Time
	processor time.Duration
	resident  int
	prompt    int
}

// BenchmarkThousandSteps compares the daemon at steps 100 and 1,000 of one task. The Hub is played, so
// that no browser's time hides the daemon's.
func BenchmarkThousandSteps(b *testing.B) {
	const steps, window = 1000, 50
	sums := map[string]float64{}
	for b.Loop() {
		readings := readThroughSteps(b, steps)
		for _, step := range []int{100, steps} {
			from, to := readings[step-window], readings[step]
			var resident, prompt int
			for _, one := range readings[step-window : step] {
				resident, prompt = max(resident, one.resident), max(prompt, one.prompt)
			}
			sums[fmt.Sprint("ms/step@", step)] += to.at.Sub(from.at).Seconds() * 1000 / window
			sums[fmt.Sprint("cpu-ms/step@", step)] += (to.processor - from.processor).Seconds() * 1000 / window
			sums[fmt.Sprint("MB@", step)] += float64(resident) / 1e6
			sums[fmt.Sprint("kB/prompt@", step)] += float64(prompt) / 1e3
		}
	}
	for unit, sum := range sums {
		b.ReportMetric(sum/float64(b.N), unit)
	}
}

func readThroughSteps(b *testing.B, steps int) []reading {
	world := harness.NewWorld(b, "TABHAND_BROWSER=user", "TABHAND_BROWSER_PATH=/no/such/browser")
	daemon := world.Serve(b)
	hub, err := hubtest.Dial(b.Context(), config.Home(world.Home), world.Port)
	if err != nil {
		b.Fatal(err)
	}
	defer hub.Close()
	var mu sync.Mutex
	var readings []reading
	model := modeltest.Start(b, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if len(turn.Tools) == 0 {
			return modeltest.Say(strings.Repeat("Pages were read. ", 50))
		}
		mu.Lock()
		defer mu.Unlock()
		now := readProcess(b, daemon.PID())
		now.prompt = len(turn.Body)
		if readings = append(readings, now); len(readings) > steps {
			return modeltest.Finish(true, "Read.")
		}
		return modeltest.Call("browser_click", harness.Args{"target": "Next"})
	})
	client := world.Client(b, model.Env()...)
	started := client.Call(b, "execute_task", harness.Args{"task": "Read the ledger", "max_steps": steps + 1, "max_node_size": 8, "wait_seconds": 0})
	err = hub.ShowPages(b.Context(), func(visit int) (rows []protocol.Node) {
		for row := range 60 {
			rows = append(rows, protocol.Node{Key: fmt.Sprint(row), Role: "text", Name: fmt.Sprintf("Account %d holds %d", row, 1_000_000+visit*7919+row)})
		}
		return rows
	})
	if err != nil {
		b.Fatal(err)
	}
	client.Call(b, "get_status", harness.Args{"task_id": started.TaskID(b), "wait_seconds": 45}).WantTask(b, "completed")
	mu.Lock()
	defer mu.Unlock()
	return readings
}

// readProcess needs Linux.
func readProcess(b *testing.B, pid int) reading {
	number := func(path string, field int) int {
		values := make([]int, 2)
		content, err := os.ReadFile(path)
		if err == nil {
			_, err = fmt.Sscan(string(content), &values[0], &values[1])
		}
		if err != nil {
			b.Error(err)
		}
		return values[field]
	}
	now := reading{at: time.Now(), resident: number(fmt.Sprintf("/proc/%d/statm", pid), 1) * os.Getpagesize()}
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // The pattern is well formed.
	for _, thread := range threads {
		now.processor += time.Duration(number(thread, 0))
	}
	return now
}
