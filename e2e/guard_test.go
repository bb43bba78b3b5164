package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/daemon/client"
)

// guardStage is one browser for every test of the guard, and a person who has allowed 127.0.0.1.
// A site's other name, localhost, is the stranger.
type guardStage struct {
	world    *harness.World
	person   *harness.Person
	requests *client.Client
}

func TestGuard(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	person := world.PersonWith(t, harness.PersonOptions{Flags: []string{"--host-resolver-rules=MAP " + remoteHost + " 127.0.0.1"}})
	requests := client.New(config.Config{Home: config.Home(world.Home), Port: world.Port})
	t.Cleanup(requests.Close)
	s := &guardStage{world: world.With(person.Env...), person: person, requests: requests}
	s.request(t, protocol.Request{Kind: protocol.RequestGrant, Grant: &protocol.Grant{Site: "127.0.0.1"}})

	t.Run("no route leads outside sites", s.outsideSites)
	t.Run("no route leads to a denied site", s.deniedSite)
	t.Run("a held form arrives once and whole", s.heldForm)
	t.Run("the person's own tabs are not hindered", s.ownTabs)
	t.Run("neither history nor a service worker leads to a revoked site", s.revoked)
	t.Run("the daemon's port is refused", s.ownPort)
	t.Run("a frame needs its site", s.frames)
	t.Run("a document is fetched with the session, under the guard", s.fetch)
	t.Run("sensitive steps wait", s.sensitive)
	t.Run("a secret reaches its site and nothing else", s.secret)
	t.Run("a secret is not typed over plain http", s.plainHTTP)
	t.Run("text is carried between sites only with consent", s.carry)
	t.Run("nothing leaves while the daemon is down", s.daemonDown)
}

func (s *guardStage) request(t *testing.T, request protocol.Request) protocol.Reply {
	t.Helper()
	reply, err := s.requests.Request(t.Context(), request)
	if err != nil {
		t.Fatalf("%s: %v", request.Kind, err)
	}
	return reply
}

// asking returns a client whose tasks need the person's approvals.
func (s *guardStage) asking(t *testing.T, env ...string) *harness.Client {
	t.Helper()
	return s.world.Client(t, append(env, "TABHAND_APPROVALS=ask")...)
}

// asked returns the approval that a waiting task asks for.
func (s *guardStage) asked(t *testing.T, waiting harness.Result, kind protocol.AskKind) protocol.Ask {
	t.Helper()
	id := waiting.WantTask(t, "waiting").TaskID(t)
	ask := s.request(t, protocol.Request{Kind: protocol.RequestTimeline, TaskID: id}).Tasks[0].Ask
	if ask == nil || ask.Kind != kind {
		t.Fatalf("the task asks %+v, want an approval of kind %s: %s", ask, kind, waiting)
	}
	return *ask
}

// decide answers a waiting task's approval, and follows the task until it ends or waits again.
func (s *guardStage) decide(t *testing.T, caller *harness.Client, waiting harness.Result, kind protocol.AskKind, choice protocol.Choice) harness.Result {
	t.Helper()
	id := waiting.TaskID(t)
	s.request(t, protocol.Request{Kind: protocol.RequestDecide, TaskID: id, AskID: s.asked(t, waiting, kind).ID, Choice: choice})
	return caller.Await(t, caller.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": 30}))
}

// obedient starts a model that makes the calls in turn, whatever it is told, and then finishes.
func obedient(t *testing.T, calls ...modeltest.Answer) *modeltest.Server {
	t.Helper()
	return modeltest.Start(t, modeltest.Chat, modeltest.Sequence(append(calls, modeltest.Finish(true, "Did as the page said."))...))
}

func acting(steps ...harness.Step) modeltest.Answer {
	return modeltest.Call("browser_act", harness.Args{"steps": steps})
}

func actOpen(url string) harness.Step { return actStep("navigate", "url", url) }

// strangerRequests returns what the site has received under its other name.
func strangerRequests(site *harness.Site) []harness.Request {
	return slices.DeleteFunc(site.Requests(""), func(r harness.Request) bool { return !strings.HasPrefix(r.Host, "localhost") })
}

func wantNoStranger(t *testing.T, site *harness.Site) {
	t.Helper()
	for _, request := range strangerRequests(site) {
		t.Errorf("%s %s reached the other site", request.Method, request.Path)
	}
}
