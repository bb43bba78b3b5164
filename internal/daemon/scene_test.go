package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/hubtest"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/daemon/client"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/wait"
)

// patience is a bound that only a fault reaches, however busy the machine.
const patience = 5 * time.Minute

// scene is a daemon in this process, a client of it, and a Hub that the test plays.
type scene struct {
	*testing.T
	ctx    context.Context
	config config.Config
	client *client.Client
	hub    *hubtest.Hub
	ended  chan error
}

func newScene(t *testing.T, model config.Model, idle time.Duration) *scene {
	t.Helper()
	t.Parallel()
	return openScene(t, newHome(t), model, idle)
}

func newHome(t *testing.T) config.Home {
	t.Helper()
	home := config.Home(t.TempDir())
	hubtest.Furnish(t, home)
	return home
}

func openScene(t *testing.T, home config.Home, model config.Model, idle time.Duration) *scene {
	t.Helper()
	free, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	s := &scene{T: t, ctx: ctx, ended: make(chan error, 1), config: config.Config{
		Home: home, Port: free.Addr().(*net.TCPAddr).Port,
		Settings: config.Settings{
			Model: model, Approvals: config.ApprovalsOff, Workspace: t.TempDir(),
			Browser: config.Browser{Mode: config.BrowserUser, Path: "/no/such/browser"},
		},
	}}
	started, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		s.ended <- Run(ctx, Options{Config: s.config, IdleExit: idle, Started: func() { close(started) }})
	}()
	s.client = client.New(s.config)
	t.Cleanup(func() {
		s.client.Close()
		cancel()
		<-done
	})
	select {
	case <-started:
	case <-done:
	}
	if wait.Over(started) { // It may have been idle for long enough already.
		return s
	}
	if err := <-s.ended; !errors.Is(err, ErrPortTaken) {
		t.Fatal(err)
	}
	return openScene(t, home, model, idle) // Another test's socket got the port in between.
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// connect plays a Hub that holds the tabs of the given tasks.
func (s *scene) connect(tasks ...string) {
	s.Helper()
	var err error
	s.hub, err = hubtest.DialAs(s.ctx, s.config.Home, s.config.Port, protocol.Ready{Tasks: tasks})
	s.must(err)
	s.Cleanup(s.hub.Close)
	for greeted := false; !greeted; {
		greeted = expect[protocol.Event](s).Reset
	}
}

func (s *scene) start(toolName string, args map[string]any) <-chan tool.Result {
	return s.callThrough(s.client, toolName, args)
}

// callAs is start for a client with other settings.
func (s *scene) callAs(settings config.Config, toolName string, args map[string]any) <-chan tool.Result {
	other := client.New(settings)
	s.Cleanup(other.Close)
	return s.callThrough(other, toolName, args)
}

func (s *scene) callThrough(caller *client.Client, toolName string, args map[string]any) <-chan tool.Result {
	if toolName == tool.ExecuteTask || toolName == tool.ResumeTask {
		given := args
		args = map[string]any{"wait_seconds": patience.Seconds()} // Or a slow machine gets "Task running."
		maps.Copy(args, given)
	}
	encoded, _ := json.Marshal(args)
	result := make(chan tool.Result, 1)
	go func() {
		result <- caller.Call(s.ctx, tool.Call{Client: "test", Tool: toolName, Args: encoded}, func(string) {})
	}()
	return result
}

func (s *scene) want(pending <-chan tool.Result, parts ...string) tool.Result {
	s.Helper()
	result := <-pending
	for _, part := range parts {
		if !strings.Contains(result.Text, part) {
			s.Fatalf("no %q in:\n%s", part, result.Text)
		}
	}
	return result
}

func expect[M protocol.ToHub](s *scene) M {
	s.Helper()
	message, err := hubtest.Expect[M](s.ctx, s.hub)
	s.must(err)
	return message
}

func (s *scene) send(message protocol.FromHub) {
	s.Helper()
	s.must(s.hub.Send(s.ctx, message))
}

// takeOrder starts a task's loop and returns its first order.
func (s *scene) takeOrder() protocol.Order {
	s.Helper()
	s.send(protocol.Next{TaskID: expect[protocol.Execute](s).TaskID})
	return expect[protocol.Order](s)
}

func (s *scene) intend(order protocol.Order, index int, subject protocol.Subject) protocol.Verdict {
	s.Helper()
	s.send(protocol.Intent{TaskID: order.TaskID, Order: order.ID, Index: index, URL: "http://127.0.0.1:1/", Target: &subject})
	return expect[protocol.Verdict](s)
}

func (s *scene) succeedFirst(order protocol.Order) {
	s.Helper()
	s.send(protocol.Outcome{TaskID: order.TaskID, Order: order.ID, Ending: protocol.EndDone, Note: "done"})
	expect[protocol.Ack](s)
}

func (s *scene) report(order protocol.Order) {
	s.Helper()
	s.send(protocol.Next{TaskID: order.TaskID, Report: &protocol.Report{Order: order.ID, URL: "http://127.0.0.1:1/", Page: &protocol.Page{}}})
}

func (s *scene) release() {
	s.Helper()
	s.send(protocol.Result{TaskID: expect[protocol.Stop](s).TaskID})
}
