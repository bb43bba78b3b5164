package logging

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
)

func TestAFullLogIsSetAside(t *testing.T) {
	for _, name := range []string{Daemon, Client} {
		t.Run(name, func(t *testing.T) {
			home := config.Home(t.TempDir())
			write := func(message string) {
				log, closeLog := Open(home, name)
				defer closeLog()
				log.Info(message)
			}
			write("first entry")
			write("second entry")
			if err := os.Truncate(Path(home, name), maxMegabytes<<20+1); err != nil {
				t.Fatal(err)
			}
			write("third entry")

			if got := read(t, Path(home, name)); strings.Count(got, "\n") != 1 || !strings.Contains(got, "third entry") {
				t.Errorf("want only the third entry, but the log has %d bytes", len(got))
			}
			earlier, err := filepath.Glob(filepath.Join(home.LogDir(), name+"-*.log"))
			if err != nil || len(earlier) != 1 {
				t.Fatalf("the earlier logs are %q (%v), want one", earlier, err)
			}
			if got := read(t, earlier[0]); !strings.Contains(got, "first entry") || !strings.Contains(got, "second entry") {
				t.Error("the earlier log lacks an entry")
			}
		})
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
