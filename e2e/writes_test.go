package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
)

// TestWrites has one browser for every test of held writes, and a person who has allowed reading 127.0.0.1.
func TestWrites(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	person := world.Person(t)
	s := &guardStage{world: world.With(person.Env...), person: person, requests: daemonClient(t, world)}
	s.request(t, protocol.Request{Kind: protocol.RequestGrant, Grant: &protocol.Grant{Site: "127.0.0.1"}})

	t.Run("each kind waits, and then arrives once and whole", s.kindsOfWrite)
	t.Run("reads ask nothing", s.reads)
	t.Run("an editor asks once, with its text", s.editor)
	t.Run("every kind of worker starts", s.workers)
	t.Run("receipts", s.receipts)
	t.Run("with approvals off, odd pages work as before", s.oddPages)
	t.Run("a read-only task", s.readOnly)
	t.Run("a write that its page gave up on", s.abandoned)
	t.Run("a late write holds up finish_task", s.lateFinish)
	t.Run("a late write is not covered by the next step's approval", s.lateUnderNext)
	t.Run("an app that routes in the page", s.routing)
	t.Run("nothing is sent", s.failsClosed)
}

const post = `fetch('/notes', {method: 'POST', body: 'text=Hello'})`

func goButton(script string) string { return `<button onclick="` + script + `">Go</button>` }

func noteForm(attributes string) string {
	return `<form method="post" action="/notes" ` + attributes + `><input type="hidden" name="text" value="Hello"><button>Go</button></form>`
}

func openAndGo(site *harness.Site, more ...harness.Step) harness.Args {
	return harness.Args{"task": "Go", "steps": append([]harness.Step{actOpen(site.URL("/")), actAwait("Go"), actClick("Go")}, more...)}
}

// written returns what has reached the places that the tests' pages write to.
func written(site *harness.Site) []harness.Request {
	return slices.Concat(site.Requests("/notes"), site.Requests("/notes/7/delete"))
}

// relaySocket has a site take each message of a socket as a POST to /notes.
func relaySocket(site *harness.Site) {
	site.Handle("/socket", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		for err == nil {
			var message []byte
			if _, message, err = socket.Read(r.Context()); err == nil {
				if answer, err := http.Post(site.URL("/notes"), "text/plain", bytes.NewReader(message)); err == nil {
					answer.Body.Close()
				}
			}
		}
	})
}

const socketPage = `<script>const socket = new WebSocket('ws://' + location.host + '/socket'); socket.onopen = () => (go.hidden = false)</script>`

