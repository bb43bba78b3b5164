package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// The sizes of a page of history and of a timeline.
const (
	tasksPerPage = 50
	stepsPerPage = 200
)

// consult answers the requests that read or change what is stored: history, grants and secrets.
func (m *Manager) consult(request protocol.Request) (reply protocol.Reply, err error) {
	switch request.Kind {
	case protocol.RequestHistory:
		var records []store.Task
		records, err = m.Store.History(request.Text, request.Before, tasksPerPage+1)
		reply.Tasks, reply.More = m.views(firstPage(records)), len(records) > tasksPerPage
	case protocol.RequestTimeline:
		return m.timeline(request)
	case protocol.RequestPicture:
		reply.Image, err = m.picture(request)
	case protocol.RequestDelete, protocol.RequestDeleteAll:
		err = m.deleteHistory(request)
	case protocol.RequestGrants, protocol.RequestGrant, protocol.RequestRevoke:
		if err = m.changeGrant(request); err == nil {
			reply.Grants, err = m.Store.Grants()
		}
	case protocol.RequestSecrets, protocol.RequestSetSecret, protocol.RequestDeleteSecret:
		if err = m.changeSecret(request); err == nil {
			reply.Secrets, err = m.vault.List()
		}
	case protocol.RequestSetup:
		settings, err := m.Settings()
		return protocol.Reply{Setup: &protocol.Setup{Model: settings.Model.Name, Approvals: string(settings.Approvals), ConfigFile: m.Home.ConfigFile()}}, err
	default:
		err = fmt.Errorf("this daemon does not know the request %.40q; run `tabhand stop` and try again", request.Kind)
	}
	return reply, err
}

// firstPage cuts history to a page. The next is asked for by time, so tasks of one millisecond stay together.
func firstPage(records []store.Task) []store.Task {
	if len(records) <= tasksPerPage {
		return records
	}
	end := slices.IndexFunc(records, func(record store.Task) bool { return record.Created == records[tasksPerPage].Created })
	return records[:cmp.Or(end, tasksPerPage)]
}

// views returns stored tasks as people see them. Only a live task knows its hold and its ask.
func (m *Manager) views(records []store.Task) []protocol.TaskView {
	views := make([]protocol.TaskView, len(records))
	for i, record := range records {
		if t := m.find(record.ID); t != nil {
			record, _ = t.snapshot()
		}
		views[i] = record.TaskView
	}
	return views
}

func (m *Manager) timeline(request protocol.Request) (protocol.Reply, error) {
	record, _, err := m.lookUp(request.TaskID)
	if err != nil {
		if _, cause := m.Store.Task(request.TaskID); errors.Is(cause, store.ErrNotFound) {
			err = fmt.Errorf("there is no task %.60q in the history; `tabhand tasks` lists the recent ones", request.TaskID)
		}
		return protocol.Reply{}, err
	}
	steps, err := m.Store.StepsBefore(record.ID, request.Before, stepsPerPage)
	reply := protocol.Reply{Tasks: []protocol.TaskView{record.TaskView}, More: len(steps) > 0 && steps[0].Number > 1, Files: new(m.filesOf(record.ID))}
	for _, step := range steps {
		reply.Steps = append(reply.Steps, step.StepView)
	}
	return reply, errors.Join(err, m.hidePasswords(&reply.Tasks[0], reply.Steps))
}

// picture returns nil if there is none.
func (m *Manager) picture(request protocol.Request) (image *protocol.Image, err error) {
	switch {
	case request.AskID != "":
		if t := m.find(request.TaskID); t != nil {
			return t.askPicture(request.AskID)
		}
		return nil, errAskGone
	case request.Number > 0:
		image = new(protocol.Image)
		*image, err = m.Store.Thumbnail(request.TaskID, request.Number)
	default:
		err = m.Store.Attached(request.TaskID, store.Screenshot, &image)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return image, err
}

func (m *Manager) changeSecret(request protocol.Request) (err error) {
	switch {
	case request.Kind == protocol.RequestSecrets:
	case request.Secret == nil:
		err = errors.New("name the secret")
	case request.Kind == protocol.RequestSetSecret:
		_, err = m.vault.Set(*request.Secret, request.Text)
	default:
		err = m.vault.Delete(request.Secret.Name)
	}
	return err
}
