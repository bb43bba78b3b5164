package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRunLeavesALoopsInputAlone(t *testing.T) {
	newHome(t)
	stranger := httptest.NewServer(http.NotFoundHandler())
	defer stranger.Close()
	input, feed, err := os.Pipe()
	must(t, err)
	defer input.Close()
	const rest = "second\nthird\n"
	_, err = feed.WriteString(rest)
	must(t, err)
	must(t, feed.Close())
	stdin := os.Stdin
	os.Stdin = input
	defer func() { os.Stdin = stdin }()

	port := stranger.URL[strings.LastIndexByte(stranger.URL, ':')+1:]
	if _, _, notes := run(t, "run", "--skill", "post", "--port", port); !strings.Contains(notes, "held by another program") {
		t.Errorf("the task was not sent off: %s", notes)
	}
	if left, _ := io.ReadAll(input); string(left) != rest {
		t.Errorf("stdin still holds %q, want %q", left, rest)
	}
}

func TestCompletingPrintsNothingToTheConsole(t *testing.T) {
	newHome(t)
	if _, out, notes := run(t, "__complete", "sto"); !strings.HasPrefix(out, "stop") || notes != "" {
		t.Errorf("got %q, and %q on stderr", out, notes)
	}
}

func TestATildeThatTheShellLeftMeansTheUsersFolder(t *testing.T) {
	newHome(t)
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	if _, out, notes := run(t, "uninstall", "--config=~/mcp.json"); !strings.Contains(out, filepath.Join(user, "mcp.json")) {
		t.Errorf("got %q and %q", out, notes)
	}
}
