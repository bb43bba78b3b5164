package task

import (
	"context"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// A task's model may hand a part of its goal to a server's agent. That part is a task of its own, the
// child. The parent's caller and the person deal with the parent: what the child asks goes up, and
// pauses, messages and the end go down.

func (t *Task) relatives() (parent, child *Task) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.parent, t.child
}

// title names a task for people, who know its goal, and for clients, who know its id.
func (t *Task) title() string { return "task " + t.id + " (" + quoted(t.spec.Goal) + ")" }

// bond joins a child to the task until the function that it returns is called. The task gives up its
// slot, which the child may need, and queues for one again before its next step.
func (t *Task) bond(child *Task) (part func()) {
	setParent := func(parent *Task) {
		child.mu.Lock()
		defer child.mu.Unlock()
		child.parent = parent
	}
	setParent(t)
	// Both mutexes are held, the parent's first, so that no message or pause falls between the two.
	t.mu.Lock()
	t.child = child
	t.freeSlot()
	for _, message := range t.corrections {
		child.keepCorrection(message)
	}
	if t.paused != nil {
		child.pause(protocol.HoldPaused)
	}
	t.mu.Unlock()
	return func() {
		setParent(nil)
		t.stand(func(s *standing) { t.child, s.relative = nil, "" })
	}
}

// askThrough puts a child's ask as its parent's own, so that there is one ask, and the parent's caller hears of it.
func (t *Task) askThrough(ctx context.Context, parent *Task, view protocol.Ask) (string, error) {
	t.stand(func(s *standing) {
		s.relative = "It waits for an answer in " + parent.title() + ", of which it is a part."
	})
	defer t.stand(func(s *standing) { s.relative = "" })
	return parent.ask(ctx, view, nil)
}

// endsWithParent reports whether the task is part of a live one, whose end stops it.
func (t *Task) endsWithParent() bool { return t.manager.find(t.spec.Parent) != nil }

// stopChildren also stops a child that a crash has left without its bond.
func (t *Task) stopChildren() {
	for _, other := range t.manager.liveTasks() {
		if other.spec.Parent == t.id {
			other.mu.Lock()
			if other.ctx.Err() == nil { // Otherwise it is ending for a reason of its own.
				other.recovery.WithParent = true
				other.storeRecovery()
			}
			other.mu.Unlock()
			other.end(protocol.Stopped, "It was stopped with "+t.title()+", of which it is a part. Resuming that task continues it.")
		}
	}
}

// stoppedWithParent tells a child that goes on with its parent from one that the person, or a limit, stopped.
func (m *Manager) stoppedWithParent(child store.Task) bool {
	var crashes recovery
	return child.State == protocol.Stopped && m.Store.Attached(child.ID, store.Recovery, &crashes) == nil && crashes.WithParent
}
