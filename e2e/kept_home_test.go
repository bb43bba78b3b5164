package e2e

import (
	"cmp"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite" // The driver.

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/version"
	"github.com/tabhand/tabhand/internal/daemon/client"
)

// keptHomes has a folder for each release: the home that it wrote, and what it said of that home.
const keptHomes = "testdata/homes"

const (
	keptPassword = "dummy-password"
	keptSummary  = "The tea list was read."
	keptToken    = "DUMMYTOKENOFTHEKEPTHOME000"
	keptConfig   = `{
  // A kept home grows old.
  "history_days": 0,
  "mcpServers": {
    "notes": { "command": "notes-server", "args": ["--read-only"], "disabled": true },
    "diary": { "url": "http://127.0.0.1:1/mcp", "disabled": true }
  }
}
`
)

// testimony is what a release said of the home that it wrote.
type testimony struct {
	Waiting, Stopped string
	Answers          []keptAnswer
}

type keptAnswer struct {
	Request keptRequest
	Reply   any
}

type keptRequest struct {
	protocol.Request
	// Wish is Kind as release 0.1.0 wrote it.
	Wish protocol.RequestKind `json:"wish,omitempty"`
}

func newTeaShop(t *testing.T) *harness.Site {
	return harness.NewSite(t, harness.Pages{
		"/teas": `<h1>Teas</h1><p>Oolong costs 41.75</p>`,
		"/":     `<h1>Shop</h1><label>Password <input id="p" type="password"></label><button onclick="report(p.value)">Sign in</button>`,
	})
}

// asPerson returns what asks the world's daemon as the Hub and the commands do.
func asPerson(t *testing.T, world *harness.World) func(protocol.Request) protocol.Reply {
	daemon := client.New(config.Config{Home: config.Home(world.Home), Port: world.Port})
	t.Cleanup(daemon.Close)
	return func(request protocol.Request) protocol.Reply {
		t.Helper()
		reply, err := daemon.Request(t.Context(), request)
		if err != nil {
			t.Fatalf("%+v: %v", request, err)
		}
		return reply
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentOf(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	noError(t, err)
	return data
}

func editDatabase(t *testing.T, home, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", config.Home(home).Database())
	noError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statements)
	noError(t, err)
}

// holdsAll reports whether now has all that was has. Objects may have gained fields.
func holdsAll(now, was any) bool {
	switch was := was.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range was {
			if name != "updated" && !holdsAll(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := now.([]any)
		return slices.EqualFunc(items, was, holdsAll)
	}
	return reflect.DeepEqual(now, was)
}

func TestEveryReleasesHomeOpensWhole(t *testing.T) {
	t.Parallel()
	releases, err := os.ReadDir(keptHomes)
	if err != nil || len(releases) == 0 {
		t.Fatalf("no home is kept: %v", err)
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { openKeptHome(t, filepath.Join(keptHomes, release.Name())) })
	}
}

func openKeptHome(t *testing.T, kept string) {
	world, said := harness.NewWorld(t), decoded[testimony](t, contentOf(t, kept, "testimony.json"))
	noError(t, os.CopyFS(world.Home, os.DirFS(filepath.Join(kept, "home"))))
	// As if the upgrade came now, since a task waits only for an hour.
	editDatabase(t, world.Home, fmt.Sprintf("UPDATE tasks SET updated = %d WHERE state = 'waiting'", time.Now().UnixMilli()))

	world.Run(t, "token").Want(t, keptToken)
	world.Run(t, "servers").Want(t, "notes", "diary")
	ask := asPerson(t, world)
	for _, answer := range said.Answers {
		request := answer.Request.Request
		request.Kind = cmp.Or(request.Kind, answer.Request.Wish)
		if now := indented(t, ask(request)); !holdsAll(decoded[any](t, now), answer.Reply) {
			t.Errorf("%+v gave %.3000s\nand now gives %.3000s", request, indented(t, answer.Reply), now)
		}
	}

	site, caller := newTeaShop(t), world.Client(t)
	caller.Execute(t, harness.Args{"skill": "sign-in", "params": harness.Args{"shop": site.URL("/")}}).WantTask(t, "completed")
	site.WaitReport(t, keptPassword)
	caller.Call(t, "finish_task", harness.Args{"task_id": said.Waiting, "success": true, "summary": "Chosen"}).WantTask(t, "completed")

	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		switch {
		case len(turn.Tools) == 0:
			return modeltest.Say(keptSummary)
		case strings.Contains(turn.Result, "41.75"):
			return modeltest.Finish(true, "It costs 41.75")
		}
		return modeltest.Call("recall", harness.Args{"query": "Oolong costs"})
	})
	withModel := world.Client(t, model.Env()...)
	withModel.Await(t, withModel.Call(t, "resume_task", harness.Args{"task_id": said.Stopped})).WantTask(t, "completed", "41.75")
	if first := string(model.Turns()[0].Body); !strings.Contains(first, keptSummary) || strings.Contains(first, "41.75") {
		t.Errorf("the model did not go on from its compressed memory: %s", first)
	}
	for _, name := range []string{"pairing", "config.json"} {
		if now := contentOf(t, world.Home, name); string(now) != string(contentOf(t, kept, "home", name)) {
			t.Errorf("%s has become %s", name, now)
		}
	}
}

