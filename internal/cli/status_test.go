package cli

import (
	"net"
	"os"
	"strings"
	"testing"
)

func TestStatusSaysWhatIsWrongWithTheSettings(t *testing.T) {
	home := newHome(t)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	_, port, _ := net.SplitHostPort(free.Addr().String())
	t.Setenv("TABHAND_PORT", port)
	must(t, free.Close())
	for file, want := range map[string]string{
		"{\n\"port\" 1}":               "line 2",
		`{"browser": "chrome"}`:        "cannot be",
		`{"mcpServers": {"food": {}}}`: "food",
		"{\"profile\": \"B\xfcro\"}":   "read as windows-1252",
		`{}`:                           "",
	} {
		must(t, os.WriteFile(home.ConfigFile(), []byte(file), 0o600))
		for label, words := range map[string][]string{"Settings": {"status"}, `"settings_problems"`: {"status", "--json"}} {
			code, out, notes := run(t, words...)
			if _, said, found := strings.Cut(strings.ReplaceAll(out, string(home), ""), label); code != 0 || found != (want != "") || !strings.Contains(said, want) {
				t.Errorf("with %q, %v gave %d and\n%s%s", file, words, code, out, notes)
			}
		}
	}
}
