package task

import (
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
)

// hubClient is the client's name, and its id, for a task that the person starts in the Hub.
const hubClient = "Hub"

// Request does what the person asks for, in a Hub or, if hub is nil, at a terminal. No tool call leads here.
func (m *Manager) Request(hub *bridge.Hub, request protocol.Request) protocol.Reply {
	var reply protocol.Reply
	var err error
	switch {
	case isControl(request.Kind):
		err = m.control(request)
	case request.Kind == protocol.RequestStart:
		reply.Tasks, err = m.startFromHub(hub, request)
	default:
		reply, err = m.consult(request)
	}
	if err != nil {
		reply = protocol.Reply{Error: err.Error()}
	}
	reply.ID = request.ID
	return reply
}

// isControl is true of the requests that steer one task. They never wait, and must be heard in order.
func isControl(kind protocol.RequestKind) bool {
	switch kind {
	case protocol.RequestStop, protocol.RequestPause, protocol.RequestTakeOver, protocol.RequestResume, protocol.RequestSay, protocol.RequestDecide:
		return true
	}
	return false
}

func (m *Manager) control(request protocol.Request) error {
	record, t, err := m.lookUp(request.TaskID)
	if err != nil {
		return err
	}
	switch kind := request.Kind; {
	case t == nil && request.AskID != "":
		return errAskGone
	case kind == protocol.RequestResume:
		if t != nil {
			t.unpause()
		}
		m.storePause(record.ID, "")
		return m.continueForPerson(record, "")
	case kind == protocol.RequestSay && request.AskID != "":
		if !t.answer(request.AskID, request.Text) {
			return errAskGone
		}
	case kind == protocol.RequestSay:
		if record.Source != store.FromModel && record.Source != store.FromCaller {
			return errors.New("this task has no model to read a message; pause or stop it instead")
		}
		return m.continueForPerson(record, request.Text)
	case t == nil: // It has ended already, which does as well.
	case kind == protocol.RequestDecide:
		return t.decide(request.AskID, request.Choice)
	case kind == protocol.RequestStop:
		m.storePause(t.id, "")
		t.cancel(errEnded) // At once, ahead of the Hub's next message.
		m.spawn(t, func() { t.end(protocol.Stopped, "The person stopped it.") })
	case kind == protocol.RequestPause, record.Server != "": // An agent has no tab to take over.
		t.pause(protocol.HoldPaused)
	default:
		t.pause(protocol.HoldTakenOver)
	}
	return nil
}

// continueForPerson passes on a correction, and sets the task going with the settings that it had.
func (m *Manager) continueForPerson(record store.Task, message string) error {
	settings, err := m.settingsOf(record.ID)
	if err != nil {
		return err
	}
	t, err := m.reopen(record.ID, message, settings)
	if err != nil {
		return err
	}
	if t == nil {
		return errors.New("this task cannot go on; start a new one")
	}
	t.correct(message)
	return t.start(settings, record.ClientID)
}

func (m *Manager) startFromHub(hub *bridge.Hub, request protocol.Request) ([]protocol.TaskView, error) {
	if hub == nil {
		return nil, errors.New("use `tabhand run` to start a task from a terminal")
	}
	settings, err := m.Settings()
	if err != nil {
		return nil, err
	}
	if len(request.Text) > maxBriefBytes {
		return nil, fmt.Errorf("the task is longer than %d bytes; shorten it", maxBriefBytes)
	}
	asked := spec{Brief: agent.Brief{Goal: m.vault.Redact(request.Text)}, budget: budget{MaxSteps: defaultMaxSteps}}
	if err := asked.Check(); err != nil {
		return nil, err
	}
	if ready := hub.Ready(); ready.Launch == "" {
		settings.Browser.Mode, settings.Browser.Profile = config.BrowserUser, ready.Profile
	}
	origin := tool.Request{ID: uuid.NewString(), ClientID: hubClient, Settings: settings}
	origin.Client = hubClient
	t, err := m.create(origin, asked, asked.sourceFor(origin), false)
	if err != nil {
		return nil, err
	}
	t.link.begin(hub, request.Tab)
	err = t.start(settings, hubClient)
	record, _ := t.snapshot()
	return []protocol.TaskView{record.TaskView}, err
}
