package task

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/tool"
)

// ask is something that a task waits to hear. Its fields are guarded by the task's mutex.
type ask struct {
	// view is replaced, never changed, since records share it.
	view    *protocol.Ask
	picture *protocol.Image
	// heard takes the words of an answer, or a protocol.Choice.
	heard chan string
}

func (a *ask) summary() string {
	const where = "Only the person can decide, in the tabhand Hub or with `tabhand tasks approve`. " + thenPoll
	switch a.view.Kind {
	case protocol.AskSite:
		return fmt.Sprintf("It needs approval to use the site %s (%s). %s", a.view.Site, clip(a.view.URL, 200), where)
	case protocol.AskAction:
		return fmt.Sprintf("It needs approval to %s on %s: %s. That step has not been done. %s", a.view.Risk, a.view.Site, a.view.Text, where)
	case protocol.AskTool:
		return fmt.Sprintf("It needs approval for this call: %s. The call has not been run. %s", a.view.Text, where)
	}
	return "A question for the person: " + a.view.Text + "\nTheir answer goes in the message of resume_task, or in the tabhand Hub."
}

// ask waits for the person's reply. One ask is open at a time; shown, if set, runs once this one is.
func (t *Task) ask(ctx context.Context, view protocol.Ask, shown func()) (string, error) {
	if parent, _ := t.relatives(); parent != nil {
		return t.askThrough(ctx, parent, view)
	}
	release, err := enter(ctx, t.asking)
	if err != nil {
		return "", err
	}
	defer release()
	view.ID = newID()
	open := &ask{view: &view, heard: make(chan string, 1)}
	t.stand(func(s *standing) { s.ask = open })
	if shown != nil {
		shown()
	}
	select {
	case reply := <-open.heard:
		return reply, nil
	case <-ctx.Done():
		t.stand(func(s *standing) { s.ask = nil })
		return "", context.Cause(ctx)
	}
}

// reply closes the open ask with a reply if accepts agrees, and reports whether it did.
func (t *Task) reply(text string, accepts func(protocol.Ask) bool) (closed bool) {
	t.stand(func(s *standing) {
		if closed = s.ask != nil && accepts(*s.ask.view); closed {
			s.ask.heard <- text
			s.ask = nil
		}
	})
	return closed
}

var errAskGone = errors.New("that is no longer being asked; look at the task again")

// decide takes the person's choice. It names its ask, so that it cannot fall on a later one.
func (t *Task) decide(askID string, choice protocol.Choice) error {
	if choice != protocol.AllowOnce && choice != protocol.AllowAlways && choice != protocol.Deny {
		return fmt.Errorf("%.20q is not a choice; use once, always or deny", choice)
	}
	if !t.reply(string(choice), func(open protocol.Ask) bool { return open.ID == askID && open.Kind != protocol.AskQuestion }) {
		return errAskGone
	}
	return nil
}

// answer answers the open question, or with an id only that one, and reports whether there was one.
func (t *Task) answer(askID, text string) bool {
	answered := t.reply(t.manager.vault.Redact(cmp.Or(text, "(no words; go on)")), func(open protocol.Ask) bool {
		return open.Kind == protocol.AskQuestion && (askID == "" || open.ID == askID)
	})
	// Someone who was asked to sign in has touched the tab. Saying "done" hands it back.
	if _, hold, _ := t.pauseState(); answered && (text != "" || askID != "") && hold == protocol.HoldTakenOver {
		t.unpause()
	}
	return answered
}

// illustrate gives the open approval its picture.
func (t *Task) illustrate(image protocol.Image) {
	t.stand(func(s *standing) {
		if s.ask != nil && s.ask.view.Kind == protocol.AskAction {
			view := *s.ask.view
			view.HasPicture = true
			s.ask.view, s.ask.picture = &view, &image
		}
	})
}

func (t *Task) askPicture(askID string) (*protocol.Image, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if open := t.standing.ask; open != nil && open.view.ID == askID {
		return open.picture, nil
	}
	return nil, errAskGone
}

func (t *Task) askUserTool() agent.Tool {
	askUser := agent.Bind(tool.AskUser(), t.askUser)
	askUser.FromPerson = true
	return askUser
}

func (t *Task) askUser(ctx context.Context, args json.RawMessage) tool.Result {
	var asked struct {
		Question string `json:"question"`
	}
	if err := json.Unmarshal(args, &asked); err != nil {
		return tool.Errorf("%v", err)
	}
	answer, err := t.ask(ctx, protocol.Ask{Kind: protocol.AskQuestion, Text: asked.Question}, nil)
	if err != nil {
		return tool.Errorf("The task was stopped before the person answered.")
	}
	t.noteAnswer()
	return tool.Result{Text: "The person answered: " + answer}
}
