package terminal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/wait"
)

const patience = 120

type args = map[string]any

type rig struct {
	*testing.T
	host  *Host
	scope Scope
}

func newRig(t *testing.T, confined bool) rig {
	if confined && !Confined() {
		probe := probeCommand()
		said, err := exec.Command(probe[0], probe[1:]...).CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			t.Fatal("bubblewrap is not installed; make test-system installs it")
		}
		if exec.Command("bwrap", "--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "true").Run() == nil {
			t.Fatalf("bubblewrap works here, but not as we call it: %s", said)
		}
		t.Skipf("the kernel refuses bubblewrap: %s", said)
	}
	r := rig{t, NewHost(), Scope{Owner: "me", Workspace: t.TempDir(), Home: config.Home(t.TempDir())}}
	r.host.confined = func() bool { return confined }
	t.Cleanup(r.host.Close)
	return r
}

func bothWays(t *testing.T, test func(rig)) {
	for _, confined := range []bool{false, true} {
		t.Run(fmt.Sprint("confined=", confined), func(t *testing.T) { test(newRig(t, confined)) })
	}
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) call(toolName string, given args) tool.Result {
	if _, set := given["wait_seconds"]; !set {
		given["wait_seconds"] = patience
	}
	raw, _ := json.Marshal(given)
	return r.host.Call(r.Context(), r.scope, toolName, raw)
}

func (r rig) gives(toolName string, given args, want string) tool.Result {
	r.Helper()
	got := r.call(toolName, given)
	if !strings.Contains(got.Text, want) {
		r.Fatalf("%s %v gave %.1000q, not %q", toolName, given, got.Text, want)
	}
	return got
}

func (r rig) runs(command, want string) tool.Result {
	r.Helper()
	return r.gives("terminal_execute", args{"command": command}, want)
}

func (r rig) until(what string, met func() bool) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), patience*time.Second)
	defer cancel()
	for !met() {
		if !wait.For(ctx, 5*time.Millisecond) {
			r.Fatalf("never saw %s", what)
		}
	}
}

// types sends to a session, and reads on until its output holds what is wanted.
func (r rig) types(id, kind, text, want string) {
	r.Helper()
	seen := r.call("terminal_session", args{"session_id": id, kind: text, "wait_seconds": 0}).Text
	defer func() { r.Logf("%q gave %q", text, seen) }()
	r.until(want, func() bool {
		if !strings.Contains(seen, want) {
			next := r.call("terminal_session", args{"session_id": id, "wait_seconds": 0.05}).Text
			before, _, _ := strings.Cut(seen, "Still running")
			seen = before + next
		}
		return strings.Contains(seen, want)
	})
}

func idOf(result tool.Result) string {
	_, id, _ := strings.Cut(result.Text, "session_id: ")
	return id
}

// scatter starts processes that leave the group, the session and the environment. They all share a
// lock, which is therefore free only when the last is dead.
const scatter = `exec 9>lock; flock 9; sleep 600 & (setsid env -i sh -c 'trap "" TERM HUP; : >ready; exec sleep 600' &); until [ -e ready ]; do sleep 0.01; done; `

func (r rig) scattered() {
	r.until("the processes start", func() bool { return fileExists(filepath.Join(r.scope.Workspace, "ready")) })
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r rig) allDead() bool {
	lock := flock.New(filepath.Join(r.scope.Workspace, "lock"))
	defer lock.Close()
	free, err := lock.TryLock()
	r.must(err)
	return free
}

func TestACommandGivesItsOutputAndExitCode(t *testing.T) {
	bothWays(t, func(r rig) {
		if got := r.runs(`echo out; printf '\033[31merr\033[0m' >&2; cat; exit 3`, ""); got.Text != "out\nerr\nexit code: 3" || !got.IsError {
			r.Errorf("got %+v", got)
		}
		r.runs(`mkdir sub; printf 'caf\351\n'`, "café\nexit code: 0")
		r.gives("terminal_execute", args{"command": "pwd", "cwd": "sub"}, "/sub\n")
		r.gives("terminal_execute", args{"command": "pwd", "cwd": ".."}, "outside the workspace")
		r.runs("kill -9 $$", "exit code: 137")
	})
}

