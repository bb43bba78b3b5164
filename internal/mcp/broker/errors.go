package broker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tabhand/tabhand/internal/tool"
)

// The kinds of error. After any error of Call's but ErrUnknown, the tool did not run.
var (
	// ErrUnknown means that a call was sent and no result came, so it must not be sent again unasked.
	ErrUnknown = errors.New("the call's outcome is unknown")
	// ErrSignIn means that the server wants credentials which the entry does not have.
	ErrSignIn = errors.New("the server needs a sign-in")
	// ErrSelf means that an entry leads back to this tabhand.
	ErrSelf = errors.New("the entry leads back to this tabhand")
)

const maxCauseRunes = 400

// Error is a server's failure, worded for the person and the model, with the entry's secrets hidden.
type Error struct {
	Server string
	// What follows the server's name in the sentence, and Next is the sentence after.
	What, Next string
	// Cause, if set, is shown.
	Cause error
	// Stderr is the last of what the server printed.
	Stderr string
	kinds  []error
}

func (e *Error) Error() string {
	text := fmt.Sprintf("the server %q %s", e.Server, e.What)
	if e.Cause != nil {
		text += ": " + e.Cause.Error()
	}
	if e.Next != "" {
		text += ". " + e.Next
	}
	if e.Stderr != "" {
		text += "\nThe last that it printed:\n" + e.Stderr
	}
	return text
}

func (e *Error) Unwrap() []error {
	if e.Cause == nil {
		return e.kinds
	}
	return append([]error{e.Cause}, e.kinds...)
}

// refusal returns the error with which a server answered. The SDK reports a broken connection with
// the same type, under codes of its own.
func refusal(err error) (*jsonrpc.Error, bool) {
	const closingCode, rejectedCode = -32004, -32005
	answer, ok := errors.AsType[*jsonrpc.Error](err)
	return answer, ok && answer.Code != closingCode && answer.Code != rejectedCode
}

// explain words the failure of a request made under ctx.
func (l *link) explain(ctx context.Context, what string, err error) *Error {
	failure := &Error{Server: l.server.Name, What: what, Cause: l.quote(err), Next: "Check its entry in config.json, and that it is running"}
	if l.child != nil {
		failure.Next = "Check its entry in config.json, and try its command in a terminal"
	}
	answer, answered := refusal(err)
	switch {
	case errors.Is(context.Cause(ctx), errSilent):
		failure.Cause = fmt.Errorf("it gave no answer for %v", l.pool.options.Patience)
	case l.pool.life.Err() != nil:
		failure.Cause, failure.Next = errClosed, ""
	case ctx.Err() != nil:
		failure.Cause, failure.Next = ctx.Err(), ""
		return failure
	case l.http != nil:
		l.explainHTTP(failure, err)
	case answered:
		failure.Cause = l.quote(answer)
	case errors.Is(err, errTooLong):
		failure.Cause, failure.Next = errTooLong, "Ask it for less at a time"
	default:
		if code, exited := l.child.exit(ctx); exited {
			failure.Cause = fmt.Errorf("it exited with code %d", code)
			if code == ExitSelf && strings.Contains(l.child.tail.text(nil), errOwnChild.Error()) {
				return selfError(l.server)
			}
		}
	}
	if l.child != nil {
		failure.Stderr = l.child.tail.text(l.secrets)
	}
	return failure
}

func (l *link) explainHTTP(failure *Error, err error) {
	const signIn = `tabhand opens no sign-in page: put a valid token in its entry in config.json, as "headers": {"Authorization": "Bearer TOKEN"}, ` +
		"or use the command `npx mcp-remote URL`, which signs in"
	status := int(l.http.status.Load())
	_, answered := refusal(err)
	request, unsent := errors.AsType[*url.Error](err)
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		failure.What, failure.Cause, failure.Next = fmt.Sprintf("needs a sign-in (HTTP %d)", status), nil, signIn
		failure.kinds = []error{ErrSignIn}
	case unsent && status/100 == 3:
		failure.Cause = l.quote(request.Err)
		failure.Next = `If you trust the address that it redirects to, make that the entry's "url" in config.json`
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		failure.Cause = errors.New("it dropped the connection")
	case unsent:
		failure.Cause = l.quote(request.Err) // Without the address, whose path may be a secret.
	case status >= http.StatusBadRequest && !answered:
		failure.Cause = fmt.Errorf("it answered HTTP %d %s", status, http.StatusText(status))
		switch status {
		case http.StatusNotFound, http.StatusMethodNotAllowed:
			failure.Next = `Check the "url" of its entry in config.json; most end in /mcp`
		case http.StatusTooManyRequests:
			failure.Next = "Wait a little, then try again"
		}
	}
}

// quote makes an error that may hold the server's words fit to show.
func (l *link) quote(err error) error {
	return errors.New(tool.OneLine(l.secrets.hide(err.Error()), maxCauseRunes))
}
