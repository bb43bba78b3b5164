package hubs

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/hubtest"
	"github.com/tabhand/tabhand/bridge/protocol"
)

func TestTheUpgradeNeedsTheOriginAndAFreshProof(t *testing.T) {
	d := newDaemon(t)
	good, err := hubtest.NewHandshake(bounded(t), d.port)
	check(t, err)
	relayed, invented := good, good
	relayed.Port++
	invented.Nonce = "9999999999-invented." + strings.Repeat("0", 64)
	knock := func(origin string, handshake bridge.Handshake, proof string) int {
		hub, err := hubtest.Knock(bounded(t), d.port, origin, handshake, proof)
		if refused, ok := errors.AsType[*hubtest.RefusedError](err); ok {
			return refused.Status
		}
		check(t, err)
		hub.Close()
		return http.StatusSwitchingProtocols
	}
	for _, try := range []struct {
		name, origin string
		handshake    bridge.Handshake
		proof        string
		want         int
	}{
		{"no origin", "", good, good.HubProof(d.secret), 403},
		{"a web page", "https://example.com", good, good.HubProof(d.secret), 403},
		{"another extension", "chrome-extension://" + strings.Repeat("a", 32), good, good.HubProof(d.secret), 403},
		{"no proof", bridge.ExtensionOrigin, good, "", 401},
		{"another secret", bridge.ExtensionOrigin, good, good.HubProof("another"), 401},
		{"the daemon's own proof", bridge.ExtensionOrigin, good, good.DaemonProof(d.secret), 401},
		{"a proof for another port", bridge.ExtensionOrigin, good, relayed.HubProof(d.secret), 401},
		{"an invented nonce", bridge.ExtensionOrigin, invented, invented.HubProof(d.secret), 401},
		{"the Hub", bridge.ExtensionOrigin, good, good.HubProof(d.secret), 101},
		{"a replay", bridge.ExtensionOrigin, good, good.HubProof(d.secret), 401},
	} {
		if got := knock(try.origin, try.handshake, try.proof); got != try.want {
			t.Errorf("%s got %d, want %d", try.name, got, try.want)
		}
	}
}

func wantRefused(t *testing.T, hub *hubtest.Hub, frame, want string) {
	t.Helper()
	check(t, hub.SendRaw(bounded(t), []byte(frame)))
	if reply := expect[protocol.Error](t, hub); !strings.Contains(reply.Message, want) {
		t.Errorf("%.40s got %q, want %q", frame, reply.Message, want)
	}
}

func TestBadFramesAndPanicsCostOnlyThemselves(t *testing.T) {
	d := newDaemon(t)
	hub := d.dial(t, protocol.Ready{})
	d.wantHeard(t, "connected")
	for _, bad := range []struct{ frame, reply, heard string }{
		{"not JSON", "malformed", "malformed "},
		{`{"type":"dance","task_id":"a"}`, `unknown type "dance"`, "malformed a"},
		{`{"type":"next","task_id":"b","report":7}`, "malformed", "malformed b"},
	} {
		wantRefused(t, hub, bad.frame, bad.reply)
		d.wantHeard(t, bad.heard)
	}
	check(t, hub.Send(bounded(t), protocol.Error{Message: "the handler panics at this"}))
	if reply := expect[protocol.Error](t, hub); !strings.Contains(reply.Message, "internal fault") {
		t.Errorf("a panic got %q", reply.Message)
	}
	check(t, hub.Send(bounded(t), protocol.Result{}))
	d.wantHeard(t, "protocol.Result")
	hub.Close()
	d.wantHeard(t, "disconnected")
}

func TestBulkOnlyAFramePastTheLimitIsRefused(t *testing.T) {
	d := newDaemon(t)
	hub := d.dial(t, protocol.Ready{})
	wantRefused(t, hub, `{"type":"result","task_id":"big","url":"`+strings.Repeat("x", 64<<20)+`"}`, "larger than 64 MiB")
	check(t, hub.Send(bounded(t), protocol.Result{Screenshot: &protocol.Image{Data: make([]byte, 4<<20)}}))
	d.wantHeard(t, "connected", "malformed big", "protocol.Result")
}

func TestSendKeepsOrder(t *testing.T) {
	d := newDaemon(t)
	peer := d.dial(t, protocol.Ready{})
	hub := d.get(t)
	const count = 500
	for id := range count {
		check(t, hub.Send(protocol.Reply{ID: id}))
	}
	for id := range count {
		if got := expect[protocol.Reply](t, peer).ID; got != id {
			t.Fatalf("message %d came in place of %d", got, id)
		}
	}
}

func TestBulkSendGivesUpOnAHubThatStopsReading(t *testing.T) {
	d := newDaemon(t)
	d.dial(t, protocol.Ready{})
	hub := d.get(t)
	bulk := protocol.Error{Message: strings.Repeat("x", 8<<20)}
	var err error
	for sent := 0; err == nil && sent < 100; sent++ {
		err = hub.Send(bulk)
	}
	if !errors.Is(err, bridge.ErrClosed) {
		t.Fatalf("sending to a Hub that reads nothing gave %v", err)
	}
	receive(t, hub.Done())
	d.wantHeard(t, "connected", "disconnected")
}
