package e2e

import (
	"strconv"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/daemon/client"
)

// onlooker is a person who has tasks run in their own browser, and steps in without the Hub's buttons.
type onlooker struct {
	*harness.Person
	world  *harness.World
	daemon *client.Client
}

func newOnlooker(t testing.TB) onlooker {
	t.Helper()
	world := harness.NewWorld(t)
	person := world.Person(t)
	// With the Hub up from the start, no launcher page comes to the front or closes among the tabs that tests watch.
	person.Open(t, world.URL("/")).WaitText(t, "Connected")
	return onlooker{Person: person, world: world.With(person.Env...), daemon: daemonClient(t, world)}
}

func daemonClient(t testing.TB, world *harness.World) *client.Client {
	t.Helper()
	env := map[string]string{"TABHAND_HOME": world.Home, "TABHAND_PORT": strconv.Itoa(world.Port)}
	settings, err := config.Load(func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	daemon := client.New(settings)
	t.Cleanup(daemon.Close)
	return daemon
}

func (o onlooker) request(t testing.TB, request protocol.Request) protocol.Reply {
	t.Helper()
	reply, err := o.daemon.Request(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func (o onlooker) view(t testing.TB, id string) protocol.TaskView {
	t.Helper()
	return o.request(t, protocol.Request{Kind: protocol.RequestTimeline, TaskID: id}).Tasks[0]
}

func (o onlooker) waitHold(t testing.TB, id string, hold protocol.Hold) {
	t.Helper()
	harness.Eventually(t, "the task to be "+string(hold), func() bool { return o.view(t, id).Hold == hold })
}

// resume ends a pause, and waits for what then becomes of the task.
func (o onlooker) resume(t testing.TB, caller *harness.Client, id string) harness.Result {
	t.Helper()
	o.request(t, protocol.Request{Kind: protocol.RequestResume, TaskID: id})
	harness.Eventually(t, "the task to end", func() bool { return o.view(t, id).State.Ended() })
	return caller.Call(t, "get_status", harness.Args{"task_id": id})
}

// startSteps starts a task that opens the URL and runs the steps, and returns its id.
func startSteps(t testing.TB, caller *harness.Client, url string, steps ...harness.Step) string {
	t.Helper()
	steps = append([]harness.Step{actStep("navigate", "url", url)}, steps...)
	return caller.Call(t, "execute_task", harness.Args{"task": "Work at " + url, "steps": steps, "wait_seconds": 0}).TaskID(t)
}

// TestSteppingIn runs headed, where the person has tabs to look at and to touch.
func TestSteppingIn(t *testing.T) {
	t.Parallel()
	o := newOnlooker(t)
	t.Run("pause", o.pauses)
	t.Run("touch", o.touches)
	t.Run("watch", o.watches)
	t.Run("hand-over", o.handsOver)
	t.Run("tabs", o.keepsTabs)
}
