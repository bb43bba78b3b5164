package broker_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
)

func allGone(pids ...string) bool {
	for _, pid := range pids {
		if _, err := os.Stat("/proc/" + pid); err == nil {
			return false
		}
	}
	return true
}

func TestNoProcessIsLeft(t *testing.T) {
	t.Parallel()
	entry := brokertest.Stdio(t, "stubborn", "stubborn")
	tree := func(w world) []string {
		return []string{w.call(entry, "pid", "").Text, w.call(entry, "helper", "").Text}
	}
	if home := os.Getenv("DOOMED_HOME"); home != "" {
		fmt.Println(strings.Join(tree(newWorld(t, broker.Options{Home: config.Home(home)})), " "))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	t.Run("when idle", func(t *testing.T) {
		t.Parallel()
		pids := tree(newWorld(t, broker.Options{Idle: 50 * time.Millisecond}))
		until(t, "they are gone", func() bool { return allGone(pids...) })
	})
	t.Run("when the entry is removed, or the pool closed", func(t *testing.T) {
		t.Parallel()
		w := newWorld(t, broker.Options{Idle: time.Hour})
		pids := tree(w)
		if w.Keep([]config.Server{entry}); tree(w)[0] != pids[0] {
			t.Error("an entry that stayed lost its connection")
		}
		w.Keep(nil)
		if pids = append(pids, tree(w)...); pids[0] == pids[2] {
			t.Error("an entry that went kept its connection")
		}
		if w.Close(); !allGone(pids...) {
			t.Errorf("of %v some still run", pids)
		}
	})
	t.Run("when tabhand is killed", func(t *testing.T) {
		t.Parallel()
		doomed := exec.Command(entry.Command, "-test.run=^TestNoProcessIsLeft$")
		doomed.Env = append(os.Environ(), "DOOMED_HOME="+t.TempDir())
		_, _ = doomed.StdinPipe()
		output, _ := doomed.StdoutPipe()
		if err := doomed.Start(); err != nil {
			t.Fatal(err)
		}
		line, _ := bufio.NewReader(output).ReadString('\n')
		pids := strings.Fields(line)
		running := len(pids) == 2 && !allGone(pids[0]) && !allGone(pids[1])
		_ = doomed.Process.Kill()
		if _ = doomed.Wait(); !running {
			t.Fatalf("no tree was running: %q", line)
		}
		until(t, "they are gone", func() bool { return allGone(pids...) })
	})
}
