package server

import (
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxSessions is how many are kept before the one that has been idle longest makes room.
const maxSessions = 1024

// sessions ends the HTTP sessions that their clients have left. The SDK's own time-out would also
// end one whose client is listening on its stream, and few clients then open another.
type sessions struct {
	server *mcp.Server
	idle   time.Duration
	ended  func(callerID string)

	mu       sync.Mutex
	open     map[string]*session
	closed   bool
	watchers sync.WaitGroup
}

type session struct {
	requests  int
	idleSince time.Time
	expiry    *time.Timer
}

func newSessions(server *mcp.Server, idle time.Duration, ended func(string)) *sessions {
	return &sessions{server: server, idle: idle, ended: ended, open: map[string]*session{}}
}

// add begins to watch a session, unless it is watched or there is none of that id.
func (s *sessions) add(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.find(id)
}

// find needs mu. A client's second request can overtake the end of its first, so either may add its session.
func (s *sessions) find(id string) *session {
	if known := s.open[id]; known != nil || id == "" || s.closed {
		return known
	}
	for opened := range s.server.Sessions() {
		if opened.ID() == id {
			s.makeRoom()
			return s.watch(opened)
		}
	}
	return nil
}

func (s *sessions) watch(opened *mcp.ServerSession) *session {
	id := opened.ID()
	watched := &session{idleSince: time.Now(), expiry: time.AfterFunc(s.idle, func() { opened.Close() })}
	s.open[id] = watched
	s.watchers.Go(func() {
		_ = opened.Wait() // However it ended, it is gone.
		s.mu.Lock()
		watched.expiry.Stop()
		delete(s.open, id)
		s.mu.Unlock()
		s.ended(sessionCaller(id))
	})
	return watched
}

func (s *sessions) makeRoom() {
	if len(s.open) < maxSessions {
		return
	}
	var oldest *session
	for _, other := range s.open {
		if other.requests == 0 && (oldest == nil || other.idleSince.Before(oldest.idleSince)) {
			oldest = other
		}
	}
	if oldest != nil {
		oldest.idleSince = time.Now() // The next newcomer must choose another.
		oldest.expiry.Reset(0)
	}
}

// use keeps a session from expiring until done is called.
func (s *sessions) use(id string) (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	used := s.find(id)
	if used == nil {
		return func() {}
	}
	used.requests++
	used.expiry.Stop()
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if used.requests--; used.requests == 0 && s.open[id] == used {
			used.idleSince = time.Now()
			used.expiry.Reset(s.idle)
		}
	}
}

func (s *sessions) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	for open := range s.server.Sessions() {
		s.watchers.Go(func() { open.Close() })
	}
	s.watchers.Wait()
}
