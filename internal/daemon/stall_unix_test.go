//go:build unix

package daemon

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
)

func TestASlowDiskInOneTaskHoldsUpNoOther(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	// Reading a pipe blocks as a stalled disk does, and every outcome is checked against this file.
	secrets := filepath.Join(string(s.config.Home), "secrets.json")
	s.must(syscall.Mkfifo(secrets, 0o600))
	s.send(protocol.Outcome{TaskID: "slow", Ending: protocol.EndDone})
	stall, err := os.OpenFile(secrets, os.O_WRONLY, 0)
	s.must(err)
	defer stall.Close()
	s.must(os.Remove(secrets))

	s.send(protocol.Intent{TaskID: "other"})
	if verdict := expect[protocol.Verdict](s); verdict.TaskID != "other" {
		t.Errorf("got %+v", verdict)
	}
}
