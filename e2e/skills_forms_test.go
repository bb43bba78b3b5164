package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
)

// The page never leaves its address, marks no message with a role, and has twins that only headings tell apart.
const twinForms = `<h2>FIRST</h2><input aria-label=Street><button onclick="save(this)">Save</button>
<h2>SECOND</h2><input aria-label=Street><button onclick="save(this)">Save</button><div id=said></div>
<script>async function save(button) {
	const field = button.previousElementSibling;
	const reply = await fetch('/save?kind=' + field.previousElementSibling.textContent + '&street=' + field.value);
	said.textContent = await reply.text();
}</script>`

func testListSkill(t *testing.T, world *harness.World) {
	var order atomic.Pointer[strings.Replacer]
	order.Store(strings.NewReplacer("FIRST", "Billing", "SECOND", "Delivery"))
	site := harness.NewSite(t, nil)
	site.Handle("/address", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = order.Load().WriteString(w, "<!doctype html><html>"+twinForms)
	})
	site.Handle("/save", func(w http.ResponseWriter, r *http.Request) {
		answer := map[bool]string{false: "Address saved", true: "No address saved"}[r.FormValue("street") == "Nowhere"]
		_, _ = w.Write([]byte(answer))
	})
	caller := world.Client(t)
	caller.Execute(t, harness.Args{"task": "Set the street", "save_as": "street", "params": harness.Args{"street": "Elm"}, "steps": []harness.Step{
		{"do": "navigate", "url": site.URL("/address")},
		{"do": "type", "target": "css=input:nth-of-type(2)", "text": "Elm"},
		{"do": "click", "target": "css=button:nth-of-type(2)"},
	}}).WantTask(t, "completed", "Saved as the skill street")

	order.Store(strings.NewReplacer("FIRST", "Delivery", "SECOND", "Billing"))
	caller.Execute(t, harness.Args{"skill": "street", "params": harness.Args{"street": "Oak"}}).WantTask(t, "completed")
	if saves := site.Requests("/save"); len(saves) != 2 || saves[1].Form.Encode() != "kind=Delivery&street=Oak" {
		t.Fatalf("the site received %v from:\n%s", saves, skillFile(t, world, "street/steps.yaml"))
	}

	edited := strings.Replace(skillFile(t, world, "street/steps.yaml"), "text: Address saved", "text: Address saved\n    seconds: 0.5", 1)
	if err := os.WriteFile(filepath.Join(world.Home, "skills", "street", "steps.yaml"), []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	caller.Execute(t, harness.Args{"skill": "street", "params": harness.Args{"street": "Nowhere"}}).WantTask(t, "waiting", `"Address saved" did not appear`)
}

// The page's own alert is no news, though no check has read the page before the click.
func testAlertsInReplay(t *testing.T, world *harness.World) {
	site := harness.NewSite(t, harness.Pages{"/": `<p role=alert>We close at six</p><button>Wait</button>
		<button onclick="this.insertAdjacentHTML('afterend', '<p role=alert>Card declined</p>')">Pay</button>`})
	dir := filepath.Join(world.Home, "skills", "press")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for file, text := range map[string]string{
		"SKILL.md":   "---\nname: press\ndescription: Press a button\n---\n",
		"steps.yaml": "version: 1\nparams: [name]\nsteps:\n- {do: navigate, url: '" + site.URL("/") + "'}\n- {do: click, target: '{{name}}'}\n- {do: expect}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	caller := world.Client(t)
	caller.Execute(t, harness.Args{"skill": "press", "params": harness.Args{"name": "Wait"}}).WantTask(t, "completed")
	caller.Execute(t, harness.Args{"skill": "press", "params": harness.Args{"name": "Pay"}}).WantTask(t, "waiting", `the page says "Card declined"`)
	caller.Call(t, "stop_task", nil)
}

func testBarredAfterClick(t *testing.T, world *harness.World) {
	site := harness.NewSite(t, harness.Pages{"/": `<form action=/pay method=post><button>Pay</button></form>`})
	site.Handle("/pay", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, site.OtherURL("/thanks"), http.StatusSeeOther)
	})
	caller := world.Client(t)
	failed := caller.Execute(t, harness.Args{"task": "Pay", "sites": []string{"127.0.0.1"}, "steps": []harness.Step{
		{"do": "navigate", "url": site.URL("/")}, {"do": "click", "target": "Pay"},
	}}).WantTask(t, "failed", "was blocked")
	caller.Await(t, caller.Call(t, "resume_task", harness.Args{"task_id": failed.TaskID(t)})).WantTask(t, "failed", "neither repeats it")
	if payments := site.Requests("/pay"); len(payments) != 1 {
		t.Errorf("the site received %d payments", len(payments))
	}
}

func testDialogInReplay(t *testing.T, world *harness.World) {
	site, caller := harness.NewSite(t, nil), world.Client(t)
	asks := func(question string) string {
		return site.Page("/", `<button onclick="confirm('`+question+`') && report('`+question+`')">Continue</button>`)
	}
	answer := harness.Step{"do": "dialog", "accept": true}
	replay := func() harness.Result { return caller.Execute(t, harness.Args{"skill": "archive"}) }
	caller.Execute(t, harness.Args{"task": "Archive", "save_as": "archive", "steps": []harness.Step{actOpen(asks("Archive 1 item?")), actClick("Continue"), answer}}).WantTask(t, "completed")
	asks("Archive 3 items?")
	replay().WantTask(t, "completed")
	asks("Delete your account?")
	stopped := replay().WantTask(t, "waiting", "asks something else", "Delete your account?")
	caller.Call(t, "stop_task", harness.Args{"task_id": stopped.TaskID(t)})

	// A skill that recorded no question learns it from whoever takes over.
	older := strings.Replace(skillFile(t, world, "archive/steps.yaml"), "    message: Archive 1 item?\n", "", 1)
	if err := os.WriteFile(filepath.Join(world.Home, "skills", "archive", "steps.yaml"), []byte(older), 0o600); err != nil {
		t.Fatal(err)
	}
	asks("Archive all?")
	replay().WantTask(t, "waiting", "does not say which question")
	caller.Act(t, answer)
	caller.Call(t, "finish_task", harness.Args{"success": true, "summary": "Archived."}).WantTask(t, "completed", "Repaired")
	replay().WantTask(t, "completed")
	site.WantReports(t, "Archive 1 item?", "Archive 3 items?", "Archive all?", "Archive all?")
}
