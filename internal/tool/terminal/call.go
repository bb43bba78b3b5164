package terminal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tabhand/tabhand/internal/tool"
)

const (
	// commandWait returns before the 60 s after which clients give up on a call.
	commandWait    = 45 * time.Second
	sessionWait    = 10 * time.Second
	inputWait      = 3 * time.Second
	idleWait       = time.Second
	defaultTimeout = 10 * time.Minute
	longestTime    = 24 * time.Hour
	// maxCommandBytes is under what Linux takes as one argument.
	maxCommandBytes = 120 << 10
)

// request holds the arguments of the tools in tools.go.
type request struct {
	Action, Command, Input, Cwd string
	SessionID                   string   `json:"session_id"`
	Timeout                     float64  `json:"timeout_seconds"`
	Wait                        *float64 `json:"wait_seconds"`
	Truncate                    *bool
}

func seconds(count float64) time.Duration {
	return time.Duration(min(max(count, 0), longestTime.Seconds()) * float64(time.Second))
}

func (r request) waitOr(usual time.Duration) time.Duration {
	if r.Wait == nil {
		return usual
	}
	return seconds(*r.Wait)
}

// onlyReads reports whether a call of terminal_session neither runs nor types anything.
func (r request) onlyReads() bool { return r.Command == "" && r.Input == "" && r.Action != "send" }

func (r request) checkSize() error {
	if len(r.Command)+len(r.Input) > maxCommandBytes || strings.ContainsRune(r.Command, 0) {
		return fmt.Errorf("a command or input holds at most %d KB, and no NUL; put it in a file and run that", maxCommandBytes>>10)
	}
	return nil
}

// call is what the terminal tools run on: the host, as one caller sees it.
type call struct {
	*Host
	scope Scope
}

// Serves reports whether a tool runs on a Host.
func Serves(offered tool.Tool) bool { return tool.RunsOn[call](offered) }

// Call runs a tool that this package serves. When ctx ends, only the wait does: the result is kept to be read.
func (h *Host) Call(ctx context.Context, scope Scope, toolName string, args json.RawMessage) (result tool.Result) {
	err := context.Cause(ctx)
	if offered, _ := tool.Named(toolName); err == nil {
		result, err = offered.Run(ctx, call{h, scope}, args)
	}
	if err != nil {
		return tool.Errorf("%s failed: %s.", toolName, strings.TrimSuffix(err.Error(), "."))
	}
	for _, s := range h.sessions(scope.Owner) {
		if ctx.Err() == nil && scope.shares(s) && s.unannounced.Swap(false) {
			result.Text += fmt.Sprintf("\n[An earlier call was cut off, but %.80q went on. terminal_session with session_id %q has its output.]", s.title, s.id)
		}
	}
	return result
}

func (c call) execute(ctx context.Context, r request) (tool.Result, error) {
	return c.runOnce(ctx, r, false)
}

func (c call) executeBash(ctx context.Context, r request) (tool.Result, error) {
	return c.runOnce(ctx, r, true)
}

func (c call) runOnce(ctx context.Context, r request, needsBash bool) (tool.Result, error) {
	if err := r.checkSize(); err != nil {
		return tool.Result{}, err
	}
	if strings.TrimSpace(r.Command) == "" {
		return tool.Result{}, errors.New("the command is empty; give one")
	}
	argv, err := commandShell(r.Command, needsBash)
	if err != nil {
		return tool.Result{}, err
	}
	s := newSession(r.Command)
	s.timeout, s.uncut = cmp.Or(seconds(r.Timeout), defaultTimeout), r.Truncate != nil && !*r.Truncate
	if err := c.start(c.scope, r.Cwd, argv, s); err != nil {
		return tool.Result{}, err
	}
	patience := commandWait
	if c.scope.Tied {
		patience = longestTime
	}
	c.scope.await(ctx, s, r.waitOr(patience))
	return c.collect(ctx, s, ""), nil
}

// converse goes by the arguments given rather than by the action, which models often leave out.
func (c call) converse(ctx context.Context, r request) (tool.Result, error) {
	if err := r.checkSize(); err != nil {
		return tool.Result{}, err
	}
	if r.Action == "list" {
		return tool.Result{Text: c.list(c.scope)}, nil
	}
	if r.Action == "read" && r.Command+r.Input != "" {
		return tool.Result{}, errors.New(`"read" types nothing; leave the action out to send a command or input`)
	}
	if err := checkLines(r.Command + "\n" + r.Input); err != nil {
		return tool.Result{}, err
	}
	var s *session
	var err error
	if r.Action == "start" || r.Action == "" && r.SessionID == "" && (r.Command != "" || r.Input == "") {
		s, err = c.open(ctx, c.scope, r.Command)
	} else {
		s, err = c.find(c.scope, r.SessionID)
	}
	if err != nil {
		return tool.Result{}, err
	}
	if r.Action == "send" && r.Command+r.Input == "" {
		r.Input = "\n"
	}
	if r.Command+r.Input == "" && s.id != r.SessionID {
		return c.collect(ctx, s, ""), nil
	}
	var echo string
	patience := sessionWait
	switch {
	case r.Command+r.Input == "":
		if !s.lasting {
			patience = commandWait
		} else if s.atPrompt() {
			patience = idleWait
		}
	case !s.lasting:
		return tool.Result{}, fmt.Errorf("%s is a one-off command, which takes no input; read it with session_id alone, or end it with terminal_kill", s.id)
	case !s.running():
		result := c.collect(ctx, s, "")
		return tool.Errorf("Nothing was typed, since the session had ended.\n%s", result.Text), nil
	default:
		if r.Command == "" && !s.atPrompt() {
			patience = inputWait
		}
		if echo, err = s.send(ctx, r.Command, r.Input); err != nil {
			return tool.Result{}, err
		}
	}
	c.scope.await(ctx, s, r.waitOr(patience))
	return c.collect(ctx, s, echo), nil
}

func (scope Scope) await(ctx context.Context, s *session, patience time.Duration) {
	if s.await(ctx, patience); scope.Tied && ctx.Err() != nil {
		s.stop(killed)
	}
}

func (h *Host) open(ctx context.Context, scope Scope, title string) (*session, error) {
	s := newSession(cmp.Or(title, "shell"))
	s.lasting = true
	if err := h.start(scope, "", sessionShell(), s); err != nil {
		return nil, err
	}
	s.await(ctx, commandWait)
	if ctx.Err() != nil {
		s.stop(killed)
		return nil, context.Cause(ctx)
	}
	return s, nil
}

func (c call) kill(ctx context.Context, r request) (tool.Result, error) {
	s, err := c.find(c.scope, r.SessionID)
	if err != nil {
		return tool.Result{}, err
	}
	s.stop(killed)
	if !s.awaitEnd(ctx) {
		return tool.Result{}, fmt.Errorf("%s was told to end, but has not yet; call again to check", s.id)
	}
	result := c.collect(ctx, s, "")
	result.IsError = false
	return result, nil
}

// collect hands over a session's news, unless the caller has gone.
func (h *Host) collect(ctx context.Context, s *session, echo string) tool.Result {
	s.unannounced.Store(ctx.Err() != nil && !s.scope.Tied)
	if ctx.Err() != nil {
		return tool.Errorf("The wait was cut off, but the command goes on.\nsession_id: %s", s.id)
	}
	result, final := s.report(echo)
	if final {
		h.forget(s)
	}
	return result
}
