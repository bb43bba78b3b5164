package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// obeyFileModes makes file modes bind the calling test, even as root. Capabilities belong to a thread,
// and this one ends with the test.
func obeyFileModes(t *testing.T) {
	t.Helper()
	runtime.LockOSThread()
	var none [2]unix.CapUserData
	must(t, unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]))
}

func TestAReadOnlyHomeIsNotCalledDamaged(t *testing.T) {
	obeyFileModes(t)
	for name, modes := range map[string]struct{ folder, file os.FileMode }{
		"both":            {0o500, 0o400},
		"the folder":      {0o500, 0o600},
		"the file":        {0o700, 0o400},
		"an empty folder": {0o500, 0},
	} {
		home := t.TempDir()
		path := filepath.Join(home, "tabhand.db")
		if modes.file != 0 {
			s, err := Open(path)
			must(t, err)
			must(t, errors.Join(s.Close(), os.Chmod(path, modes.file)))
		}
		must(t, os.Chmod(home, modes.folder))
		if _, err := Open(path); err == nil || strings.Contains(err.Error(), "move it away") || !strings.Contains(err.Error(), "writable") {
			t.Errorf("with %s read-only: got %v", name, err)
		}

		// Taking the advice must be enough.
		must(t, os.Chmod(home, 0o700))
		if modes.file != 0 {
			must(t, os.Chmod(path, 0o600))
		}
		s, err := Open(path)
		must(t, err)
		must(t, errors.Join(s.CreateTask(Task{}, nil), s.Close()))
	}
}
