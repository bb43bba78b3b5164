package e2e

import (
	"context"
	"errors"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/logging"
)

// oneCall is a wait_seconds within which a task ends even on a busy machine, for tests that follow a single call.
const oneCall = 150

// waitLong waits for a text that the test itself lets appear, however long that takes on a busy machine.
func waitLong(text string) harness.Step {
	return harness.Step{"do": "wait", "text": text, "seconds": 300}
}

// slowCheckout is a shop that takes an order at once, but answers only when released.
func slowCheckout(t testing.TB) (site *harness.Site, task harness.Args, release func()) {
	site = harness.NewSite(t, harness.Pages{"/": `<button onclick="fetch('/order', {method: 'POST'}).then((r) => r.ok && this.after('Thank you'))">Order</button>`})
	return site, harness.Args{"task": "Place the order", "wait_seconds": oneCall, "steps": []harness.Step{
		{"do": "navigate", "url": site.URL("/")},
		{"do": "click", "target": "Order"},
		waitLong("Thank you"),
	}}, site.Hold("/order", "")
}

func wantOrders(t *testing.T, site *harness.Site, want int) {
	t.Helper()
	if got := len(site.Requests("/order")); got != want {
		t.Errorf("the shop received %d orders, want %d", got, want)
	}
}

// liveStatus is get_status's answer when it is given no task.
type liveStatus struct {
	Connected, Busy bool
	Tasks           []protocol.TaskView
}

func askStatus(t *testing.T, client *harness.Client) (status liveStatus) {
	t.Helper()
	client.Call(t, "get_status", nil).Want(t, `"connected"`, `"busy"`).JSON(t, &status)
	return status
}

func TestLongTasks(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)

	t.Run("wait_seconds ends the wait and not the task", func(t *testing.T) {
		site, task, release := slowCheckout(t)
		task["wait_seconds"] = 0.2
		client := world.Client(t)
		id := client.Call(t, "execute_task", task).WantTask(t, "running", "get_status").Want(t).TaskID(t)
		site.WaitRequest(t, "/order")
		if status := askStatus(t, client); !status.Connected || !status.Busy || len(status.Tasks) != 1 || status.Tasks[0].ID != id {
			t.Errorf("got %+v, want a connected, busy daemon with task %s", status, id)
		}
		client.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": 0.2}).WantTask(t, "running")

		release()
		client.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": oneCall}).WantTask(t, "completed").Image(t)
		wantOrders(t, site, 1)
		if status := askStatus(t, client); status.Busy || len(status.Tasks) != 0 {
			t.Errorf("got %+v, want an idle daemon", status)
		}
	})

	t.Run("a page that is slow to be pictured still gives the last screenshot", func(t *testing.T) {
		// A synchronous request stalls the page as a starved machine does, at no cost to other tests.
		// The signal to begin is no fetch, which the navigation would wait for.
		const stall = 3 * time.Second
		site := harness.NewSite(t, harness.Pages{"/": `<script>new EventSource('/begin').onerror = () => {
			const request = new XMLHttpRequest(); request.open('GET', '/stall', false); request.send();
		}</script>`})
		begin, end := site.Hold("/begin", ""), site.Hold("/stall", "")
		client := world.Client(t)
		client.Navigate(t, site.URL("/"))
		begin()
		site.WaitRequest(t, "/stall")
		defer time.AfterFunc(stall, end).Stop()
		client.Call(t, "finish_task", harness.Args{"success": true, "summary": "Seen."}).WantTask(t, "completed").Image(t)
	})

	// cutOff sends the task, and gives up on it as a client's time-out does once the order is placed.
	cutOff := func(t *testing.T, client *harness.Client, site *harness.Site, task harness.Args) (id string) {
		givenUp := func() int {
			log, _ := os.ReadFile(logging.Path(config.Home(world.Home), logging.Daemon)) // There is none before the first call.
			return len(regexp.MustCompile(`"tool":"execute_task".*"outcome":"failed"`).FindAll(log, -1))
		}
		before := givenUp()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ended := make(chan error, 1)
		go func() {
			_, err := client.Try(ctx, "execute_task", task)
			ended <- err
		}()
		site.WaitRequest(t, "/order")
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Fatalf("the call was not cut off: %v", err)
		}
		harness.Eventually(t, "the cancellation to reach the daemon", func() bool { return givenUp() > before })
		tasks := askStatus(t, client).Tasks
		if len(tasks) != 1 {
			t.Fatalf("the live tasks are %+v, want the one that was cut off", tasks)
		}
		return tasks[0].ID
	}
	saysJoined := regexp.MustCompile(`(?i)join|earlier call|already`)

	t.Run("the same call joins a task whose wait was cut off", func(t *testing.T) {
		site, task, release := slowCheckout(t)
		client := world.Client(t)
		id := cutOff(t, client, site, task)
		wait := client.Go(t, "execute_task", task)
		askStatus(t, client)
		release()
		if result := wait().WantTask(t, "completed", id); !saysJoined.MatchString(result.Text) {
			t.Errorf("the result does not say that it is the earlier call's: %s", result)
		}
		wantOrders(t, site, 1)

		// Once the result has been delivered, the same call is a new request.
		client.Execute(t, task).WantTask(t, "completed").WantNone(t, id)
		wantOrders(t, site, 2)
	})

	t.Run("the same call collects the result after the client restarts", func(t *testing.T) {
		site, task, release := slowCheckout(t)
		first := world.Client(t)
		id := cutOff(t, first, site, task)
		first.Close()
		release()
		second := world.Client(t)
		harness.Eventually(t, "the task to end with nobody waiting", func() bool { return len(askStatus(t, second).Tasks) == 0 })
		second.Call(t, "execute_task", task).WantTask(t, "completed", id).Image(t)
		wantOrders(t, site, 1)
	})

	// The work that is stopped never ends by itself, so a stop that waited for it would hang.
	// BenchmarkStop measures how long a stop takes.
	stop := func(t *testing.T, client *harness.Client, args harness.Args, wait func() harness.Result) {
		t.Helper()
		client.Call(t, "stop_task", args).Want(t, "Task stopped.")
		wait().WantTask(t, "stopped")
	}

	t.Run("stop_task during a model call, sparing another client's task", func(t *testing.T) {
		site, task, release := slowCheckout(t)
		model := modeltest.Start(t, modeltest.Chat, modeltest.Sequence(
			modeltest.Call("browser_navigate", harness.Args{"url": site.URL("/")}), modeltest.Hang()))
		client := world.Client(t, model.Env()...)
		wait := client.Go(t, "execute_task", harness.Args{"task": "Think it over", "wait_seconds": oneCall})
		harness.Eventually(t, "the model's second call", func() bool { return len(model.Turns()) == 2 })
		other := world.Client(t).Go(t, "execute_task", task)
		site.WaitRequest(t, "/order")

		stop(t, client, nil, wait)
		release()
		other().WantTask(t, "completed")
		if turns := len(model.Turns()); turns != 2 {
			t.Errorf("the model was asked %d times, want no call after the stop", turns)
		}
	})

	t.Run("stop_task during a step, by id, runs no later step", func(t *testing.T) {
		site, task, release := slowCheckout(t)
		task["steps"] = append(task["steps"].([]harness.Step), harness.Step{"do": "click", "target": "Order"})
		client := world.Client(t)
		wait := client.Go(t, "execute_task", task)
		site.WaitRequest(t, "/order")
		stop(t, client, harness.Args{"task_id": askStatus(t, client).Tasks[0].ID}, wait)

		// A whole later task gives the stopped one every chance to go on.
		release()
		client.Execute(t, harness.Args{"task": "Look", "steps": []harness.Step{{"do": "navigate", "url": site.Page("/later", "Later")}}}).WantTask(t, "completed")
		wantOrders(t, site, 1)
	})
}

