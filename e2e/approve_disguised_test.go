package e2e

import (
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
)

func testDisguisedClicks(t *testing.T, world *harness.World) {
	site := harness.NewSite(t, harness.Pages{"/": `
		<button onclick="report('paid')">Pay now</button>
		<button onclick="report('done')">Done</button>
		<a href="#" draggable="false" onclick="report('closed')">Delete account</a>
		<button onclick="menu.hidden = false">Actions</button>
		<div id="menu" role="menu" hidden><div role="menuitem" onclick="report('deleted')">Delete</div></div>
		<form onsubmit="report('transferred'); return false"><input aria-label="Amount" onkeydown=""><button>Send money</button></form>`})
	world.WriteFile(t, "note.txt", "note")
	steps := []harness.Step{
		{"do": "select", "target": "Pay now", "value": "x"},
		{"do": "upload", "target": "Pay now", "files": []string{"note.txt"}},
		{"do": "select", "target": "Actions", "value": "Delete"},
		{"do": "drag", "target": "Delete account", "to": "Delete account"},
		{"do": "type", "target": "Amount", "text": "5\n"},
	}
	client := world.Client(t)
	id := client.Call(t, "browser_navigate", harness.Args{"url": shop{site}.at("disguised")}).TaskID(t)
	world.Terminal(t, "tasks", "approve", id).Answer(t, "[y/t/a/n]", "y").Wait(t).Want(t)
	for _, step := range steps {
		client.Await(t, client.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": 30}))
		// The Hub may refuse such a step by itself, before any input.
		if result := client.TryAct(t, step); !result.IsError {
			result.WantTask(t, "waiting", "needs approval")
			world.Run(t, "tasks", "deny", id).Want(t)
		}
	}
	client.Await(t, client.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": 30}))
	// Reports come in order, so one that is sent last shows that none came before it.
	client.Act(t, harness.Step{"do": "click", "target": "Done"})
	site.WantReports(t, "done")
}
