package task

import (
	"fmt"
	"slices"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// What a Hub is shown when it connects.
const (
	shownTasks = 30
	shownSteps = 100
)

// Connected reunites a Hub with the tasks whose tabs it holds, and shows it the recent ones.
func (m *Manager) Connected(hub *bridge.Hub) {
	for _, id := range hub.Ready().Tasks {
		if t := m.find(id); t != nil {
			t.link.rebind(hub)
		} else {
			m.send(hub, protocol.Stop{TaskID: id})
		}
	}
	records, err := m.Store.History("", 0, shownTasks)
	if err != nil {
		m.Log.Error("cannot read the recent tasks", zap.Error(err))
	}
	live, _ := m.Live()
	event := protocol.Event{Reset: true, Tasks: m.views(records)}
	slices.Reverse(event.Tasks)
	for _, view := range live {
		if !slices.ContainsFunc(records, func(record store.Task) bool { return record.ID == view.ID }) {
			event.Tasks = append(event.Tasks, view)
		}
	}
	for _, view := range event.Tasks {
		for _, step := range m.lastSteps(view.ID, shownSteps) {
			event.Steps = append(event.Steps, step.StepView)
		}
	}
	m.send(hub, event)
}

// Received routes a Hub's message. Secrets that a page echoes are taken out here, before all else.
func (m *Manager) Received(hub *bridge.Hub, message protocol.FromHub) {
	switch message := message.(type) {
	case protocol.Next:
		if message.Report != nil {
			m.vault.RedactReport(message.Report)
		}
		m.deliver(hub, message.TaskID, message)
	case protocol.Result:
		message.URL = m.vault.Redact(message.URL)
		if message.Screenshot != nil {
			m.keepLastSight(message.TaskID, message.Screenshot)
		}
		m.deliver(hub, message.TaskID, message)
	case protocol.Intent:
		if !m.deliver(hub, message.TaskID, message) {
			m.send(hub, protocol.Verdict{TaskID: message.TaskID, Order: message.Order, Index: message.Index, Reason: "the daemon no longer awaits this order"})
		}
	case protocol.Outcome:
		m.vault.RedactOutcome(&message)
		m.keepTrace(message)
		if !m.deliver(hub, message.TaskID, message) {
			m.lateOutcome(hub, message)
		}
	case protocol.Error:
		message.Message = m.vault.Redact(message.Message)
		m.Log.Warn("the Hub reported a fault", zap.String("task", message.TaskID), zap.String("fault", message.Message))
		m.deliver(hub, message.TaskID, message)
	case protocol.Request:
		m.hearRequest(hub, message)
	case protocol.AskPermission:
		m.rule(hub, message)
	case protocol.Picture:
		m.keepPicture(message)
	case protocol.Footage:
		m.keepFootage(hub, message)
	case protocol.Paused:
		if t := m.find(message.TaskID); t != nil {
			t.acknowledgePause()
		}
	}
}

// Malformed fails the order that a broken frame was about, which would otherwise wait in vain.
func (m *Manager) Malformed(hub *bridge.Hub, fault *protocol.MalformedError) {
	m.deliver(hub, fault.TaskID, protocol.Error{TaskID: fault.TaskID, Message: "it sent a " + fault.Error()})
}

// Disconnected needs to do nothing, as every wait on a Hub also watches its connection.
func (m *Manager) Disconnected(*bridge.Hub) {}

func (m *Manager) deliver(hub *bridge.Hub, taskID string, message protocol.FromHub) bool {
	t := m.find(taskID)
	return t != nil && t.link.deliver(hub, message)
}

// hearRequest answers the person. Anything that may wait leaves this Hub's other messages to flow.
func (m *Manager) hearRequest(hub *bridge.Hub, request protocol.Request) {
	answer := func() { m.send(hub, m.Request(hub, request)) }
	if isControl(request.Kind) {
		answer()
		return
	}
	m.background(answer, func(cause any) {
		m.send(hub, protocol.Reply{ID: request.ID, Error: fmt.Sprintf("tabhand hit a bug of its own (%v). Log: %s", cause, m.logPath())})
	})
}

// keepLastSight stores the picture that an ended task's result shows, however late it comes.
func (m *Manager) keepLastSight(id string, image *protocol.Image) {
	if err := m.Store.Attach(id, store.Screenshot, image); err != nil {
		m.Log.Error("cannot store the screenshot", zap.String("task", id), zap.Error(err))
	}
}

func (m *Manager) keepPicture(picture protocol.Picture) {
	if picture.ForApproval {
		if t := m.find(picture.TaskID); t != nil {
			t.illustrate(picture.Image)
		}
		return
	}
	err := m.Store.SaveThumbnail(picture.TaskID, picture.Order, picture.Index, picture.Image)
	var step store.Step
	if err == nil {
		step, err = m.Store.Step(picture.TaskID, picture.Order, picture.Index)
	}
	if err != nil {
		m.Log.Debug("cannot keep a thumbnail", zap.String("task", picture.TaskID), zap.Error(err))
	} else if step.Status != protocol.StepStarted { // Otherwise its outcome is being journalled just now.
		m.broadcast(protocol.Event{Steps: []protocol.StepView{step.StepView}})
	}
}

func (m *Manager) broadcast(event protocol.Event) {
	for _, hub := range m.hubs.Connected() {
		m.send(hub, event)
	}
}

// send is for messages whose loss is noticed as the loss of the Hub.
func (m *Manager) send(hub *bridge.Hub, message protocol.ToHub) {
	if err := hub.Send(message); err != nil {
		m.Log.Debug("cannot reach a Hub", zap.Error(err))
	}
}
