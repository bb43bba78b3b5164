package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
)

// tallyPage counts presses and releases, and stalls in its fifth press until /stall is answered.
const tallyPage = `<label>Note <input id="note" onkeyup="0"></label><button onclick="clicks++">Add</button>
<button onclick="report(clicks + ' ' + note.value)">Send</button><script>
var clicks = 0, downs = 0, ups = 0;
for (const kind of ['pointerup', 'keyup']) addEventListener(kind, () => ups++);
for (const kind of ['pointerdown', 'keydown']) addEventListener(kind, () => {
	if (++downs != 5) return;
	const stall = new XMLHttpRequest();
	stall.open('GET', '/stall', false);
	stall.send();
});
</script>`

func (o onlooker) pauses(t *testing.T) {
	caller := o.world.Client(t)
	text := strings.Repeat("the quick brown fox ", 5) + "ends"

	// pauseMidway pauses the steps in their fifth press, and returns once the page is seen to be left alone.
	pauseMidway := func(t *testing.T, steps ...harness.Step) (site *harness.Site, id string, presses int) {
		t.Helper()
		site = harness.NewSite(t, harness.Pages{"/tally": tallyPage, "/aside": `<button onclick="this.append('.')">Tick</button>`})
		release := site.Hold("/stall", "")
		id = startSteps(t, caller, site.URL("/tally"), append(steps, actClick("Send"))...)
		site.WaitRequest(t, "/stall")
		o.request(t, protocol.Request{Kind: protocol.RequestPause, TaskID: id})
		release()
		o.waitHold(t, id, protocol.HoldPaused)

		tab := o.WaitTab(t, site.URL("/tally"))
		var acknowledged, later [2]int
		tab.Eval(t, `[downs, ups]`, &acknowledged)
		// Another task's work gives any input that is still to come the time to arrive.
		caller.Act(t, actStep("navigate", "url", site.URL("/aside")), actClick("Tick"))
		tab.Eval(t, `[downs, ups]`, &later)
		if later != acknowledged || later[0] != later[1] {
			t.Fatalf("presses and releases were %v when the pause was acknowledged, and %v later", acknowledged, later)
		}
		return site, id, later[0]
	}

	t.Run("in a batch, whose every step then happens once", func(t *testing.T) {
		const clicks = 10
		site, id, presses := pauseMidway(t, slices.Repeat([]harness.Step{actClick("Add")}, clicks)...)
		if presses != 5 {
			t.Errorf("the page got %d presses, want none after the fifth", presses)
		}
		o.resume(t, caller, id).WantTask(t, "completed")
		site.WantReports(t, fmt.Sprint(clicks, " "))
	})

	t.Run("between two keys, and the field then holds the text once", func(t *testing.T) {
		site, id, presses := pauseMidway(t, actType("Note", text))
		if presses >= len(text) {
			t.Errorf("all %d keys were typed", presses)
		}
		o.resume(t, caller, id).WantTask(t, "completed")
		site.WantReports(t, "0 "+text)
	})

	t.Run("in text that is being added, which is not added again", func(t *testing.T) {
		site, id, presses := pauseMidway(t, actType("Note", text, "append", true))
		o.resume(t, caller, id).WantTask(t, "failed", "add only what is missing")
		var after int
		if o.WaitTab(t, site.URL("/tally")).Eval(t, `downs`, &after); after != presses || len(site.Reports()) > 0 {
			t.Errorf("presses went from %d to %d, and the page sent %q", presses, after, site.Reports())
		}
	})

	t.Run("in a wait, which then goes on", func(t *testing.T) {
		site := harness.NewSite(t, harness.Pages{"/": `<p>Working</p>`})
		id := startSteps(t, caller, site.URL("/"), actStep("wait", "text", "Ready", "seconds", 300))
		harness.Eventually(t, "the wait to begin", func() bool {
			return len(o.request(t, protocol.Request{Kind: protocol.RequestTimeline, TaskID: id}).Steps) == 2
		})
		o.request(t, protocol.Request{Kind: protocol.RequestPause, TaskID: id})
		o.waitHold(t, id, protocol.HoldPaused)
		o.WaitTab(t, site.URL("/")).Eval(t, `document.body.append('Ready')`, nil)
		o.resume(t, caller, id).WantTask(t, "completed")
	})
}
