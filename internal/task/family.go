package task

import (
	"sync"
	"sync/atomic"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// family joins a task to the one that a server's agent does for it, its child. The parent's caller and
// the person deal with the parent: what the child asks goes up, and pauses, messages and the end go down.
type family struct {
	parent atomic.Pointer[Task]

	mu    sync.Mutex
	child *Task
}

// withChild runs work with the child, or nil. No child comes or goes meanwhile, and no other such work runs.
func (f *family) withChild(work func(child *Task)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	work(f.child)
}

// bond joins a child to the task until the function that it returns is called. The task gives up its
// slot, which the child may need, and queues for one again before its next step.
func (t *Task) bond(child *Task) (part func()) {
	child.family.parent.Store(t)
	t.slot.free()
	t.family.withChild(func(*Task) {
		t.family.child = child
		for _, message := range t.corrections.get() {
			child.corrections.add(message)
		}
		if !isUnpaused(t.life.now()) {
			child.pauses.pause(protocol.HoldPaused)
		}
	})
	return func() {
		child.family.parent.Store(nil)
		t.family.withChild(func(*Task) { t.family.child = nil })
		t.life.obstruct("", "")
	}
}

// endsWithParent reports whether the task is part of a live one, whose end stops it.
func (t *Task) endsWithParent() bool { return t.others.live(t.spec.Parent) != nil }

// stopChildren also stops a child that a crash has left without its bond.
func (t *Task) stopChildren() {
	for _, other := range t.others.allLive() {
		if other.spec.Parent == t.id {
			if other.ctx.Err() == nil { // Otherwise it is ending for a reason of its own.
				other.recovery.change(func(c *crashes) { c.WithParent = true })
			}
			other.end(protocol.Stopped, "It was stopped with "+t.title()+", of which it is a part. Resuming that task continues it.")
		}
	}
}

// stoppedWithParent tells a child that goes on with its parent from one that the person, or a limit, stopped.
func (s *services) stoppedWithParent(child record) bool {
	var remembered crashes
	return child.State == protocol.Stopped && s.Store.Attached(child.ID, store.Recovery, &remembered) == nil && remembered.WithParent
}
