package hubtest

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/launcher"
)

var bundled = sync.OnceValues(func() (_ fs.FS, err error) {
	dir, err := os.MkdirTemp("", "tabhand-extension")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if _, err := launcher.WriteExtension(dir, 0, ""); err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(os.DirFS(dir), name)
		files[name] = &fstest.MapFile{Data: data}
		return err
	})
})

// Furnish gives a home the extension's folder, so that its daemon has only to pair it.
// Bundling it anew would be most of a test's time under the race detector.
func Furnish(t testing.TB, home config.Home) {
	t.Helper()
	files, err := bundled()
	if err == nil {
		err = os.CopyFS(home.ExtensionDir(), files)
	}
	if err != nil {
		t.Fatal(err)
	}
}
