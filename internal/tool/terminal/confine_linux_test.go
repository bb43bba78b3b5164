package terminal

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tabhand/tabhand/internal/config"
)

func TestAConfinedCommandWritesOnlyToTheWorkspaceAndCannotSeeTheHome(t *testing.T) {
	// Under /tmp the private folder hides everything, so the same layouts are tried elsewhere too.
	for _, base := range []string{"/tmp", "/var/tmp"} {
		for _, layout := range [][2]string{{"work", "home"}, {"work", "work/a/b/home"}, {"home/work", "home"}, {"link", "link/home"}} {
			t.Run(fmt.Sprint(base, layout), func(t *testing.T) {
				r := newRig(t, true)
				root, err := os.MkdirTemp(base, "tabhand-test") //nolint:usetesting // The place is the point.
				r.must(err)
				t.Cleanup(func() { _ = os.RemoveAll(root) })
				r.must(os.Mkdir(filepath.Join(root, "work"), 0o700))
				r.must(os.Symlink("work", filepath.Join(root, "link")))
				r.scope.Workspace, r.scope.Home = filepath.Join(root, layout[0]), config.Home(filepath.Join(root, layout[1]))
				r.must(os.MkdirAll(string(r.scope.Home), 0o700))
				r.must(os.WriteFile(r.scope.Home.TokenFile(), []byte("canary"), 0o600))

				first := r.runs(fmt.Sprintf("umount %[1]s; cat %[1]s/token; echo x >%[1]s/token; echo x >%[2]s/stray; mv a moved; mv a/b moved; echo kept >/tmp/note; echo in >%[3]s/made",
					r.scope.Home, root, r.scope.Workspace), "exit code: 0")
				second := r.runs("cat /tmp/note made; grep -r canary "+root, "kept\nin\n")
				token, _ := os.ReadFile(r.scope.Home.TokenFile())
				if strings.Contains(first.Text+second.Text, "canary") || string(token) != "canary" || fileExists(filepath.Join(root, "stray")) {
					t.Errorf("the token is %q after %q and %q", token, first.Text, second.Text)
				}
				r.host.Close()
				if left, _ := os.ReadDir(r.scope.Home.ScratchDir()); len(left) > 0 || !fileExists(filepath.Join(r.scope.Workspace, "made")) {
					t.Errorf("the file is missing, or %v was left", left)
				}
			})
		}
	}
}

func TestOnlyAnUnconfinedCommandSeesOtherProcessesAndTheSessionBus(t *testing.T) {
	bothWays(t, func(r rig) {
		holder := exec.Command("sleep", "600")
		holder.Env = []string{"LLM_API_KEY=canary"}
		r.must(holder.Start())
		defer func() { _, _ = holder.Process.Kill(), holder.Wait() }()
		bus, abstract := filepath.Join(r.scope.Workspace, "bus"), fmt.Sprint("@tabhand-test-", holder.Process.Pid)
		for _, address := range []string{bus, abstract} {
			listener, err := net.Listen("unix", address)
			r.must(err)
			defer listener.Close()
		}
		r.scope.Env = []string{"PATH=" + os.Getenv("PATH")}
		r.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+bus+",guid=1")
		self, err := os.ReadFile("/proc/self/exe")
		r.must(err)
		r.must(os.WriteFile(filepath.Join(r.scope.Workspace, "dial"), self, 0o700))

		tries := []string{fmt.Sprintf("grep -q canary /proc/%d/environ", holder.Process.Pid), "DIAL=" + bus + " ./dial"}
		const scopesSockets = 6
		if version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION); errno == 0 && version >= scopesSockets {
			tries = append(tries, "DIAL="+abstract+" ./dial")
		}
		for _, try := range tries {
			r.runs(try+" && echo false || echo true", fmt.Sprint(r.host.confined(), "\nexit code: 0"))
		}
	})
}

// With DIAL set, the test binary is a client that tells by its exit code whether it connected.
func TestMain(m *testing.M) {
	if address := os.Getenv("DIAL"); address == "" {
		m.Run()
	} else if _, err := net.Dial("unix", address); err != nil {
		os.Exit(1)
	}
}

func TestACommandIsNotRunIfConfinementBreaks(t *testing.T) {
	r := newRig(t, true)
	t.Setenv("PATH", t.TempDir())
	r.runs(": >made", "could not be confined")
	if fileExists(filepath.Join(r.scope.Workspace, "made")) {
		t.Error("it ran")
	}
}

func TestCommandsInheritNoCredential(t *testing.T) {
	bothWays(t, func(r rig) {
		r.scope.Env = []string{"PATH=" + os.Getenv("PATH"), "TOKENIZERS_PARALLELISM=kept", "LLM_API_KEY=canary-0123456789", "COPY=Bearer canary-0123456789", "DATABASE_URL=postgres://me:canary@db/x"}
		for name := range strings.FieldsSeq("LLM_BASE_URL TABHAND_HOME OPENAI_API_KEY AWS_SECRET_ACCESS_KEY GH_TOKEN PGPASSWORD MYSQL_PWD npm_config__authToken GITHUB_PAT") {
			r.scope.Env = append(r.scope.Env, name+"=canary")
		}
		for _, tool := range []string{"terminal_execute", "terminal_session"} {
			if got := r.gives(tool, args{"command": "env; cat /proc/$PPID/environ"}, "=kept"); strings.Contains(got.Text, "canary") {
				r.Errorf("%s gave %s", tool, got.Text)
			}
		}
	})
}
