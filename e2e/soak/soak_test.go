//go:build soak

// Package soak runs thousands of tasks through one daemon and one browser, and looks for lost tasks
// and leaks. `make soak` runs it. It reads /proc, so it needs Linux.
package soak

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
)

const (
	clients = 8
	// fewestTasks gives each client a task before the first figures.
	fewestTasks = 10 * clients
	reloads     = 10
	reportEvery = 50
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

// run is what the clients share.
type run struct {
	world  *harness.World
	person *harness.Person
	site   *harness.Site
	model  *modeltest.Server

	// numbers hands out the tasks, and underWay counts those that have not ended.
	numbers  chan int
	underWay sync.WaitGroup
	// reloads counts the Hub's, and lastReload is the number of the task that the latest came before.
	reloads, lastReload, exits atomic.Int64

	mu      sync.Mutex
	endings map[int]ending
}

// ending is what a client was told of its task.
type ending struct{ id, source, state string }

func TestSoak(t *testing.T) {
	tasks, err := strconv.Atoi(cmp.Or(os.Getenv("SOAK_TASKS"), "2000"))
	if err != nil || tasks < fewestTasks {
		t.Fatalf("TASKS is %q; give a number from %d up", os.Getenv("SOAK_TASKS"), fewestTasks)
	}
	// The figures at the end are held to those after the warm-up.
	warmUp, reloadEvery := tasks/10, max(tasks/2/reloads, 2*clients)
	r := &run{world: harness.NewWorld(t), numbers: make(chan int), endings: map[int]ending{}}
	window := os.Getenv("SOAK_WINDOW") != ""
	if window {
		r.person = r.world.Person(t)
	} else {
		// Most of a task's cost is Chromium's: drawing its tab strip in software, and starting renderers.
		r.person = r.world.WatchOwnBrowser(t, "--window-size=500,400", "--force-prefers-reduced-motion", "--animation-duration-scale=0")
	}
	r.model = modeltest.Start(t, modeltest.Chat, sendsNumber)
	r.site = harness.NewSite(t, harness.Pages{"/form": form, "/send": "Received"})

	var callers sync.WaitGroup
	for i := range clients {
		callers.Go(func() { t.Run(fmt.Sprint("client-", i), func(t *testing.T) { r.call(t, i) }) })
	}
	dismiss := sync.OnceFunc(func() { close(r.numbers); callers.Wait() })
	defer dismiss()

	var before figures
	began := time.Now()
	for number := 1; number <= tasks && !t.Failed(); number++ {
		// A reload also frees whatever the Hub has leaked, so the second half of the run has none.
		if number%reloadEvery == reloadEvery*3/4 && number <= tasks/2 {
			r.lastReload.Store(int64(number))
			r.reloads.Add(1)
			r.person.Hub(t).CDP(t, "Page.reload", nil, nil)
		}
		r.underWay.Add(1)
		r.numbers <- number
		if number%reportEvery == 0 {
			t.Logf("%d tasks begun in %s; the daemon holds %.0f MB", number, time.Since(began).Round(time.Second), megabytes(r.world.Status(t).PID))
		}
		if number == warmUp {
			before = r.atRest(t)
			t.Logf("at rest: %v", before)
		}
	}
	if r.underWay.Wait(); t.Failed() {
		return
	}
	compare(t, before, r.atRest(t), warmUp, tasks)
	r.checkEndings(t, tasks)

	dismiss()
	if window {
		r.person.Quit()
	}
	r.world.Run(t, "stop").Want(t)
	r.world.WantNothingRunning(t)
}

// checkEndings holds what the clients were told against the database and what the site received.
func (r *run) checkEndings(t *testing.T, tasks int) {
	database, err := store.Open(config.Home(r.world.Home).Database())
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	arrived := map[string]int{}
	for _, request := range r.site.Requests("/send") {
		arrived[request.Form.Get("n")]++
	}
	if arrived[""] > 0 {
		t.Errorf("%d empty forms were sent", arrived[""])
	}
	tally := map[string]int{}
	for number := 1; number <= tasks; number++ {
		told := r.endings[number]
		tally[told.source+" "+told.state]++
		if kept, err := database.Task(told.id); err != nil || kept.Task != r.wording(number) || string(kept.State) != told.state {
			t.Errorf("the client of task %d was told %+v, and the database holds %+v (%v)", number, told, kept.TaskView, err)
		}
		if count := arrived[strconv.Itoa(number)]; count > 1 || count == 0 && told.state == "completed" {
			t.Errorf("task %d is %s, and its number arrived %d times", number, told.state, count)
		}
	}
	if live, err := database.LiveTasks(); err != nil || len(live) > 0 {
		t.Errorf("the tasks still live are %+v (%v)", live, err)
	}
	t.Logf("%d Hub reloads, %d client exits, %d numbers received; endings: %v", r.reloads.Load(), r.exits.Load(), len(arrived), tally)
}
