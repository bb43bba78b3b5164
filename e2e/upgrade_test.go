package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
)

func relinked(t *testing.T, number string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tabhand")
	stamp := "-ldflags=-s -w -X github.com/tabhand/tabhand/internal/config/version.Number=" + number
	if output, err := exec.CommandContext(t.Context(), "go", "build", stamp, "-o", path, "../cmd/tabhand").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

func TestAnUpgradeComesBetweenTasksAndLosesNothing(t *testing.T) {
	t.Parallel()
	newBinary, site := relinked(t, "99.0.0"), newTeaShop(t)
	old := harness.NewWorld(t)
	newer := old.Using(newBinary)
	oldClient, newClient := old.Client(t), newer.Client(t)
	saved := oldClient.Execute(t, harness.Args{"task": "Read the teas", "save_as": "teas", "steps": []harness.Step{{"do": "navigate", "url": site.URL("/teas")}}}).
		WantTask(t, "completed").TaskID(t)
	asPerson(t, old)(protocol.Request{Kind: protocol.RequestGrant, Grant: &protocol.Grant{Site: "example.com"}})
	pairing, pid := string(contentOf(t, old.Home, "pairing")), old.Status(t).PID
	wantDaemon := func(when string, replaced bool) {
		t.Helper()
		was := pid
		if pid = old.Status(t).PID; (pid != was) != replaced {
			t.Fatalf("%s, the daemon was %d and is %d", when, was, pid)
		}
	}

	oldClient.Navigate(t, site.URL("/teas"))
	newClient.Execute(t, harness.Args{"skill": "teas"}).WantTask(t, "completed")
	newer.Run(t, "status").Want(t, "replaces it at the first call between tasks")
	wantDaemon("in mid-task", false)
	oldClient.Call(t, "finish_task", harness.Args{"success": true, "summary": "Read"}).WantTask(t, "completed")

	newClient.Execute(t, harness.Args{"skill": "teas"}).WantTask(t, "completed")
	wantDaemon("between tasks", true)
	old.Run(t, "status").Want(t, "version 99.0.0")
	oldClient.Call(t, "get_status", harness.Args{"task_id": saved}).WantTask(t, "completed")
	old.Run(t, "sites").Want(t, "example.com")
	newer.Run(t, "tasks").Want(t, saved)
	wantDaemon("after calls from both builds", false)
	if now := string(contentOf(t, old.Home, "pairing")); now != pairing {
		t.Error("the pairing has changed")
	}

	noError(t, os.Chtimes(newBinary, time.Time{}, time.Now().Add(time.Hour)))
	newer.Run(t, "tasks").Want(t)
	wantDaemon("for a later build of the same number", true)

	old.Run(t, "stop").Want(t)
	old.Run(t, "token").Want(t)
	pid = old.Status(t).PID
	newClient.Call(t, "get_status", nil).Want(t)
	wantDaemon("for a client whose file has been swapped since it started", false)

	old.Run(t, "stop").Want(t)
	foreground := old.Serve(t)
	newer.Run(t, "tasks").Want(t, saved)
	foreground.WaitFor(t, "A newer build of tabhand (99.0.0)")
	newer.Run(t, "status").Want(t, "restart `tabhand serve`")
	if foreground.Exited() {
		t.Errorf("the person's own daemon was ended: %s", foreground.Printed())
	}
}
