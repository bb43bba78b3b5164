package task

import (
	"context"
	"sync/atomic"

	"github.com/tabhand/tabhand/internal/task/state"
)

// queue holds one element for each running task. Its slots are given in turn.
type queue chan struct{}

// slot is one task's claim on the queue.
type slot struct {
	queue queue
	life  *life
	held  atomic.Bool
}

// take waits until the task is among those that may run at once.
func (s *slot) take(ctx context.Context) error {
	if s.held.Load() {
		return nil
	}
	// A task that has come to wait meanwhile is made to free the slot again by this event.
	defer func() {
		if s.life.send(state.Event{Kind: state.Dequeue}) != nil {
			s.free()
		}
	}()
	if !offer(s.queue, struct{}{}) {
		_ = s.life.send(state.Event{Kind: state.Queue}) // If the task has ended, so has ctx.
		select {
		case s.queue <- struct{}{}:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if s.held.Swap(true) { // Another of the task's goroutines got one too.
		<-s.queue
	}
	return nil
}

func (s *slot) free() {
	if s.held.Swap(false) {
		<-s.queue
	}
}

// takeUnpaused returns when the task is not paused and has a slot, with the number of pauses so far.
func (s *slot) takeUnpaused(ctx context.Context) (int, error) {
	for {
		_, err := s.life.until(ctx, isUnpaused)
		if err == nil {
			err = s.take(ctx)
		}
		if now := s.life.now(); err != nil || isUnpaused(now) {
			return now.Pauses, err
		}
	}
}