// BenchmarkStop measures the slowest stop of a task that is in the middle of a step, or of a model call.
func BenchmarkStop(b *testing.B) {
	world := harness.NewWorld(b)
	timeStop := func(b *testing.B, client *harness.Client, wait func() harness.Result) time.Duration {
		began := time.Now()
		client.Call(b, "stop_task", nil).Want(b, "Task stopped.")
		wait().WantTask(b, "stopped")
		return time.Since(began)
	}

	b.Run("step", func(b *testing.B) {
		client := world.Client(b)
		var slowest time.Duration
		for b.Loop() {
			site, task, release := slowCheckout(b)
			wait := client.Go(b, "execute_task", task)
			site.WaitRequest(b, "/order")
			slowest = max(slowest, timeStop(b, client, wait))
			release()
		}
		b.ReportMetric(slowest.Seconds(), "s/slowest-stop")
	})

	b.Run("model", func(b *testing.B) {
		// The task opens a tab first, so that the stop includes its last screenshot.
		site := harness.NewSite(b, harness.Pages{"/": "<h1>Shop</h1>"})
		model := modeltest.Start(b, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
			if turn.Number == 0 {
				return modeltest.Call("browser_navigate", harness.Args{"url": site.URL("/")})
			}
			return modeltest.Hang()
		})
		client := world.Client(b, model.Env()...)
		var slowest time.Duration
		for b.Loop() {
			before := len(model.Turns())
			wait := client.Go(b, "execute_task", harness.Args{"task": "Think it over", "wait_seconds": oneCall})
			harness.Eventually(b, "the model's second call", func() bool { return len(model.Turns()) == before+2 })
			slowest = max(slowest, timeStop(b, client, wait))
		}
		b.ReportMetric(slowest.Seconds(), "s/slowest-stop")
	})
}
