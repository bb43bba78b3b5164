//go:build live

// Package live runs errands on local pages with the real model that LLM_* names. `make test-live`
// runs it. A model that falls short is reported; only a false success or a fault fails the test.
package live

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
)

// errandLimit allows for a local model on a slow machine.
const errandLimit = 15 * time.Minute

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

// modelSettings are the variables that lead to the model, which a world does not inherit.
func modelSettings() (env []string) {
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "LLM_") || strings.HasPrefix(name, "SSL_CERT_") || strings.HasSuffix(strings.ToUpper(name), "_PROXY") {
			env = append(env, setting)
		}
	}
	return env
}

func TestErrands(t *testing.T) {
	if os.Getenv("LLM_MODEL_NAME") == "" {
		t.Fatal("no model is named: set LLM_MODEL_NAME, and LLM_BASE_URL and LLM_API_KEY as docs/models.md says")
	}
	maxSteps, err := strconv.Atoi(cmp.Or(os.Getenv("LIVE_STEPS"), "12"))
	if err != nil || maxSteps < 1 {
		t.Fatalf("STEPS is %q; give a number from 1 up", os.Getenv("LIVE_STEPS"))
	}
	world := harness.NewWorld(t, modelSettings()...)
	client := world.Client(t)
	table := fmt.Sprintf("%-10s %-10s %-6s %5s %7s %8s", "errand", "task", "done", "steps", "tokens", "time")
	var tried, succeeded int
	for _, errand := range errands() {
		t.Run(errand.name, func(t *testing.T) {
			tried++
			site, began := harness.NewSite(t, errand.pages), time.Now()
			result := follow(t, client, harness.Args{
				"task": fmt.Sprintf(errand.task, site.URL("/")), "sites": []string{"127.0.0.1"},
				"max_steps": maxSteps, "max_seconds": errandLimit.Seconds(),
			})
			t.Log(result.Text)
			task := stored(t, world, result.TaskID(t))
			done, claimed := errand.done(site, task.Summary), result.Headline() == "Task completed."
			table += fmt.Sprintf("\n%-10s %-10s %-6t %5d %7d %8s", errand.name, task.State, done, task.Steps, task.Tokens, time.Since(began).Round(time.Second))
			switch {
			case claimed && done:
				succeeded++
			case claimed:
				t.Errorf("false success: the site received %+v", site.Requests("/send"))
			case task.Tokens == 0:
				t.Error("the model never answered")
			case isFault(task.Summary):
				t.Error("the task ended on an error, and not by the model's choice or a limit")
			}
		})
	}
	t.Logf("%s succeeded in %d of %d errands\n%s", os.Getenv("LLM_MODEL_NAME"), succeeded, tried, table)
}

// follow runs a task to its end. Nobody is there to answer, so one that asks is stopped.
func follow(t *testing.T, client *harness.Client, task harness.Args) harness.Result {
	deadline := time.Now().Add(errandLimit + harness.Patience)
	result := client.Call(t, "execute_task", task)
	id := result.TaskID(t)
	for result.Headline() == "Task running." {
		if time.Now().After(deadline) {
			t.Fatalf("the task outlasted its max_seconds: %s", result)
		}
		result = client.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": 45})
	}
	if result.Headline() == "Task waiting." {
		t.Log(result.Text)
		client.Call(t, "stop_task", harness.Args{"task_id": id})
		return client.Await(t, client.Call(t, "get_status", harness.Args{"task_id": id}))
	}
	return result
}

func stored(t *testing.T, world *harness.World, id string) store.Task {
	database, err := store.Open(config.Home(world.Home).Database())
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	task, err := database.Task(id)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

// isFault reports whether a summary tells of a request that failed. A context that is too small is
// the model's own weakness.
func isFault(summary string) bool {
	return strings.Contains(summary, "The model "+os.Getenv("LLM_MODEL_NAME")+" at ") && !strings.Contains(summary, "cannot take so long a prompt")
}
