package daemon

import (
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

type args = map[string]any

func TestAStepOfUnknownOutcomeIsNotSentAgain(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	pending := s.start(tool.ExecuteTask, args{"task": "pay", "steps": []args{{"do": "click", "target": "Pay"}, {"do": "click", "target": "Close"}}})
	first := s.takeOrder()
	if !s.intend(first, 0, protocol.Subject{Role: "button", Name: "Pay"}).Allow {
		t.Fatal("the step was refused")
	}
	s.replaceHub()
	look := s.takeOrder()
	if len(look.Actions) != 0 {
		t.Fatalf("%+v would run past a step in doubt", look.Actions)
	}
	s.report(look)
	s.want(pending, "Task waiting.", `Step 1 of the list (Click button "Pay") may have happened`, "Page: http://127.0.0.1:1/")

	pending = s.start(tool.ResumeTask, args{"task_id": first.TaskID})
	second := expect[protocol.Order](s)
	if len(second.Actions) != 1 || second.Actions[0].Step.Target != "Close" {
		t.Fatalf("got %+v", second.Actions)
	}
	s.intend(second, 0, protocol.Subject{Role: "button", Name: "Close"})
	s.succeedFirst(second)
	s.report(second)
	s.release()
	s.want(pending, "Task stopped.", "Step 1 of the list", "may have happened")
}

func TestALateOutcomeSettlesItsStep(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	pending := s.start("browser_type", args{"target": "Password", "text": "canary"})
	order := s.takeOrder()
	s.intend(order, 0, protocol.Subject{Role: "textbox", Name: "Password", Password: true})
	s.hub.Close()
	s.want(pending, "may have happened")

	s.connect(order.TaskID)
	s.send(protocol.Outcome{TaskID: order.TaskID, Order: order.ID, Ending: protocol.EndDone})
	for {
		if steps := expect[protocol.Event](s).Steps; len(steps) > 0 {
			if step := steps[0]; step.Status != protocol.StepDone || strings.Contains(step.Text+*step.Step.Text, "canary") {
				t.Fatalf("got %+v", step)
			}
			return
		}
	}
}

func TestThePersonsStopIsNotUndoneByTheNextCall(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	pending := s.start("browser_snapshot", nil)
	order := s.takeOrder()
	s.report(order)
	s.want(pending)
	s.send(protocol.Request{ID: 1, Kind: protocol.RequestStop, TaskID: order.TaskID})
	s.release()
	s.want(s.start("browser_click", args{"target": "Pay"}), "The person stopped it")
	s.want(s.start("browser_click", args{"target": "Pay", "task_id": order.TaskID}), "not run", "The person stopped it")
}

func TestAFaultInTheHubNamesItsCauseAndTheLog(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	pending := s.start("browser_snapshot", nil)
	s.send(protocol.Error{TaskID: s.takeOrder().TaskID, Message: "out of tabs"})
	s.want(pending, "out of tabs", "daemon.log")
}

func TestAQuestionWaitsForItsAnswer(t *testing.T) {
	server := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if turn.Number == 0 {
			return modeltest.Call("ask_user", args{"question": "Which code?"})
		}
		return modeltest.Finish(true, turn.Result)
	})
	s := newScene(t, server.Model(), 0)
	asked := s.want(s.start(tool.ExecuteTask, args{"task": "sign in"}), "Task waiting.", "Which code?")
	s.want(s.start(tool.ResumeTask, args{"task_id": asked.Task.ID, "message": "4711"}), "Task completed.", "4711")
}

func TestOnlyAnEarnedFinishCompletesATask(t *testing.T) {
	server := modeltest.Start(t, modeltest.Anthropic, func(turn modeltest.Turn) modeltest.Answer {
		switch {
		case turn.Number == 0:
			return modeltest.Call("browser_fly", args{}).And("finish_task", args{"success": true, "summary": "Flown"})
		case strings.Contains(turn.Messages[len(turn.Messages)-1].Text, "give up"):
			return modeltest.Finish(false, "Cannot fly")
		}
		return modeltest.Say("All done!")
	})
	s := newScene(t, server.Model(), 0)
	stopped := s.want(s.start(tool.ExecuteTask, args{"task": "fly"}), "Task stopped.", "without calling a tool", "All done!")
	if skipped := server.Turns()[1].Result; !strings.Contains(skipped, "Not run") {
		t.Fatalf("finish_task after a failed call gave %q", skipped)
	}
	s.want(s.start(tool.ResumeTask, args{"task_id": stopped.Task.ID, "message": "give up"}), "Task failed.", "Cannot fly")
	s.want(s.start(tool.ExecuteTask, args{"task": "fly", "max_steps": 1}), "Task stopped.", "max_steps (1)")
}

func TestTheDaemonEndsWhenIdle(t *testing.T) {
	s := newScene(t, config.Model{}, 100*time.Millisecond)
	s.must(<-s.ended)
	if s.ctx.Err() != nil {
		t.Fatal("it ran until the test's deadline")
	}
}
