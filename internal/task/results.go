package task

import (
	"sync"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/state"
	"github.com/tabhand/tabhand/internal/tool"
)

// results delivers to a task's callers what they have yet to hear: progress, new waits, and the
// pending results of browser calls that they stopped waiting for.
type results struct {
	mu       sync.Mutex
	watchers map[chan string]struct{}
	pending  []pendingResult
	// told is the epoch of the last record that a caller was given.
	told int
}

type pendingResult struct {
	toolName string
	tool.Result
}

// watch returns the task's progress lines from now on, and the function that ends them.
func (r *results) watch() (<-chan string, func()) {
	const backlog = 256
	lines := make(chan string, backlog)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.watchers == nil {
		r.watchers = map[chan string]struct{}{}
	}
	r.watchers[lines] = struct{}{}
	return lines, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.watchers, lines)
	}
}

// progress tells the watchers. One that does not keep up misses lines and delays nothing.
func (r *results) progress(line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for watcher := range r.watchers {
		offer(watcher, line)
	}
}

func flush(lines <-chan string, progress func(string)) {
	for len(lines) > 0 {
		progress(<-lines)
	}
}

// isNews reports whether a waiting caller should be answered now. A wait that it has heard of and
// that someone else can end is no news, so that a caller who polls does not spin.
func (r *results) isNews(now record) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return now.State.Ended() || now.State == protocol.Waiting && (r.told != now.epoch || now.wait == state.ForCaller || now.wait == state.ForResume)
}

func (r *results) markTold(now record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.told = now.epoch
}

func (r *results) keepPending(toolName string, result tool.Result) {
	const most = 8
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending = append(r.pending[max(len(r.pending)-most+1, 0):], pendingResult{toolName, result})
}

func (r *results) hasPending() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.pending) > 0
}

func (r *results) takePending() []pendingResult {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.pending
	r.pending = nil
	return taken
}
