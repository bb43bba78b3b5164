package task

import (
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/task/store"
)

// corrections are the person's messages that no driver has read yet. They outlast stops and crashes.
type corrections struct {
	*stored[[]string]
	family *family
}

// add also tells an agent that works for the task, since the task reads nothing until that is done.
func (c corrections) add(message string) {
	c.family.withChild(func(child *Task) {
		c.change(func(unread *[]string) { *unread = append(slices.Clip(*unread), message) })
		if child != nil {
			child.corrections.add(message)
		}
	})
}

// dropOldest is called once the model's journal has it.
func (c corrections) dropOldest() {
	c.change(func(unread *[]string) { *unread = (*unread)[min(1, len(*unread)):] })
}

func (c corrections) take() (taken []string) {
	c.change(func(unread *[]string) { taken, *unread = *unread, nil })
	return taken
}

// withUnread starts a completed task's summary with the messages that no one read.
func (c corrections) withUnread(summary string) string {
	unread := c.take()
	if len(unread) == 0 {
		return summary
	}
	return "The task was completed before anyone read this. " + strings.Join(unread, "\n") + "\n\n" + summary
}

// correct keeps the person's words for whoever drives the task.
func (t *Task) correct(message string) {
	if message = strings.TrimSpace(message); message != "" {
		t.corrections.add("Message from the person:\n" + t.vault.Redact(message))
	}
}

// passMessage gives a task the message of a resume_task call, and returns what the caller must know of its fate.
func (t *Task) passMessage(message string) (note string) {
	switch source := t.source(); {
	case source == store.FromModel:
		if !t.answer("", message) {
			t.correct(message)
		}
	case strings.TrimSpace(message) == "":
	case source == store.FromCaller:
		return "You drive this task, so no model was given the message; act on it yourself."
	case t.spec.Replay == nil:
		return "The message was not read: a list of steps runs without a model. stop_task stops it."
	default:
		t.correct(message)
		return "A skill replays without a model, so the message is read only if the replay is handed over. stop_task stops it."
	}
	return ""
}
