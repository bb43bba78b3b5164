package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/cli/demo/blog"
)

const (
	publishButton = `<button class="button primary">Publish</button>`
	discardButton = `<button class="button primary" formaction="/discard">Publish later</button>`
)

// changingBlog is the demo's blog with an editor whose buttons can be changed.
type changingBlog struct {
	blogSite
	buttons  atomic.Value
	discards atomic.Int32
}

func newChangingBlog(t *testing.T) *changingBlog {
	site := &changingBlog{blogSite: blogSite{Blog: blog.New()}}
	site.buttons.Store(publishButton + discardButton)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/discard":
			site.discards.Add(1)
		case "/write":
			page := httptest.NewRecorder()
			site.ServeHTTP(page, r)
			buttons, _ := site.buttons.Load().(string)
			fmt.Fprint(w, strings.Replace(page.Body.String(), publishButton, buttons, 1))
		default:
			site.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	site.URL = server.URL
	return site
}

// wantNew wants the posts since the last call to have these titles, and nothing to be discarded.
func (b *changingBlog) wantNew(t *testing.T, seen *int, titles ...string) {
	t.Helper()
	var got []string
	for _, post := range b.Posts()[*seen:] {
		got = append(got, post.Title)
	}
	if *seen += len(got); !slices.Equal(got, titles) || b.discards.Load() > 0 {
		t.Fatalf("the blog received %q and %d clicks on the wrong button, want %q and none", got, b.discards.Load(), titles)
	}
}

func skillFile(t *testing.T, world *harness.World, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(world.Home, "skills", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSkills(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	t.Run("a publish", func(t *testing.T) { testPublishSkill(t, world) })
	t.Run("rows and fresh data", func(t *testing.T) { testRowSkill(t, world) })
	t.Run("a new alert", func(t *testing.T) { testAlertsInReplay(t, world) })
	t.Run("a click that leads off the sites", func(t *testing.T) { testBarredAfterClick(t, world) })
	t.Run("a dialog that asks something else", func(t *testing.T) { testDialogInReplay(t, world) })
	t.Run("twin forms from a list", func(t *testing.T) { testListSkill(t, world) })
}

func testPublishSkill(t *testing.T, world *harness.World) {
	site, seen := newChangingBlog(t), 0
	var requests atomic.Int32
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		requests.Add(1)
		if turn.Number == 0 {
			return modeltest.Call("browser_click", harness.Args{"target": `button "Go live"`})
		}
		return modeltest.Finish(strings.Contains(turn.Result, "Your post is live"), "Done")
	})
	caller, withModel := world.Client(t), world.Client(t, model.Env()...)
	replay := func(client *harness.Client, title string) harness.Result {
		return client.Execute(t, harness.Args{"skill": "publish", "params": harness.Args{"title": title}})
	}

	// The caller drives by refs, takes a wrong turn and a failed step, and types the password in the open.
	caller.Call(t, "execute_task", harness.Args{
		"task": "Sign in with " + blog.Password + " and publish First post", "save_as": "publish", "params": harness.Args{"title": "First post"},
	}).WantTask(t, "waiting")
	caller.Call(t, "browser_act", harness.Args{"steps": blog.SignInSteps(site.URL)}).Want(t, "Signed in")
	caller.Act(t, harness.Step{"do": "click", "target": "Write a post"}, harness.Step{"do": "click", "target": "Field Notes"}, harness.Step{"do": "back"})
	caller.TryAct(t, harness.Step{"do": "click", "target": "e9999"}).WantError(t)
	page := caller.Snapshot(t)
	caller.Act(t,
		harness.Step{"do": "type", "target": page.Ref(t, `textbox "Title"`), "text": "First post"},
		harness.Step{"do": "type", "target": page.Ref(t, `textbox "Body"`), "text": "Some {{words}}"},
		harness.Step{"do": "click", "target": page.Ref(t, `button "Publish"`)})
	caller.Call(t, "finish_task", harness.Args{"success": true, "summary": "Published"}).
		WantTask(t, "completed", "Saved as the skill publish", "tabhand secrets set publish-password")
	site.wantNew(t, &seen, "First post")
	steps := skillFile(t, world, "publish/steps.yaml")
	for _, unwanted := range []string{blog.Password, "First post", "Field Notes", "e9999"} {
		if strings.Contains(steps+skillFile(t, world, "publish/SKILL.md"), unwanted) {
			t.Errorf("the skill holds %q", unwanted)
		}
	}
	caller.Call(t, "get_status", nil).Want(t, `"name":"publish"`, `"params":["title"]`)

	// What the guard refuses is not handed to the model.
	barred := replay(withModel, "Second").WantTask(t, "failed", `no secret named "publish-password"`)
	world.RunWithInput(t, blog.Password, "secrets", "set", "publish-password", "--site", "127.0.0.1").Want(t)
	withModel.Await(t, withModel.Call(t, "resume_task", harness.Args{"task_id": barred.TaskID(t)})).WantTask(t, "completed", "Your post is live")
	site.wantNew(t, &seen, "Second")

	site.buttons.Store(discardButton + publishButton)
	const tricky = `"{{secret:publish-password}}" & {{title}}`
	world.With(model.Env()...).Run(t, "run", "--skill", "publish", "--param", "title="+tricky).Want(t, "Task completed.")
	site.wantNew(t, &seen, tricky)
	if body := site.Posts()[2].Body; body != "Some {{words}}" {
		t.Errorf("the body was replayed as %q", body)
	}

	refused := replay(caller, "   ").WantTask(t, "waiting", "HTTP 422", "A post needs a title")
	caller.Call(t, "finish_task", harness.Args{"task_id": refused.TaskID(t), "success": false, "summary": "Refused"})

	site.buttons.Store(discardButton + strings.Replace(publishButton, "Publish", "Go live", 1))
	replay(caller, "Unsent").WantTask(t, "waiting", `nothing visible matches button "Publish"`, "Do not repeat", `button "Go live"`)
	caller.Call(t, "stop_task", nil)
	site.wantNew(t, &seen)
	if count := requests.Load(); count > 0 {
		t.Fatalf("the replays called the model %d times", count)
	}

	replay(withModel, "Repaired").WantTask(t, "completed", "Repaired the skill publish")
	if kept := skillFile(t, world, "publish/.history/1/steps.yaml"); kept != steps {
		t.Errorf("the version before was kept as:\n%s", kept)
	}
	requests.Store(0)
	replay(withModel, "After").WantTask(t, "completed", "without a model")
	site.wantNew(t, &seen, "Repaired", "After")
	if count := requests.Load(); count > 0 {
		t.Errorf("the repaired skill called the model %d times", count)
	}
}