func TestKilledBackgroundJobsAreNamed(t *testing.T) {
	bothWays(t, func(r rig) {
		for _, command := range []string{"nohup sleep 600 >/dev/null 2>&1 & echo started", "(setsid sleep 600 &); echo started"} {
			r.runs(command, "started\n[It left processes running in the background, and they were killed.")
		}
		if got := r.runs("true & wait; echo done", "").Text; got != "done\nexit code: 0" {
			r.Errorf("got %q", got)
		}
	})
}

func TestASessionServesOnlyItsWorkspace(t *testing.T) {
	r := newRig(t, false)
	id, elsewhere, linked := idOf(r.call("terminal_session", args{})), r, r
	elsewhere.scope.Workspace, linked.scope.Workspace = t.TempDir(), filepath.Join(t.TempDir(), "link")
	r.must(os.Symlink(r.scope.Workspace, linked.scope.Workspace))
	refusal := "belongs to the workspace " + r.scope.Workspace
	elsewhere.gives("terminal_session", args{"session_id": id, "command": "touch typed"}, refusal)
	elsewhere.gives("terminal_kill", args{"session_id": id}, refusal)
	linked.types(id, "command", "test -e typed || echo $((6*7))", "42")
}

func TestSecretsAreHiddenBeforeOutputIsCut(t *testing.T) {
	r := newRig(t, false)
	r.scope.Redact = strings.NewReplacer("QQQQQQQ", "{{secret:PW}}").Replace
	if got := r.runs("printf 'QQQQQQQ%.0s' $(seq 5000)", "Truncated").Text; strings.Contains(got, "QQ") {
		t.Errorf("part of the secret shows in %.100q", got)
	}
}

func TestNoProcessOutlivesItsCommand(t *testing.T) {
	bothWays(t, func(r rig) {
		for name, end := range map[string]func(){
			"exit": func() { r.runs(scatter, "exit code: 0") },
			"kill": func() {
				id := idOf(r.gives("terminal_session", args{"command": scatter}, "exit code: 0"))
				if r.allDead() {
					r.Error("a session's background processes ended with its command")
				}
				r.gives("terminal_kill", args{"session_id": id}, "Killed")
			},
			"deadline": func() {
				r.gives("terminal_execute", args{"command": scatter + "sleep 600", "timeout_seconds": 0.3}, "Timed out after 300ms")
			},
			"release": func() {
				r.call("terminal_execute", args{"command": scatter + "sleep 600", "wait_seconds": 0})
				r.scattered()
				r.host.Release("me")
			},
		} {
			_ = os.Remove(filepath.Join(r.scope.Workspace, "ready"))
			if end(); !r.allDead() || r.host.Busy() {
				r.Errorf("a process survived the %s", name)
			}
		}
	})
}

func TestNoProcessOutlivesAKilledHost(t *testing.T) {
	bothWays(t, func(r rig) {
		if dir := os.Getenv("DOOMED_WORKSPACE"); dir != "" {
			r.scope.Workspace, r.scope.Home = dir, config.Home(filepath.Join(dir, "home"))
			r.runs(scatter+"sleep 600", "never")
		}
		doomed := exec.Command(os.Args[0], "-test.run", r.Name())
		doomed.Env = append(os.Environ(), "DOOMED_WORKSPACE="+r.scope.Workspace, "TMPDIR="+r.TempDir())
		r.must(doomed.Start())
		r.scattered()
		r.must(doomed.Process.Kill())
		_ = doomed.Wait()
		r.until("every process end", r.allDead)
	})
}

