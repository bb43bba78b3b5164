package terminal

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabhand/tabhand/internal/wait"
)

const (
	// maxOutputBytes is where a one-off command is taken to print for ever, and is killed.
	maxOutputBytes = 64 << 20
	// maxUnreadBytes is how much a lasting session keeps between reads; the oldest goes first.
	maxUnreadBytes = 4 << 20
	// drainTime bounds the reading of what dead processes left in the pipe.
	drainTime = 10 * time.Second
	endTime   = 30 * time.Second
	// A wide terminal keeps programs from wrapping or cutting their lines.
	columns, rows = 200, 50
	// promptQuiet is how long a line that looks like a question must stand to be taken for one.
	promptQuiet = 300 * time.Millisecond
)

// launch is what to run, and how.
type launch struct {
	argv, env          []string
	dir                string
	terminal, confined bool
}

// process is a tree of processes, as each system's spawn starts it.
type process struct {
	// stream yields stdout and stderr together. On a terminal it also takes input.
	stream io.ReadWriteCloser
	// wait returns the first process's exit code, once all of them are gone.
	wait func() int
	// kill ends them all. It may be called at any time, and more than once.
	kill func()
}

// cause is why a session was ended from outside.
type cause int

const (
	killed cause = iota + 1
	timedOut
	flooded
)

// session is a lasting shell, or a one-off command until its result is collected.
type session struct {
	id, title      string
	scope          Scope
	lasting, uncut bool
	timeout        time.Duration
	process        process
	ended          chan struct{}
	// unannounced is set while the owner does not know of this session's news, as its call was cut off.
	unannounced atomic.Bool

	mu sync.Mutex
	// changed is closed, and replaced, when output comes.
	changed chan struct{}
	// output is all that a one-off command printed, of which shown bytes have been reported, or
	// what a lasting session printed since the last report, less dropped bytes.
	output         []byte
	shown, dropped int
	shell          shellState
	stopped        cause
	code           int
}

func newSession(title string) *session {
	return &session{title: title, ended: make(chan struct{}), changed: make(chan struct{})}
}

func (s *session) running() bool { return !wait.Over(s.ended) }

// supervise lives as long as the processes do.
func (s *session) supervise() {
	defer close(s.ended)
	if s.timeout > 0 {
		defer time.AfterFunc(s.timeout, func() { s.stop(timedOut) }).Stop()
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(s, s.process.stream) // A terminal ends with an error, not EOF.
	}()
	code := s.process.wait()
	select {
	case <-drained:
	case <-time.After(drainTime):
	}
	s.process.stream.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.code = code
}

// Write takes the processes' output.
func (s *session) Write(chunk []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.lasting && len(s.output) >= maxOutputBytes {
		s.stopLocked(flooded)
		return len(chunk), nil
	}
	s.output = append(s.output, chunk...)
	if s.lasting {
		s.shell.follow(chunk)
		if len(s.output) > 2*maxUnreadBytes {
			s.dropped += len(s.output) - maxUnreadBytes
			s.output = slices.Delete(s.output, 0, len(s.output)-maxUnreadBytes)
		}
		close(s.changed)
		s.changed = make(chan struct{})
	}
	return len(chunk), nil
}

func (s *session) stop(why cause) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopLocked(why)
}

func (s *session) stopLocked(why cause) {
	if s.stopped == 0 && s.running() {
		s.stopped = why
		s.process.kill()
	}
}

func (s *session) awaitEnd(ctx context.Context) bool {
	select {
	case <-s.ended:
	case <-ctx.Done():
	case <-time.After(endTime):
	}
	return !s.running()
}

// await returns when the session ends, its shell is ready, a program asks something, or time is up.
func (s *session) await(ctx context.Context, patience time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		s.mu.Lock()
		changed, shell, news, asks := s.changed, s.shell, len(s.output) > 0, s.lasting && endsInQuestion(s.output)
		s.mu.Unlock()
		var settled <-chan time.Time
		switch {
		case shell.ready && shell.told:
			if news { // From a job in the background.
				settled = time.After(promptQuiet)
			}
		case shell.ready && !shell.typedAhead:
			return
		case shell.ready || shell.continuing || asks:
			settled = time.After(promptQuiet)
		}
		select {
		case <-changed:
		case <-settled:
			return
		case <-s.ended:
			return
		case <-ctx.Done():
			return
		}
	}
}

func endsInQuestion(output []byte) bool {
	const lookBack = 256
	line := output[max(0, len(output)-lookBack):]
	line = bytes.TrimRight(stripEscapes(line[bytes.LastIndexByte(line, '\n')+1:]), " ")
	return len(line) > 0 && bytes.ContainsAny(line[len(line)-1:], ":?>$#])")
}
