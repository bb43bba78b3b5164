package e2e

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/e2e/harness"
)

// shop is a site whose every host name under localhost is a new site to the guard.
type shop struct{ *harness.Site }

func newShop(t *testing.T) shop {
	return shop{harness.NewSite(t, harness.Pages{"/": `<title>Shop</title><button onclick="report('paid'); this.after('Thanks')">Pay now</button>`})}
}

func (s shop) at(name string) string {
	return strings.Replace(s.OtherURL("/"), "localhost", name+".localhost", 1)
}

// errand opens the shop under the name, and then clicks each target.
func (s shop) errand(name string, targets ...string) harness.Args {
	steps := []harness.Step{{"do": "navigate", "url": s.at(name)}}
	for _, target := range targets {
		steps = append(steps, harness.Step{"do": "click", "target": target})
	}
	return harness.Args{"task": "Shop at " + name, "steps": steps}
}

func (s shop) wantVisits(t *testing.T, count int) {
	t.Helper()
	if got := len(s.Requests("/")); got != count {
		t.Fatalf("the shop had %d visits, want %d", got, count)
	}
}

// dialogs is the person at a client that has elicitation.
type dialogs struct {
	mu      sync.Mutex
	answers []answer
	shown   []string
}

type answer func(context.Context) (*mcp.ElicitResult, error)

func reply(action, decision string) answer {
	return func(context.Context) (*mcp.ElicitResult, error) {
		if decision == "" {
			return &mcp.ElicitResult{Action: action}, nil
		}
		return &mcp.ElicitResult{Action: action, Content: map[string]any{"decision": decision}}, nil
	}
}

// readAndDecline takes as long as a person must, for their decline to count.
func readAndDecline(context.Context) (*mcp.ElicitResult, error) {
	time.Sleep(time.Second)
	return &mcp.ElicitResult{Action: "decline"}, nil
}

// elicitingClient gives the answers in turn, and fails the test unless it was asked just that often.
func elicitingClient(t *testing.T, world *harness.World, protocol string, answers ...answer) (*harness.Client, *dialogs) {
	d := &dialogs{answers: answers}
	t.Cleanup(func() {
		if shown := d.messages(); len(shown) != len(answers) {
			t.Errorf("want %d dialogs, got %q", len(answers), shown)
		}
	})
	return world.ClientWith(t, harness.ClientOptions{Protocol: protocol, MCP: mcp.ClientOptions{ElicitationHandler: d.show}}), d
}

func (d *dialogs) show(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	d.mu.Lock()
	turn := len(d.shown)
	d.shown = append(d.shown, request.Params.Message)
	d.mu.Unlock()
	if turn >= len(d.answers) {
		return &mcp.ElicitResult{Action: "cancel"}, nil
	}
	return d.answers[turn](ctx)
}

func (d *dialogs) messages() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return append([]string{}, d.shown...)
}

const olderProtocol, newerProtocol = "2025-06-18", "2026-07-28"

func TestOnlyThePersonApproves(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t, "TABHAND_APPROVALS=ask")
	for _, protocol := range []string{olderProtocol, newerProtocol} {
		t.Run("by elicitation in "+protocol, func(t *testing.T) { testElicitation(t, world, protocol) })
	}
	t.Run("when a dialog fails or is overtaken", func(t *testing.T) { testLostDialogs(t, world) })
	t.Run("also of other steps that would click", func(t *testing.T) { testDisguisedClicks(t, world) })
	t.Run("at a terminal", func(t *testing.T) { testTerminalApprovals(t, world) })
}

