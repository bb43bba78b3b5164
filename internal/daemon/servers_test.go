package daemon

import (
	"context"
	"encoding/json"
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

func TestADestructiveToolWaitsByWhateverNameItIsCalled(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.asking()
	food := brokertest.Food()
	entry := food.HTTP(t, "food")
	entry.Mode = config.ServerTools
	s.serve(entry)
	order := args{"order": "7"}
	for _, way := range []struct {
		tool string
		args args
	}{
		{"food_cancel_order", order},
		{tool.CallTool, args{"name": "food_cancel_order", "arguments": order}},
		{tool.CallTool, args{"name": "cancel_order", "arguments": order}},
	} {
		before := food.Calls()
		denied := s.want(s.start(way.tool, way.args), "needs approval", "food/cancel_order")
		s.want(s.start(tool.ResumeTask, args{"task_id": denied.Task.ID, "message": "approved", "wait_seconds": 0}))
		s.decide(denied, protocol.Deny)
		s.want(s.poll(denied.Task.ID), "Task failed.", "did not allow it")
		allowed := s.want(s.start(way.tool, way.args), "needs approval")
		wantCalls(t, food, before...)
		s.decide(allowed, protocol.AllowOnce)
		s.want(s.poll(allowed.Task.ID), "Task completed.", "Cancelled.")
		wantCalls(t, food, append(before, `cancel_order {"order":"7"}`)...)
	}
}

func TestAutoApproveSparesOnlyTheToolsThatItNames(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.asking()
	food := brokertest.Food()
	food.Add(&mcp.Tool{Name: "close_account", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true)}}, brokertest.Says("Closed."))
	entry := food.HTTP(t, "food")
	entry.Mode, entry.AutoApprove = config.ServerTools, []string{"cancel_order"}
	s.serve(entry)
	s.want(s.start("food_cancel_order", args{"order": "7"}), "Cancelled.")
	s.want(s.start("food_close_account", args{}), "needs approval")
	wantCalls(t, food, "cancel_order")
}

func TestIncludeToolsLeavesOnlyTheToolsThatItNames(t *testing.T) {
	model := modeltest.Start(t, modeltest.Chat, inTurn())
	s := newScene(t, model.Model(), 0)
	food := brokertest.Food()
	entry := food.HTTP(t, "food")
	entry.Include = []string{"search_dishes"}
	s.serve(entry)
	s.want(s.start(tool.CallTool, args{"name": "food_search_dishes"}), "Dumplings")
	if result := <-s.start(tool.CallTool, args{"name": "food_place_order"}); !result.IsError {
		t.Errorf("a tool that is left out gave %q", result.Text)
	}
	s.want(s.start("agent_food", args{"task": "look"}), "Task completed.")
	if offered := model.Turns()[0].Tools; !slices.Contains(offered, "search_dishes") || slices.Contains(offered, "place_order") {
		t.Errorf("the agent was offered %v", offered)
	}
	wantCalls(t, food, "search_dishes")
}

func TestAToolIsCalledAndDeniedByEitherName(t *testing.T) {
	model := modeltest.Start(t, modeltest.Chat, inTurn())
	s := newScene(t, model.Model(), 0)
	git, long := brokertest.New("git", nil), strings.Repeat("x", 62)
	for _, name := range []string{"git_status", "git_commit", long} {
		git.Add(&mcp.Tool{Name: name}, brokertest.Says("Ran."))
	}
	s.serve(git.HTTP(t, "git"))
	s.want(s.start(tool.CallTool, args{"name": "git_status"}), "Ran.")

	strict := s.config
	strict.Settings.Servers = []string{"git"}
	strict.Settings.Tools = []string{"tasks", "servers", "-git_commit", "-" + tool.PassedNames("git", []string{long}, nil)[0]}
	for _, name := range []string{"git_commit", "git_git_commit", long} {
		s.want(s.callAs(strict, tool.CallTool, args{"name": name}), "was not run", "deny")
	}
	s.want(s.callAs(strict, "agent_git", args{"task": "look"}))
	if offered := model.Turns()[0].Tools; len(offered) != 6 || !slices.Contains(offered, "git_status") {
		t.Errorf("the agent was offered %v", offered)
	}
	wantCalls(t, git, "git_status")
}

func TestARunningAgentLosesAServerThatIsRemoved(t *testing.T) {
	e := newErrand(t, inTurn(modeltest.Call("ask_user", args{"question": "Now?"}), placeOrder()))
	asked := e.want(e.start("agent_food", args{"task": "lunch"}), "Now?")
	e.serve()
	e.want(e.start(tool.ResumeTask, args{"task_id": asked.Task.ID, "message": "yes"}), `no server "food"`)
	wantCalls(t, e.food)
}

func TestACallOfUnknownOutcomeIsNotRepeatedByARelative(t *testing.T) {
	pay := func(to string) modeltest.Answer {
		return modeltest.Call("pay", args{"to": json.RawMessage(to)})
	}
	again, ask := modeltest.Call("agent_bank", args{"task": "pay again"}), modeltest.Call("ask_user", args{"question": "Again?"})
	parent := inTurn(modeltest.Call("agent_bank", args{"task": "pay once"}), again,
		modeltest.Call("call_tool", args{"name": "bank_pay", "arguments": args{"to": args{"a": 1, "b": 2}}}), ask, again)
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		switch {
		case !isAgents(turn):
			return parent(turn)
		case strings.Contains(turn.Messages[0].Text, "pay once"):
			return inTurn(pay(`{"a":1,"b":2}`), modeltest.Finish(true, "Paid."))(turn)
		}
		return inTurn(pay(`{"b":2,"a":1}`))(turn)
	})
	s := newScene(t, model.Model(), 0)
	bank := brokertest.New("bank", nil)
	bank.Add(&mcp.Tool{Name: "pay"}, func(context.Context, *mcp.CallToolRequest, map[string]any) *mcp.CallToolResult {
		if len(bank.Calls()) == 1 {
			bank.Crash()
		}
		return brokertest.Text("Sent.")
	})
	s.serve(bank.HTTP(t, "bank"))
	asked := s.want(s.start(tool.ExecuteTask, args{"task": "pay"}), "Again?")
	wantCalls(t, bank, "pay")
	s.want(s.start(tool.ResumeTask, args{"task_id": asked.Task.ID, "message": "yes"}), "Task completed.", "Sent.")
	wantCalls(t, bank, "pay", "pay")
	turns := slices.DeleteFunc(slices.Clone(model.Turns()), isAgents)
	for i, want := range []string{"Paid.\nStep 1 (Use bank/pay", "another part of this errand", "another part of this errand"} {
		if got := turns[i+1].Result; !strings.Contains(got, want) {
			t.Errorf("the parent's call %d gave no %q:\n%s", i+1, want, got)
		}
	}
}
