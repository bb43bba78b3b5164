// Package atomicfile writes tabhand's own files so that a reader, a crash or a full disk finds
// either the old content or the new, whole.
package atomicfile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
)

// Write gives a file the content, for its owner only, and reports whether that changed it.
func Write(path string, content []byte) (changed bool, err error) {
	if current, err := os.ReadFile(path); err == nil && bytes.Equal(current, content) {
		return false, os.Chmod(path, 0o600)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return false, err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	return err == nil, err
}
