package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tabhand/tabhand/internal/text/charset"
)

const (
	// maxBytes is well above the configs in which some programs also keep their history.
	maxBytes = 64 << 20
	// attempts is how often an edit starts again because another program wrote the file meanwhile.
	attempts = 5
)

var errChanged = errors.New("another program keeps changing it; close that program, and try again")

// Edit lets change work on a file, and then replaces the file at once or not at all. A missing file
// is made, for its owner alone; a link is followed. change may be called more than once.
func Edit(path string, change func(*Document) error) error {
	return EditText(path, func(text string) (string, error) {
		document, err := Parse(text)
		if err != nil {
			return "", err
		}
		before := document.String()
		if err := change(document); err != nil || document.String() == before {
			return text, err
		}
		return document.String(), nil
	}, nil)
}

// EditText is Edit for a file of any syntax. keep, if set, is given the bytes that are about to be replaced.
func EditText(path string, change func(string) (string, error), keep func([]byte) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	} else if _, linkErr := os.Readlink(path); linkErr == nil {
		return fmt.Errorf("%s is a link that leads nowhere (%w); mend it, or remove it", path, err)
	}
	err := errChanged
	for attempt := 0; attempt < attempts && errors.Is(err, errChanged); attempt++ {
		err = editOnce(target, change, keep)
	}
	if err != nil {
		return fmt.Errorf("%s was not changed: %w", path, err)
	}
	return nil
}

func editOnce(path string, change func(string) (string, error), keep func([]byte) error) error {
	saved, mode, err := read(path)
	if err != nil {
		return err
	}
	text, encoding, err := charset.Decode(saved)
	if err != nil {
		return err
	}
	if again, err := encoding.Encode(text); err != nil || !bytes.Equal(again, saved) {
		return fmt.Errorf("some of its bytes are not %s, and would be lost; save it as UTF-8", encoding.Name)
	}
	changed, err := change(text)
	if err != nil || changed == text {
		return err
	}
	data, err := encoding.Encode(changed)
	if err != nil {
		return fmt.Errorf("%w; save the file as UTF-8", err)
	}
	if mode&0o200 == 0 {
		return errors.New("it is read-only; make it writable, or edit it by hand")
	}
	if keep != nil && saved != nil {
		if err := keep(saved); err != nil {
			return err
		}
	}
	return swap(path, saved, data, mode)
}

func read(path string) ([]byte, fs.FileMode, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0o600, nil
	}
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if len(data) > maxBytes {
		err = fmt.Errorf("it is larger than %d MB", maxBytes>>20)
	}
	return data, info.Mode().Perm(), err
}

// swap puts data in the file's place, unless the file no longer holds what was saved.
func swap(path string, saved, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	now, _, err := read(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, saved) {
		return errChanged
	}
	return os.Rename(draft.Name(), path)
}
