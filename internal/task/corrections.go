package task

import (
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/task/store"
)

// correct keeps the person's words for whoever drives the task, through stops and crashes.
func (t *Task) correct(message string) {
	if message = strings.TrimSpace(message); message == "" {
		return
	}
	t.keepCorrection("Message from the person:\n" + t.manager.vault.Redact(message))
}

// keepCorrection also tells an agent that works for the task, since the task reads nothing until that is done.
func (t *Task) keepCorrection(message string) {
	t.mu.Lock()
	t.setCorrections(append(t.corrections, message))
	child := t.child
	t.mu.Unlock()
	if child != nil {
		child.keepCorrection(message)
	}
}

// setCorrections is called with the task's mutex held.
func (t *Task) setCorrections(pending []string) {
	t.corrections = pending
	if err := t.manager.Store.Attach(t.id, store.Corrections, pending); err != nil {
		t.log.Error("cannot store the person's messages", zap.Error(err))
	}
}

func (t *Task) pendingCorrections() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.corrections)
}

// correctionHeard drops the oldest correction, once the model's journal has it.
func (t *Task) correctionHeard() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.corrections) > 0 {
		t.setCorrections(t.corrections[1:])
	}
}

func (t *Task) takeCorrections() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	taken := t.corrections
	if len(taken) > 0 {
		t.setCorrections(nil)
	}
	return taken
}

// withUnread starts a completed task's summary with the messages that no one read.
func (t *Task) withUnread(summary string) string {
	unread := t.takeCorrections()
	if len(unread) == 0 {
		return summary
	}
	return "The task was completed before anyone read this. " + strings.Join(unread, "\n") + "\n\n" + summary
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
