package toolbox

import (
	"sync"
	"time"
)

// abandonedAfter is how long the sessions of an owner that is not connected outlast its last call.
const abandonedAfter = time.Hour

// owners knows who may still come back for their terminal sessions.
type owners struct {
	mu   sync.Mutex
	uses map[string]use
}

type use struct {
	open int
	last time.Time
}

// use counts an owner as present until the function that it returns is called.
func (o *owners) use(owner string) func() {
	count := func(change int) {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.uses == nil {
			o.uses = map[string]use{}
		}
		o.uses[owner] = use{o.uses[owner].open + change, time.Now()}
	}
	count(1)
	return func() { count(-1) }
}

func (o *owners) takeAbandoned(now time.Time) (gone []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for owner, use := range o.uses {
		if use.open == 0 && now.Sub(use.last) > abandonedAfter {
			gone = append(gone, owner)
			delete(o.uses, owner)
		}
	}
	return gone
}

// Attend keeps an owner's sessions, however idle, until the function that it returns is called.
func (b *Box) Attend(owner string) func() { return b.owners.use(owner) }

// Release ends the sessions of an owner that has gone for good.
func (b *Box) Release(owner string) { b.terminals.Release(owner) }

// Expire ends the sessions of owners that left without a word.
func (b *Box) Expire(now time.Time) {
	for _, owner := range b.owners.takeAbandoned(now) {
		b.Release(owner)
	}
}