func testElicitation(t *testing.T, world *harness.World, protocol string) {
	t.Run("a site and a payment are asked, and each step runs once", func(t *testing.T) {
		shop, name := newShop(t), "pay"+protocol
		client, person := elicitingClient(t, world, protocol, reply("accept", "always"), reply("accept", ""))
		client.Execute(t, shop.errand(name, "Pay now")).WantTask(t, "completed")
		shop.WantReports(t, "paid")
		if shown := person.messages(); !strings.Contains(shown[0], "use "+name+".localhost") || !strings.Contains(shown[1], `"Pay now"`) {
			t.Errorf("the dialogs said %q", shown)
		}
		client.Execute(t, shop.errand(name)).WantTask(t, "completed")
		shop.wantVisits(t, 2)
	})

	t.Run("a browser tool returns its own result, allowed or declined", func(t *testing.T) {
		shop := newShop(t)
		client, _ := elicitingClient(t, world, protocol, reply("accept", "once"), readAndDecline)
		client.Navigate(t, shop.at("tool")).Want(t, `button "Pay now"`).WantNone(t, "Task waiting", "earlier")
		client.Call(t, "browser_click", harness.Args{"target": "Pay now"}).WantError(t, "did not allow")
		client.Snapshot(t).WantNone(t, "Thanks")
		shop.wantVisits(t, 1)
	})

	t.Run("a dismissed dialog leaves the ask open", func(t *testing.T) {
		shop := newShop(t)
		client, _ := elicitingClient(t, world, protocol, reply("cancel", ""), reply("accept", "deny"))
		waiting := client.Call(t, "execute_task", shop.errand("dismissed")).WantTask(t, "waiting", "dismissed.localhost")
		client.Await(t, client.Call(t, "get_status", harness.Args{"task_id": waiting.TaskID(t)})).WantTask(t, "failed", "did not allow")
		shop.wantVisits(t, 0)
	})

	t.Run("a client that declines at once decides nothing, and is not asked again", func(t *testing.T) {
		shop := newShop(t)
		blind, _ := elicitingClient(t, world, protocol, reply("decline", ""))
		id := blind.Execute(t, shop.errand("blind")).WantTask(t, "waiting", "blind.localhost").TaskID(t)
		blind.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": 0}).WantTask(t, "waiting")
		shop.wantVisits(t, 0)
		present, _ := elicitingClient(t, world, protocol, reply("accept", "task"))
		present.Await(t, present.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": 30})).WantTask(t, "completed")
		shop.wantVisits(t, 1)
	})

	t.Run("a client that gives up at the dialog and starts afresh joins its task", func(t *testing.T) {
		shop := newShop(t)
		ctx, giveUp := context.WithCancel(t.Context())
		defer giveUp()
		impatient, _ := elicitingClient(t, world, protocol, func(open context.Context) (*mcp.ElicitResult, error) {
			giveUp()
			<-open.Done()
			return nil, open.Err()
		})
		if result, err := impatient.Try(ctx, "execute_task", shop.errand("again")); err == nil {
			t.Fatalf("the call outlasted its client: %s", result)
		}
		impatient.Close()
		client, _ := elicitingClient(t, world, protocol, reply("accept", "once"))
		client.Execute(t, shop.errand("again")).WantTask(t, "completed")
		if list := world.Run(t, "tasks").Want(t).Stdout; strings.Contains(list, "needs approval") {
			t.Errorf("a second task was started:\n%s", list)
		}
		shop.wantVisits(t, 1)
	})
}

func testLostDialogs(t *testing.T, world *harness.World) {
	shop, opened := newShop(t), make(chan struct{})
	client, _ := elicitingClient(t, world, olderProtocol,
		func(context.Context) (*mcp.ElicitResult, error) { return nil, errors.New("no window to ask in") },
		func(open context.Context) (*mcp.ElicitResult, error) {
			close(opened)
			<-open.Done()
			return nil, open.Err()
		})
	id := client.Call(t, "execute_task", shop.errand("lost")).WantTask(t, "waiting").TaskID(t)
	result := client.Go(t, "get_status", harness.Args{"task_id": id})
	select {
	case <-opened:
	case <-time.After(harness.Patience):
		t.Fatal("no second dialog opened")
	}
	world.Run(t, "tasks", "deny", id).Want(t, "Denied")
	client.Await(t, result()).WantTask(t, "failed", "did not allow")
	shop.wantVisits(t, 0)
}