func (s *guardStage) kindsOfWrite(t *testing.T) {
	caller := s.asking(t)
	for name, c := range map[string]struct{ page, receipt string }{
		"fetch":                   {goButton(post), "POST /notes 200"},
		"a Request":               {goButton(`fetch(new Request('/notes', {method: 'POST', body: new Blob(['text=Hello'])}))`), "POST /notes 200"},
		"XHR":                     {goButton(`const x = new XMLHttpRequest(), d = new FormData(); d.set('text', 'Hello'); x.open('POST', '/notes'); x.send(d); d.set('text', '')`), "POST /notes 200"},
		"synchronous XHR":         {goButton(`const x = new XMLHttpRequest(); x.open('POST', '/notes', false); x.send('text=Hello')`), "POST /notes 200"},
		"a beacon":                {goButton(`navigator.sendBeacon('/notes', 'text=Hello')`), "POST /notes"},
		"fetch, then leaving":     {goButton(post + `; location = '/next'`), "POST /notes"},
		"a form":                  {noteForm(``), "POST /notes 200"},
		"a form that is gone":     {noteForm(`enctype="multipart/form-data" onsubmit="this.submit(); setTimeout(() => this.remove()); return false"`), "POST /notes 200"},
		"a form that is reset":    {`<form method="post" action="/notes"><input name="text"></form>` + goButton(`const [f] = document.forms; f.text.value = 'Hello'; f.submit(); f.reset()`), "POST /notes 200"},
		"a page with its own URL": {`<script>const URL = '/notes'; function Request() {}</script>` + goButton(post), "POST /notes 200"},
		"a shared worker":         {`<script>const {port} = new SharedWorker('/shared.js')</script>` + goButton(`port.postMessage({text: 'Hello'})`), "WORKER /shared.js"},
		"a service worker": {`<script>let helper; navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready).then(({active}) => (helper = active, go.hidden = false))</script>
			<button id="go" hidden onclick="helper.postMessage({text: 'Hello'})">Go</button>`, "WORKER /worker.js"},
		"a late write after a slow read": {goButton(`fetch('/slow').then(() => setTimeout(() => ` + post + `, 600))`), "POST /notes 200"},
		"fetch, then going back":         {`<script>history.pushState(0, '')</script>` + goButton(post+`; history.back()`), "POST /notes 200"},
		"a form for a tab":               {noteForm(`target="_blank"`), "POST /notes 200"},
		"a form for a frame":             {noteForm(`target="below"`) + `<iframe name="below"></iframe>`, "POST /notes 200"},
		"a link":                         {`<a href="/notes/7/delete?text=Hello">Go</a>`, "GET /notes/7/delete 202"},
		"a link for a tab":               {`<a href="/notes/7/delete?text=Hello" target="_blank">Go</a>`, "GET /notes/7/delete 202"},
		"an image":                       {goButton(`new Image().src = '/notes/7/delete?text=Hello'`), "GET /notes/7/delete"},
		"a frame":                        {`<iframe src="/inner"></iframe>`, "POST /notes 200"},
		"a worker":                       {`<script>const worker = new Worker('/worker.js')</script>` + goButton(`worker.postMessage(0)`), "POST /notes 200"},
		"a socket":                       {socketPage + `<button id="go" hidden onclick="socket.send('text=Hello'); socket.close()">Go</button>`, "WS /socket"},
		"a late write":                   {goButton(`this.textContent = 'Undo'; setTimeout(() => ` + post + `, 1500)`), "POST /notes 200"},
	} {
		t.Run(name, func(t *testing.T) {
			site := harness.NewSite(t, harness.Pages{
				"/": c.page, "/next": "Next", "/inner": goButton(post), "/worker.js": `onmessage = () => ` + post,
				"/shared.js": `onconnect = ({ports: [port]}) => port.onmessage = () => ` + post,
			})
			site.Handle("/notes/7/delete", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Gone", http.StatusAccepted) })
			site.Handle("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(1100 * time.Millisecond) })
			relaySocket(site)
			waiting := caller.Execute(t, openAndGo(site))
			if ask := s.asked(t, waiting, protocol.AskWrites); !strings.Contains(fmt.Sprint(ask.Values), "Hello") || ask.Text == "" || len(written(site)) > 0 {
				t.Fatalf("it asks %+v, and the site has %+v", ask, written(site))
			}
			if name == "a form" {
				harness.Eventually(t, "the card's picture", func() bool { return s.asked(t, waiting, protocol.AskWrites).HasPicture })
			}
			s.decide(t, caller, waiting, protocol.AskWrites, protocol.AllowOnce).WantTask(t, "completed", "\nsent: "+c.receipt)
			harness.Eventually(t, "the write", func() bool { return len(written(site)) > 0 })
			if got := written(site); len(got) != 1 || !strings.Contains(got[0].Body+got[0].Form.Encode(), "Hello") {
				t.Errorf("the site received %+v", got)
			}
		})
	}
}

func (s *guardStage) reads(t *testing.T) {
	site := harness.NewSite(t, harness.Pages{"/": `<script>setInterval(() => fetch('/tock', {method: 'POST'}).then(() => (beat.textContent = 'Beating')), 300)</script><p id="beat"></p>
		<form method="post" action="/search"><input type="hidden" name="q" value="delete me"><button name="in" value="all">Find</button></form>` +
		goButton(`fetch('/graphql', {method: 'POST', headers: {'content-type': 'application/json'}, body: JSON.stringify({query: 'query Notes { notes { id } }'})})`)})
	task := openAndGo(site, actStep("wait", "text", "Beating"), actClick("Find"))
	s.asking(t).Execute(t, task).WantTask(t, "completed", "Received").WantNone(t, "sent:")
	if searches := site.Requests("/search"); len(searches) != 1 || searches[0].Body != "q=delete+me&in=all" || len(site.Requests("/graphql")) != 1 {
		t.Errorf("the site received %+v", site.Requests(""))
	}
}

func (s *guardStage) workers(t *testing.T) {
	h := handsOn(t, s.world.Client(t), harness.Pages{
		"/": `<script>
			new Worker('/worker.js').onmessage = () => report('dedicated');
			new Worker('/outer.js', {type: 'module'}).onmessage = () => report('nested');
			new SharedWorker('/shared.js').port.onmessage = () => report('shared');
			navigator.serviceWorker.register('/empty.js', {scope: '/elsewhere/'}).then(() => report('service'));
			new OfflineAudioContext(1, 1, 8000).audioWorklet.addModule('/empty.js').then(() => report('audio'));
			CSS.paintWorklet.addModule('/empty.js').then(() => report('paint'));
		</script>`,
		"/worker.js": `postMessage(0)`, "/outer.js": `new Worker('/worker.js').onmessage = () => postMessage(0)`,
		"/shared.js": `onconnect = ({ports: [port]}) => port.postMessage(0)`, "/empty.js": ``,
	})
	for _, kind := range []string{"dedicated", "nested", "shared", "service", "audio", "paint"} {
		h.site.WaitReport(t, kind)
	}
}

func (s *guardStage) receipts(t *testing.T) {
	caller := s.world.Client(t)
	site := harness.NewSite(t, harness.Pages{"/": goButton(`fetch('/notes?token=canary', {method: 'POST', body: 'text=canary'})`)})
	var status atomic.Int64
	status.Store(http.StatusCreated)
	site.Handle("/notes", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) })

	caller.Navigate(t, site.URL("/"))
	caller.Act(t, actClick("Go")).Want(t, "\nsent: POST /notes 201\n")
	caller.Snapshot(t).WantNone(t, "sent:")
	id := caller.Call(t, "finish_task", harness.Args{"success": true, "summary": "Noted"}).WantTask(t, "completed", "\nsent: POST /notes 201").WantNone(t, "Not every").TaskID(t)
	timeline := s.request(t, protocol.Request{Kind: protocol.RequestTimeline, TaskID: id})
	if want := []protocol.Receipt{{Method: "POST", URL: site.URL("/notes"), Status: 201, Fate: protocol.FateAnswered}}; !slices.Equal(timeline.Steps[1].Writes, want) {
		t.Errorf("the click's receipts are %+v", timeline.Steps[1].Writes)
	}

	status.Store(http.StatusInternalServerError)
	caller.Execute(t, openAndGo(site)).WantTask(t, "failed", "POST /notes, of step 3, was answered 500", "\nsent: POST /notes 500")
	caller.Navigate(t, site.URL("/"))
	caller.Act(t, actClick("Go"))
	caller.Call(t, "finish_task", harness.Args{"success": true, "summary": "Noted"}).WantTask(t, "completed", "Not every change is known to have been made")

	site.Handle("/notes", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Swap(http.StatusCreated))) })
	caller.Execute(t, openAndGo(site, actClick("Go"))).WantTask(t, "failed", "\nsent: POST /notes 500\nsent: POST /notes 201")
}

