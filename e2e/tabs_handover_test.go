package e2e

import (
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
)

func (o onlooker) handsOver(t *testing.T) {
	site := harness.NewSite(t, harness.Pages{
		"/claim": `<label>Name <input id="who"></label><label>Town <input id="town"></label><button onclick="report(who.value + ' ' + town.value)">File</button>`,
		"/diary": `<p>Dear diary</p>`,
	})
	o.Open(t, site.URL("/diary"))
	tab, hub := o.Open(t, site.URL("/claim")), o.Hub(t)
	tab.Type(t, "css=#who", "Ines")
	o.ClickToolbar(t, tab)
	hub.WaitText(t, "will wait for an MCP client to drive it") // Its coming moves the button.
	hub.Type(t, "css=.start textarea", "Finish my claim")
	hub.Click(t, "Hand over and start")
	var id string
	harness.Eventually(t, "the task to start", func() bool {
		found := o.request(t, protocol.Request{Kind: protocol.RequestHistory, Text: "Finish my claim"}).Tasks
		if len(found) > 0 {
			id = found[0].ID
		}
		return id != ""
	})
	o.waitHold(t, id, protocol.HoldCaller) // It is in the history before it has the tab.

	caller := o.world.Client(t)
	act := func(steps ...harness.Step) harness.Result {
		return caller.Call(t, "browser_act", harness.Args{"task_id": id, "steps": steps})
	}
	act(actType("Town", "Porto"), actClick("File")).Want(t).WantNone(t, "diary")
	site.WantReports(t, "Ines Porto")
	grouped := `chrome.tabs.query({url: '` + site.URL("/claim") + `'}).then(([tab]) => tab.groupId >= 0)`
	hub.WaitUntil(t, grouped)
	act(actStep("tab", "close", "t1")).WantError(t, "the person's own")

	caller.Call(t, "stop_task", harness.Args{"task_id": id})
	hub.WaitUntil(t, grouped+`.then((still) => !still)`)
	if loads := len(site.Requests("/claim")); loads != 1 {
		t.Errorf("the form was loaded %d times", loads)
	}

	// The person goes on to something else in their tab, and the task is taken up again.
	tab.CDP(t, "Page.navigate", harness.Args{"url": site.URL("/diary")}, nil)
	tab.WaitText(t, "Dear diary")
	o.request(t, protocol.Request{Kind: protocol.RequestResume, TaskID: id})
	caller.Call(t, "browser_snapshot", harness.Args{"task_id": id}).Want(t, "about:blank").WantNone(t, "diary")
	caller.Call(t, "stop_task", harness.Args{"task_id": id})
}
