package hubs

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
)

// slowGreeter greets a Hub until it is told to stop.
type slowGreeter struct {
	recorder
	done <-chan struct{}
}

func (g slowGreeter) Connected(hub *bridge.Hub) {
	g.recorder.Connected(hub)
	<-g.done
}

func TestAHubThatIsBeingGreetedOpensNoBrowser(t *testing.T) {
	d := newDaemon(t)
	greeting, endGreeting := context.WithCancel(t.Context())
	defer endGreeting()
	d.mu.Lock()
	d.options.Handler = slowGreeter{d.heard, greeting.Done()}
	d.mu.Unlock()
	d.dial(t, protocol.Ready{})
	d.wantHeard(t, "connected")

	absent := config.Browser{Path: filepath.Join(t.TempDir(), "absent")}
	impatient, giveUp := context.WithCancel(t.Context())
	giveUp()
	if _, err := d.Get(impatient, absent, nil); !errors.Is(err, context.Canceled) || len(d.attempts) > 0 {
		t.Fatalf("got %v after %d attempts to open a browser", err, len(d.attempts))
	}
	endGreeting()
	_, err := d.Get(bounded(t), absent, nil)
	check(t, err)
}
