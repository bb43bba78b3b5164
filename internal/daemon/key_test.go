package daemon

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/hubtest"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/tool"
)

// overhear is connect for a test that reads every frame, from the welcome on.
func (s *scene) overhear(hear func(frame []byte)) {
	s.Helper()
	secret, err := s.config.Home.ReadPairing()
	s.must(err)
	handshake, err := hubtest.NewHandshake(s.ctx, s.config.Port)
	s.must(err)
	s.hub, err = hubtest.Knock(s.ctx, s.config.Port, bridge.ExtensionOrigin, handshake, handshake.HubProof(secret))
	s.must(err)
	s.Cleanup(s.hub.Close)
	s.hub.Overhear = hear
	welcome := expect[protocol.Welcome](s)
	s.send(protocol.Ready{Version: welcome.Version, Build: welcome.Build, Profile: "hubtest"})
	for greeted := false; !greeted; {
		greeted = expect[protocol.Event](s).Reset
	}
}

func TestTheHubIsNeverSentTheAPIKey(t *testing.T) {
	model := modeltest.Start(t, modeltest.Chat, inTurn(modeltest.Call("browser_snapshot", nil)))
	s := newScene(t, model.Model(), 0)
	saved, err := json.Marshal(args{"model": model.Model()})
	s.must(err)
	s.must(os.WriteFile(s.config.Home.ConfigFile(), saved, 0o600))
	// The model's server quotes a key that it refuses.
	refused := s.config
	refused.Settings.Model.APIKey = "sk-refused-by-the-server"

	var heard []byte
	s.overhear(func(frame []byte) {
		heard = append(heard, frame...)
		if bytes.Contains(frame, []byte(model.Key)) || bytes.Contains(frame, []byte(refused.Settings.Model.APIKey)) {
			t.Errorf("the Hub was sent a key: %s", frame)
		}
	})
	pending := s.start(tool.ExecuteTask, args{"task": "look"})
	s.must(s.hub.ShowPages(s.ctx, func(int) []protocol.Node { return nil }))
	done := s.want(pending, "Task completed.")
	failed := s.want(s.callAs(refused, tool.ExecuteTask, args{"task": "be refused"}), "Task failed.", "401")

	for i, request := range []protocol.Request{
		{Kind: protocol.RequestSetup},
		{Kind: protocol.RequestSecrets},
		{Kind: protocol.RequestHistory},
		{Kind: protocol.RequestTimeline, TaskID: done.Task.ID},
		{Kind: protocol.RequestTimeline, TaskID: failed.Task.ID},
	} {
		request.ID = i + 1
		s.send(request)
		expect[protocol.Reply](s)
	}
	for _, beside := range []string{model.Model().Name, "Incorrect API key"} {
		if !bytes.Contains(heard, []byte(beside)) {
			t.Errorf("the search proves nothing, since no frame holds %q:\n%s", beside, heard)
		}
	}
}
