package daemon

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
	"github.com/tabhand/tabhand/internal/tool"
)

func (s *scene) until(holds func() bool) {
	s.Helper()
	for !holds() {
		s.must(s.ctx.Err())
		time.Sleep(5 * time.Millisecond)
	}
}

// errand is a task whose model hands its goal to the food server's agent.
type errand struct {
	*scene
	model *modeltest.Server
	food  *brokertest.Server
	entry config.Server
}

func newErrand(t *testing.T, child modeltest.Script) errand {
	parent := inTurn(modeltest.Call("agent_food", args{"task": "order noodles"}))
	e := errand{food: brokertest.Food(), model: modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if isAgents(turn) {
			return child(turn)
		}
		return parent(turn)
	})}
	e.scene, e.entry = newScene(t, e.model.Model(), 0), e.food.HTTP(t, "food")
	e.serve(e.entry)
	return e
}

// child returns the one task that was handed over.
func (s *scene) child() protocol.TaskView {
	s.Helper()
	all := s.request(protocol.Request{Kind: protocol.RequestHistory}).Tasks
	children := slices.DeleteFunc(all, func(task protocol.TaskView) bool { return task.Parent == "" })
	if len(children) != 1 {
		s.Fatalf("the children are %+v", children)
	}
	return children[0]
}

func placeOrder() modeltest.Answer {
	return modeltest.Call("place_order", args{"dish": "Beef noodles"})
}

func TestAChildsAsksReachItsParentsCaller(t *testing.T) {
	e := newErrand(t, inTurn(modeltest.Call("ask_user", args{"question": "Which order?"}), placeOrder(),
		modeltest.Call("cancel_order", args{"order": "1"}), modeltest.Call("cancel_order", args{"order": "2"})))
	e.asking()
	asked := e.want(e.start(tool.ExecuteTask, args{"task": "lunch"}), "Task waiting.", "Which order?")
	id := asked.Task.ID
	first := e.want(e.start(tool.ResumeTask, args{"task_id": id, "message": "the first"}), "needs approval", "food/cancel_order")
	wantCalls(t, e.food, "place_order")
	e.decide(first, protocol.AllowOnce)
	e.decide(e.want(e.poll(id), "needs approval", `"2"`), protocol.Deny)
	done := e.want(e.poll(id), "Task completed.", "did not allow it")
	wantCalls(t, e.food, "place_order", "cancel_order")
	if child := e.child(); child.Parent != id || child.Tokens == 0 || done.Task.Tokens <= child.Tokens {
		t.Errorf("the parent is %+v and the child %+v", done.Task, child)
	}
	if step := e.request(protocol.Request{Kind: protocol.RequestTimeline, TaskID: id}).Steps[0]; step.Tokens <= e.child().Tokens {
		t.Errorf("the step counts %d tokens, without the agent's", step.Tokens)
	}
}

func TestAParentRejoinsItsChild(t *testing.T) {
	for name, interrupt := range map[string]func(e errand, id string) *scene{
		"after a crash": func(e errand, _ string) *scene {
			next := e.afterCrash()
			next.serve(e.entry)
			return next
		},
		"after a stop": func(e errand, id string) *scene {
			e.want(e.start(tool.StopTask, args{"task_id": id}), "Task stopped.")
			if child := e.child(); child.State != protocol.Stopped {
				e.Fatalf("the child is %s", child.State)
			}
			return e.scene
		},
	} {
		t.Run(name, func(t *testing.T) {
			var hung atomic.Bool
			e := newErrand(t, func(turn modeltest.Turn) modeltest.Answer {
				if turn.Number == 1 && hung.CompareAndSwap(false, true) {
					return modeltest.Hang()
				}
				return inTurn(placeOrder())(turn)
			})
			id := e.want(e.start(tool.ExecuteTask, args{"task": "lunch", "wait_seconds": 0})).Task.ID
			e.until(hung.Load)
			s := interrupt(e, id)
			done := s.want(s.start(tool.ResumeTask, args{"task_id": id}), "Task completed.", "Beef noodles")
			wantCalls(t, e.food, "place_order")
			steps := s.request(protocol.Request{Kind: protocol.RequestTimeline, TaskID: id}).Steps
			if s.child().State != protocol.Completed || len(steps) != 1 || steps[0].Status != protocol.StepDone {
				t.Errorf("%s\nThe steps are %+v", done.Text, steps)
			}
		})
	}
}

func TestAPauseAndAMessageReachTheChild(t *testing.T) {
	thinking, release := make(chan struct{}), make(chan struct{})
	e := newErrand(t, func(turn modeltest.Turn) modeltest.Answer {
		if turn.Number > 0 {
			return modeltest.Finish(false, turn.Messages[len(turn.Messages)-1].Text)
		}
		close(thinking)
		<-release
		return placeOrder()
	})
	id := e.want(e.start(tool.ExecuteTask, args{"task": "lunch", "wait_seconds": 0})).Task.ID
	<-thinking
	e.request(protocol.Request{Kind: protocol.RequestPause, TaskID: id})
	close(release)
	e.until(func() bool { return e.child().Hold == protocol.HoldPaused })
	e.request(protocol.Request{Kind: protocol.RequestSay, TaskID: id, Text: "I am not hungry"})
	e.request(protocol.Request{Kind: protocol.RequestResume, TaskID: id})
	e.want(e.poll(id), "The agent failed", "I am not hungry")
	wantCalls(t, e.food)
}

func TestAChildKeepsToItsParentsLimits(t *testing.T) {
	e := newErrand(t, func(turn modeltest.Turn) modeltest.Answer {
		return modeltest.Call("search_dishes", args{"max_price": turn.Number})
	})
	const budget = 12_000
	stopped := e.want(e.start(tool.ExecuteTask, args{"task": "lunch", "max_tokens": budget}), "Task stopped.", "max_tokens")
	if used := stopped.Task.Tokens; used > budget*3/2 || e.child().State != protocol.Stopped {
		t.Errorf("the task used %d tokens, and its child is %s", used, e.child().State)
	}

	e.want(e.start(tool.ExecuteTask, args{"task": "lunch", "sites": []string{"example.com"}}), `There is no tool "agent_food"`)
	turns := e.model.Turns()
	if last := turns[len(turns)-1]; slices.Contains(last.Tools, tool.CallTool) || !strings.Contains(last.System, "closed to this task") {
		t.Errorf("a task with sites has %v and the role:\n%s", last.Tools, last.System)
	}
}

func TestTheModelCallsAServersToolsItself(t *testing.T) {
	model := modeltest.Start(t, modeltest.Responses, inTurn(modeltest.Call("find_tools", args{"query": "order"}),
		modeltest.Call("call_tool", args{"name": "food_search_dishes", "arguments": args{"max_price": 30}}), modeltest.Call("food_place_order", args{"dish": "Beef noodles"})))
	s := newScene(t, model.Model(), 0)
	food := brokertest.Food()
	entry := food.HTTP(t, "food")
	entry.Mode = config.ServerTools
	s.serve(entry)
	s.want(s.start(tool.FindTools, args{"query": "order"}), "food_place_order")
	s.want(s.start(tool.ExecuteTask, args{"task": "lunch"}), "Task completed.")
	wantCalls(t, food, "search_dishes", "place_order")
}
