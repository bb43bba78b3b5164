package task

import (
	"fmt"
	"slices"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/state"
	"github.com/tabhand/tabhand/internal/task/store"
)

// What a Hub is shown when it connects.
const (
	shownTasks = 30
	shownSteps = 100
)

// router is the bridge's handler. It hands each message to its task's own lane, so that one task's
// slow disk or keyring call keeps no other's message from being read.
type router struct {
	tasks  *registry
	person person
}

// Connected reunites a Hub with the tasks whose tabs it holds, and shows it the recent ones.
func (r *router) Connected(hub *bridge.Hub) {
	for _, id := range hub.Ready().Tasks {
		if t := r.tasks.live(id); t != nil {
			t.link.rebind(hub)
			r.tasks.send(hub, protocol.Guard{TaskID: id, Writes: t.writes.rules()})
		} else {
			r.tasks.send(hub, protocol.Stop{TaskID: id})
		}
	}
	records, err := r.tasks.journal.History("", 0, shownTasks)
	if err != nil {
		r.tasks.Log.Error("cannot read the recent tasks", zap.Error(err))
	}
	event := protocol.Event{Reset: true, Tasks: r.person.history.views(records)}
	slices.Reverse(event.Tasks)
	for _, view := range r.tasks.liveViews() {
		if !slices.ContainsFunc(records, func(record store.Task) bool { return record.ID == view.ID }) {
			event.Tasks = append(event.Tasks, view)
		}
	}
	for _, view := range event.Tasks {
		for _, step := range r.tasks.journal.Last(view.ID, shownSteps) {
			event.Steps = append(event.Steps, step.StepView)
		}
	}
	r.tasks.send(hub, event)
}

// Received routes a Hub's message.
func (r *router) Received(hub *bridge.Hub, message protocol.FromHub) {
	if request, ok := message.(protocol.Request); ok {
		r.hearRequest(hub, request)
		return
	}
	id := protocol.TaskOf(message)
	r.tasks.workers.inLane(id, func() { r.handle(hub, r.tasks.find(id), message) }, func(cause any) {
		r.tasks.send(hub, protocol.Error{Message: r.bug(cause)})
	})
}

// handle takes the secrets that a page echoes out of a message, before all else. t is nil for a task that is not in memory.
func (r *router) handle(hub *bridge.Hub, t *Task, message protocol.FromHub) {
	s := r.tasks.services
	deliver := func(message protocol.FromHub) bool { return t != nil && t.link.deliver(hub, message) }
	switch message := message.(type) {
	case protocol.Next:
		if message.Report != nil {
			s.vault.RedactReport(message.Report)
		}
		deliver(message)
	case protocol.Result:
		if message.Screenshot != nil { // It is kept however late it comes.
			s.attach(message.TaskID, store.Screenshot, message.Screenshot)
		}
		message.URL = s.vault.Redact(message.URL)
		deliver(message)
	case protocol.Intent:
		if !deliver(message) {
			s.send(hub, protocol.Verdict{TaskID: message.TaskID, Order: message.Order, Index: message.Index, Reason: "the daemon no longer awaits this order"})
		}
	case protocol.Outcome:
		s.vault.RedactOutcome(&message)
		s.keepTrace(message)
		if !deliver(message) {
			s.lateOutcome(hub, t, message)
		}
	case protocol.Error:
		message.Message = s.vault.Redact(message.Message)
		s.Log.Warn("the Hub reported a fault", zap.String("task", message.TaskID), zap.String("fault", message.Message))
		deliver(message)
	case protocol.AskPermission:
		if t != nil && t.link.current() == hub {
			t.permit(hub, message)
		} else {
			s.send(hub, protocol.Permission{TaskID: message.TaskID, ID: message.ID, Reason: state.ErrOver.Error()})
		}
	case protocol.AskWrite:
		if t != nil {
			t.writes.hear(hub, message)
		} else {
			s.send(hub, protocol.WriteVerdict{TaskID: message.TaskID, ID: message.ID, Decision: protocol.DecidedRefuse, Reason: state.ErrOver.Error()})
		}
	case protocol.WriteEnd:
		if t != nil {
			t.writes.ended(message)
		} else {
			s.journal.SettleWrite(message)
		}
	case protocol.Reloading:
		if t != nil {
			t.link.reloading.Store(true)
		}
	case protocol.Picture:
		if !message.ForApproval {
			s.journal.KeepThumbnail(message)
		} else if t != nil {
			t.asks.illustrate(message.Image)
		}
	case protocol.Footage:
		if t != nil && t.link.current() == hub {
			t.keepFootage(message)
		}
	case protocol.Paused:
		if t != nil {
			t.pauses.confirm(t.life.now().Pauses)
		}
	}
}

// Malformed fails the order that a broken frame was about, which would otherwise wait in vain.
func (r *router) Malformed(hub *bridge.Hub, fault *protocol.MalformedError) {
	r.Received(hub, protocol.Error{TaskID: fault.TaskID, Message: "it sent a " + fault.Error()})
}

// Disconnected needs to do nothing, as every wait on a Hub also watches its connection.
func (r *router) Disconnected(*bridge.Hub) {}

// hearRequest answers the person. What steers a task is heard in order with that task's other messages.
func (r *router) hearRequest(hub *bridge.Hub, request protocol.Request) {
	workers := r.tasks.workers
	answer := func() { r.tasks.send(hub, r.person.Request(hub, request)) }
	panicked := func(cause any) { r.tasks.send(hub, protocol.Reply{ID: request.ID, Error: r.bug(cause)}) }
	if !isControl(request.Kind) {
		workers.start(answer, panicked)
		return
	}
	workers.inLane(request.TaskID, func() {
		// Resuming waits for a task's end, which waits for a message in this lane.
		behindEnd := "end of " + request.TaskID
		if t := r.tasks.find(request.TaskID); workers.isBusy(behindEnd) || t != nil && t.life.now().Phase == state.Ending {
			workers.inLane(behindEnd, answer, panicked)
		} else {
			answer()
		}
	}, panicked)
}

func (r *router) bug(cause any) string {
	return fmt.Sprintf("tabhand hit a bug of its own (%v). Log: %s", cause, r.tasks.logPath())
}