func testRowSkill(t *testing.T, world *harness.World) {
	var mu sync.Mutex
	rows := []string{"Ann", "Bob"}
	site := harness.NewSite(t, nil)
	site.Handle("/orders", func(w http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, `<!doctype html><table><tr><th>Order<th>Customer<th></tr>`)
		for i, name := range rows {
			fmt.Fprintf(w, `<tr><td>Order %d<td>%s<td><button onclick="ship(this)" data-who="%[2]s">Ship</button></tr>`, i+1, name)
		}
		fmt.Fprint(w, `</table><p id=said></p><a href="/stock">Next</a><script>async function ship({dataset: {who}}) {
			await fetch('/ship?who=' + encodeURIComponent(who)); said.textContent = 'Parcel ' + Date.now() + ' sent to ' + who }</script>`)
	})
	site.Handle("/ship", func(http.ResponseWriter, *http.Request) {})
	site.Page("/stock", `<table><tr><th>Order<th>Customer<th></tr><tr><td>Order 9<td>Zoe<td></tr></table><button disabled>Next</button>`)
	setRows := func(names ...string) {
		mu.Lock()
		defer mu.Unlock()
		rows = names
	}
	caller := world.Client(t)
	caller.Call(t, "execute_task", harness.Args{"task": "Ship to Bob", "save_as": "ship", "params": harness.Args{"who": "Bob"}})
	caller.Navigate(t, site.URL("/orders?q=Bob"))
	caller.Act(t, harness.Step{"do": "click", "target": "css=tr:nth-child(3) button"})
	caller.Call(t, "browser_extract", harness.Args{"format": "csv", "next": "Next", "max_pages": 2}).Want(t, "Ann", "Zoe")
	caller.Call(t, "finish_task", harness.Args{"success": true, "summary": "Shipped"}).WantTask(t, "completed")

	setRows("Cy & Di", "Eve", "Bob")
	replayed := caller.Execute(t, harness.Args{"skill": "ship", "params": harness.Args{"who": "Cy & Di"}})
	replayed.WantTask(t, "completed", "Eve", "Zoe").WantNone(t, "Ann")

	// The only button left is another customer's.
	setRows("Bobby")
	caller.Execute(t, harness.Args{"skill": "ship", "params": harness.Args{"who": "Bob"}}).WantTask(t, "waiting", `button "Ship" in "Bob"`)
	var asked, shipped []string
	for _, request := range site.Requests("/orders") {
		asked = append(asked, request.Form.Get("q"))
	}
	for _, request := range site.Requests("/ship") {
		shipped = append(shipped, request.Form.Get("who"))
	}
	if !slices.Equal(shipped, []string{"Bob", "Cy & Di"}) || !slices.Equal(asked, []string{"Bob", "Cy & Di", "Bob"}) {
		t.Errorf("the site was asked for %q and shipped to %q", asked, shipped)
	}
}
