package e2e

import (
	"slices"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
)

// retrying sends its note until it gets through, and notes that it failed.
const retrying = `<script>const note = (text) => fetch('/notes', {method: 'POST', body: 'text=' + text, keepalive: true})
	.catch(() => { window.refused = true; setTimeout(note, 100, text) })</script>
	<button onclick="note('Task')">Go</button><button onclick="note('Person')">Mine</button>`

// held is a task whose write waits for the person.
type held struct {
	*guardStage
	caller  *harness.Client
	site    *harness.Site
	tab     *harness.Tab
	waiting harness.Result
	id      string
}

func (s *guardStage) hold(t *testing.T, page string) held {
	t.Helper()
	h := held{guardStage: s, caller: s.asking(t), site: harness.NewSite(t, harness.Pages{"/": page})}
	h.waiting = h.caller.Execute(t, openAndGo(h.site))
	s.asked(t, h.waiting, protocol.AskWrites)
	h.id, h.tab = h.waiting.TaskID(t), s.person.WaitTab(t, h.site.URL("/"))
	return h
}

func (h held) stop(t *testing.T) harness.Result {
	t.Helper()
	return h.caller.Call(t, "stop_task", harness.Args{"task_id": h.id})
}

func (h held) fate(t *testing.T) protocol.Fate {
	t.Helper()
	return h.request(t, protocol.Request{Kind: protocol.RequestTimeline, TaskID: h.id}).Steps[2].Writes[0].Fate
}

func (h held) waitFate(t *testing.T, fate protocol.Fate) {
	t.Helper()
	harness.Eventually(t, "the write to be "+string(fate), func() bool { return h.fate(t) == fate })
}

// onTab is an expression that runs a function of the Hub's on the task's tab.
func (h held) onTab(function string) string {
	return `chrome.tabs.query({url: '` + h.site.URL("/") + `'}).then(([{id}]) => ({tabId: id})).then(` + function + `)`
}

// cancelBar produces the two effects of the debugging bar's button, which is beyond a test's reach.
func (h held) cancelBar(t *testing.T) {
	t.Helper()
	h.person.Hub(t).Eval(t, h.onTab(`(tab) => chrome.debugger.detach(tab).then(() => chrome.debugger.onDetach.dispatch(tab, 'canceled_by_user'))`), nil)
}

// waitLetGo waits for the debugger to go and stay away: a reloaded Hub lets go for a moment as it takes the tab up.
func (h held) waitLetGo(t *testing.T) {
	t.Helper()
	h.person.Hub(t).WaitUntil(t, h.onTab(`async (tab) => {
		const gone = () => chrome.debugger.sendCommand(tab, 'Page.enable').then(() => false, () => true);
		return await gone() && new Promise((resolve) => setTimeout(resolve, 500)).then(gone);
	}`))
}

// wantOnlyThePersons has the person write, after the page has had time to try again, and wants nothing else to have arrived.
func (h held) wantOnlyThePersons(t *testing.T) {
	t.Helper()
	h.tab.Eval(t, "new Promise((resolve) => setTimeout(resolve, 300))", nil)
	h.tab.Click(t, "Mine")
	h.site.WaitRequest(t, "/notes")
	if got := bodies(written(h.site)); !slices.Equal(got, []string{"text=Person"}) {
		t.Errorf("the site received %q", got)
	}
}

