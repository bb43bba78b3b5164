package broker

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/version"
	"github.com/tabhand/tabhand/internal/wait"
)

const (
	lastLegacyVersion = "2025-11-25"
	// refreshPause gathers a burst of changes into one reading, and bounds a server that never stops.
	refreshPause = 250 * time.Millisecond
)

var errSilent = errors.New("no answer came in time")

// link is one connection, from its opening to its end. A server that comes back gets a new one.
type link struct {
	pool    *Pool
	key     string
	server  config.Server
	secrets secrets
	life    context.Context
	end     context.CancelFunc
	// users and idle are guarded by the pool's lock.
	users int
	idle  *time.Timer

	// ready is closed when either failure or session is set, with child or http.
	ready   chan struct{}
	failure error
	session *mcp.ClientSession
	child   *child
	http    *authTransport

	listeners        listeners
	changes          chan struct{}
	outdated, primed atomic.Bool
	// reading is a lock on profile and readAt, whose wait can be given up.
	reading chan struct{}
	profile Profile
	readAt  time.Time
}

func newLink(pool *Pool, key string, server config.Server) *link {
	l := &link{
		pool: pool, key: key, server: server, secrets: secretsOf(server),
		ready: make(chan struct{}), changes: make(chan struct{}, 1), reading: make(chan struct{}, 1),
	}
	l.life, l.end = context.WithCancel(pool.life)
	return l
}

// run is the connection's whole life.
func (l *link) run() {
	log, began := l.pool.options.Log.With(zap.String("server", l.server.Name)), time.Now()
	defer l.hangUp()
	if l.failure = l.open(); l.failure != nil {
		l.pool.retire(l)
		close(l.ready)
		log.Warn("server not connected", zap.Error(l.failure))
		return
	}
	close(l.ready)
	log.Info("server connected", zap.String("protocol", l.session.InitializeResult().ProtocolVersion), zap.Duration("took", time.Since(began)))
	var watcher sync.WaitGroup
	watcher.Go(func() {
		_ = l.session.Wait() // Each call that it cuts off reports the cause.
		l.pool.retire(l)
	})
	for l.life.Err() == nil {
		select {
		case <-l.life.Done():
		case <-l.changes:
			if !wait.For(l.life, refreshPause) {
				break
			}
			if _, err := l.current(l.life); err != nil && l.life.Err() == nil {
				log.Warn("server's changes not read", zap.Error(err))
			}
		}
	}
	l.hangUp()
	_ = l.session.Close() // A server that is gone cannot be told.
	watcher.Wait()
	log.Info("server disconnected")
}

func (l *link) hangUp() {
	if l.child != nil {
		l.child.stop()
	}
	if l.http != nil {
		l.http.transport.CloseIdleConnections()
	}
}

func (l *link) open() error {
	// An SSE stream lives as long as the context that opened it, so success must not end this one.
	ctx, giveUp := context.WithCancelCause(l.life)
	timer := time.AfterFunc(l.pool.options.Patience, func() { giveUp(errSilent) })
	defer timer.Stop()
	if l.server.Command != "" {
		return l.openCommand(ctx)
	}
	return l.openURL(ctx)
}

// openCommand tries the older handshake first, since some servers die of, or ignore, any other opening.
func (l *link) openCommand(ctx context.Context) (failure error) {
	for _, protocol := range []string{lastLegacyVersion, ""} {
		started, err := startChild(l.server, l.pool.id, l.listeners.overhear)
		if err != nil {
			return err
		}
		l.child = started
		if err = l.connect(ctx, started, protocol); err == nil {
			return nil
		}
		_, refused := refusal(err)
		if failure == nil || !refused {
			failure = l.explain(ctx, "did not start", err)
		}
		if !refused {
			break
		}
		started.stop()
	}
	return failure
}

func (l *link) openURL(ctx context.Context) (err error) {
	if l.http, err = newAuthTransport(l.server, l.listeners.overhear); err != nil {
		return err
	}
	client := &http.Client{Transport: l.http}
	var failure error
	if !l.server.SSE {
		if err = l.connect(ctx, &mcp.StreamableClientTransport{Endpoint: l.server.URL, HTTPClient: client, MaxEventSize: maxMessageBytes}, ""); err == nil {
			return nil
		}
		failure = l.explain(ctx, "could not be connected to", err)
		// These are how a server of the older transport answers a POST to its stream's address.
		if status := l.http.status.Load(); status != http.StatusBadRequest && status != http.StatusNotFound && status != http.StatusMethodNotAllowed {
			return failure
		}
	}
	l.http.sse.Store(true)
	if err = l.connect(ctx, &mcp.SSEClientTransport{Endpoint: l.server.URL, HTTPClient: client}, lastLegacyVersion); err == nil {
		return nil
	}
	if second := l.explain(ctx, "could not be connected to", err); failure == nil || errors.Is(second, ErrSignIn) {
		return second
	}
	return failure
}

func (l *link) connect(ctx context.Context, transport mcp.Transport, protocol string) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "tabhand", Version: version.Number}, &mcp.ClientOptions{
		// By default it would offer an empty list of roots, which some servers put in place of their own.
		Capabilities:               &mcp.ClientCapabilities{},
		ToolListChangedHandler:     func(context.Context, *mcp.ToolListChangedRequest) { l.noteChange() },
		PromptListChangedHandler:   func(context.Context, *mcp.PromptListChangedRequest) { l.noteChange() },
		ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) { l.noteChange() },
	})
	if err := mcp.AddSendingCustomMethod[*skillsRequest, *skillsPage](client, listSkillsMethod); err != nil {
		return err
	}
	l.session, err = client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	return err
}

func (l *link) noteChange() {
	l.outdated.Store(true)
	select {
	case l.changes <- struct{}{}:
	default:
	}
}

// bound returns a context that also ends with the connection, and when the server has had its time.
func (l *link) bound(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithTimeoutCause(ctx, l.pool.options.Patience, errSilent)
	detach := context.AfterFunc(l.life, cancel)
	return ctx, func() {
		if errors.Is(context.Cause(ctx), errSilent) {
			l.pool.retire(l)
		}
		detach()
		cancel()
	}
}