// TestKeepThisReleasesHome is `make kept-home`.
func TestKeepThisReleasesHome(t *testing.T) {
	if os.Getenv("KEEP_HOME") == "" {
		t.Skip("it writes a fixture")
	}
	kept := filepath.Join(keptHomes, version.Number)
	if _, err := os.Stat(kept); err == nil {
		t.Fatalf("%s exists, and a release's home is never written again", kept)
	}
	world := harness.NewWorld(t, "TABHAND_BROWSER_PATH=")
	said := useHome(t, world)
	world.Run(t, "stop").Want(t)
	noError(t, fs.WalkDir(os.DirFS(world.Home), ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		if err != nil || entry.IsDir() || strings.HasSuffix(name, ".lock") || slices.Contains([]string{"extension", "logs", "profiles"}, top) {
			return err
		}
		data, path := contentOf(t, world.Home, name), filepath.Join(kept, "home", name)
		for _, local := range []string{filepath.Base(world.Root), "PATH="} {
			if _, rest, found := strings.Cut(string(data), local); found {
				return fmt.Errorf("%s holds a path of this machine, before %.200q", name, rest)
			}
		}
		noError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		return os.WriteFile(path, data, 0o600)
	}))
	noError(t, os.WriteFile(filepath.Join(kept, "testimony.json"), indented(t, said), 0o600))
}

// useHome leaves something of every kind in a home.
func useHome(t *testing.T, world *harness.World) (said testimony) {
	world.WriteConfig(t, keptConfig)
	noError(t, os.WriteFile(config.Home(world.Home).TokenFile(), []byte(keptToken+"\n"), 0o600))
	noError(t, os.WriteFile(config.Home(world.Home).PairingFile(), []byte(strings.Repeat("0", 64)+"\n"), 0o600))
	world.RunWithInput(t, keptPassword, "secrets", "set", "shop-password", "--site", "127.0.0.1").Want(t)
	site, caller := newTeaShop(t), world.Client(t)
	signIn := caller.Execute(t, harness.Args{"task": "Sign in to the shop", "save_as": "sign-in", "params": harness.Args{"shop": site.URL("/")}, "steps": []harness.Step{
		{"do": "navigate", "url": site.URL("/")}, {"do": "type", "target": "Password", "text": "{{secret:shop-password}}"}, {"do": "click", "target": "Sign in"},
	}}).WantTask(t, "completed", "Saved as the skill").TaskID(t)

	said.Waiting = caller.Call(t, "execute_task", harness.Args{"task": "选一种茶"}).WantTask(t, "waiting").TaskID(t)
	caller.Navigate(t, site.URL("/teas"))

	looks := 0
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if len(turn.Tools) == 0 {
			return modeltest.Say(keptSummary)
		}
		if looks++; looks == 1 {
			return modeltest.Call("browser_navigate", harness.Args{"url": site.URL("/teas")})
		}
		return modeltest.Call("browser_navigate", harness.Args{"url": site.URL(fmt.Sprint("/?page=", looks))})
	})
	said.Stopped = world.Client(t, model.Env()...).Execute(t, harness.Args{"task": "Find the price of oolong", "max_node_size": 4, "max_steps": 7}).TaskID(t)

	ask := asPerson(t, world)
	ask(protocol.Request{Kind: protocol.RequestGrant, Grant: &protocol.Grant{Site: "example.com"}})
	requests := []protocol.Request{{Kind: protocol.RequestHistory}, {Kind: protocol.RequestGrants}, {Kind: protocol.RequestSecrets}}
	for _, id := range []string{signIn, said.Waiting, said.Stopped} {
		requests = append(requests, protocol.Request{Kind: protocol.RequestTimeline, TaskID: id})
	}
	picture := protocol.Request{Kind: protocol.RequestPicture, TaskID: said.Waiting, Number: 1}
	harness.Eventually(t, "a thumbnail", func() bool { return ask(picture).Image != nil })
	// A restart first, so that what is said comes from the files alone.
	world.Run(t, "stop").Want(t)
	editDatabase(t, world.Home, "UPDATE attachments SET data = json_remove(CAST(data AS TEXT), '$.browser.env') WHERE name = 'settings'")
	for _, column := range [][2]string{{"attachments", "data"}, {"messages", "body"}, {"tasks", "summary"}, {"steps", "view"}} {
		editDatabase(t, world.Home, fmt.Sprintf("UPDATE %s SET %s = replace(%[2]s, '%s', '/kept') WHERE instr(%[2]s, '%[3]s'); VACUUM", column[0], column[1], world.Root))
	}
	world.Run(t, "token").Want(t)
	for _, request := range append(requests, picture) {
		said.Answers = append(said.Answers, keptAnswer{keptRequest{Request: request}, ask(request)})
	}
	return said
}
