package task

import (
	"context"
	"sync"

	"go.uber.org/zap"
)

// workers owns the goroutines that work for tasks.
type workers struct {
	log *zap.Logger
	// closing ends when no more work is taken.
	closing context.Context
	refuse  context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	lanes map[string]*lane
}

// lane is a line of jobs that run in turn. due counts those that have not ended.
type lane struct {
	jobs chan func()
	due  int
}

// laneLength is how many jobs may wait in a lane before whoever adds one waits too.
const laneLength = 256

func newWorkers(log *zap.Logger) *workers {
	w := &workers{log: log, lanes: map[string]*lane{}}
	w.closing, w.refuse = context.WithCancel(context.Background())
	return w
}

// start runs work in the background, unless the workers are closing. It calls panicked if the work does.
func (w *workers) start(work func(), panicked func(cause any)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closing.Err() == nil {
		w.running.Go(func() { w.shield(work, panicked) })
	}
}

func (w *workers) shield(work func(), panicked func(cause any)) {
	defer func() {
		if cause := recover(); cause != nil {
			w.log.Error("panic", zap.Any("cause", cause), zap.Stack("stack"))
			panicked(cause)
		}
	}()
	work()
}

// inLane is start for work that must follow the earlier work of its lane, and need not wait for any other.
func (w *workers) inLane(name string, work func(), panicked func(cause any)) {
	w.mu.Lock()
	if w.closing.Err() != nil {
		w.mu.Unlock()
		return
	}
	line := w.lanes[name]
	if line == nil {
		line = &lane{jobs: make(chan func(), laneLength)}
		w.lanes[name] = line
		w.running.Go(func() { w.drain(name, line) })
	}
	line.due++
	w.mu.Unlock()
	line.jobs <- func() { w.shield(work, panicked) }
}

func (w *workers) drain(name string, line *lane) {
	for more := true; more; {
		(<-line.jobs)()
		w.mu.Lock()
		if line.due--; line.due == 0 {
			delete(w.lanes, name)
			more = false
		}
		w.mu.Unlock()
	}
}

func (w *workers) isBusy(lane string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.lanes[lane] != nil
}

// close takes no more work, and waits for what runs.
func (w *workers) close() {
	w.mu.Lock()
	w.refuse()
	w.mu.Unlock()
	w.running.Wait()
}

// enter waits for a turn, and returns the function that gives it back.
func enter(ctx context.Context, turn chan struct{}) (func(), error) {
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// offer sends a value if that needs no wait, and reports whether it did.
func offer[T any](to chan T, value T) bool {
	select {
	case to <- value:
		return true
	default:
		return false
	}
}

// flush waits for the work that is in a lane now.
func (w *workers) flush(lane string) {
	done := make(chan struct{})
	w.inLane(lane, func() { close(done) }, nil)
	select {
	case <-done:
	case <-w.closing.Done():
	}
}
