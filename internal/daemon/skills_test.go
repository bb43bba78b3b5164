package daemon

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

func (s *scene) writeSkill(name, body, steps string) {
	dir := filepath.Join(s.config.Home.SkillsDir(), name)
	s.must(os.MkdirAll(dir, 0o700))
	s.must(os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte("---\nname: "+name+"\ndescription: All about "+name+"\n---\n"+body), 0o600))
	if steps != "" {
		s.must(os.WriteFile(filepath.Join(dir, "steps.yaml"), []byte("version: 1\nsteps:\n"+steps), 0o600))
	}
}

func TestBadSkillCallsStartNoTask(t *testing.T) {
	s := newScene(t, config.Model{}, time.Hour)
	s.writeSkill("late-slip", "", "- {do: click, target: Pay}\n- {do: clik, target: Done}\n")
	s.want(s.start(tool.ExecuteTask, args{"skill": "late-slip"}), "steps.yaml: line 4", `"click"`)
	s.want(s.start(tool.ExecuteTask, args{"skill": "../late-slip"}), "is not a skill's name")
	s.want(s.start(tool.ExecuteTask, args{"task": "x", "save_as": "../my-skill"}), `"save_as"`, "lower-case")
	s.want(s.start(tool.ExecuteTask, args{"task": "x", "save_as": "ok", "params": args{"a": "1", "b": "1"}}), "the same value")
	s.want(s.start(tool.GetStatus, args{}), `"tasks":[]`)
}

func TestProseReachesTheCaller(t *testing.T) {
	caller := newScene(t, config.Model{}, time.Hour)
	caller.writeSkill("tea", "Steep {{leaf}} for three minutes.", "")
	caller.want(caller.start(tool.ExecuteTask, args{"skill": "tea", "params": args{"leaf": "oolong"}}), "Task waiting.", "Steep oolong for three")
}

func TestTheModelReadsASkillWhenItAsks(t *testing.T) {
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if turn.Number > 0 {
			return modeltest.Finish(true, turn.Result)
		}
		if !strings.Contains(turn.System, "tea: All about tea") || strings.Contains(string(turn.Body), "Steep") {
			return modeltest.Finish(false, "The prompt was: "+turn.System)
		}
		return modeltest.Call("read_skill", args{"name": "tea"})
	})
	s := newScene(t, model.Model(), time.Hour)
	s.writeSkill("tea", "Steep for three minutes.", "")
	s.want(s.start(tool.ExecuteTask, args{"task": "Make tea"}), "Task completed.", "Steep for three")
}

func TestAnInterruptedReplayRepeatsNoStep(t *testing.T) {
	s := newScene(t, config.Model{}, time.Hour)
	s.writeSkill("pay", "", "- {do: click, target: Pay}\n- {do: click, target: Close}\n")
	s.connect()
	pending := s.start(tool.ExecuteTask, args{"skill": "pay"})
	order := s.takeOrder()
	s.intend(order, 0, protocol.Subject{Role: "button", Name: "Pay"})
	s.send(protocol.Outcome{TaskID: order.TaskID, Order: order.ID, Ending: protocol.EndUnknown, Note: "the tab crashed"})
	expect[protocol.Ack](s)
	s.report(order)
	s.want(pending, "Task waiting.", "may have happened")

	pending = s.start(tool.ResumeTask, args{"task_id": order.TaskID})
	order = expect[protocol.Order](s)
	if len(order.Actions) != 1 || order.Actions[0].Step.Target != `exact="Close"` {
		t.Fatalf("the replay went on with %+v", order.Actions)
	}
	s.intend(order, 0, protocol.Subject{Role: "button", Name: "Close"})
	s.succeedFirst(order)
	s.report(order)
	s.report(expect[protocol.Order](s))
	s.release()
	s.want(pending, "Task stopped.", "may have happened")
}

func TestAReplaysReadsAndChecksAreNamedInTheTimeline(t *testing.T) {
	s := newScene(t, config.Model{}, time.Hour)
	s.writeSkill("look", "", "- {do: expect}\n- {do: extract}\n")
	s.connect()
	pending := s.start(tool.ExecuteTask, args{"skill": "look"})
	pass := func(order protocol.Order) {
		s.intend(order, 0, protocol.Subject{})
		s.succeedFirst(order)
		s.report(order)
	}
	pass(s.takeOrder())
	read := expect[protocol.Order](s)
	s.send(protocol.Next{TaskID: read.TaskID, Report: &protocol.Report{Order: read.ID, URL: "https://shop.example/", Extraction: &protocol.Extraction{HTML: "<p>Tea</p>"}}})
	pass(expect[protocol.Order](s))
	s.release()
	s.want(pending, "Task completed.", "Tea")
	steps := s.request(protocol.Request{Kind: protocol.RequestTimeline, TaskID: read.TaskID}).Steps
	if len(steps) != 2 || steps[0].Mark != protocol.MarkCheck || steps[0].Text != "Check the outcome" || steps[1].Mark != protocol.MarkRead || steps[1].Text != "Read the page" {
		t.Fatalf("the timeline is %+v", steps)
	}
}

func TestAReplayNamesTheEncodingThatWasGuessed(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.writeSkill("order", "", "- {do: click, target: 'Gr\xf6\xdfere Bestellung f\xfcr M\xe4rz \xe4ndern'}\n")
	s.connect()
	pending := s.start(tool.ExecuteTask, args{"skill": "order"})
	order := s.takeOrder()
	s.intend(order, 0, protocol.Subject{Role: "button"})
	s.succeedFirst(order)
	s.report(order)
	s.report(expect[protocol.Order](s))
	s.release()
	s.want(pending, "Task completed.", "was read as")
}
