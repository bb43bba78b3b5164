package server

import (
	"slices"
	"sync"
)

// decliners are the callers that decline a question without showing it. They are not asked again.
type decliners struct {
	mu sync.Mutex
	// ids has the oldest first. One that is forgotten to make room costs one more unseen question.
	ids []string
}

func (d *decliners) add(callerID string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Contains(d.ids, callerID) {
		d.ids = append(d.ids[max(0, len(d.ids)+1-maxSessions):], callerID)
	}
}

func (d *decliners) has(callerID string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Contains(d.ids, callerID)
}
