// Package broker owns the connections to other MCP servers: what each one offers, calls to its
// tools, and the search among them. It knows nothing of tasks.
package broker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/config"
)

const (
	defaultIdle = 5 * time.Minute
	// defaultPatience lets the error reach a client that gives up after a minute.
	defaultPatience = 50 * time.Second
	// defaultSilence is how long a call may go with neither a result nor progress.
	defaultSilence  = 5 * time.Minute
	maxMessageBytes = 32 << 20
)

var errClosed = errors.New("tabhand is stopping")

// Options configure a Pool.
type Options struct {
	Home config.Home
	// Port is the daemon's, at which no entry may point.
	Port int
	Log  *zap.Logger
	// Changed, if set, is told the name of an entry when what is remembered of it has changed.
	Changed func(server string)
	// Idle is how long an unused connection stays open, and Patience how long a server may take to
	// start, or to list what it offers. Zero means the default.
	Idle, Patience time.Duration
}

// Pool opens a connection to a server on first use, shares it, and closes it when it is idle.
// Its methods may be called concurrently, and a server that fails holds up no other.
type Pool struct {
	options Options
	id      string
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	links map[string]*link
}

// New returns a pool, and starts nothing.
func New(options Options) *Pool {
	options.Log = cmp.Or(options.Log, zap.NewNop())
	options.Idle, options.Patience = cmp.Or(options.Idle, defaultIdle), cmp.Or(options.Patience, defaultPatience)
	p := &Pool{options: options, id: identity(options.Home), links: map[string]*link{}}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Close cuts off the calls in progress, and returns when every server's processes are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.running.Wait()
}

// Keep closes the connections of all but these entries, each once its calls are over.
func (p *Pool) Keep(servers []config.Server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key, l := range p.links {
		if !slices.ContainsFunc(servers, func(server config.Server) bool { return keyOf(server) == key }) {
			p.retireLocked(l)
		}
	}
}

func keyOf(server config.Server) string {
	return digest(server.Key(), server.Prompt)
}

// use runs work on the server's connection. If work finds that a connection which was already open
// has gone stale, and that nothing was done, it runs once more on a new one.
func (p *Pool) use(ctx context.Context, server config.Server, work func(*link) (stale bool, err error)) error {
	if server.Problem != nil {
		return server.Problem
	}
	if err := p.checkEntry(server); err != nil {
		return err
	}
	for first := true; ; first = false {
		l, opened, err := p.hold(server)
		if err != nil {
			return &Error{Server: server.Name, What: "was not reached", Cause: err}
		}
		stale := false
		select {
		case <-ctx.Done():
			err = &Error{Server: server.Name, What: "was not reached", Cause: ctx.Err()}
		case <-l.ready:
			if err = l.failure; err == nil {
				stale, err = work(l)
			}
		}
		if stale {
			p.retire(l)
		}
		p.release(l)
		if !stale || opened || !first {
			return err
		}
	}
}

func (p *Pool) hold(server config.Server) (l *link, opened bool, err error) {
	key := keyOf(server)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return nil, false, errClosed
	}
	if l = p.links[key]; l == nil {
		l, opened = newLink(p, key, server), true
		p.links[key] = l
		p.running.Go(l.run)
	}
	l.users++
	if l.idle != nil {
		l.idle.Stop()
	}
	return l, opened, nil
}

func (p *Pool) release(l *link) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l.users--; l.users > 0 {
		return
	}
	if p.links[l.key] != l {
		l.end()
		return
	}
	l.idle = time.AfterFunc(p.options.Idle, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if l.users == 0 {
			p.retireLocked(l)
		}
	})
}

// retire gives a connection no new users. It closes when the last has left.
func (p *Pool) retire(l *link) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.retireLocked(l)
}

func (p *Pool) retireLocked(l *link) {
	if p.links[l.key] == l {
		delete(p.links, l.key)
	}
	if l.idle != nil {
		l.idle.Stop()
	}
	if l.users == 0 {
		l.end()
	}
}
