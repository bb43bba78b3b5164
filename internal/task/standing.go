package task

import (
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// standing holds each reason for which a live task may not be moving. Its state follows from them.
type standing struct {
	ask *ask
	// pause is set once the Hub has promised to send no more input.
	pause protocol.Hold
	// problem is what keeps the task from its browser.
	problem string
	// relative says what holds up the task's parent or child, and so the task too.
	relative string
	// interrupted says why nothing drives a task that would drive itself.
	interrupted string
	// idle is set between the calls of a task's caller.
	idle   bool
	queued bool
}

const awaitingCaller = "You drive this task, so it needs no other model. Use the browser tools (browser_navigate, then browser_act), " +
	"check the outcome on the page, and end it with finish_task."

func (s standing) describe() (protocol.State, protocol.Hold, string) {
	switch {
	case s.ask != nil:
		return protocol.Waiting, s.pause, s.ask.summary()
	case s.pause == protocol.HoldTakenOver:
		return protocol.Waiting, s.pause, "The person has taken over this task's tab. It goes on when they hand it back in the tabhand Hub. " + thenPoll
	case s.pause != "":
		return protocol.Waiting, s.pause, "The person has paused this task. It goes on when they resume it in the tabhand Hub. " + thenPoll
	case s.problem != "":
		return protocol.Waiting, "", s.problem
	case s.relative != "":
		return protocol.Waiting, "", s.relative
	case s.interrupted != "":
		return protocol.Waiting, protocol.HoldInterrupted, s.interrupted
	case s.idle:
		return protocol.Waiting, protocol.HoldCaller, awaitingCaller
	case s.queued:
		return protocol.Running, protocol.HoldQueued, ""
	}
	return protocol.Running, "", ""
}

// stand changes a live task's standing, with its mutex held. A task that waits gives up its slot.
func (t *Task) stand(change func(*standing)) {
	t.update(func(record *store.Task) {
		change(&t.standing)
		if t.ctx.Err() != nil {
			return
		}
		if t.standing.interrupted == "" {
			if t.orphaned = false; t.recovery.Waits != "" {
				t.recovery.Waits = ""
				t.storeRecovery()
			}
		}
		record.State, record.Hold, record.Summary = t.standing.describe()
		if record.Ask = nil; t.standing.ask != nil {
			record.Ask = t.standing.ask.view
		}
		if record.State == protocol.Waiting {
			t.freeSlot()
		}
	})
}

// awaitsPerson reports whether only the person can move a task on.
func awaitsPerson(record store.Task) bool {
	return record.Ask != nil || record.Hold == protocol.HoldPaused || record.Hold == protocol.HoldTakenOver
}
