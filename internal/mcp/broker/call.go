package broker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

// Call runs one of a server's tools, and never runs it twice. A server's own refusal is a result.
// progress may be nil, and is called from the calling goroutine. Ending ctx cancels the call.
func (p *Pool) Call(ctx context.Context, server config.Server, toolName string, args json.RawMessage, progress func(Progress)) (result tool.Result, err error) {
	if !server.Allows(toolName) {
		return result, &Error{Server: server.Name, What: fmt.Sprintf("has its tool %q turned off", toolName), Next: "Its entry in config.json says which are on"}
	}
	if args = bytes.TrimSpace(args); len(args) == 0 || string(args) == "null" {
		args = json.RawMessage("{}")
	}
	if args[0] != '{' || !json.Valid(args) {
		return result, &Error{Server: server.Name, What: "was not called", Next: fmt.Sprintf("Give the arguments of %q as one JSON object", toolName)}
	}
	err = p.use(ctx, server, func(l *link) (stale bool, err error) {
		result, stale, err = l.call(ctx, server, &mcp.CallToolParams{Name: toolName, Arguments: args}, progress)
		return stale, err
	})
	return result, err
}

func (l *link) call(ctx context.Context, server config.Server, params *mcp.CallToolParams, progress func(Progress)) (_ tool.Result, stale bool, _ error) {
	if l.http != nil && l.session.InitializeResult().ProtocolVersion > lastLegacyVersion {
		// The SDK repeats some arguments as headers, and learns which from the list of tools.
		l.readOnce(ctx)
	}
	if err := ctx.Err(); err != nil {
		return tool.Result{}, false, &Error{Server: server.Name, What: "was not called", Cause: err}
	}
	if l.mayBeBroker() {
		params.Meta = mcp.Meta{ViaKey: append(slices.Clip(server.Via), l.pool.id)}
	}
	attempt := &attempt{}
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, attemptKey{}, attempt))
	defer cancel(nil)
	defer context.AfterFunc(l.life, func() { cancel(errClosed) })()
	silence := cmp.Or(server.Timeout, defaultSilence)
	answer, err := l.await(ctx, params, silence, func() { cancel(errSilent) }, progress)
	if err == nil {
		result, err := resultOf(answer)
		if err == nil {
			return result, false, nil
		}
		return result, false, &Error{Server: server.Name, What: "sent a result that cannot be read", Cause: l.quote(err), kinds: []error{ErrUnknown}}
	}
	status := int(attempt.status.Load())
	if refused, ok := refusal(err); ok && !attempt.sessionLost.Load() && status != http.StatusUnauthorized && status != http.StatusForbidden {
		return tool.Errorf("The server %q answered %s with error %d: %s", server.Name, params.Name, refused.Code, l.secrets.hide(refused.Message)), false, nil
	}
	if !attempt.sent.Load() {
		if attempt.sessionLost.Load() {
			l.pool.retire(l)
		}
		// Only a 404 promises that the call was turned away unread, so only then may a new session have it.
		stale = ctx.Err() == nil && (status == 0 || status == http.StatusNotFound && attempt.sessionLost.Load())
		return tool.Result{}, stale, l.explain(ctx, "did not take the call", err)
	}
	failure := l.explain(ctx, fmt.Sprintf("gave no result for %q", params.Name), err)
	failure.kinds = append(failure.kinds, ErrUnknown)
	failure.Next = "The call may have taken effect, and was not sent again; check before repeating it"
	if errors.Is(context.Cause(ctx), errSilent) {
		failure.Cause = fmt.Errorf(`it was silent for %v (its entry's "timeout"), so the call was cancelled`, silence)
	}
	// A process whose answer could not be read is sound, and may hold state that later calls need.
	broken := l.child == nil && status < http.StatusBadRequest || l.child != nil && l.child.broken.Load()
	if ctx.Err() == nil && broken || errors.Is(context.Cause(ctx), errSilent) {
		l.pool.retire(l) // The next call gets a server that is not stuck or half dead.
	}
	return tool.Result{}, false, failure
}

// await makes the call, and relays its progress. It calls giveUp after a silence.
func (l *link) await(ctx context.Context, params *mcp.CallToolParams, silence time.Duration, giveUp func(), progress func(Progress)) (answer *mcp.CallToolResult, err error) {
	token, reports, remove := l.listeners.add()
	defer remove()
	params.SetProgressToken(token)
	if progress == nil {
		progress = func(Progress) {}
	}
	timer := time.AfterFunc(silence, giveUp)
	defer timer.Stop()
	done := make(chan struct{})
	go func() {
		defer close(done)
		answer, err = l.session.CallTool(ctx, params)
	}()
	for {
		select {
		case report := <-reports:
			timer.Reset(silence)
			progress(report)
		case <-done:
			remove()
			for len(reports) > 0 {
				progress(<-reports)
			}
			return answer, err
		}
	}
}

// attempt is what the transport finds out about one call.
type attempt struct {
	claimed atomic.Bool
	// sent is false only if the server cannot have acted.
	sent        atomic.Bool
	status      atomic.Int32
	sessionLost atomic.Bool
}

type attemptKey struct{}

func attemptOf(ctx context.Context) *attempt {
	if found, ok := ctx.Value(attemptKey{}).(*attempt); ok {
		return found
	}
	return &attempt{}
}

// claim reports whether a message is the call itself. Its cancellation, and a request to resume its
// stream, come later under the same context, and their failure says nothing of the call.
func (a *attempt) claim() bool { return a.claimed.CompareAndSwap(false, true) }

func (a *attempt) answered(status int, inSession bool) {
	a.status.Store(int32(status)) //nolint:gosec // A status has three digits.
	switch status {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		a.sent.Store(false)
		a.claimed.Store(false)
	case http.StatusBadRequest, http.StatusNotFound:
		// The protocol has 404 for a session that the server has forgotten, but many say 400.
		a.sessionLost.Store(inSession)
		a.sent.Store(false)
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusRequestEntityTooLarge, http.StatusTooManyRequests:
		a.sent.Store(false)
	}
}
