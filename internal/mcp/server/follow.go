package server

import (
	"context"
	"sync"
	"time"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

// followEvery is how long an edit of config.json may take to be announced. A client that asks sees it at once.
const followEvery = 500 * time.Millisecond

// Source is a list of tools that changes while the server runs.
type Source interface {
	// Changed returns the whole list, if it may differ from the one that it returned last.
	Changed() ([]tool.Tool, bool)
	// Lookup returns a server's tool that is not in the list: one that is off, or not yet known.
	Lookup(name string) (tool.Tool, bool)
	// Unseen returns, once each, the servers whose tools belong in the list and are not known.
	Unseen() config.Servers
}

func (s *Server) refresh() {
	if s.options.Source == nil {
		return
	}
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	if offered, changed := s.options.Source.Changed(); changed {
		s.Offer(offered)
	}
}

// Follow keeps the list in step with the Source until stop is called. Once a client has listed the
// tools, it has learn connect to the servers whose tools are missing from the list.
func (s *Server) Follow(learn func(context.Context, config.Servers)) (stop func()) {
	ctx, cancel := context.WithCancel(s.life)
	var work sync.WaitGroup
	work.Go(func() {
		tick := time.NewTicker(followEvery)
		defer tick.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-tick.C:
			}
			s.refresh()
			if !s.wasListed.Load() {
				continue
			}
			if unseen := s.options.Source.Unseen(); len(unseen) > 0 {
				work.Go(func() { learn(ctx, unseen) })
			}
		}
	})
	return func() {
		cancel()
		work.Wait()
	}
}