func (s *guardStage) failsClosed(t *testing.T) {
	t.Run("on a denial", func(t *testing.T) {
		h := s.hold(t, retrying)
		harness.Eventually(t, "the card's picture", func() bool { return s.asked(t, h.waiting, protocol.AskWrites).HasPicture })
		s.decide(t, h.caller, h.waiting, protocol.AskWrites, protocol.Deny).WantTask(t, "failed", "did not allow it", "is reloaded", "\nnot sent: POST /notes")
		h.waitLetGo(t)
		h.wantOnlyThePersons(t)
	})
	t.Run("on a stop", func(t *testing.T) {
		h := s.hold(t, retrying)
		h.stop(t).WantTask(t, "stopped", "\nnot sent: POST /notes")
		h.waitLetGo(t)
		h.wantOnlyThePersons(t)
	})
	t.Run("on a stop, by a page that has stored its write", func(t *testing.T) {
		h := s.hold(t, `<script>const flush = () => sessionStorage.due && `+post+`.catch(() => setTimeout(flush, 100)); flush()</script>`+goButton(`sessionStorage.due = 1; flush()`))
		h.stop(t)
		h.tab.WaitUntil(t, "location.href === 'about:blank'")
		if got := written(h.site); len(got) > 0 {
			t.Errorf("the site received %+v", got)
		}
	})
	t.Run("on a take-over, while the person's own write passes", func(t *testing.T) {
		h := s.hold(t, retrying)
		defer h.stop(t)
		h.wantOnlyThePersons(t)
		h.waitFate(t, protocol.FateRefused)
	})
	t.Run("on a take-over, while the person's own copy of it passes", func(t *testing.T) {
		h := s.hold(t, `<script>let due; setInterval(() => due && (due = false, `+post+`.catch(() => (window.refused = true))), 100)</script>`+goButton(`due = true`))
		defer h.stop(t)
		pressOn(t, h.tab, 300, 300)
		h.tab.WaitUntil(t, "window.refused")
		h.tab.Eval(t, "new Promise((resolve) => setTimeout(resolve, 300))", nil)
		h.tab.Click(t, "Go")
		h.site.WaitRequest(t, "/notes")
	})
	t.Run("on a cancelled bar", func(t *testing.T) {
		h := s.hold(t, retrying)
		defer h.stop(t)
		h.cancelBar(t)
		h.tab.WaitUntil(t, "window.refused")
		h.wantOnlyThePersons(t)
		h.waitFate(t, protocol.FateRefused)
	})
	t.Run("on a cancelled bar, by a form", func(t *testing.T) {
		h := s.hold(t, noteForm(``)+`<button onclick="fetch('/notes', {method: 'POST', body: 'text=Person'})">Mine</button>`)
		defer h.stop(t)
		h.cancelBar(t)
		h.waitFate(t, protocol.FateRefused)
		h.wantOnlyThePersons(t)
	})
	t.Run("or else the receipt says that it may have been", func(t *testing.T) {
		h := s.hold(t, goButton(`const x = new XMLHttpRequest(); x.open('POST', '/notes', false); x.send()`))
		h.cancelBar(t)
		h.waitFate(t, protocol.FateUnknown)
		h.stop(t).Want(t, "\nmay have been sent: POST /notes")
	})
	t.Run("on closing the tab", func(t *testing.T) {
		h := s.hold(t, retrying+`<script>onpagehide = () => note('Task')</script>`)
		h.tab.Close(t)
		harness.Eventually(t, "the write to be dropped", func() bool { return h.fate(t) != protocol.FateHeld })
		if h.stop(t).Want(t, "\nnot sent: POST /notes"); len(written(h.site)) > 0 {
			t.Errorf("the site received %+v", written(h.site))
		}
	})
	t.Run("on a Hub reload", func(t *testing.T) {
		h := s.hold(t, retrying)
		s.person.Hub(t).CDP(t, "Page.reload", nil, nil)
		h.tab.WaitUntil(t, "window.refused")
		h.waitFate(t, protocol.FateRefused)
		h.stop(t)
		h.waitLetGo(t)
		h.wantOnlyThePersons(t)
	})
	t.Run("on a daemon crash", func(t *testing.T) {
		h := s.hold(t, retrying)
		s.world.KillDaemon(t)
		h.tab.WaitUntil(t, "window.refused")
		h.caller.Call(t, "get_status", harness.Args{"task_id": h.id, "wait_seconds": 60}).WantTask(t, "waiting").WantNone(t, "may have happened")
		h.stop(t).Want(t, "\nnot sent: POST /notes")
		h.waitLetGo(t)
		h.wantOnlyThePersons(t)
	})
}

func bodies(requests []harness.Request) (all []string) {
	for _, request := range requests {
		all = append(all, request.Body)
	}
	return all
}