func (s *guardStage) readOnly(t *testing.T) {
	for _, approvals := range []string{"off", "ask"} {
		site := harness.NewSite(t, harness.Pages{"/": goButton(`fetch('/search', {method: 'POST', body: 'q=a'}).then(() => ` + post + `)`)})
		task := openAndGo(site)
		task["read_only"] = true
		s.world.Client(t, "TABHAND_APPROVALS="+approvals).Execute(t, task).WantTask(t, "failed", "read-only", "\nnot sent: POST /notes")
		if len(written(site)) > 0 || len(site.Requests("/search")) != 1 {
			t.Errorf("with approvals %s the site received %+v", approvals, site.Requests(""))
		}
	}
}

func (s *guardStage) abandoned(t *testing.T) {
	caller := s.asking(t)
	site := harness.NewSite(t, harness.Pages{"/": goButton(`window.patience = new AbortController(); fetch('/notes', {method: 'POST', signal: patience.signal}).catch(({name}) => report(name))`)})
	waiting := caller.Execute(t, openAndGo(site))
	s.person.WaitTab(t, site.URL("/")).Eval(t, "patience.abort()", nil)
	site.WaitReport(t, "AbortError")
	s.decide(t, caller, waiting, protocol.AskWrites, protocol.AllowOnce).WantTask(t, "failed", "gave up on it", "\nnot sent: POST /notes")
	caller.Await(t, caller.Call(t, "resume_task", harness.Args{"task_id": waiting.TaskID(t)})).WantTask(t, "completed", "\nsent: POST /notes 200")
	if got := written(site); len(got) != 1 {
		t.Errorf("the site received %+v", got)
	}
}

