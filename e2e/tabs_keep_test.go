package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

// atOnce is how many tasks run together by default.
const atOnce = 8

var deskURL = regexp.MustCompile(`http://[\d.:]+/desk/(\d+)`)

// desks are pages that each show a marker of their own when asked, and ask before they are left.
func desks(t testing.TB, count int) *harness.Site {
	t.Helper()
	site := harness.NewSite(t, harness.Pages{"/own": `<p>The person's own reading</p>`})
	for i := range count {
		site.Page(fmt.Sprint("/desk/", i), fmt.Sprintf(`<label>Name <input id="who"></label>
			<button onclick="out.textContent = 'Marker ' + %d * 1111 + ' for ' + who.value">Show</button><p id="out"></p>
			<script>onbeforeunload = (event) => event.preventDefault()</script>`, i+1))
	}
	return site
}

// readsMarker plays a model that opens the desk in its task, asks for its marker and reports what it sees.
func readsMarker(turn modeltest.Turn) modeltest.Answer {
	desk := deskURL.FindStringSubmatch(fmt.Sprint(turn.System, turn.Messages))
	switch turn.Number {
	case 0:
		return modeltest.Call("browser_navigate", harness.Args{"url": desk[0]})
	case 1:
		return modeltest.Call("browser_type", harness.Args{"target": "Name", "text": "clerk " + desk[1]})
	case 2:
		return modeltest.Call("browser_click", harness.Args{"target": "Show"})
	default:
		return modeltest.Finish(true, turn.Result)
	}
}

func markerOf(desk int) string { return fmt.Sprintf("Marker %d for clerk %d", (desk+1)*1111, desk) }

func (o onlooker) keepsTabs(t *testing.T) {
	site := desks(t, atOnce+1)
	var arrived atomic.Int32
	var turns [atOnce + 1]chan struct{}
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if turn.Number == 3 {
			arrived.Add(1)
			desk := deskURL.FindStringSubmatch(fmt.Sprint(turn.System, turn.Messages))[1]
			select {
			case <-turns[desk[0]-'0']:
			case <-t.Context().Done():
			}
		}
		return readsMarker(turn)
	})
	caller := o.world.Client(t, model.Env()...)
	start := func(desk int) string {
		return caller.Call(t, "execute_task", harness.Args{"task": fmt.Sprint("Read ", site.URL("/desk/"), desk), "wait_seconds": 0}).TaskID(t)
	}
	hub := o.Hub(t)

	// A popup brings itself to the front, which does not make it the person's.
	o.Open(t, site.URL("/own"))
	opener := site.Page("/desk/x", `<a href="/desk/y" target="_blank">More</a>`)
	site.Page("/desk/y", `<p>More</p>`)
	caller.Execute(t, harness.Args{"task": "Open a popup", "steps": []harness.Step{actStep("navigate", "url", opener), actClick("More")}}).WantTask(t, "completed")

	var ids []string
	for desk := range atOnce {
		ids = append(ids, start(desk))
	}
	for count := range int32(atOnce) {
		harness.Eventually(t, "eight tasks to be under way together", func() bool { return arrived.Load() > count })
	}
	hub.WaitUntil(t, fmt.Sprintf(`chrome.tabs.query({url: '%s'}).then((tabs) => new Set(tabs.map((tab) => tab.groupId).filter((id) => id >= 0)).size == %d)`, site.URL("/desk/*"), atOnce+1))
	ids = append(ids, start(atOnce))
	o.waitHold(t, ids[atOnce], protocol.HoldQueued)
	if len(site.Requests(fmt.Sprint("/desk/", atOnce))) > 0 {
		t.Error("the ninth task began while eight were running")
	}

	// The person has a look at one of the tabs, and goes back to their own.
	o.WaitTab(t, "/desk/1").Activate(t)
	own := o.Open(t, site.URL("/own"))
	own.Activate(t)
	own.Eval(t, `var hidden = 0; document.onvisibilitychange = () => hidden++`, nil)
	for desk, id := range ids {
		close(turns[desk])
		result := caller.Await(t, caller.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": 30})).WantTask(t, "completed", markerOf(desk))
		if strings.Count(result.Text, "Marker ") != 1 {
			t.Errorf("want one marker, but %s", result)
		}
		// Tasks count as ended in the order in which the Hub lets go of them.
		hub.WaitUntil(t, `chrome.storage.session.get('task-tabs:`+id+`').then((stored) => Object.values(stored)[0]?.ended)`)
	}

	var open []string
	harness.Eventually(t, "all but the last three tasks' tabs, and the one that was looked at, to close", func() bool {
		hub.Eval(t, `chrome.tabs.query({url: '`+site.URL("/desk/*")+`'}).then((tabs) => tabs.map(({url}) => url.at(-1)).sort())`, &open)
		return len(open) <= 4
	})
	if want := []string{"1", "6", "7", "8"}; !slices.Equal(open, want) {
		t.Errorf("the desks still open are %v, want %v", open, want)
	}
	var hidden int
	if own.Eval(t, `hidden`, &hidden); hidden > 0 {
		t.Error("a closing tab came to the front")
	}
}
