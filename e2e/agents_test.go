package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
)

func writeAgents(t *testing.T, world *harness.World, entries harness.Args) {
	t.Helper()
	encoded, err := json.Marshal(harness.Args{"mcpServers": entries})
	if err != nil {
		t.Fatal(err)
	}
	world.WriteConfig(t, string(encoded))
}

// fittingAgent chooses the agent whose description shares most words with a goal. Their names say nothing.
func fittingAgent(turn modeltest.Turn, goal string) (best string) {
	var request struct {
		Tools []struct {
			Function struct{ Name, Description string }
		}
	}
	_ = json.Unmarshal(turn.Body, &request) // The model's server has read it already.
	most := 0
	for _, tool := range request.Tools {
		shared := 0
		for _, word := range regexp.MustCompile(`\pL{5,}`).FindAllString(goal, -1) {
			if strings.Contains(strings.ToLower(tool.Function.Description), word) {
				shared++
			}
		}
		if strings.HasPrefix(tool.Function.Name, "agent_") && shared > most {
			best, most = tool.Function.Name, shared
		}
	}
	return best
}

func TestOneGoalIsRoutedAcrossDomains(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t, harness.Pages{"/book": "<h1>Table booked</h1>"})
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		goal := strings.TrimPrefix(turn.Messages[0].Text, "Task:\n")
		offers := func(tool string, number int) bool { return slices.Contains(turn.Tools, tool) && turn.Number == number }
		switch {
		case offers("browser_act", 0):
			return modeltest.Call(fittingAgent(turn, goal), harness.Args{"task": goal})
		case offers("browser_act", 1) && strings.Contains(goal, "book"):
			return modeltest.Call("browser_navigate", harness.Args{"url": site.URL("/book?at=" + regexp.MustCompile(`\d\d:\d\d`).FindString(turn.Result))})
		case offers("search_dishes", 0):
			return modeltest.Call("search_dishes", harness.Args{"max_price": 30})
		case offers("place_order", 1):
			return modeltest.Call("place_order", harness.Args{"dish": "Beef noodles"})
		case offers("list_events", 0):
			return modeltest.Call("list_events", harness.Args{"date": "today"})
		case offers("read_text_file", 0):
			return modeltest.Call("read_text_file", harness.Args{"path": strings.Fields(goal)[1]})
		}
		return modeltest.Finish(true, turn.Result)
	})
	// With one slot, a parent that kept its own would wait for its child for ever.
	world := harness.NewWorld(t, append(model.Env(), "TABHAND_MAX_TASKS=1")...)
	food, calendar := brokertest.Food(), brokertest.Calendar()
	filesystem, err := filepath.Abs("../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
	if err != nil {
		t.Fatal(err)
	}
	writeAgents(t, world, harness.Args{
		"a": harness.Args{"url": calendar.HTTP(t, "a").URL}, "b": harness.Args{"url": food.HTTP(t, "b").URL},
		"c": harness.Args{"command": "node", "args": []string{filesystem, world.Workspace}},
	})
	for _, name := range []string{"a", "b"} { // So that each has described itself.
		world.Run(t, "servers", "show", name).Want(t)
	}
	client := world.Client(t)

	world.Run(t, "run", "order lunch for under 30").Want(t, "Beef noodles")
	if len(food.Calls()) != 2 || len(calendar.Calls()) != 0 {
		t.Fatalf("the food server had %v and the calendar %v", food.Calls(), calendar.Calls())
	}
	list := world.WriteFile(t, "list.txt", "oolong, 200 g")
	client.Await(t, client.Call(t, "agent_c", harness.Args{"task": "read " + list})).WantTask(t, "completed", "oolong, 200 g")
	for _, command := range world.Processes() {
		if strings.Contains(command, "--user-data-dir") {
			t.Fatalf("a browser was opened: %s", command)
		}
	}

	client.Await(t, client.Execute(t, harness.Args{"task": "find the time in my calendar, then book it"})).WantTask(t, "completed", "Table booked")
	if booked := site.Requests("/book"); len(booked) != 1 || booked[0].Form.Get("at") == "" || len(calendar.Calls()) != 1 {
		t.Errorf("the site had %v and the calendar %v", booked, calendar.Calls())
	}
}

func TestOneTabhandIsAnothersAgent(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t, harness.Pages{"/": `<button onclick="this.after('Rung'); fetch('/rung', {method: 'POST'})">Ring</button>`})
	theirFinish := regexp.MustCompile("speaks of `finish_task`, call `(\\w+)`")
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		switch turn.Number {
		case 0:
			return modeltest.Call("browser_navigate", harness.Args{"url": site.URL("/")})
		case 1:
			return modeltest.Call("browser_act", harness.Args{"steps": []harness.Step{{"do": "click", "target": "Ring"}}})
		case 2:
			return modeltest.Call(theirFinish.FindStringSubmatch(turn.System)[1], harness.Args{"success": strings.Contains(turn.Result, "Rung"), "summary": "The bell rang"})
		}
		return modeltest.Finish(strings.Contains(turn.Result, "Task completed."), turn.Result)
	})
	inner := harness.NewWorld(t)
	inner.Serve(t)
	outer := harness.NewWorld(t, append(model.Env(), "TABHAND_BROWSER_PATH=/no/such/browser")...)
	writeAgents(t, outer, harness.Args{
		"by-command": harness.Args{"command": harness.Binary(), "args": []string{"mcp"}, "env": harness.Args{
			"TABHAND_HOME": inner.Home, "TABHAND_PORT": strconv.Itoa(inner.Port), "TABHAND_WORKSPACE": inner.Workspace, "TABHAND_KEYRING": "off",
			"TABHAND_BROWSER": "headless", "TABHAND_BROWSER_PATH": os.Getenv("TABHAND_BROWSER_PATH"), "TABHAND_APPROVALS": "off",
		}},
		"by-url": harness.Args{"url": inner.URL("/mcp"), "headers": harness.Args{"Authorization": "Bearer " + strings.TrimSpace(inner.Run(t, "token").Want(t).Stdout)}},
	})
	client := outer.Client(t)
	for i, tool := range []string{"agent_by-command", "agent_by-url"} {
		client.Await(t, client.Call(t, tool, harness.Args{"task": "ring the bell"})).WantTask(t, "completed", "The bell rang")
		harness.Eventually(t, "the bell to ring once more", func() bool { return len(site.Requests("/rung")) == i+1 })
	}
}
