package daemon

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
	"github.com/tabhand/tabhand/internal/tool"
)

// serve writes entries for servers that are reached over HTTP.
func (s *scene) serve(servers ...config.Server) {
	s.Helper()
	entries := args{}
	for _, server := range servers {
		entries[server.Name] = args{
			"url": server.URL, "description": server.Description, "mode": server.Mode,
			"autoApprove": server.AutoApprove, "includeTools": server.Include,
		}
	}
	encoded, err := json.Marshal(args{config.ServersKey: entries})
	s.must(err)
	s.must(os.WriteFile(s.config.Home.ConfigFile(), encoded, 0o600))
}

func isAgents(turn modeltest.Turn) bool { return !slices.Contains(turn.Tools, "browser_act") }

// inTurn makes one call in each turn, and then finishes with the last result. Unlike a Sequence, it
// goes by the conversation, and so plays on after a crash.
func inTurn(answers ...modeltest.Answer) modeltest.Script {
	return func(turn modeltest.Turn) modeltest.Answer {
		if turn.Number < len(answers) {
			return answers[turn.Number]
		}
		return modeltest.Finish(true, turn.Result)
	}
}

func wantCalls(t *testing.T, server *brokertest.Server, want ...string) {
	t.Helper()
	if got := server.Calls(); len(got) != len(want) || !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Fatalf("the server was called with %q, want %q", got, want)
	}
}

func TestAnAgentSeesOnlyItsOwnServer(t *testing.T) {
	scripts := map[bool]modeltest.Script{
		true:  inTurn(modeltest.Call("search_dishes", args{"max_price": 30}), modeltest.Call("list_events", nil), modeltest.Call("read_skill", args{"name": "lunch-budget"}), modeltest.Finish(true, "Noodles")),
		false: inTurn(modeltest.Call("list_events", args{"date": "today"}), modeltest.Finish(true, "Free at noon")),
	}
	model := modeltest.Start(t, modeltest.Anthropic, func(turn modeltest.Turn) modeltest.Answer {
		return scripts[strings.Contains(turn.Messages[0].Text, "lunch")](turn)
	})
	s := newScene(t, model.Model(), 0)
	food, calendar := brokertest.Food(), brokertest.Calendar()
	s.serve(food.HTTP(t, "food"), calendar.HTTP(t, "calendar"))
	s.request(protocol.Request{Kind: protocol.RequestSetSecret, Secret: &protocol.Secret{Name: "bank_pin", Site: "example.com"}, Text: password})

	lunch := s.want(s.start("agent_food", args{"task": "find lunch"}))
	if want := "Task completed.\n\nNoodles\n\ntask_id: "; !strings.HasPrefix(lunch.Text, want) || lunch.Task.Server != "food" || lunch.Images != nil {
		t.Fatalf("got %+v", lunch)
	}
	s.want(s.start("agent_calendar", args{"task": "when am I free?"}), "Free at noon")
	s.want(s.start("browser_snapshot", args{"task_id": lunch.Task.ID}), "has no tab")
	wantCalls(t, food, "search_dishes")
	wantCalls(t, calendar, "list_events")

	turns := model.Turns()
	ours := []string{"ask_user", "read_skill", "note", "recall", "finish_task"}
	for i, turn := range turns {
		own, skill, foreign := []string{"search_dishes", "place_order", "cancel_order"}, "lunch-budget", []string{"create_event", "scheduling"}
		if i > 3 {
			own, skill, foreign = []string{"list_events", "create_event", "delete_event"}, "scheduling", []string{"place_order", "lunch-budget"}
		}
		if !slices.Equal(slices.Sorted(slices.Values(turn.Tools)), slices.Sorted(slices.Values(append(own, ours...)))) || !strings.Contains(turn.System, "- "+skill+": ") {
			t.Errorf("request %d offers %v with the role:\n%s", i, turn.Tools, turn.System)
		}
		for _, word := range append(foreign, "browser_", "bank_pin", brokertest.Scheduling) {
			if strings.Contains(string(turn.Body), word) {
				t.Errorf("request %d holds %q", i, word)
			}
		}
		if holds := strings.Contains(string(turn.Body), brokertest.LunchBudget); holds != (i == 3) {
			t.Errorf("request %d holds the skill's body: %t", i, holds)
		}
	}
	if !strings.HasPrefix(turns[1].Result, "<untrusted_page>") || !strings.Contains(turns[2].Result, "There is no tool") || !strings.Contains(turns[0].System, brokertest.FoodPrompt) {
		t.Errorf("the results were %q and %q, and the role %q", turns[1].Result, turns[2].Result, turns[0].System)
	}
}

