package daemon

import (
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

func payment() args {
	return args{"task": "pay", "steps": []args{
		{"do": "navigate", "url": "http://127.0.0.1:1/"}, {"do": "type", "target": "Sum", "text": "7"}, {"do": "click", "target": "Pay"}, {"do": "click", "target": "Close"},
	}}
}

// perform plays an order's first steps to their success.
func (s *scene) perform(order protocol.Order, steps int) {
	s.Helper()
	for index := range steps {
		s.intend(order, index, protocol.Subject{Role: "button", Name: order.Actions[index].Step.Target})
		s.send(protocol.Outcome{TaskID: order.TaskID, Order: order.ID, Index: index, Ending: protocol.EndDone})
		expect[protocol.Ack](s)
	}
}

// finish plays the rest of a list, which must be that many steps.
func (s *scene) finish(order protocol.Order, steps int) {
	s.Helper()
	if len(order.Actions) != steps {
		s.Fatalf("got %+v, want %d steps", order.Actions, steps)
	}
	s.perform(order, steps)
	s.report(order)
	s.release()
}

// replaceHub connects the next Hub before the present one is lost, so that no browser is looked for.
func (s *scene) replaceHub() {
	s.Helper()
	lost := s.hub
	s.connect()
	lost.Close()
}

func TestAListGoesOnOnceItsHubHasToldOfTheStepInDoubt(t *testing.T) {
	for name, c := range map[string]struct {
		late protocol.Outcome
		left int
	}{
		"it was done":       {protocol.Outcome{Ending: protocol.EndDone}, 1},
		"it was never sent": {protocol.Outcome{Ending: protocol.EndPaused}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, config.Model{}, 0)
			s.connect()
			pending := s.start(tool.ExecuteTask, payment())
			first := s.takeOrder()
			s.perform(first, 2)
			s.intend(first, 2, protocol.Subject{Role: "button", Name: "Pay"})
			s.replaceHub()
			c.late.TaskID, c.late.Order, c.late.Index = first.TaskID, first.ID, 2
			s.send(c.late)
			s.finish(s.takeOrder(), c.left)
			s.want(pending, "Task completed.")
		})
	}
}

func TestAListFillsInALostFormAgainOnlyWhenResumed(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	pending := s.start(tool.ExecuteTask, payment())
	first := s.takeOrder()
	s.perform(first, 2)
	s.replaceHub()
	s.send(protocol.Next{TaskID: expect[protocol.Execute](s).TaskID, NoTab: true})
	look := expect[protocol.Order](s)
	if len(look.Actions) != 0 {
		t.Fatalf("%+v would run on an empty form", look.Actions)
	}
	s.report(look)
	s.want(pending, "Task waiting.", "page was lost", "goes back to step 1")

	pending = s.start(tool.ResumeTask, args{"task_id": first.TaskID})
	s.finish(expect[protocol.Order](s), 4)
	s.want(pending, "Task completed.")
}

func TestATaskThatKeepsLosingItsHubStops(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	pending := s.start(tool.ExecuteTask, payment())
	for range 6 {
		s.takeOrder()
		s.replaceHub()
	}
	s.want(pending, "Task stopped.", "already recovered 5 times")
}
