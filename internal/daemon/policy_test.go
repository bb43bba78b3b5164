package daemon

import (
	"os"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/daemon/client"
)

func TestTheDaemonGoesByEachClientsTools(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	write := args{"path": "a", "content": "b"}
	other := *s
	other.config.Settings.Tools, other.config.Settings.DenyTools = []string{"all"}, []string{"file_delete", "browser"}
	other.client = client.New(other.config)
	defer other.client.Close()

	s.want(s.start("file_write", write), "because it is off")
	if written, _ := os.ReadDir(s.config.Settings.Workspace); len(written) > 0 {
		t.Fatalf("a tool that is off wrote %v", written)
	}
	other.want(other.start("file_write", write))
	other.want(other.start("file_delete", args{"path": "a"}), "deny it")
	other.want(other.start("browser_snapshot", args{}), "deny it")
	if written, _ := os.ReadDir(s.config.Settings.Workspace); len(written) != 1 {
		t.Fatalf("the workspace holds %v", written)
	}
	s.want(s.start("file_read", args{"path": "a"}), "because it is off")
}

func TestAHeldUpCallNamesNoToolThatIsOff(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	settings := s.config
	settings.Settings.Tools, settings.Settings.Approvals = []string{"documents"}, config.ApprovalsAsk
	s.connect()
	pending := s.callAs(settings, "markitdown_convert", args{"uri": "http://127.0.0.1:1/a.pdf"})
	s.send(protocol.AskPermission{TaskID: s.takeOrder().TaskID, URL: "http://127.0.0.1:1/a.pdf", Purpose: protocol.PurposeOpen})
	if got := s.want(pending, "Task waiting.", "next call that uses the browser"); strings.Contains(got.Text, "get_status") {
		t.Error(got.Text)
	}
}