func TestAServersToolMayBeNamedLikeOurs(t *testing.T) {
	pad := brokertest.New("pad", nil)
	pad.Add(&mcp.Tool{Name: "note"}, brokertest.Says("on the pad"))
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		return inTurn(modeltest.Call("note", args{"text": "mine"}), modeltest.Call(turn.Tools[0], nil))(turn)
	})
	s := newScene(t, model.Model(), 0)
	s.serve(pad.HTTP(t, "pad"))
	if done := s.want(s.start("agent_pad", args{"task": "write"}), "Task completed.", "on the pad"); done.Task.Steps != 1 {
		t.Errorf("the server was called %d times", done.Task.Steps)
	}
	if first := model.Turns()[0]; !strings.Contains(first.System, "speaks of `note`, call `"+first.Tools[0]+"`") {
		t.Errorf("the role does not explain %s:\n%s", first.Tools[0], first.System)
	}
}

func TestAnAgentWithManyToolsSearchesItsOwn(t *testing.T) {
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		switch turn.Number {
		case 0:
			return modeltest.Call("call_tool", args{"name": "food_place_order", "arguments": args{"dish": "Noodles"}})
		case 1:
			return modeltest.Call("find_tools", args{"query": "get invoice"})
		case 2:
			return modeltest.Call("call_tool", args{"name": regexp.MustCompile(`many_\w+`).FindString(turn.Result)})
		}
		return modeltest.Finish(true, "done")
	})
	s := newScene(t, model.Model(), 0)
	food, many := brokertest.Food(), brokertest.Many(80)
	s.serve(food.HTTP(t, "food"), many.HTTP(t, "many"))
	s.want(s.start("agent_many", args{"task": "use one"}), "Task completed.")
	if offered := model.Turns()[0].Tools; len(offered) != 7 {
		t.Errorf("it was offered %v", offered)
	}
	wantCalls(t, food)
	wantCalls(t, many, "get_invoice")
}

func TestACallOfUnknownOutcomeIsRepeatedOnlyOnThePersonsWord(t *testing.T) {
	hang := modeltest.Call("hang", nil)
	model := modeltest.Start(t, modeltest.Chat, inTurn(hang, hang, modeltest.Call("ask_user", args{"question": "Again?"}), hang))
	s := newScene(t, model.Model(), 0)
	odd := brokertest.Odd()
	entry := odd.HTTP(t, "odd")
	s.serve(entry)
	ctx, cutOff := context.WithCancel(s.ctx)
	defer cutOff()
	first := make(chan tool.Result, 1)
	go func() {
		first <- s.client.Call(ctx, tool.Call{Client: "test", Tool: "agent_odd", Args: []byte(`{"task":"wait"}`)}, func(string) {})
	}()
	s.until(func() bool { return len(odd.Calls()) == 1 })
	cutOff()
	<-first

	next := s.afterCrash()
	next.serve(entry)
	asked := next.want(next.start("agent_odd", args{"task": "wait"}), "joined its task")
	for asked.Task.Ask == nil {
		asked = next.want(next.poll(asked.Task.ID))
	}
	if refusal := model.Turns()[2].Result; !strings.Contains(refusal, "may have happened in step 1") {
		t.Fatalf("the second call got %q", refusal)
	}
	wantCalls(t, odd, "hang")
	next.want(next.start(tool.ResumeTask, args{"task_id": asked.Task.ID, "message": "yes", "wait_seconds": 0}))
	next.until(func() bool { return len(odd.Calls()) == 2 })
	next.want(next.start(tool.StopTask, args{"task_id": asked.Task.ID}), "Task stopped.", "Step 2 (Use odd/hang) may have happened")
}