func (s *guardStage) lateFinish(t *testing.T) {
	h := handsOn(t, s.asking(t), harness.Pages{"/": goButton(`this.textContent = 'Undo'; setTimeout(() => ` + post + `, 2000)`)})
	// On a slow machine the write is held before the click has returned.
	waiting := h.Call(t, "browser_click", harness.Args{"target": "Go"})
	finish := harness.Args{"success": true, "summary": "Noted"}
	if waiting.Headline() != "Task waiting." {
		waiting = h.Call(t, "finish_task", finish)
	}
	s.decide(t, h.Client, waiting, protocol.AskWrites, protocol.AllowOnce)
	h.Call(t, "finish_task", finish).WantTask(t, "completed", "\nsent: POST /notes 200")
}

func (s *guardStage) editor(t *testing.T) {
	caller := s.asking(t)
	site := harness.NewSite(t, harness.Pages{"/": `<input aria-label="Title"><button aria-expanded="false" onclick="box.showModal()">Publish</button>
		<dialog id="box"><label><input type="checkbox" checked> Show this again</label><button id="last" onclick="` + post + `">Publish</button></dialog>`})
	waiting := caller.Execute(t, harness.Args{"task": "Publish", "steps": []harness.Step{actOpen(site.URL("/")), actType("Title", "Hello"), actClick("Publish"), actClick("css=#last")}})
	if values := fmt.Sprint(s.asked(t, waiting, protocol.AskAction).Values); values != "[{Typed in Title Hello} {Show this again checked}]" {
		t.Errorf("the card shows %s", values)
	}
	s.decide(t, caller, waiting, protocol.AskAction, protocol.AllowOnce).WantTask(t, "completed", "\nsent: POST /notes 200")
}

func (s *guardStage) lateUnderNext(t *testing.T) {
	caller := s.asking(t)
	site := harness.NewSite(t, harness.Pages{"/": goButton(`this.textContent = 'Undo'; setTimeout(() => `+post+`, 1500)`) +
		`<button onclick="fetch('/theme', {method: 'POST', body: 'dark'})">Dark</button>`})
	result, asked := caller.Execute(t, openAndGo(site, actClick("Dark"))), map[string]string{}
	for result.Headline() == "Task waiting." {
		ask := s.asked(t, result, protocol.AskWrites)
		asked[ask.Write.Path] = ask.Text
		result = s.decide(t, caller, result, protocol.AskWrites, protocol.AllowOnce)
	}
	if result.WantTask(t, "completed"); !maps.Equal(asked, map[string]string{"/notes": `Click button "Go"`, "/theme": `Click button "Dark"`}) {
		t.Errorf("the person was asked %q", asked)
	}
}

func (s *guardStage) routing(t *testing.T) {
	caller := s.asking(t)
	site := harness.NewSite(t, harness.Pages{"/": noteForm(``) + `<script>onunhandledrejection = () => report('rejection');
		navigation.onnavigate = (event) => event.intercept({handler: () => {
			const later = new AbortController();
			return fetch('/api/notes', {method: 'POST', body: event.formData, signal: later.signal}).then(() => (later.abort(), setTimeout(report, 50, 'saved')));
		}})</script>`})
	s.decide(t, caller, caller.Execute(t, openAndGo(site)), protocol.AskWrites, protocol.AllowOnce).
		WantTask(t, "completed", "\nsent: POST /api/notes 200").WantNone(t, "\nsent: POST /notes")
	site.WantReports(t, "saved")
}

func (s *guardStage) oddPages(t *testing.T) {
	caller := s.world.Client(t)
	for name, page := range map[string]string{
		"a sandboxed frame":   `<iframe sandbox="allow-scripts" src="/inner"></iframe>`,
		"a beacon on leaving": `<a href="/inner">Go</a><script>onpagehide = () => navigator.sendBeacon('/notes', 'text=Hello')</script>`,
	} {
		site := harness.NewSite(t, harness.Pages{"/": page, "/inner": goButton(`fetch('/notes', {method: 'POST', mode: 'no-cors', body: 'text=Hello'})`)})
		caller.Execute(t, openAndGo(site)).WantTask(t, "completed")
		if site.WaitRequest(t, "/notes"); len(written(site)) != 1 {
			t.Errorf("%s: the site received %+v", name, written(site))
		}
	}
}