func TestASlowCommandKeepsItsResult(t *testing.T) {
	r := newRig(t, false)
	const slow = "echo first; : >ready; until [ -e go ]; do sleep 0.01; done; echo last; exit 4"
	id := idOf(r.gives("terminal_execute", args{"command": slow, "wait_seconds": 0}, "Still running"))
	r.scattered()
	stranger := r
	stranger.scope.Owner = "another"
	stranger.gives("terminal_kill", args{"session_id": id}, "no session")

	r.must(os.Remove(filepath.Join(r.scope.Workspace, "ready")))
	ctx, cancel := context.WithCancel(t.Context())
	go func() { r.scattered(); cancel() }()
	raw, _ := json.Marshal(args{"command": slow, "wait_seconds": patience})
	cutOff := idOf(r.host.Call(ctx, r.scope, "terminal_execute", raw))
	r.runs("touch go", fmt.Sprintf("session_id %q has its output", cutOff))
	for _, id := range []string{id, cutOff} {
		r.gives("terminal_session", args{"session_id": id}, "first\nlast\nexit code: 4")
	}
	r.gives("terminal_session", args{"action": "list"}, "No session")
}

func TestASessionIsALastingTerminal(t *testing.T) {
	bothWays(t, func(r rig) {
		id := idOf(r.gives("terminal_session", args{}, "ready"))
		says := func(command, want string) {
			r.Helper()
			if got := r.call("terminal_session", args{"session_id": id, "command": command}).Text; got != want+"\nsession_id: "+id {
				r.Errorf("%s gave %q", command, got)
			}
		}
		says("mkdir sub; cd sub; X=hi!; test -t 0 && test -t 1", "exit code: 0")
		says("echo $X ${PWD##*/}; false", "hi! sub\nexit code: 1")
		says("cat <<END\n\ta\nEND\nprintf '1%%\\r\\033[1m100%%\\033[0m\\n'", "\ta\n100%\nexit code: 0")
		r.gives("terminal_session", args{"session_id": id, "command": "(sh -c 'until [ -e go ]; do sleep 0.01; done; sleep 0.1; echo late' &)"}, "exit code: 0")
		r.runs("touch sub/go", "exit code: 0")
		r.gives("terminal_session", args{"session_id": id}, "late")
		r.gives("terminal_session", args{"session_id": id, "command": `read -p "Name? " n </dev/tty; echo "hello $n"`}, "Name? \nStill running")
		r.types(id, "input", "世界", "hello 世界")
		r.types(id, "command", "tr a '\\53'", "")
		r.types(id, "input", "a", "+")
		r.types(id, "input", "^C", "exit code: 130")
		r.gives("terminal_session", args{"session_id": id, "command": `echo "open`}, "closing quote")
		r.types(id, "input", `"`, "exit code: 0")
		r.gives("terminal_session", args{"session_id": id, "input": strings.Repeat("x", 5000)}, "lines of up to")
		r.gives("terminal_session", args{"session_id": id, "command": "exit 7"}, "ended.\nexit code: 7")
	})
}

func TestLongOutputIsCutAndSaved(t *testing.T) {
	r := newRig(t, false)
	var whole strings.Builder
	for i := range 30000 {
		fmt.Fprintln(&whole, i+1)
	}
	cut := r.gives("sandbox_execute_bash", args{"command": "seq 30000"}, "\n30000\nexit code: 0").Text
	saved, _ := os.ReadFile(regexp.MustCompile(`/\S+\.txt`).FindString(cut))
	if !strings.HasPrefix(cut, "1\n2\n") || len(cut) > shownBytes+500 || string(saved) != whole.String() {
		t.Errorf("%d bytes were shown and %d saved", len(cut), len(saved))
	}
	r.gives("sandbox_execute_bash", args{"command": "seq 30000", "truncate": false}, whole.String()+"exit code: 0")
	if got := r.gives("sandbox_execute_bash", args{"command": "yes", "truncate": false}, "passed 64 MB"); len(got.Text) > shownBytes+500 {
		t.Errorf("endless output gave %d bytes", len(got.Text))
	}
}
