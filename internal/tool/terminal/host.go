// Package terminal runs commands for the terminal tools, and owns every process that they start.
package terminal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool/files"
	"github.com/tabhand/tabhand/internal/wait"
)

const (
	// maxRunning bounds one owner's sessions and commands together.
	maxRunning = 128
	// maxUncollected bounds the results that are kept for an owner who has not come for them.
	maxUncollected = 16
)

// Scope is whom a call is for.
type Scope struct {
	// Owner alone can see and use the sessions that it starts.
	Owner, Workspace string
	Home             config.Home
	// Env is what commands inherit, less its credentials. Nil means this process's own.
	Env []string
	// Tied is for a call that is a task of its own, which can be polled and stopped. A one-off command is
	// then awaited to its end, and whatever the call awaits ends when its context does.
	Tied bool
	// Redact, if set, hides secrets in output before it is cut, after which they could not be recognised.
	Redact func(string) string
}

// shares reports whether a session of the same owner was started in this workspace, however it is spelt.
func (scope Scope) shares(s *session) bool {
	if scope.Workspace == s.scope.Workspace {
		return true
	}
	ours, err := os.Stat(scope.Workspace)
	theirs, otherErr := os.Stat(s.scope.Workspace)
	return err == nil && otherErr == nil && os.SameFile(ours, theirs)
}

// Host holds the running commands and sessions. It is safe for concurrent use.
type Host struct {
	confined func() bool

	mu     sync.Mutex
	owners map[string]*owner
	closed bool
}

type owner struct {
	sessions []*session
	// scratch is the temporary folder that the owner's confined commands share.
	scratch string
}

// NewHost returns a host that confines its commands if, and only if, Confined says so.
func NewHost() *Host { return &Host{confined: Confined, owners: map[string]*owner{}} }

// Busy reports whether any command or session is running.
func (h *Host) Busy() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, o := range h.owners {
		if slices.ContainsFunc(o.sessions, (*session).running) {
			return true
		}
	}
	return false
}

// Release ends all of an owner's processes, and returns when they are gone.
func (h *Host) Release(name string) {
	h.mu.Lock()
	o := h.owners[name]
	delete(h.owners, name)
	h.mu.Unlock()
	if o != nil {
		o.end()
	}
}

// Close releases every owner, and refuses further commands.
func (h *Host) Close() {
	h.mu.Lock()
	owners := h.owners
	h.owners, h.closed = nil, true
	h.mu.Unlock()
	for _, o := range owners {
		o.end()
	}
}

func (o *owner) end() {
	for _, s := range o.sessions {
		s.stop(killed)
	}
	for _, s := range o.sessions {
		s.awaitEnd(context.Background())
	}
	if o.scratch != "" {
		_ = os.RemoveAll(o.scratch) // What cannot be removed now is pruned later.
	}
}

// start runs argv in a folder of the workspace, as the given session.
func (h *Host) start(scope Scope, cwd string, argv []string, s *session) error {
	workspace, err := files.Open(scope.Workspace, scope.Home)
	if err != nil {
		return err
	}
	defer workspace.Close()
	top, err := workspace.Folder("")
	if err != nil {
		return err
	}
	plan := launch{argv: argv, terminal: s.lasting, confined: h.confined()}
	if plan.dir, err = workspace.Folder(cwd); err != nil {
		return err
	}
	plan.env = environment(scope.Env, plan)

	h.mu.Lock()
	defer h.mu.Unlock()
	o, err := h.admit(scope.Owner)
	if err != nil {
		return err
	}
	if plan.confined {
		if plan, err = o.confine(plan, top, scope); err != nil {
			return fmt.Errorf("it could not be confined, so it was not run: %w", err)
		}
	}
	if s.process, err = spawn(plan); err != nil {
		return err
	}
	// Random, so that an id from before a restart cannot name another session.
	s.id, s.scope = "t"+strings.ToLower(rand.Text()[:6]), scope
	o.sessions = append(o.sessions, s)
	go s.supervise()
	return nil
}

// admit makes room for one more session. The caller holds the lock.
func (h *Host) admit(name string) (*owner, error) {
	if h.closed {
		return nil, errors.New("tabhand is shutting down")
	}
	if h.owners[name] == nil {
		h.owners[name] = &owner{}
	}
	o := h.owners[name]
	ended := slices.DeleteFunc(slices.Clone(o.sessions), (*session).running)
	if len(o.sessions)-len(ended) >= maxRunning {
		return nil, fmt.Errorf("%d commands and sessions are running already; end some with terminal_kill", maxRunning)
	}
	if len(ended) > maxUncollected {
		o.drop(ended[0])
	}
	return o, nil
}

func (o *owner) drop(s *session) {
	o.sessions = slices.DeleteFunc(o.sessions, func(other *session) bool { return other == s })
}

func (h *Host) forget(s *session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if o := h.owners[s.scope.Owner]; o != nil {
		o.drop(s)
	}
}

func (h *Host) sessions(name string) []*session {
	h.mu.Lock()
	defer h.mu.Unlock()
	if o := h.owners[name]; o != nil {
		return slices.Clone(o.sessions)
	}
	return nil
}

func (h *Host) find(scope Scope, id string) (*session, error) {
	for _, s := range h.sessions(scope.Owner) {
		if s.id != id {
			continue
		}
		if !scope.shares(s) {
			return nil, fmt.Errorf("session %s belongs to the workspace %s, and this call's is %s; call with that workspace, or start a session here", id, s.scope.Workspace, scope.Workspace)
		}
		return s, nil
	}
	if id == "" {
		return nil, fmt.Errorf("it needs a session_id.\n%s", h.list(scope))
	}
	return nil, fmt.Errorf("there is no session %.40q; it may have ended.\n%s", id, h.list(scope))
}

func (h *Host) list(scope Scope) string {
	var lines []string
	for _, s := range h.sessions(scope.Owner) {
		if !scope.shares(s) {
			lines = append(lines, fmt.Sprintf("%s: of another workspace, %s", s.id, s.scope.Workspace))
			continue
		}
		state := "running"
		if wait.Over(s.ended) {
			state = "ended, with output to read"
		}
		lines = append(lines, fmt.Sprintf("%s: %s, %.80q", s.id, state, s.title))
	}
	if len(lines) == 0 {
		return "No session is open; terminal_session without a session_id starts one."
	}
	return strings.Join(lines, "\n")
}
