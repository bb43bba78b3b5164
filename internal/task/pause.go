package task

import (
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

var errPaused = errors.New("the person paused the task")

// pause lasts from the person's request until they let the task go on. Only they can end it.
type pause struct {
	hold protocol.Hold
	// acknowledged gets the Hub's promise; over is closed at the end.
	acknowledged, over chan struct{}
}

func newPause(hold protocol.Hold) *pause {
	return &pause{hold: hold, acknowledged: make(chan struct{}, 1), over: make(chan struct{})}
}

// storePause keeps a task's pause, or its end, so that stopping and resuming the task does not lift it.
func (m *Manager) storePause(id string, hold protocol.Hold) {
	if err := m.Store.Attach(id, store.Pause, hold); err != nil {
		m.Log.Error("cannot store the pause", zap.String("task", id), zap.Error(err))
	}
}

// pause lets no further step start, and shows the task as paused once its Hub has stopped too.
func (t *Task) pause(hold protocol.Hold) {
	var begun *pause
	t.stand(func(s *standing) {
		if t.paused == nil {
			begun = newPause(hold)
			t.paused = begun
			t.pauses++
		}
		if hold == protocol.HoldTakenOver {
			t.paused.hold, t.handled = hold, true
		}
		if s.pause != "" {
			s.pause = t.paused.hold
		}
		t.manager.storePause(t.id, t.paused.hold)
	})
	if _, child := t.relatives(); child != nil {
		child.pause(protocol.HoldPaused)
	}
	if begun == nil {
		return
	}
	hub := t.link.current()
	asked := isOpen(hub) && hub.Send(protocol.Pause{TaskID: t.id}) == nil
	t.manager.spawn(t, func() {
		if asked {
			select {
			case <-begun.acknowledged:
			case <-hub.Done(): // With no socket it gets no verdict.
			case <-begun.over:
			case <-t.ctx.Done():
			}
		}
		t.stand(func(s *standing) {
			if t.paused == begun {
				s.pause = begun.hold
			}
		})
	})
}

func (t *Task) acknowledgePause() {
	if current, _, _ := t.pauseState(); current != nil {
		offer(current.acknowledged, struct{}{})
	}
}

// unpause ends the pause, if there is one.
func (t *Task) unpause() {
	if _, child := t.relatives(); child != nil {
		child.unpause()
	}
	t.stand(func(s *standing) {
		if t.paused != nil {
			close(t.paused.over)
			t.manager.storePause(t.id, "")
		}
		t.paused, s.pause = nil, ""
	})
}

// pauseState returns the present pause, if any, with its kind, and how many there have been.
func (t *Task) pauseState() (*pause, protocol.Hold, int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.paused == nil {
		return nil, "", t.pauses
	}
	return t.paused, t.paused.hold, t.pauses
}

// awaitUnpaused returns when the task is not paused and has a slot, with the number of pauses so far.
func (t *Task) awaitUnpaused(ctx context.Context) (int, error) {
	for hasSlot := false; ; {
		current, _, count := t.pauseState()
		switch {
		case current != nil:
			select {
			case <-current.over:
				hasSlot = false
			case <-ctx.Done():
				return count, context.Cause(ctx)
			}
		case hasSlot:
			return count, nil
		default:
			if err := t.takeSlot(ctx); err != nil {
				return count, err
			}
			hasSlot = true
		}
	}
}

// takeHandled reports, once, that the person has used the task's tab since it was last looked at.
func (t *Task) takeHandled() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	handled := t.handled && t.paused == nil
	t.handled = t.handled && !handled
	return handled
}
